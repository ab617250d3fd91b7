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
from tests.support.sound import Speech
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
# Once the agent shows again and is idle, an answer or a spoken notice may still follow.
AFTER_TROUBLE_S = 3
# The page's pace. Its SDK gets one try at resuming, which fails at once when a process has died.
REJOIN_S = 0.3
# A real model may talk for a minute. After this much sound, the person has heard enough.
ENOUGH_SOUND_S = 3


class Resident:
    def __init__(self, house: House, room: str, name: str, phone: Phone) -> None:
        self.room = room
        self.name = name
        self.phone = phone
        self.answered_at: list[float] = []
        self._house = house
        self._offset = 0
        self._apologies: set[str] = set()
        self._line_down_at = 0.0
        self._agent: str | None = None
        self._agent_came_at = 0.0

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
            if (agents := self.phone.agents) and agents[-1].identity != self._agent:
                self._agent, self._agent_came_at = agents[-1].identity, time.time()
            if self.phone.room.connection_state == rtc.ConnectionState.CONN_CONNECTED:
                connected_at = time.time()
            elif time.time() - connected_at > REJOIN_S:
                with contextlib.suppress(aiohttp.ClientError, AssertionError, rtc.ConnectError):
                    await self.phone.join(wait_for_agent=False)
                connected_at = time.time()

    async def wait_for_agent(self, within_s: float) -> bool:
        with contextlib.suppress(TimeoutError):
            return await until(lambda: self.sees_agent, "the agent", within_s, every_s=0.1)
        return False

    async def ask(self, clip: Clip) -> str:
        """What came of the request."""
        speech = await self.phone.speak(clip)
        events: list[dict] = []
        trouble, hoped_at, deadline = NOTHING, time.time(), time.time() + OUTCOME_S
        while time.time() < min(deadline, hoped_at + AFTER_TROUBLE_S):
            events += await self._events_since(speech.started_at)
            sound = self.phone.ear.audible_after(speech.started_at)
            apology = next((event for event in events if event.get("code") == "was_away"), None)
            if apology and self.phone.ear.audible_after(_time_of(apology)):
                return SPOKEN_NOTICE  # They ask again over the end of it.
            replies = [
                event
                for event in events
                if event["type"] == "replied" and event["text"] and event["turn_id"] not in self._apologies
            ]
            if replies and sound:
                with contextlib.suppress(TimeoutError):
                    await self.phone.listen(15, quiet_s=0.3)
                if any(reply["kind"] == "notice" for reply in replies):
                    return SPOKEN_NOTICE
                if any(event.get("code", "").startswith("model_") for event in events):
                    return SHOWN_NOTICE  # They cut the reply short before its notice.
                self.answered_at.append(self._start_of(replies[-1], speech))
                return ANSWER
            if len(sound) / 100 > ENOUGH_SOUND_S and self.phone.ear.quiet_s < 0.1:
                with contextlib.suppress(rtc.RpcError, IndexError, TimeoutError):
                    await asyncio.wait_for(self.phone.rpc("roomtone.interrupt"), 1)
            if any(event["type"] == "fault" for event in events):
                trouble = SHOWN_NOTICE
            elif self._line_down_at > speech.started_at:
                trouble = LINE_DOWN
            await asyncio.sleep(0.15)
            if trouble == NOTHING or not self.sees_agent or self.phone.agent_state != "listening":
                hoped_at = time.time()
        return trouble

    def _start_of(self, reply: dict, speech: Speech) -> float:
        """Its first sound, which is neither a holding phrase nor that of an agent that has died since."""
        not_before = max(speech.ended_at + (reply["latency_ms"] or 0) / 1000, self._agent_came_at)
        return (self.phone.ear.audible_after(not_before) or [time.time()])[0]

    async def _events_since(self, since: float) -> list[dict]:
        try:
            events = await self._house.events(self.room, after=self._offset)
        except aiohttp.ClientError:
            return []
        self._offset = events[-1]["offset"] if events else self._offset
        self._apologies |= {event["turn_id"] for event in events if event.get("code") == "was_away"}
        return [event for event in events if _time_of(event) >= since]


def _time_of(event: dict) -> float:
    return datetime.fromisoformat(event["at"]).timestamp()
