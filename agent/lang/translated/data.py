"""Reads a language's folder under ../data/."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml
from babel import Locale, UnknownLocaleError

FOLDER = Path(__file__).parents[1] / "data"


@cache
def data_of(language: str) -> dict[str, Any]:
    """Empty for a language that has none."""
    files = sorted((FOLDER / language).glob("*.yaml"))
    return {key: part for file in files for key, part in yaml.safe_load(file.read_text("utf-8")).items()}


def locale_of(language: str) -> Locale | None:
    try:
        return Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return None
