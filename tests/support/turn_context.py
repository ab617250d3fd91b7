"""A turn as tools see it, with no room around it."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from agent.tools.tool import Delivery, TurnContext
from roomtone.events import Event, new_id
from roomtone.rooms import RoomSettings


def turn_context(request: str, record: Callable[[Event], None], **fields) -> TurnContext:
    async def begin(event: Event) -> bool:
        record(event)
        return True

    usual = {
        "room": "den",
        "turn_id": new_id(),
        "speaker": "Ada",
        "settings": RoomSettings(),
        "now": datetime.now(UTC),
        "go_ahead": partial(asyncio.sleep, 0),
        "asker": "key",
        "delivery": Delivery(datetime.now(UTC)),
    }
    given = {name: value for name, value in fields.items() if value is not None}
    return TurnContext(request=request, record=record, begin=begin, **usual | given)
