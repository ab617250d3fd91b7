"""Rooms ask for changes while processes are killed. Afterwards each change is counted where it is kept."""

import asyncio
import contextlib
import itertools
import random
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import aiohttp
from livekit import rtc

from bench.faults import catalogue
from bench.faults.resident import Resident
from bench.results import Results
from tests.support import ledger_server
from tests.support.house import House
from tests.support.scripted_model import ScriptedModel, calling, last_user_text, tool_results
from tests.support.waiting import until

ROOMS = ("kitchen", "study", "attic", "porch")
KILLS = [fault for fault in catalogue.WITH_SCRIPTED_MODEL if fault.name.startswith("kill")]
# From the end of the requests. Short delays are dealt more often, since a change takes only milliseconds.
KILL_WITHIN_S = 1.5
# Once the agent is back, it answers or owns up within this.
SETTLED_S = 2.5
WORDS = ["".join(parts) for parts in itertools.product("bdfgklprvz", "aou", "lmn", ("bo", "ka", "zu"))]


@dataclass(frozen=True)
class Request:
    kind: str
    words: str
    confirmation: str  # a pattern
    count: Callable[[], Awaitable[int]]  # how often it has taken effect
    may_be_spoken: bool = False


def respond(body: dict) -> str | dict:
    if results := tool_results(body):
        return results[-1]
    asked = re.search(r"Please (order|wipe) (\w+)", last_user_text(body))
    return calling((asked[1], {"what": asked[2], "takes_s": 0.1})) if asked else "I did nothing."


class Requests:
    """Each names something of its own, so that its effects can be told from all others."""

    def __init__(self, house: House, chance: random.Random) -> None:
        self._house = house
        self._words = iter(chance.sample(WORDS, len(WORDS)))
        self._minutes = itertools.count(30)
        self._kinds = catalogue.dealt(
            [self._set, self._extend, self._remove, self._order, self._wipe], chance
        )

    async def next_in(self, room: str) -> Request:
        return await next(self._kinds)(room, next(self._words))

    async def _timers(self, room: str) -> list[dict]:
        return (await self._house.api("GET", f"/api/rooms/{room}/timers"))["timers"]

    async def _set(self, room: str, _: str) -> Request:
        minutes = 10 + next(self._minutes) % 50

        async def count() -> int:
            found = [timer for timer in await self._timers(room) if not timer["label"]]
            for timer in found:
                await self._house.api("DELETE", f"/api/rooms/{room}/timers/{timer['id']}")
            return len(found)

        said = rf"Timer set for {minutes} |{minutes} minute timer has"
        return Request("set a timer", f"Set a timer for {minutes} minutes.", said, count, may_be_spoken=True)

    async def _extend(self, room: str, word: str) -> Request:
        await self._house.api("POST", f"/api/rooms/{room}/timers", {"label": word, "seconds": 7200})

        async def count() -> int:
            (timer,) = [timer for timer in await self._timers(room) if timer["label"] == word]
            return (timer["seconds"] - 7200) // 300

        return Request(
            "extend a timer", f"Add five minutes to the {word} timer.", f"{word} timer (now )?has", count
        )

    async def _remove(self, _: str, word: str) -> Request:
        for text in (word, f"oat {word}"):
            await self._house.api("POST", "/api/lists/shopping", {"text": text})

        async def count() -> int:
            items = (await self._house.api("GET", "/api/lists"))["lists"].get("shopping", [])
            return 2 - sum(word in item["text"].split() for item in items)

        return Request("remove an item", f"Take {word} off the shopping list.", f"Removed {word}", count)

    async def _order(self, _: str, word: str) -> Request:
        async def count() -> int:
            return ledger_server.calls_in(self._house.folder / "ledger").count(word)

        return Request("call a tool", f"Please order {word} now.", f"done for {word}", count)

    async def _wipe(self, room: str, word: str) -> Request:
        await self._house.ask(room, f"Please wipe {word} now.")
        tool = await self._order(room, word)
        return Request(
            "say yes to a tool", "Yes.", f"{tool.confirmation}|I ran wipe", tool.count, may_be_spoken=True
        )


