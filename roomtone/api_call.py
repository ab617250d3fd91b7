"""The errors of the API, and one blocking call, which spares a short command the import of aiohttp."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import quote, urlsplit

from roomtone.errors import SetupError
from roomtone.keys import load_keys
from roomtone.settings import Settings

Json = dict[str, Any]

# Longer than the server waits for the longest `say`, so that its clearer error is the one that is seen.
ANSWER_WITHIN_S = 900


class Unreachable(SetupError):
    """No token server answered."""


class Refused(SetupError):
    """The token server answered with an error."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


def call(settings: Settings, method: str, path: str, body: Json | None = None) -> Json:
    """Any route that answers with JSON. Raises `Unreachable` or `Refused`."""
    try:
        with closing(HTTPConnection(urlsplit(settings.server_url).netloc, timeout=ANSWER_WITHIN_S)) as server:
            server.request(method, path, json.dumps(body) if body else None, as_owner(settings))
            response = server.getresponse()
            content = response.read()
    except (OSError, HTTPException) as error:
        raise unreachable(settings) from error
    if response.status >= 400:
        raise refusal(settings, response.status, content)
    try:
        return dict(json.loads(content))
    except (ValueError, TypeError) as error:
        raise another_program(settings) from error


def as_owner(settings: Settings) -> dict[str, str]:
    return {"Authorization": f"Bearer {load_keys(settings).api_key}"}


def room_path(room: str, rest: str = "") -> str:
    return f"/api/rooms/{quote(room, safe='')}{rest}"


def unreachable(settings: Settings) -> Unreachable:
    return Unreachable(
        f"roomtone does not answer at {settings.server_url}. "
        "Start it with `roomtone up`, or set ROOMTONE_HTTP_PORT to the port that it uses."
    )


def another_program(settings: Settings) -> Unreachable:
    return Unreachable(
        f"Something other than roomtone answers at {settings.server_url}. "
        "Set ROOMTONE_HTTP_PORT to the port that roomtone uses."
    )


def refusal(settings: Settings, status: int, content: bytes) -> SetupError:
    try:
        error = json.loads(content)["error"]
        code, message = error["code"], error["message"]
    except (ValueError, KeyError, TypeError):
        return another_program(settings)
    if status == 401:
        message = (
            "The running roomtone does not know this key. "
            "Use the same ROOMTONE_DATA_DIR or ROOMTONE_API_KEY that it was started with. "
            "Under compose, run the command in its container: docker compose exec server roomtone …"
        )
    return Refused(status, code, message)
