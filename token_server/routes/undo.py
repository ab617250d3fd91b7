"""Undoing a change."""

from aiohttp import web
from pydantic import Field

from token_server import undoing
from token_server.routes.call import ApiRequest, StrictBody, answer


class UndoBody(StrictBody):
    """With neither field, the caller's latest change."""

    change: str | None = Field(default=None, description="From the header Roomtone-Change.")
    turn_id: str | None = Field(default=None, description="All that was changed in that turn.")


async def undo(call: ApiRequest) -> web.Response:
    body = await call.body(UndoBody)
    return answer(await undoing.undo(call.box, call.caller, call.author, body.change, body.turn_id))
