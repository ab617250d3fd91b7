"""What the assistant has been asked to remember."""

from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, Field

from roomtone.household import Memory
from token_server.routes.call import ApiRequest, MemoryText, StrictBody, answer, line_of

# A speaker's name in a room may have had "(person)" added to it.
_SPEAKER_CHARS = 100


class MemoryBody(StrictBody):
    text: MemoryText
    speaker: Annotated[str, line_of(_SPEAKER_CHARS)] | None = Field(
        default=None, description='Who "I" and "my" are. By default, the caller.'
    )


class MemoryList(BaseModel):
    memories: list[Memory]


async def read(call: ApiRequest) -> web.Response:
    return answer(MemoryList(memories=await call.box.memories.all()))


async def add(call: ApiRequest) -> web.Response:
    body = await call.body(MemoryBody)
    return answer(await call.box.memories.add(body.text, body.speaker or call.caller.name, call.author))


async def forget(call: ApiRequest) -> web.Response:
    await call.box.memories.forget(call.id, call.author)
    await call.box.forgetting.tell_agents()
    return web.Response(status=204)
