"""Inputs for tests, and what should come of them. README.md describes each file."""

import json
from pathlib import Path
from typing import Any


def load_cases(name: str) -> Any:
    """The content of `name`.json."""
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8"))
