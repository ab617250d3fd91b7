"""Keeps this device in its room, through whatever happens to the box or the network."""

import asyncio
import time
from contextlib import suppress

from livekit import rtc

from roomtone.client import Refused, Unreachable
from roomtone.errors import SetupError
from roomtone_cli.talk.box import Box, Untrusted
from roomtone_cli.talk.call import Call, Speaker
from roomtone_cli.talk.terminal import tell

# A box that has only just started may not take the first join.
FIRST_JOIN_WITHIN_S = 15.0
RETRY_S = (0.25, 0.5, 1.0, 1.0, 2.0)
AGENT_LATE_S = 10.0
_LOOK_EVERY_S = 0.5


class Member:
    def __init__(self, box: Box, room: str, name: str) -> None:
        self.room = room
        self.call: Call | None = None
        self._box = box
        self._name = name
        self._assistant_name = "Assistant"
        self._wake_word: str | None = None

    async def arrive(self, *, stays: bool) -> None:
        """The first contact. If it fails, the command ends."""
        me = await self._box.call("GET", "/api/me")
        self._assistant_name, self._wake_word = me["assistant_name"], me.get("wake_word")
        # A room that the household has made `ambient` is not put back at every start.
        if stays and await self.attention() not in ("wake", "ambient"):
            await self._box.call("PATCH", f"/api/rooms/{self.room}", {"attention": "wake"})

    async def attention(self) -> str:
        rooms = (await self._box.call("GET", "/api/rooms"))["rooms"]
        return next((str(room["attention"]) for room in rooms if room["name"] == self.room), "open")

    async def problems(self) -> str:
        with suppress(SetupError):
            if problems := (await self._box.call("GET", "/api/status"))["problems"]:
                return " ".join(problems)
        return "Run `roomtone doctor` on the box."

    async def run(self, microphone: rtc.AudioSource, speaker: Speaker) -> None:
        give_up_at: float | None = time.monotonic() + FIRST_JOIN_WITHIN_S
        failures, told = 0, ""
        while True:
            call = Call(speaker, self._assistant_name)
            try:
                body = {"room_name": self.room, "participant_name": self._name}
                grant = await self._box.call("POST", "/api/token", body)
                advice = self._advice(await self.attention())
                await call.join(grant["server_url"], grant["participant_token"], microphone)
                tell(f"In {self.room} as {self._name}. {advice}" if give_up_at else f"Back in {self.room}.")
                self.call, give_up_at, failures, told = call, None, 0, ""
                await self._stay(call)
                tell("The connection was lost. Joining again.")
            except (Unreachable, Untrusted, Refused) as error:
                may_pass = not isinstance(error, Refused) or error.status == 429 or error.status >= 500
                if not may_pass or (give_up_at and time.monotonic() > give_up_at):
                    raise
                if str(error) != told:
                    tell(f"{error} Trying again.")
                failures, told = failures + 1, str(error)
            finally:
                self.call = None
                await call.leave()
            await asyncio.sleep(RETRY_S[min(failures, len(RETRY_S) - 1)])

    async def _stay(self, call: Call) -> None:
        watching = asyncio.create_task(self._miss_the_agent(call))
        try:
            await call.until_lost()
        finally:
            watching.cancel()

    async def _miss_the_agent(self, call: Call) -> None:
        seen_at, is_missed = time.monotonic(), False
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            if call.agent_state:
                if is_missed:
                    tell("The assistant is here.")
                seen_at, is_missed = time.monotonic(), False
            elif not is_missed and time.monotonic() - seen_at > AGENT_LATE_S:
                is_missed = True
                tell(f"The assistant is not in the room. {await self.problems()}")

    def _advice(self, attention: str) -> str:
        if attention == "push":
            return "Press Enter, speak, and press it again."
        if attention == "wake" and self._wake_word:
            return f'Say "{self._wake_word}" with each request.'
        return "Just speak."
