"""A turn as a plug-in sees it."""

import asyncio
import base64
import json
from contextlib import suppress

from agent.llm.images import downscaled
from agent.plugins.guard import REMEDY, Skipped
from agent.tools.tool import TurnContext
from roomtone.events import Fault, Shown

MOST_TITLE_CHARS = 200
# It is kept in the journal, and sent to every page in the room.
MOST_DATA_BYTES = 64_000


class PluginTurn:
    """Made on the room's thread, and used on the plug-in's."""

    def __init__(self, context: TurnContext) -> None:
        self.id = context.turn_id
        self.room = context.room
        self.speaker = context.speaker
        self.is_guest = context.is_guest
        self.language = context.settings.language
        self._record = context.record
        self._loop = asyncio.get_running_loop()

    def show(self, title: str = "", *, image: bytes | None = None, data: object = None) -> None:
        if image is not None and not isinstance(image, bytes):
            raise TypeError("the image must be the bytes of a JPEG, PNG or WebP file")
        encoded = json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
        if len(encoded) > MOST_DATA_BYTES:
            raise ValueError(f"the data has {len(encoded)} bytes as JSON, and may have {MOST_DATA_BYTES}")
        event = Shown(turn_id=self.id, title=title[:MOST_TITLE_CHARS], data=json.loads(encoded))
        if image is not None:
            event.image = downscaled(f"data:image/*;base64,{base64.b64encode(image).decode()}")
        Shown.model_validate_json(event.model_dump_json())  # What cannot be sent fails here, not in the link.
        with suppress(RuntimeError):  # The agent has left the room.
            self._loop.call_soon_threadsafe(self._record, event)


def report(context: TurnContext, skipped: Skipped) -> None:
    context.record(Fault(turn_id=context.turn_id, code="plugin", message=str(skipped), remedy=REMEDY))
