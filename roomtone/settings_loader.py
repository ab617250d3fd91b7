"""Reads the settings from the environment, then from `.env` in the working folder."""

import os
from pathlib import Path

from dotenv import dotenv_values
from pydantic import ValidationError

from roomtone.errors import SettingsError
from roomtone.settings import Settings


def load_settings() -> Settings:
    from_file = dotenv_values(Path(".env"), encoding="utf-8-sig", interpolate=False)
    found = {name: value.strip() for name, value in {**from_file, **os.environ}.items() if value}
    try:
        return Settings.model_validate({name: value for name, value in found.items() if name.isupper()})
    except ValidationError as error:
        problems = (f"{e['loc'][0]} is {e['input']!r}: {e['msg']}." for e in error.errors())
        raise SettingsError("\n".join(problems)) from None
