"""Opens more and more rooms. At each step it measures them silent, and then with some in conversation."""

import asyncio
import contextlib
import itertools
import math
import time

from bench.latency import material, scoring
from bench.latency.rig import Rig
from bench.load.building import Building
from bench.load.plan import Plan
from bench.load.tablet import Tablet
from bench.results import Results
from tests.support.recordings import Clip, words
from tests.support.waiting import until

# A new connection goes on trying its other routes for this long, at a cost that does not last.
SETTLE_S = 15
ANSWER_S = 10
# Stock takes seconds over every turn, and no target rests on its wait.
STOCK_TURNS = 3
# So that the conversations do not run in step, which no household's do.
STAGGER_S = 1.9


class Steps:
    def __init__(self, plan: Plan, rig: Rig, results: Results, system: str) -> None:
        self._plan = plan
        self._results = results
        self._building = Building(rig, system)
        self._answers: list[str] = []
        rig.paced.responder = self._answer

    async def play(self) -> None:
        plan, building = self._plan, self._building
        async with contextlib.aclosing(building):
            if "idle" in plan.parts:
                await self._idle(plan.idle_s / 2)
            for rooms in plan.rooms if building.house else plan.stock_rooms:
                await building.fill(rooms, plan.talking)
                await asyncio.sleep(SETTLE_S if rooms > 1 else 1)
                if "idle" in plan.parts and rooms > 1:
                    await self._idle(plan.idle_s)
                if "wait" in plan.parts and rooms in plan.talk_at:
                    await self._converse()
                elif rooms == 1:  # The models take their working memory at the first turn.
                    await self._talk(building.tablets[0], [material.request_for(0, plan.seed)], 0)
                self._add("memory", **building.holdings())
            request = material.request_for(0, plan.seed)
            if building.house and building.bystanders.rooms:
                assert await building.bystanders.is_answered(request), "a silent room did not answer"

    def _add(self, kind: str, **fields: object) -> None:
        place = {"system": self._building.name, "rooms": self._building.open_rooms}
        record = self._results.add(kind, **place, **fields)
        print(*(value for name, value in record.items() if name not in ("turns", "stages")), flush=True)

    def _answer(self, _request: dict) -> str:
        """Two sentences, so that there is a place for a gap. None comes twice, so no cache helps."""
        number = 2 * len(self._answers)
        self._answers.append(f"{material.paced_sentence(number + 1)} {material.paced_sentence(number)}")
        return self._answers[-1]

    async def _idle(self, seconds: float) -> None:
        async with self._building.cpu_shares() as shares:
            await asyncio.sleep(seconds)
        self._add("idle", cpu=shares)

    async def _converse(self) -> None:
        """Every step has the same recordings, since they differ more than the steps do."""
        plan, building = self._plan, self._building
        talkers = building.tablets
        clips = [material.request_for(number, plan.seed) for number in range(plan.turns)]
        if not building.house:
            clips = clips[:STOCK_TURNS] * len(talkers)
        elif building.open_rooms == max(plan.rooms) > 1:
            clips *= 2
        each = math.ceil(len(clips) / len(talkers))
        shares = [clips[place * each :][:each] for place in range(len(talkers))]
        async with building.cpu_shares() as cpu:
            played = await asyncio.gather(
                *(
                    self._talk(tablet, shares[place], place * STAGGER_S)
                    for place, tablet in enumerate(talkers)
                )
            )
        stages = await self._stages(shares) if building.house else []
        self._add("wait", talking=len(talkers), cpu=cpu, turns=list(itertools.chain(*played)), stages=stages)

    async def _stages(self, shares: list[list[Clip]]) -> list[dict]:
        """The worker's own times for the turns that were just played."""
        found = []
        for tablet, clips in zip(self._building.tablets, shares, strict=True):
            replies = await self._building.house.events(tablet.room_name, "replied", interrupted=False)
            found += [reply["stages_ms"] for reply in replies[::-1][: len(clips)]]
        return found

    async def _talk(self, tablet: Tablet, clips: list[Clip], after_s: float) -> list[dict]:
        async with tablet.listening():
            await asyncio.sleep(after_s)
            return [await self._turn(tablet, clip) for clip in clips]

    async def _turn(self, tablet: Tablet, clip: Clip) -> dict:
        began = await tablet.say(clip)
        ended = began + clip.speech_end_s
        await asyncio.sleep(ended - time.time())
        with contextlib.suppress(TimeoutError):
            await until(lambda: tablet.ear.audible_after(ended), "an answer", ANSWER_S, 0.1)
            await until(lambda: tablet.has_heard_all, "the end of the answer", ANSWER_S, 0.1)
        answer, reply = tablet.ear.sound(ended), "".join(tablet.replies[-1:])
        return {
            "clip": clip.name,
            "wait_ms": None if answer.silent else round((answer.started_at - ended) * 1000),
            "is_early": not tablet.ear.sound(began + clip.speech_start_s, ended).silent,
            "is_from_model": words(reply) in map(words, self._answers),
            "gap_ms": round(scoring.worst_gap_s(answer.gaps_s, reply) * 1000),
            "reply": reply,
        }