@dataclass
class Asking:
    house: House
    resident: Resident
    request: Request
    way: str
    offset: int
    since: float
    answer: str = ""

    async def put(self) -> None:
        phone, words = self.resident.phone, self.request.words
        with contextlib.suppress(
            aiohttp.ClientError, AssertionError, rtc.StreamError, TimeoutError, ConnectionError
        ):
            if self.way == "api":
                self.answer = (await self.house.ask(self.resident.room, words))["reply"]
            else:
                await asyncio.wait_for(phone.speak(words) if self.way == "spoken" else phone.type(words), 20)

    async def told(self) -> str:
        """All that the person has been told, by the journal, the live words or the API."""
        replies = await self.house.events(self.resident.room, "replied", after=self.offset)
        live = [one.text for one in self.resident.phone.transcripts if one.from_agent and one.at > self.since]
        return " ".join([self.answer, *live, *(reply["text"] for reply in replies)])

    async def settle(self) -> None:
        quiet_since, deadline = time.time(), time.time() + 60
        while time.time() - quiet_since < SETTLED_S and time.time() < deadline:
            await asyncio.sleep(0.1)
            if not self.resident.sees_agent or self.resident.phone.agent_state != "listening":
                quiet_since = time.time()


async def run(results: Results, *, turns: int, seed: int) -> None:
    chance = random.Random(seed)
    async with ScriptedModel() as llm:
        llm.responder, house = respond, House(llm)
        (house.folder / "mcp.json").write_text(ledger_server.serving(house.folder / "ledger"))
        async with house, asyncio.TaskGroup() as tasks:
            residents = [Resident(house, room, "Ada", await house.join(room)) for room in ROOMS]
            phones = [tasks.create_task(resident.stay_in_the_room()) for resident in residents]
            requests = Requests(house, chance)
            try:
                for fault in catalogue.dealt(KILLS, chance):
                    if len(results.of("effect")) >= turns:
                        break
                    askings = [await _prepare(house, resident, requests, chance) for resident in residents]
                    await _round(house, askings, fault, chance, results)
            finally:
                (results.folder / "house-effects.log").write_text(house.output)
                for phone in phones:
                    phone.cancel()


async def _prepare(house: House, resident: Resident, requests: Requests, chance: random.Random) -> Asking:
    request = await requests.next_in(resident.room)
    way = chance.choice(["typed", "api", *["spoken"] * request.may_be_spoken])
    offset = max((event["offset"] for event in await house.events(resident.room)), default=0)
    return Asking(house, resident, request, way, offset, time.time())


async def _round(
    house: House,
    askings: list[Asking],
    fault: catalogue.ProcessFault,
    chance: random.Random,
    results: Results,
) -> None:
    await asyncio.gather(*(one.put() for one in askings if one.way == "spoken"))
    await asyncio.sleep(chance.uniform(0, 0.6))  # Speech takes about this long to become a request.
    putting = asyncio.gather(*(one.put() for one in askings if one.way != "spoken"))
    await asyncio.sleep(delay_s := KILL_WITHIN_S * chance.random() ** 3)
    print(f"{fault.name}, {delay_s:.2f} s after the requests", flush=True)
    await house.wait_for_restart(fault.child, house.kill(fault.child), within_s=90)
    await putting
    await until(house.healthy, "the house to be healthy", 60, every_s=0.2)

    async def finish(asking: Asking) -> None:
        await asking.settle()
        told, request = await asking.told(), asking.request
        is_confirmed = bool(re.search(request.confirmation, told))
        # A person who is told to ask again does, and that must not double it either.
        is_missed = "The last I heard" in told and request.words not in told
        if asks_again := not is_confirmed and (is_missed or "ask again" in told or told.endswith("?")):
            await asking.put()
            await asking.settle()
            told = await asking.told()
        record = results.add(
            "effect",
            request=request.kind,
            way=asking.way,
            fault=fault.name,
            confirmed=bool(re.search(request.confirmation, told)),
            asked_again=asks_again,
            effects=await request.count(),
            told=told,
        )
        print(f"  {record}", flush=True)

    await asyncio.gather(*map(finish, askings))
