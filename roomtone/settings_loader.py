"""Reads the settings from the environment, then from `.env` in the working folder."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from roomtone import backends
from roomtone.errors import SettingsError
from roomtone.logs import complain, redact
from roomtone.settings import VARIABLES, Settings
from roomtone.settings_file import read_lines

PREFIX = "ROOMTONE_"
ENV_FILE = Path(".env")

# Set for the children of `roomtone up`, whose environment holds all that it read.
_INHERITED = "_ROOMTONE_INHERITED"
# Read by the libraries and programs that roomtone runs, and handed on to them from the file.
_HANDED_ON = ("HF_", "OLLAMA_")
_QUOTED = re.compile(r"""(["'])(.*)\1|[“„‘](.*)[”“’]""")


def load_settings() -> Settings:
    """The settings in force, with any warnings printed. Raises SettingsError."""
    settings, warnings = read_settings()
    if _INHERITED not in os.environ:
        for warning in warnings:
            complain(warning, only_warning=True)
        plug_ins = {
            name for row in backends.ROWS if row.arguments is not None for name in backends.variables(row)
        }
        os.environ.update({name: typed(name) for name in plug_ins if typed(name)})
        os.environ.update({name: value for name, value in _in_force().items() if name.startswith(_HANDED_ON)})
    return settings


def typed(name: str) -> str:
    """One variable as it was given, whatever is wrong with the others."""
    return _unquoted(_in_force().get(name, ""))


def inheritance() -> dict[str, str]:
    """The environment in which a child has our settings, even if `.env` is edited before it restarts."""
    return {**{name: value for name, value in _in_force().items() if name in VARIABLES}, _INHERITED: "1"}


def read_settings(
    environment: Mapping[str, str] = os.environ, file: Path = ENV_FILE
) -> tuple[Settings, list[str]]:
    """The settings, and warnings about what was ignored. Raises SettingsError with all that is wrong."""
    from_file, warnings = ({}, []) if _INHERITED in environment else _read_file(file)
    given = {**from_file, **environment}
    warnings += [warning for name in given if (warning := _misspelt(name))]
    found = {name: value for name in VARIABLES if (value := _unquoted(given.get(name, "")))}
    try:
        settings = Settings.model_validate(found)
    except ValidationError as invalid:
        problems = [_explained(str(error["loc"][0]), error["msg"], found) for error in invalid.errors()]
    else:
        problems = list(_conflicts(settings))
    if problems:
        raise SettingsError("\n".join([*problems, *warnings]))
    return settings, warnings


def _in_force() -> dict[str, str]:
    return {**({} if _INHERITED in os.environ else _read_file(ENV_FILE)[0]), **os.environ}


def _read_file(file: Path) -> tuple[dict[str, str], list[str]]:
    found: dict[str, str] = {}
    warnings = []
    saved_by_notepad = file.with_name(f"{file.name}.txt")
    if os.path.exists(saved_by_notepad) and not os.path.exists(file):
        warnings.append(f"{saved_by_notepad} is not read. Rename it to {file.name}.")
    for line in read_lines(file):
        where = f"Line {line.number} of {file}"
        if line.name is not None:
            if line.name in VARIABLES and found.get(line.name, line.value) != line.value:
                warnings.append(f"{where} sets {line.name} again, and overrides the earlier line.")
            found[line.name] = line.value
        # The line itself is never quoted: it may hold a key.
        elif meant := [word for word in re.findall(r"\w+", line.value.upper()) if word in VARIABLES]:
            raise SettingsError(f"{where} cannot be read. Write {meant[0]}=value, and close any quotes.")
        else:
            warnings.append(f"{where} is not of the form NAME=value, and is ignored.")
    return found, warnings


def _unquoted(value: str) -> str:
    """Without the quotes that `docker run --env-file` leaves, or the curly ones that an editor made."""
    quoted = _QUOTED.fullmatch(value.strip())
    return (quoted[2] or quoted[3] or "" if quoted else value).strip()


def _misspelt(name: str) -> str | None:
    if name in VARIABLES or name == _INHERITED:
        return None
    prefix, _, rest = name.upper().replace("-", "_").partition("_")
    if not difflib.get_close_matches(f"{prefix}_", [PREFIX], cutoff=0.8) and not name.startswith("ROOM_TONE"):
        return None
    # The shared prefix would make every name look near.
    by_rest = {variable.removeprefix(PREFIX): variable for variable in VARIABLES}
    nearest = by_rest[difflib.get_close_matches(rest, by_rest, n=1, cutoff=0)[0]]
    shown = re.split(r"[^\w-]", name)[0]  # In NAME:abc=, what follows the colon may be a key.
    return f"{shown} is not a setting, and is ignored. Did you mean {nearest}?"


def _explained(name: str, complaint: str, found: Mapping[str, str]) -> str:
    reason = complaint.removeprefix("Value error, ").replace("Input should be", "it must be")
    reason = re.sub("a valid integer.*", "a whole number", reason)
    if name.endswith(("_KEY", "_SECRET", "_TOKEN", "_REDIS_URL", "_CALENDARS")):
        return f"{name} is not valid: {reason}."
    value = found[name]
    if name.endswith("_URL"):
        value = re.sub(r"[^/]*@", "…@", value.partition("?")[0])
    return f"{name} is {redact(value)!r}: {reason}."


def _conflicts(settings: Settings) -> Iterator[str]:
    if settings.port == settings.http_port:
        yield f"ROOMTONE_PORT and ROOMTONE_HTTP_PORT are both {settings.port}. They must differ."
    for name, port in (("ROOMTONE_PORT", settings.port), ("ROOMTONE_HTTP_PORT", settings.http_port)):
        if not settings.livekit_url and 0 <= port - settings.livekit_port <= 1:
            yield (
                f"{name} is {port}, but ROOMTONE_LIVEKIT_PORT is {settings.livekit_port} "
                "and takes the next two ports as well. Move one of them."
            )
    if bool(settings.tls_cert) != bool(settings.tls_key):
        yield "ROOMTONE_TLS_CERT and ROOMTONE_TLS_KEY go together. Set both, or neither."
    if settings.livekit_url and not (settings.livekit_api_key and settings.livekit_api_secret):
        yield "LIVEKIT_URL is set, so LIVEKIT_API_KEY and LIVEKIT_API_SECRET must be set to that server's."
    if settings.join and not settings.worker_key:
        yield "ROOMTONE_JOIN is set, so ROOMTONE_WORKER_KEY must be too. `roomtone invite` prints both."
    yield from backends.problems(settings, "hearing", "voice")
