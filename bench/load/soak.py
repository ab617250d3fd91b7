"""Many short turns and visits, in equal rounds. After each round the same rooms are open, and it counts."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import Iterable

from bench.latency import material
from bench.latency.rig import Rig
from bench.load.building import Building
from bench.load.tablet import Tablet
from bench.results import Results
from tests.support.waiting import until

# In one round. Rooms that stay show what a turn leaves behind, and visits what an agent does.
VISITS = 20
TURNS_IN_A_VISIT = 1
VISITORS = 4
STAYING = 5
TYPED_TURNS = 78
SPOKEN_TURNS = 2
ANSWER_S = 20
# For the last agents to leave.
REST_S = 1.5
_ANSWERS = ("Yes.", "No.", "Right.", "Sure.", "Fine.", "Good.", "Done.")


class Soak:
    def __init__(self, rig: Rig, results: Results) -> None:
        self._results = results
        self._building = Building(rig, "roomtone")
        self._house = self._building.house
        self._counts = {"turns": 0, "unanswered": 0, "visits": 0}
        # Few enough for the first half to hold them all: the models keep what their longest input needed.
        self._clips = itertools.cycle(material.trimmed(clip) for clip in material.clips("commands")[1::2])
        answers = itertools.cycle(_ANSWERS)
        rig.paced.responder = lambda _request: next(answers)
        rig.paced.first_token_s, rig.paced.tokens_per_s = 0, None

    async def play(self, rounds: int) -> None:
        async with contextlib.aclosing(self._building) as building:
            speaker = await building.enter()
            typists = await asyncio.gather(*(building.enter(microphone=False) for _ in range(STAYING)))
            began = time.monotonic()
            for _ in range(rounds):
                # Each is shared by those who play it, so none waits for a slower one.
                typed, visits = iter(range(TYPED_TURNS)), iter(range(VISITS))
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._speak(speaker))
                    for tablet in typists:
                        tasks.create_task(self._type(tablet, typed))
                    for _ in range(VISITORS):
                        tasks.create_task(self._visit(visits))
                await asyncio.sleep(REST_S)
                seconds = round(time.monotonic() - began)
                counts = self._counts | {"refusals": building.refusals, "seconds": seconds}
                print(self._results.add("soak", **counts, **building.holdings()), flush=True)

    def _count(self, is_answered: bool) -> None:
        self._counts["turns"] += 1
        self._counts["unanswered"] += not is_answered

    async def _type(self, tablet: Tablet, turns: Iterable[int]) -> None:
        for _ in turns:
            question = {"text": f"Is {self._counts['turns']} a good number?"}
            response = await self._house.request("POST", f"/api/rooms/{tablet.room_name}/ask", question)
            self._count(response.status == 200 and response.json["reply"] in _ANSWERS)

    async def _visit(self, visits: Iterable[int]) -> None:
        for number in visits:
            tablet = await self._building.enter(f"visited-{number}")
            await self._type(tablet, range(TURNS_IN_A_VISIT))
            await self._building.leave(tablet)
            self._counts["visits"] += 1

    async def _speak(self, tablet: Tablet) -> None:
        for clip in itertools.islice(self._clips, SPOKEN_TURNS):
            await tablet.say(clip)
            await asyncio.sleep(clip.speech_end_s)
            with contextlib.suppress(TimeoutError):
                await until(lambda: set(tablet.replies) & set(_ANSWERS), "an answer", ANSWER_S, 0.1)
            self._count(bool(set(tablet.replies) & set(_ANSWERS)))
