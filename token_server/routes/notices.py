"""Notices to people who are not in a room, and a device's choice to get them."""

import asyncio

from aiohttp import web
from pydantic import BaseModel, Field

from token_server.notices.push import Subscription
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, Label, Name, StrictBody, Text, answer

# Less than an agent waits.
FIRST_TRY_S = 4.0


class NoticeBody(StrictBody):
    to: Name | None = Field(default=None, description="A person's name. By default, the caller.")
    title: Label = ""
    text: Text


class Sent(BaseModel):
    sent: bool = Field(description="If not, it is tried again for a day.")


class PushView(BaseModel):
    public_key: str
    is_on: bool = Field(description="For this device.")


async def send(call: ApiRequest) -> web.Response:
    outbox, body, notice_id = call.box.outbox, await call.body(NoticeBody), call.author.change_id
    if first_try := await outbox.add(
        notice_id, body.to or call.caller.name, body.title or "roomtone", body.text
    ):
        await asyncio.wait([first_try], timeout=FIRST_TRY_S)
    return answer(Sent(sent=outbox.is_sent(notice_id)))


async def read_push(call: ApiRequest) -> web.Response:
    push = call.box.outbox.push
    return answer(
        PushView(public_key=await push.public_key(), is_on=call.caller.id in push.saved.value.by_device)
    )


async def subscribe(call: ApiRequest) -> web.Response:
    subscription = await call.body(Subscription)
    if not call.box.devices.get(call.caller.id):
        raise Refusal(403, "forbidden", "Only a paired device can get notices. Pair this one.")
    await call.box.outbox.push.subscribe(call.caller.id, subscription)
    return web.Response(status=204)


async def unsubscribe(call: ApiRequest) -> web.Response:
    await call.box.outbox.push.subscribe(call.caller.id, None)
    return web.Response(status=204)
