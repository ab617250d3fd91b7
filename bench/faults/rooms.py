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
ON_OLLAMA = 0.15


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
            for fault in catalogue.dealt(faults, self.chance):
                self.results.add("fault", name=fault.name, at=time.time())
                await (
                    self._break_model(fault) if isinstance(fault, ModelFault) else self._break_process(fault)
                )
                if self.chance.random() < 0.5:
                    await self._round(None)
                if len(self.results.of("turn")) >= until_turns:
                    break
            for phone in phones:
                phone.cancel()

    async def _turn(
        self, resident: Resident, during: str | None, delay_s: float = 0
    ) -> tuple[str, float | None]:
        clip = self.chance.choice(self._clips)
        await asyncio.sleep(delay_s)
        outcome, sound_at = await resident.ask(clip)
        self.results.add("turn", room=resident.room, fault=during, outcome=outcome, at=time.time())
        if outcome == ANSWER:
            resident.answered_at.append(sound_at)
        print(f"  {resident.room:8} {outcome}", flush=True)
        return outcome, sound_at

    async def _round(self, during: str | None) -> None:
        await asyncio.gather(*(self._turn(who, during, self.chance.uniform(0, 1)) for who in self.residents))

    async def _break_model(self, fault: ModelFault) -> None:
        print(fault.name, flush=True)
        self.llm.will_follow([fault.step])
        await self._round(fault.name)
        self.llm.forget_scripts()
        await self._check_recovery(fault, time.time(), back_after_s=None)

    async def _break_process(self, fault: ProcessFault) -> None:
        delay_s = self.chance.uniform(0, ROUND_S)
        print(f"{fault.name}, {delay_s:.1f} s into a round", flush=True)
        talk = asyncio.create_task(self._round(fault.name))
        await asyncio.sleep(delay_s)
        pid, struck_at = self.house.kill(fault.child, fault.how), time.time()
        try:
            await self.house.wait_for_restart(fault.child, pid, within_s=90)
        except TimeoutError:
            self.results.add("failure", error=f"{fault.name}: the house was not healthy again within 90 s")
            if self.house.pid(fault.child) == pid and fault.how == signal.SIGSTOP:
                os.kill(pid, signal.SIGKILL)
            await self.house.wait_until_healthy()
        back_at = time.time()
        await talk
        await self._check_recovery(fault, back_at, back_after_s=back_at - struck_at)

    async def _check_recovery(self, fault: Fault, back_at: float, back_after_s: float | None) -> None:
        """Each person asks as soon as the phone shows an agent, and again until there is an answer."""

        async def recover(resident: Resident) -> None:
            answered_at, deadline = None, time.time() + DEAF_S
            while not answered_at and time.time() < deadline:
                if not resident.sees_agent:
                    if not await resident.wait_for_agent(deadline - time.time()):
                        break
                    await asyncio.sleep(0.5)  # Nobody starts to talk in the very instant that it shows.
                outcome, sound_at = await self._turn(resident, fault.name, self.chance.uniform(0, 0.5))
                answered_at = sound_at if outcome == ANSWER else None
            if answered_at:  # The request that was struck may itself have been answered in the end.
                answered_at = min(at for at in resident.answered_at if at > back_at)
            record = self.results.add(
                "recovery",
                fault=fault.name,
                room=resident.room,
                back_after_s=back_after_s and round(back_after_s, 1),
                answered_after_s=answered_at and round(answered_at - back_at, 1),
                agents=len(resident.phone.agents),
                remembered=self._remembers(resident),
            )
            print(f"  {record}", flush=True)

        await asyncio.gather(*map(recover, self.residents))

    def _remembers(self, resident: Resident) -> bool | None:
        """Whether that room's last request carried an earlier reply. Ollama's requests are not seen."""
        if not self.llm:
            return None
        asked = [body for body in self.llm.requests if resident.name in last_user_text(body)]
        return bool(asked) and any(message["role"] == "assistant" for message in asked[-1]["messages"])


async def run(results: Results, *, turns: int, rooms: int, seed: int, only: str = "") -> None:
    chance = random.Random(seed)
    phases = [
        (True, catalogue.WITH_SCRIPTED_MODEL, round(turns * (1 - ON_OLLAMA))),
        (False, catalogue.WITH_OLLAMA, turns),
    ]
    for scripted, deck, until_turns in phases:
        if not (faults := [fault for fault in deck if only in fault.name]):
            continue
        async with contextlib.AsyncExitStack() as stack:
            llm = await stack.enter_async_context(ScriptedModel()) if scripted else None
            house = await stack.enter_async_context(House(llm))
            try:
                # Ollama answers one request at a time, so more rooms would only queue.
                await Rounds(house, llm, results, chance).play(faults, rooms if llm else 1, until_turns)
            finally:
                (results.folder / f"house-{'scripted' if llm else 'ollama'}.log").write_text(house.output)
