"""The ways to hear, speak, end a turn and answer, and which of them a room may choose."""

from aiohttp import web
from pydantic import BaseModel, Field

from roomtone import backends
from roomtone.advice import Advice
from roomtone.backends import Kind, Payload, Row
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, answer

_CHOSEN_BY_ID: tuple[Kind, ...] = ("backend", "hearing", "turn_detector")


class Backend(BaseModel):
    id: str
    name: str
    local: bool
    sends: Payload | None = Field(description="What leaves the LAN when it is used.")
    default: bool
    problem: Advice | None = Field(description="Why it cannot be chosen, with the remedy.")


class BackendTable(BaseModel):
    backend: list[Backend]
    hearing: list[Backend]
    voice: list[Backend]
    turn_detector: list[Backend]


async def read(call: ApiRequest) -> web.Response:
    settings = call.box.settings
    table = {kind: [_view(row, settings) for row in backends.rows(kind)] for kind in backends.VARIABLE}
    return answer(BackendTable.model_validate(table))


def leaving_lan(settings: Settings, room: RoomSettings) -> list[dict[str, str]]:
    """Each service outside the LAN that this room may use, fallbacks included."""
    return [
        {"kind": kind, "name": row.label, "sends": sends}
        for kind in backends.VARIABLE
        for row in backends.in_use(settings, kind, room)
        if (sends := backends.leaves_lan(row, settings))
    ]


def check_choices(settings: Settings, chosen: RoomSettings) -> None:
    """Refuses a choice that this box could not honour."""
    for kind in _CHOSEN_BY_ID:
        if (wanted := getattr(chosen, kind)) is None:
            continue
        row = backends.find(kind, wanted)
        if row is None:
            known = ", ".join(one.id for one in backends.rows(kind))
            raise Refusal(400, "bad_request", f"{kind}: it must be one of {known}, or null for the default.")
        if problem := backends.why_not(row, settings):
            raise Refusal(400, "backend_unavailable", problem)
    if chosen.attention == "wake" and settings.wake_word is None:
        raise Refusal(
            400,
            "bad_request",
            "attention: wake needs a name, and ROOMTONE_WAKE_WORD is off. Set it, or use ambient.",
        )


def _view(row: Row, settings: Settings) -> Backend:
    sends = backends.leaves_lan(row, settings)
    return Backend(
        id=row.id,
        name=row.label,
        local=sends is None,
        sends=sends,
        default=[row] == backends.in_use(settings, row.kind, RoomSettings())[:1],
        problem=backends.why_not(row, settings),
    )
