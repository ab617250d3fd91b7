"""A room in which everything is typed, and only the skills answer."""

import asyncio
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo

from agent.link.kept import Kept
from agent.skills.household import Api, Household
from agent.skills.registry import router_for
from agent.skills.room_skills import RoomSkills
from agent.skills.router import Router
from agent.tools.tool import Delivery, TurnContext
from roomtone.events import Replied
from roomtone.household import Setup
from roomtone.identity import is_guest
from tests.support.encoder import encoder
from tests.support.turn_context import turn_context

ZONE = ZoneInfo("Asia/Kolkata")


@cache
def router() -> Router:
    return router_for(encoder())


class Talk:
    def __init__(self, api: Api, room: str, speaker: str = "Ada", asker: str = "key") -> None:
        self.api, self.room, self.speaker, self.asker = api, room, speaker, asker
        self.household = Household(api, room, "setting-up", "key")
        self.kept = Kept()
        self.skills = RoomSkills(router(), api, self, self.kept)
        self.setup = Setup()
        self.now: datetime | None = None  # in place of the real time
        self.last_reply: Replied | None = None
        self._earlier_reply: Replied | None = None
        self.stops = 0
        self.playing = None
        self.events = []
        self.is_real = asyncio.Event()
        self.is_real.set()

    def last_reply_to(self, context: TurnContext) -> Replied | None:
        is_own = self.last_reply and self.last_reply.turn_id == context.turn_id
        return self._earlier_reply if is_own else self.last_reply

    def stop(self) -> None:
        self.stops += 1

    async def context(self, text: str, turn_id: str | None = None, level: float | None = None) -> TurnContext:
        (settings,) = [room.settings for room in await self.household.rooms() if room.name == self.room]
        return turn_context(
            text,
            self.events.append,
            room=self.room,
            turn_id=turn_id,
            speaker=self.speaker,
            settings=settings,
            setup=self.setup,
            playing=self.playing,
            now=self.now or datetime.now(ZONE),
            go_ahead=self.is_real.wait,
            asker=self.asker,
            is_guest=is_guest(self.asker) or settings.limited,
            delivery=Delivery(datetime.now(UTC), level, last_reply=self.last_reply),
        )

    async def __call__(self, text: str, turn_id: str | None = None, level: float | None = None) -> str | None:
        context = await self.context(text, turn_id, level)
        self.route = await self.skills.route(context)
        said = await self.skills.perform(self.route, context) if self.route.steps else None
        if said != "":
            words = said or "What the model said."
            self._earlier_reply = self.last_reply_to(context)
            self.last_reply = Replied(
                turn_id=context.turn_id, text=words, spoken=words, skill=self.route.skill
            )
        return said

    async def recall(self, text: str, turn_id: str | None = None) -> str:
        return await self.skills.recall(await self.context(text, turn_id), set())

    async def call(self, name: str, request: str = "", **arguments: object) -> str:
        (tool,) = [tool for tool in self.skills.tools if tool.name == name]
        return await tool.run(await self.context(request), arguments)
