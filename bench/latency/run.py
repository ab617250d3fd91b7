"""The order of a run. Each step plays only what the results still lack, so a run can be resumed."""

import asyncio
import contextlib
import math
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from bench.latency import material
from bench.latency.material import LONG_CONVERSATION
from bench.latency.rig import Rig
from bench.latency.trials import Conversation
from bench.results import Results
from tests.support.recordings import transcribe

SYSTEMS = ("roomtone", "stock", "tuned", "pipecat")
MODELS = ("paced", "real")
PARTS = ("latency", "cutoffs", "barge-in")
# A turn that does not count is made up for, but a system that keeps failing must not hold up the run.
MOST_TURNS_PLAYED = 1.3
_LAST = (("tuned", "real"), ("pipecat", "real"))


@dataclass(frozen=True)
class Plan:
    systems: list[str]
    models: list[str]
    parts: list[str]
    turns: int
    splices: int
    natural_pauses: bool
    barge_ins: int
    max_tokens: int
    seed: int


@dataclass(frozen=True)
class Run:
    plan: Plan
    rig: Rig
    results: Results
    readings: dict[str, str]

    async def play(self) -> None:
        plan = self.plan
        cells = [
            (system, model) for model in plan.models for system in plan.systems if "latency" in plan.parts
        ]
        first, last = [cell for cell in cells if cell not in _LAST], [cell for cell in cells if cell in _LAST]
        # Two blocks of each, the second in reverse order, so that drift in the machine's speed favours none.
        for cell in first:
            await self._step(self._block, *cell, finish=False)
        await self._cutoffs_together("roomtone")
        await self._cutoffs_together("tuned")
        if "barge-in" in plan.parts and "roomtone" in plan.systems:
            await self._step(self._barge_ins)
        for cell in reversed(first):
            await self._step(self._block, *cell, finish=True)
        # The rest matters least, so a run that is cut short loses it first. Side by side the two
        # slow systems are slower still, which can only spare them cut-offs.
        await self._cutoffs_together("stock", "pipecat")
        for cell in last:
            await self._step(self._block, *cell, finish=False)
        for cell in reversed(last):
            await self._step(self._block, *cell, finish=True)

    async def _step(self, step: Callable[..., Awaitable[None]], *arguments: object, **options: bool) -> None:
        """A step that fails goes in the report and gets one more try. The others are still measured."""
        for _ in range(2):
            try:
                await step(*arguments, **options)
                return
            except Exception as error:
                traceback.print_exc()
                self.results.add("failure", error=f"{step.__name__.strip('_')} {arguments}: {error!r}")

    @contextlib.asynccontextmanager
    async def _conversation(self, name: str, model: str) -> AsyncIterator[Conversation]:
        system = self.rig.systems[name]
        async with system.conversation(model) as phone:
            yield Conversation(self.rig, system, phone, self.readings)

    async def _block(self, system: str, model: str, *, finish: bool) -> None:
        def played() -> list[dict]:
            return self.results.of("turn", system=system, model=model)

        def wants_more() -> bool:
            counted = sum(not turn["not_counted"] for turn in played())
            most = math.ceil(self.plan.turns * MOST_TURNS_PLAYED)
            return counted < self.plan.turns and len(played()) < (
                most if finish else min(most, LONG_CONVERSATION)
            )

        if not wants_more():
            return
        earlier = len(played())
        async with self._conversation(system, model) as conversation:
            while wants_more():
                number = len(played())
                turn = await conversation.timed_turn(number, material.request_for(number, self.plan.seed))
                place = {
                    "system": system,
                    "model": model,
                    "turn": number + 1,
                    "in_conversation": number - earlier + 1,
                }
                print(_turn_line(self.results.add("turn", **place, **turn)), flush=True)

    async def _cutoffs_together(self, *systems: str) -> None:
        if "cutoffs" in self.plan.parts:
            await asyncio.gather(
                *(self._step(self._cutoffs, name) for name in systems if name in self.plan.systems)
            )

    async def _cutoffs(self, system: str) -> None:
        plan = self.plan
        done = {trial["id"] for trial in self.results.of("pause", system=system)}
        left = [
            h
            for h in material.hesitations(plan.splices, plan.seed, natural=plan.natural_pauses)
            if h.id not in done
        ]
        if not left:
            return
        async with self._conversation(system, "paced") as conversation:
            for number, hesitation in enumerate(left, 100 + len(done)):
                trial = self.results.add(
                    "pause", system=system, **await conversation.hesitate(number, hesitation)
                )
                print(_pause_line(trial), flush=True)

    async def _barge_ins(self) -> None:
        left = range(len(self.results.of("barge-in")), self.plan.barge_ins)
        if not left:
            return
        async with self._conversation("roomtone", "paced") as conversation:
            await conversation.start_long_reply(200)
            trials = [
                await conversation.talk_over(201 + n, material.request_for(n, self.plan.seed)) for n in left
            ]
        for trial, played in trials:
            record = self.results.add(
                "barge-in", **trial, played=await asyncio.to_thread(transcribe, played.samples)
            )
            print(
                f"barge-in  silent after {record['silent_after_ms']:4} ms  played {record['played']!r}  "
                f"history {record['history']!r}",
                flush=True,
            )


def _turn_line(turn: dict) -> str:
    def stages(field: str) -> str:
        return " ".join(f"{stage} {ms}" for stage, ms in turn[field].items() if stage != "sound")

    own = f" [own: {stages('own_stages_ms')}]" if turn["own_stages_ms"] else ""
    verdict = f"  NOT COUNTED: {turn['not_counted']}" if turn["not_counted"] else ""
    return (
        f"{turn['system']:8} {turn['model']:5} {turn['turn']:2} {turn['latency_ms'] or '-':>5} ms  "
        f"{stages('stages_ms')}{own}  gap {turn['gap_ms']} asked {turn['requests']}x "
        f"cpu {turn['cpu_s']['system']:.1f} s  {turn['heard']!r} -> {turn['reply']!r}{verdict}"
    )


def _pause_line(trial: dict) -> str:
    verdict = f"CUT OFF, talked over for {trial['talked_over_ms']} ms" if trial["cut_off"] else "waited"
    return (
        f"{trial['system']:8} {trial['words_before']!r} + {trial['pause_s']} s "
        f"({'whole' if trial['after_whole_request'] else 'not whole'}): {verdict}; "
        f"{'answered as one' if trial['answered_as_one'] else 'NOT ANSWERED AS ONE'}: {trial['heard']!r}"
    )
