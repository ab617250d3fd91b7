"""Both sides' words, as they come, on LiveKit's transcription streams."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from livekit import rtc
from livekit.agents import types

from agent.dialog.turn import Line
from agent.turns.utterance import Utterance
from roomtone.events import new_id

log = logging.getLogger(__name__)

SEND_TIMEOUT_S = 3.0
_FINAL = types.ATTRIBUTE_TRANSCRIPTION_FINAL


class Captions:
    def __init__(self, room: rtc.Room) -> None:
        self.track_sid = ""
        self._room = room
        self._outbox: asyncio.Queue[Callable[[], Awaitable[None]]] = asyncio.Queue()
        self._showing: dict[str, str] = {}  # people's unsettled words, by segment
        self._reply_shown = ""
        self._writer: rtc.TextStreamWriter | None = None

    def show_words(self, utterance: Utterance, text: str, *, final: bool) -> None:
        """An empty final text withdraws what was shown."""
        segment = utterance.turn_id
        shown = self._showing.pop(segment, "")
        if not final:
            self._showing[segment] = text
        if text != shown or (final and text):
            self._outbox.put_nowait(partial(self._send_words, utterance, text, final))

    def is_showing(self, utterance: Utterance) -> bool:
        return utterance.turn_id in self._showing

    def show_progress(self, line: Line) -> None:
        heard = "".join(each.heard(each.clause.written) for each in line.reply.lines)
        if len(heard) > len(self._reply_shown):
            self._outbox.put_nowait(partial(self._write_reply, heard[len(self._reply_shown) :]))
            self._reply_shown = heard

    def end_reply(self) -> None:
        self._reply_shown = ""
        self._outbox.put_nowait(self._close_reply)

    async def run(self) -> None:
        while True:
            send = await self._outbox.get()
            try:
                async with asyncio.timeout(SEND_TIMEOUT_S):
                    await send()
            except Exception as error:  # The journal has the words too, so a lost caption costs little.
                log.debug("A caption was lost: %r", error)

    async def _open(
        self, segment: str, track_sid: str, final: bool, sender: str | None
    ) -> rtc.TextStreamWriter:
        attributes = {
            types.ATTRIBUTE_TRANSCRIPTION_SEGMENT_ID: segment,
            types.ATTRIBUTE_TRANSCRIPTION_TRACK_ID: track_sid,
            _FINAL: str(final).lower(),
        }
        return await self._room.local_participant.stream_text(
            topic=types.TOPIC_TRANSCRIPTION, attributes=attributes, sender_identity=sender
        )

    async def _send_words(self, utterance: Utterance, text: str, final: bool) -> None:
        writer = await self._open(
            utterance.turn_id, utterance.person.track_sid, final, utterance.person.identity
        )
        await writer.write(text)
        await writer.aclose()

    async def _write_reply(self, text: str) -> None:
        self._writer = self._writer or await self._open(new_id(), self.track_sid, False, None)
        await self._writer.write(text)

    async def _close_reply(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            await writer.aclose(attributes={_FINAL: "true"})
