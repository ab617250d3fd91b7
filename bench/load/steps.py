"""The steps of a run. What is compared is measured in turns, so that the machine's drift cancels."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import Awaitable, Callable
from functools import partial

from bench.latency import material, scoring
from bench.latency.rig import Rig
from bench.load.building import Building
from bench.load.plan import Plan
from bench.load.tablet import Tablet
from bench.results import Results
from tests.support.house import House
from tests.support.recordings import Clip, words
from tests.support.waiting import until

ANSWER_S = 10
# So that the conversations do not run in step, which no household's do.
STAGGER_S = 1.9


class Steps:
    def __init__(self, plan: Plan, rig: Rig, before: House | None, results: Results) -> None:
        self._plan = plan
        self._rig = rig
        self._before = before
        self._results = results
        self._timed = ["before", "roomtone"] if before else ["roomtone"]
        self._answers: list[str] = []
        self._began = time.monotonic()

    def in_order(self) -> list[tuple[str, Callable[[], Awaitable[None]]]]:
        plan, steps = self._plan, []
        if "wait" in plan.parts:
            # The models take their working memory at the first turn, which is not counted.
            steps.append(("first turn", partial(self._one_room, "first", self._timed, [0])))
        if "idle" in plan.parts:
            steps.append(("no rooms", self._no_rooms))
        for repeat in range(plan.repeats):
            connections = range(repeat * plan.connections, (repeat + 1) * plan.connections)
            requests = [range(number * plan.turns, (number + 1) * plan.turns) for number in connections]
            if "wait" in plan.parts:
                for connection, numbers in zip(connections, requests, strict=True):
                    systems = self._timed[::-1] if connection % 2 else self._timed
                    steps.append(("one room", partial(self._one_room, "wait", systems, list(numbers))))
                # The same recordings, since they differ more than the loads do.
                steps.append(("several rooms", partial(self._several_rooms, [*itertools.chain(*requests)])))
            if "idle" in plan.parts:
                # Stock's agents linger, so it is followed by the other's time to settle.
                steps += [(f"silent {name}", partial(self._silent, name)) for name in ("stock", "roomtone")]
        return steps

    def _building(self, system: str) -> Building:
        return Building(self._rig, system, self._before if system == "before" else None)

    def _add(self, kind: str, building: Building, **fields: object) -> None:
        at_s = round(time.monotonic() - self._began)
        record = self._results.add(kind, at_s=at_s, system=building.name, rooms=building.open_rooms, **fields)
        print(*(value for name, value in record.items() if name not in ("turns", "stages")), flush=True)

    async def _no_rooms(self) -> None:
        await asyncio.gather(*(self._idle(self._building(name)) for name in ("stock", "roomtone")))

    async def _silent(self, system: str) -> None:
        async with contextlib.aclosing(self._building(system)) as building:
            await building.fill(self._plan.silent_rooms, talking=0)
            await asyncio.sleep(self._plan.settle_s)
            await self._idle(building)
            if building.house:
                self._rig.paced.responder = lambda _request: "Yes."
                request = material.request_for(0, self._plan.seed)
                assert await building.bystanders.is_answered(request), "a silent room did not answer"

    async def _idle(self, building: Building) -> None:
        async with building.cpu_shares() as shares:
            await asyncio.sleep(self._plan.idle_s)
        self._add("idle", building, cpu=shares, **building.holdings())

    async def _one_room(self, kind: str, systems: list[str], numbers: list[int]) -> None:
        """A new connection each, as the wait varies with it. Each gets the same request and answer.

        One system's request is said while the other's answer, made by then, plays out.
        """
        async with contextlib.AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
            turns: dict[Building, list[asyncio.Task[dict]]] = {}
            for system in systems:
                building = await stack.enter_async_context(contextlib.aclosing(self._building(system)))
                await stack.enter_async_context((await building.enter()).listening())
                turns[building] = []
            await asyncio.sleep(1)
            for number in numbers:
                clip, answer = material.request_for(number, self._plan.seed), self._new_answer(sentences=1)
                for building, played in turns.items():
                    await asyncio.gather(*played)
                    self._rig.paced.responder = lambda _request, answer=answer: answer
                    began = await self._request(building.tablets[0], clip)
                    played.append(tasks.create_task(self._outcome(building.tablets[0], clip, began)))
            for building, played in turns.items():
                await self._add_turns(kind, building, [await asyncio.gather(*played)])

    async def _several_rooms(self, numbers: list[int]) -> None:
        plan = self._plan
        self._rig.paced.responder = lambda _request: self._new_answer(sentences=2)  # with a place for a gap
        clips = [material.request_for(number, plan.seed) for number in numbers]
        async with contextlib.aclosing(self._building("roomtone")) as building:
            await building.fill(plan.rooms, plan.talking)
            talks = (
                self._talk(tablet, clips[place :: len(building.tablets)], 1 + place * STAGGER_S)
                for place, tablet in enumerate(building.tablets)
            )
            await self._add_turns("wait", building, await asyncio.gather(*talks))

    async def _add_turns(self, kind: str, building: Building, by_tablet: list[list[dict]]) -> None:
        stages = [
            reply["stages_ms"]
            for tablet in building.tablets
            for reply in await building.house.events(tablet.room_name, "replied", interrupted=False)
        ]
        turns = [*itertools.chain(*by_tablet)]
        self._add(kind, building, talking=len(by_tablet), turns=turns, stages=stages, **building.holdings())

    def _new_answer(self, sentences: int) -> str:
        """Each begins with a short clause. None follows itself, so no cache helps."""
        first = 2 * len(self._answers) + 1
        self._answers.append(" ".join(material.paced_sentence(first - each) for each in range(sentences)))
        return self._answers[-1]

    async def _talk(self, tablet: Tablet, clips: list[Clip], after_s: float) -> list[dict]:
        async with tablet.listening():
            await asyncio.sleep(after_s)
            return [await self._outcome(tablet, clip, await self._request(tablet, clip)) for clip in clips]

    async def _request(self, tablet: Tablet, clip: Clip) -> float:
        """Returns at the answer's first sound, with the wall time at which the clip began."""
        began = await tablet.say(clip)
        ended = began + clip.speech_end_s
        await asyncio.sleep(ended - time.time())
        with contextlib.suppress(TimeoutError):
            await until(lambda: tablet.ear.audible_after(ended), "an answer", ANSWER_S, 0.1)
        return began

    async def _outcome(self, tablet: Tablet, clip: Clip, began: float) -> dict:
        ended = began + clip.speech_end_s
        if tablet.ear.audible_after(ended):
            with contextlib.suppress(TimeoutError):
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
