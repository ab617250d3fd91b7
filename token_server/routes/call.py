"""One request as a handler sees it, and the reading of what it carries."""

import asyncio
import unicodedata
from dataclasses import dataclass
from typing import Annotated, TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from roomtone.rooms import room_name
from token_server import limits
from token_server.box import Box
from token_server.callers import Caller
from token_server.network.visit import Visit
from token_server.refusal import Refusal
from token_server.store.changes import Author

Body = TypeVar("Body", bound=BaseModel)

# They reverse the text around them, so one name could be made to read as another.
_DIRECTION_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def _legible(typed: str, at_most: int) -> str:
    if len(typed) > at_most:
        raise ValueError(f"it may have at most {at_most} characters, not {len(typed)}")
    if any(unicodedata.category(one) == "Cc" and one not in "\t\r\n" for one in typed):
        raise ValueError("it may not hold control characters")
    if not any(unicodedata.category(one)[0] in "LNPS" for one in typed):
        raise ValueError("it may not be empty")
    return typed.strip()


def line_of(at_most: int, *, may_be_empty: bool = False) -> AfterValidator:
    def one_line(typed: str) -> str:
        if may_be_empty and not typed.strip():
            return ""
        visible = "".join(one for one in _legible(typed, at_most) if one not in _DIRECTION_OVERRIDES)
        return " ".join(unicodedata.normalize("NFC", visible).split())

    return AfterValidator(one_line)


Text = Annotated[str, AfterValidator(lambda typed: _legible(typed, limits.TEXT_CHARS))]
Name = Annotated[str, line_of(limits.NAME_CHARS)]
Label = Annotated[str, line_of(limits.LABEL_CHARS, may_be_empty=True)]
ItemText = Annotated[str, line_of(limits.LABEL_CHARS)]
MemoryText = Annotated[str, line_of(limits.MEMORY_CHARS)]
RoomName = Annotated[str, AfterValidator(room_name)]
TypedRoomName = Annotated[str, AfterValidator(lambda typed: room_name(typed) and typed)]


def _as_sentence(flaw: str) -> str:
    return f"That {flaw.removeprefix('it ')}." if flaw.startswith("it ") else f"{flaw[:1].upper()}{flaw[1:]}."


def _plainly(error: ErrorDetails) -> str:
    """Our own checks are worded for people. The rest are mistakes that only a program can make."""
    if error["type"] == "string_too_long":
        return f"That may have at most {error['ctx']['max_length']} characters."
    if error["type"] == "value_error":
        return _as_sentence(error["msg"].removeprefix("Value error, "))
    return "That could not be understood. Reload the page, and try again."


class StrictBody(BaseModel):
    """A misspelt field is refused, where it would otherwise do nothing."""

    model_config = ConfigDict(extra="forbid")


def answer(body: BaseModel, status: int = 200) -> web.Response:
    return web.json_response(text=body.model_dump_json(), status=status)


@dataclass(frozen=True)
class RouteRequest:
    request: web.Request
    box: Box
    visit: Visit

    @property
    def room(self) -> str:
        """The room that the path names."""
        try:
            return room_name(self.request.match_info["room"])
        except ValueError as error:
            raise Refusal(400, "bad_request", _as_sentence(str(error))) from None

    @property
    def typed_room(self) -> str:
        """The same as it was typed, which a new room keeps as its title."""
        return self.room and self.request.match_info["room"]

    @property
    def id(self) -> str:
        """The id that the path names, fit to be looked up."""
        return self.request.match_info["id"].encode(errors="replace").decode()

    async def body(self, shape: type[Body], at_most_bytes: int = limits.BODY_BYTES) -> Body:
        try:
            return shape.model_validate_json(await self._read(at_most_bytes) or b"{}", strict=True)
        except ValidationError as error:
            # Not the input, which may be a pairing code or megabytes long.
            first = error.errors(include_input=False)[0]
            where = ".".join(map(str, first["loc"]))[: limits.NAME_CHARS] or "The body"
            flaw = first["msg"].removeprefix("Value error, ")
            raise Refusal(400, "bad_request", f"{where}: {flaw}.", plain=_plainly(first)) from None

    async def _read(self, at_most_bytes: int) -> bytes:
        too_large = Refusal(413, "too_large", f"The body may have at most {at_most_bytes} bytes. Send less.")
        if (self.request.content_length or 0) > at_most_bytes:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(limits.BODY_WAIT_S):
                async for chunk in self.request.content.iter_any():
                    body += chunk
                    if len(body) > at_most_bytes:
                        raise too_large
        except TimeoutError:
            raise Refusal(
                408, "too_slow", f"The body did not arrive within {limits.BODY_WAIT_S} s."
            ) from None
        except (web.RequestPayloadError, HttpProcessingError):
            raise Refusal(400, "bad_request", "The body is not encoded as its headers say.") from None
        return bytes(body)


@dataclass(frozen=True)
class ApiRequest(RouteRequest):
    caller: Caller
    author: Author
