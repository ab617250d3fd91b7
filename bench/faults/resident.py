"""A person in a room, whose phone rejoins by itself as the page does."""

import asyncio
import contextlib
import time
from datetime import datetime

import aiohttp
from livekit import rtc

from tests.support.house import House
from tests.support.phone import Phone
from tests.support.recordings import Clip
from tests.support.waiting import until

ANSWER, SPOKEN_NOTICE, SHOWN_NOTICE, LINE_DOWN, NOTHING = OUTCOMES = (
    "answer",
    "spoken notice",
    "notice on the page",
    "shown as reconnecting",
    "nothing",
)
# Longer than every deadline that the agent sets the model.
OUTCOME_S = 60
# Once the agent shows again, an answer or a spoken notice may still follow.
AFTER_TROUBLE_S = 4
RESUME_S = 2


class Resident:
    def __init__(self, house: House, room: str, name: str, phone: Phone) -> None:
        self.room = room
        self.name = name
        self.phone = phone
        self.answered_at: list[float] = []
        self._house = house
        self._offset = 0
        self._apology: str | None = None
        self._line_down_at = 0.0

    @property
    def sees_agent(self) -> bool:
        connected = self.phone.room.connection_state == rtc.ConnectionState.CONN_CONNECTED
        return connected and self.phone.ear.attached and self.phone.agent_state not in (None, "initializing")

    async def stay_in_the_room(self) -> None:
        """Runs until cancelled."""
        connected_at = time.time()
        while True:
            await asyncio.sleep(0.1)
            if not self.sees_agent:
                self._line_down_at = time.time()
            if self.phone.room.connection_state == rtc.ConnectionState.CONN_CONNECTED:
                connected_at = time.time()
            elif time.time() - connected_at > RESUME_S:
                with contextlib.suppress(aiohttp.ClientError, AssertionError, rtc.ConnectError):
                    await self.phone.join(wait_for_agent=False)
                connected_at = time.time() - RESUME_S / 2

    async def wait_for_agent(self, within_s: float) -> bool:
        with contextlib.suppress(TimeoutError):
            return await until(lambda: self.sees_agent, "the agent", within_s, every_s=0.1)
        return False

    async def ask(self, clip: Clip) -> tuple[str, float | None]:
        """What came of the request, and the wall time of the first sound after it."""
        speech = await self.phone.speak(clip)
        events: list[dict] = []
        trouble, deadline = NOTHING, time.time() + OUTCOME_S
        while time.time() < deadline:
            events += await self._events_since(speech.started_at)
            sound = self.phone.ear.audible_after(speech.started_at)
            apology = next((event for event in events if event.get("code") == "was_away"), None)
            if apology and self.phone.ear.audible_after(_time_of(apology)):
                self._apology = apology["turn_id"]
                return SPOKEN_NOTICE, sound[0]  # They ask again over the end of it.
            replies = [
                event
                for event in events
                if event["type"] == "replied" and event["text"] and event["turn_id"] != self._apology
            ]
            if replies and sound:
                with contextlib.suppress(TimeoutError):
                    await self.phone.listen(15, quiet_s=0.3)
                noticed = any(reply["kind"] == "notice" for reply in replies)
                return SPOKEN_NOTICE if noticed else ANSWER, sound[0]
            if any(event["type"] == "fault" for event in events):
                trouble = SHOWN_NOTICE
            elif self._line_down_at > speech.started_at:
                trouble = LINE_DOWN
            if trouble != NOTHING and self.sees_agent and self.phone.agent_state != "speaking":
                deadline = min(deadline, time.time() + AFTER_TROUBLE_S)
            await asyncio.sleep(0.3)
        return trouble, None

    async def _events_since(self, since: float) -> list[dict]:
        try:
            events = await self._house.events(self.room, after=self._offset)
        except aiohttp.ClientError:
            return []
        self._offset = events[-1]["offset"] if events else self._offset
        return [event for event in events if _time_of(event) >= since]


def _time_of(event: dict) -> float:
    return datetime.fromisoformat(event["at"]).timestamp()
