"""What a room is told without words: chimes, and attributes that a page can draw."""

import asyncio
import json
import logging

from livekit import rtc

from agent.transport import chimes
from agent.transport.playout import Playout
from roomtone.media import Playing

log = logging.getLogger(__name__)

WINDOW = "roomtone.window"
RINGING = "roomtone.ringing"
PLAYING = "roomtone.playing"
SEND_TIMEOUT_S = 3.0


class Signals:
    def __init__(self, room: rtc.Room, playout: Playout) -> None:
        self._room = room
        self._playout = playout
        self._windows = 0
        self._outbox: asyncio.Queue[dict[str, str]] = asyncio.Queue()

    def show_window(self, seconds: float | None) -> None:
        self._windows += 1
        shown = "" if seconds is None else json.dumps({"seconds": seconds, "nonce": self._windows})
        self._outbox.put_nowait({WINDOW: shown})

    def show_ringing(self, label: str) -> None:
        self._outbox.put_nowait({RINGING: label})

    def show_playing(self, playing: Playing | None) -> None:
        self._outbox.put_nowait(
            {PLAYING: playing.model_dump_json(exclude={"key", "position_s"}) if playing else ""}
        )

    def chime_awake(self) -> None:
        self._playout.chime(chimes.AWAKE)

    def chime_closing(self) -> None:
        self._playout.chime(chimes.CLOSING)

    def ring_bell(self) -> None:
        self._playout.chime(chimes.BELL)

    async def run(self) -> None:
        while True:
            attributes = await self._outbox.get()
            try:
                async with asyncio.timeout(SEND_TIMEOUT_S):
                    await self._room.local_participant.set_attributes(attributes)
            except Exception as error:  # The page then lacks a hint, and the conversation goes on.
                log.debug("An attribute was lost: %r", error)
