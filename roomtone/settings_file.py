"""Reads a `.env` file, however an editor has saved it."""

import codecs
import io
import re
from dataclasses import dataclass
from pathlib import Path

from dotenv.parser import parse_stream

from roomtone.errors import SettingsError

# What a web page or a word processor adds to pasted text, and files joined by `cat` have in the middle.
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")


@dataclass(frozen=True)
class Line:
    number: int
    name: str | None  # None: not of the form NAME=value
    value: str  # the whole line, when it has no name


def read_lines(path: Path) -> list[Line]:
    """Every line that is neither blank nor a comment. Nothing if there is no such file."""
    try:
        text = _decoded(path.read_bytes())
    except (FileNotFoundError, IsADirectoryError):  # Some people's virtual environment is called .env.
        return []
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise SettingsError(f"{path} is not plain text. Save it as UTF-8.") from None
    lines = []
    # Line by line, so that a forgotten quote cannot swallow the settings below it.
    for number, typed in enumerate(re.split(r"\r\n|\r|\n", _INVISIBLE.sub("", text)), start=1):
        for binding in parse_stream(io.StringIO(typed)):
            if binding.key is not None and binding.value is not None:
                lines.append(Line(number, binding.key, binding.value))
            elif binding.error or binding.key is not None:
                lines.append(Line(number, None, typed))
    return lines


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell's `>` writes it
        text = data.decode("utf-16")
    elif b"\0" in data[:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeError:
            text = data.decode("cp1252")  # Notepad's "ANSI"
    if "\0" in text or text.startswith(r"{\rtf"):
        raise UnicodeError
    return text
