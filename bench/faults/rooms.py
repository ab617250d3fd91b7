"""Several rooms talk in rounds. Every second or third round, something breaks at a random moment."""

import asyncio
import contextlib
import os
import random
import signal
import time
from dataclasses import dataclass, field

from bench.faults import catalogue
from bench.faults.catalogue import Fault, ModelFault, ProcessFault
from bench.faults.resident import ANSWER, Resident
from bench.latency.material import trimmed
from bench.results import Results
from tests.support.house import House
from tests.support.recordings import Clip, recording_or_voice
from tests.support.scripted_model import ScriptedModel, last_user_text

RESIDENTS = {"kitchen": "Ada", "study": "Ben", "attic": "Cleo"}
REQUESTS = (
    "skip-on-tv",
    "turn-on-the-lamp",
    "play-the-beatles",
    "how-old-is-the-brooklyn-bridge",
)
# A fault falls anywhere from the start of the requests to the middle of the replies.
ROUND_S = 3.5
# A room that has had no answer this long after the process came back is deaf.
DEAF_S = 30
# The share of the turns that is played on the real Ollama, so that it too can be killed.
ON_OLLAMA = 0.1


@dataclass
class Rounds:
    house: House
    llm: ScriptedModel | None
    results: Results
    chance: random.Random
    residents: list[Resident] = field(default_factory=list)

    async def play(self, faults: list[Fault], rooms: int, until_turns: int) -> None:
        self._clips: list[Clip] = [trimmed(recording_or_voice(name)) for name in REQUESTS]
        for room, name in list(RESIDENTS.items())[:rooms]:
            await self.house.api("PATCH", f"/api/rooms/{room}", {"persona": "brief"})
            self.residents.append(Resident(self.house, room, name, await self.house.join(room, name)))
        async with asyncio.TaskGroup() as tasks:
            phones = [tasks.create_task(resident.stay_in_the_room()) for resident in self.residents]
            await self._round(None)
            for count, fault in enumerate(catalogue.dealt(faults, self.chance), 1):
                self.results.add("fault", name=fault.name, at=time.time())
                await (
                    self._break_model(fault) if isinstance(fault, ModelFault) else self._break_process(fault)
                )
                if self.chance.random() < 0.5:
                    await self._round(None)
                if count >= len(faults) and len(self.results.of("turn")) >= until_turns:
                    break
            for phone in phones:
                phone.cancel()

    async def _turn(self, resident: Resident, during: str | None, within_s: float = 1) -> str:
        clip = self.chance.choice(self._clips)
        await asyncio.sleep(self.chance.uniform(0, within_s))
        outcome = await resident.ask(clip)
        self.results.add("turn", room=resident.room, fault=during, outcome=outcome, at=time.time())
        print(f"  {resident.room:8} {outcome}", flush=True)
        return outcome

    async def _round(self, during: str | None) -> None:
        await asyncio.gather(*(self._turn(who, during) for who in self.residents))

    async def _break_model(self, fault: ModelFault) -> None:
        print(fault.name, flush=True)
        self.llm.will_follow([fault.step])
        await self._round(fault.name)
        self.llm.forget_scripts()
        await asyncio.gather(*(self._recover(who, fault, time.time(), None) for who in self.residents))

    async def _break_process(self, fault: ProcessFault) -> None:
        async def live_through(resident: Resident) -> None:
            await self._turn(resident, fault.name)
            struck_at, back_at = await outage
            await self._recover(resident, fault, back_at, round(back_at - struck_at, 1))

        outage = asyncio.create_task(self._strike(fault))
        await asyncio.gather(*map(live_through, self.residents))

    async def _strike(self, fault: ProcessFault) -> tuple[float, float]:
        """When the process was struck, and when it was back."""
        delay_s = self.chance.uniform(0, ROUND_S)
        print(f"{fault.name}, {delay_s:.1f} s into a round", flush=True)
        await asyncio.sleep(delay_s)
        pid, struck_at = self.house.kill(fault.child, fault.how), time.time()
        try:
            await self.house.wait_for_restart(fault.child, pid, within_s=90)
        except TimeoutError:
            self.results.add("failure", error=f"{fault.name}: the house was not healthy again within 90 s")
            if self.house.pid(fault.child) == pid and fault.how == signal.SIGSTOP:
                os.kill(pid, signal.SIGKILL)
            await self.house.wait_until_healthy()
        return struck_at, time.time()

    async def _recover(
        self, resident: Resident, fault: Fault, back_at: float, back_after_s: float | None
    ) -> None:
        """The person asks as soon as the phone shows an agent, and again until there is an answer."""
        is_answered, deadline = False, time.time() + DEAF_S
        while not is_answered and time.time() < deadline:
            if not resident.sees_agent:
                if not await resident.wait_for_agent(deadline - time.time()):
                    break
                await asyncio.sleep(0.5)  # Nobody starts to talk in the very instant that it shows.
            is_answered = await self._turn(resident, fault.name, within_s=0.5) == ANSWER
        # The request that was struck may itself have been answered in the end.
        answers = [at for at in resident.answered_at if at > back_at]
        record = self.results.add(
            "recovery",
            fault=fault.name,
            room=resident.room,
            back_after_s=back_after_s,
            answered_after_s=round(answers[0] - back_at, 1) if is_answered else None,
            agents=len(resident.phone.agents),
            remembered=self._remembers(resident),
        )
        print(f"  {record}", flush=True)

    def _remembers(self, resident: Resident) -> bool | None:
        """Whether that room's last request carried an earlier reply. Ollama's requests are not seen."""
        if not self.llm:
            return None
        asked = [body for body in self.llm.requests if resident.name in last_user_text(body)]
        return bool(asked) and any(message["role"] == "assistant" for message in asked[-1]["messages"])


async def run(results: Results, *, turns: int, rooms: int, seed: int, only: list[str]) -> None:
    chance, on_ollama = random.Random(seed), round(turns * ON_OLLAMA)
    phases = [
        (True, catalogue.WITH_SCRIPTED_MODEL, turns - on_ollama),
        (False, catalogue.WITH_OLLAMA, on_ollama),
    ]
    for scripted, deck, share in phases:
        if not (faults := [fault for fault in deck if any(text in fault.name for text in only)]):
            continue
        until_turns = len(results.of("turn")) + share
        async with contextlib.AsyncExitStack() as stack:
            llm = await stack.enter_async_context(ScriptedModel()) if scripted else None
            house = await stack.enter_async_context(
                House(llm, ROOMTONE_TEMPLATES="off")
            )  # Every turn needs the model.
            try:
                # Ollama answers one request at a time, so more rooms would only queue.
                await Rounds(house, llm, results, chance).play(faults, rooms if llm else 1, until_turns)
            finally:
                (results.folder / f"house-{'scripted' if llm else 'ollama'}.log").write_text(house.output)
