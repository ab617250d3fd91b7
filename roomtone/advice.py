"""Makes the advice in a message right for the way in which roomtone is run.

Messages are written for `roomtone up`: a command in backquotes, "restart", "the log", "set ROOMTONE_X".
They pass through `fitted` where they leave the process, which under compose says how each is done there.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

# The compose files set these. Each overlay has a variable of its own, so that several can be stacked.
PROJECT = "_ROOMTONE_COMPOSE_PROJECT"
OVERLAY = "_ROOMTONE_COMPOSE_OVERLAY_"
WRAPPER = "_ROOMTONE_COMPOSE_WRAPPER"  # a script that takes the place of `docker compose`

PODMAN_MARK = Path("/run/.containerenv")

_COMMAND = re.compile(r"(?<=`)roomtone ([a-z]+)([^`\n]*)(?=`(?! made))")
_COMMAND_ON_THE_PAGE = re.compile(r"(?<=“)roomtone (doctor|pair)()(?=”)")
_SERVICES = {"serve": "server", "agent": "agent", "livekit": "livekit"}

_SETTING = r"(?:ROOMTONE|LIVEKIT|AZURE|OPENAI|GOOGLE|XAI)_[A-Z]"
_ASKS_TO_RESTART = re.compile(
    r"(?:^|[.,] |and |then )[Rr]estart\b|\.env\b"
    rf"|\b(?:[Ss]et|[Uu]nset|[Cc]orrect|or|as) {_SETTING}"
    rf"|{_SETTING}.*\b(?:[Ss]et|[Uu]nset|[Cc]orrect) (?:it|that|both)"
)
_NAMES_THE_LOG = re.compile(r"\b(?:[Tt]he|[Ii]ts|worker's|model server's) log\b")
_NAMES_A_VOLUME = re.compile(r"(?<![\w/.:])/(?:data|cache)\b|Delete (?:that folder|it and its)")
_NAMES_OWN_FILE = re.compile(r"ROOMTONE_(?:MCP_FILE|PLUGINS|TLS_CERT)|names the (?:\w+ )?folder|\.gguf file")


def under_compose() -> bool:
    return PROJECT in os.environ


def compose(arguments: str) -> str:
    """A compose command for this box. Without its overlays, `up` would quietly undo them."""
    if wrapper := os.environ.get(WRAPPER):
        words = [wrapper]
    else:
        words = ["podman compose" if PODMAN_MARK.exists() else "docker compose"]
    overlays = [f"-f {file}" for name, file in sorted(os.environ.items()) if name.startswith(OVERLAY)]
    if overlays and not wrapper:
        words.append("-f docker-compose.yml")
    if (project := os.environ.get(PROJECT, "roomtone")) != "roomtone":
        overlays.append(f"-p {project}")
    return " ".join([*words, *overlays, arguments])


def with_commands_fitted(text: str) -> str:
    """The text with each quoted `roomtone` command as it has to be typed here."""
    return _COMMAND.sub(_as_typed, text) if under_compose() else text


def page_fitted(source: bytes) -> bytes:
    """The same for a file of the page, which puts a command in curly quotes."""
    if not under_compose() or "“roomtone ".encode() not in source:
        return source
    return _COMMAND_ON_THE_PAGE.sub(_as_typed, source.decode()).encode()


def fitted(text: str, cause: str = "") -> str:
    """A message, or the remedy for that cause, as it applies here. Fitting it again changes nothing."""
    if not under_compose():
        return text
    notes = _notes()
    for note in notes.values():
        text = re.sub(rf"\s?{re.escape(note)}", "", text)
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    needed = [note for sign, note in notes.items() if sign.search(text) or sign.search(cause)]
    # A message of several lines may end in one that is to be copied.
    return ("\n" if "\n" in text else " ").join([with_commands_fitted(text), *needed])


Advice = Annotated[str, AfterValidator(lambda text: fitted(text))]


def _as_typed(command: re.Match[str]) -> str:
    name, arguments = command.groups()
    match name:
        case "talk":  # It needs the host's sound devices, so it is not run in a container.
            return command[0]
        case "up":
            return compose("up -d")
        case "restore":
            return compose("run --rm -T server roomtone restore - < FILE")
        case "doctor":  # `exec` fails while a service keeps dying, which is when a doctor is needed.
            return compose(f"run --rm agent roomtone doctor{arguments}")
        case _ if name in _SERVICES:
            return compose(f"up {_SERVICES[name]}")
    return compose(f"exec server {command[0]}")


def _notes() -> dict[re.Pattern[str], str]:
    return {
        _NAMES_OWN_FILE: "A path in a setting is the container's: put the file in config/, readable by all, "
        "and name it as /config/NAME.",
        _NAMES_A_VOLUME: f"/data and /cache are volumes, which `{compose('run --rm server sh')}` can reach.",
        # `docker compose restart` would keep the old settings.
        _ASKS_TO_RESTART: f"`{compose('up -d --force-recreate')}` restarts it with the settings in .env.",
        _NAMES_THE_LOG: f"`{compose('logs')}` shows the log of each service.",
    }


_REWORDINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"the log of `roomtone up`", "the log"),
    (r"`roomtone up` restarts it", "It is restarted"),
    (r"Stop it first(?! with)", lambda _: f"Stop it first with `{compose('stop')}`"),
    # The compose file fixes both folders.
    (r",? or set ROOMTONE_(?:DATA|CACHE)_DIR to [^.]*", ""),
    (r" If it runs apart \(`roomtone agent`\)[^.]*\.", ""),
    (
        r"Install roomtone again as roomtone\[([\w-]+)\], and restart",
        lambda extra: (
            f"Add {extra[1]} to the EXTRAS that the image is built with, and run `{compose('up -d --build')}`"
        ),
    ),
]
