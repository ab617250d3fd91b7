"""The parts of a run. Each plays only what the results still lack, so a run can be resumed."""

import asyncio
import contextlib
import functools
import itertools
import json
import os
import traceback
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bench.attention import material, trials
from bench.attention.loudspeaker import loudspeaker
from bench.attention.material import Item
from bench.attention.report import progress_line
from bench.attention.room import Room
from bench.latency.material import trimmed
from bench.latency.rig import FIRST_TOKEN_S, TOKENS_PER_S
from bench.results import Results
from tests.support.house import House
from tests.support.recordings import recording, recordings
from tests.support.scripted_model import Body, ScriptedModel, text_of

PARTS = ("unaddressed", "quiet", "talk", "mentions", "wait", "echo", "ambient")
SHORT_REPLY = "Done."
WAIT_PAIRS = 12
ECHO_TURNS = 20
# Reading talk without a break takes Whisper's thread nearly half its time, for each room.
MOST_ROOMS_WITH_TALK = 2
# Short, so that the closing chime is fed back in every turn.
ECHO_FOLLOW_UP_S = 1.0

Trial = Callable[[Room], Awaitable[dict]]


@dataclass(frozen=True)
class Plan:
    parts: list[str]
    limit: int | None
    rooms: int
    sentences: str
    model: str | None
    llm_url: str | None


@dataclass
class Run:
    plan: Plan
    results: Results
    house: House = field(init=False)
    # By room name, which the room's persona brings into its prompts.
    _replies: dict[str, str] = field(default_factory=dict)

    async def play(self) -> None:
        for kind in ("named", "mentions", "unnamed"):
            self._items(kind)  # Synthesis must be over before anything plays.
        left = [part for part in self.plan.parts if not self.results.of("finished", part=part)]
        if scripted := [part for part in left if part != "ambient"]:
            async with ScriptedModel() as model, self._house("scripted", model, ROOMTONE_TEMPLATES="off"):
                model.responder = self._respond
                model.first_token_s, model.tokens_per_s = FIRST_TOKEN_S, TOKENS_PER_S
                for part in scripted:
                    await self._part(part)
        if "ambient" in left:
            chosen = {"ROOMTONE_LLM_MODEL": self.plan.model, "ROOMTONE_LLM_URL": self.plan.llm_url}
            async with self._house("real", None, **chosen, ROOMTONE_LLM_KEY=os.getenv("ROOMTONE_LLM_KEY")):
                await self._part("ambient")

    @contextlib.asynccontextmanager
    async def _house(self, name: str, model: ScriptedModel | None, **settings: str) -> AsyncIterator[None]:
        async with House(model, ROOMTONE_KEEP_IGNORED_WORDS="on", **settings) as self.house:
            try:
                yield
            finally:
                (self.results.folder / f"roomtone-{name}.log").write_text(self.house.output)

    def _respond(self, body: Body) -> str:
        prompt = text_of(body["messages"][0])
        return next((reply for room, reply in self._replies.items() if room in prompt), SHORT_REPLY)

    async def _part(self, part: str) -> None:
        """A part that breaks goes in the report. The others are still measured."""
        try:
            await getattr(self, f"_{part}")()
            self.results.add("finished", part=part)
        except Exception as error:
            traceback.print_exc()
            self.results.add("failure", part=part, error=repr(error))

    def _items(self, kind: material.Kind, setting: material.Setting = "quiet") -> list[Item]:
        return list(material.items(kind, setting, Path(self.plan.sentences)))

    def _few(self, things: Iterable) -> list:
        return list(things)[: self.plan.limit]

    def _add(self, kind: str, id: str, record: dict) -> None:
        print(progress_line(self.results.add(kind, id=id, **record)), flush=True)

    async def _share_out(self, work: list[tuple[str, str, Trial]], rooms: int, **settings: object) -> None:
        """Each kind, id and trial is played once, so no two rooms that overhear get the same request."""
        left = deque(each for each in work if not self.results.of(each[0], id=each[1]))

        async def one_room() -> None:
            async with Room(self.house).entered(with_ear=False, **settings) as room:
                while left:
                    kind, id, trial = left.popleft()
                    self._add(kind, id, await trial(room))

        async with asyncio.TaskGroup() as group:
            for _ in range(min(rooms, len(left))):
                group.create_task(one_room())

    def _recordings(self, folder: str, mode: str) -> list[tuple[str, str, Trial]]:
        async def trial(clip, room: Room) -> dict:
            await room.change(attention=mode)
            return await trials.overhear(room, clip)

        # The longest go first, so that no room is left playing alone. A trial run takes the shortest.
        chosen = self._few(sorted(recordings(folder), key=lambda clip: clip.seconds))[::-1]
        return [(f"{folder}-{mode}", clip.name, functools.partial(trial, clip)) for clip in chosen]

    def _each(self, kind: str, trial: Callable, items: list[Item], **options: object) -> list:
        return [(kind, item.id, functools.partial(trial, item=item, **options)) for item in self._few(items)]

    async def _unaddressed(self) -> None:
        noise = _alternating(self._recordings("noise", "wake"), self._recordings("noise", "open"))
        # Talk costs far more to hear than noise, so the rooms do not all get it at once.
        work = _alternating(noise, self._recordings("background", "wake"))
        await self._share_out(work, self.plan.rooms, attention="wake")

    async def _in_wake(self, work: list, rooms: int) -> None:
        await self._share_out(work, rooms, attention="wake", follow_up_s=0)

    async def _quiet(self) -> None:
        # Two rooms that hear the bare name at once take it for one call, which only one of them answers.
        await self._in_wake(self._each("quiet", trials.request, self._items("named")), 1)

    async def _talk(self) -> None:
        work = self._each("talk", trials.request, self._items("named", "talk"), over_talk=True)
        # On two cores, a second room of talk would make this a test of the machine.
        await self._in_wake(work, 1)

    async def _mentions(self) -> None:
        await self._in_wake(self._each("mention", trials.mention, self._items("mentions")), self.plan.rooms)

    def _unbroken_requests(self) -> list[Item]:
        return [item for item in self._items("named") if item.form != "name, then a pause"]

    async def _wait(self) -> None:
        warm_up, *items = self._unbroken_requests()
        quietly = {"follow_up_s": 0, "wake_chime": False, "closing_chime": False}
        async with Room(self.house).entered(with_ear=True, **quietly) as room:
            await trials.timed_request(room, warm_up, SHORT_REPLY)
            for number, item in enumerate(self._few(items[:WAIT_PAIRS])):
                if self.results.of("wait", id=item.id):
                    continue
                pair = {}
                for mode in ("open", "wake") if number % 2 else ("wake", "open"):
                    await room.change(attention=mode)
                    pair[mode] = await trials.timed_request(room, item, SHORT_REPLY)
                self._add("wait", item.id, pair)

    async def _echo(self) -> None:
        items = self._unbroken_requests()[::-1]
        modes = [self._echo_in("open", items[0::2]), self._echo_in("wake", items[1::2])]
        if self.plan.rooms == 1:
            for mode in modes:
                await mode
            return
        async with asyncio.TaskGroup() as group:
            for mode in modes:
                group.create_task(mode)

    async def _echo_in(self, mode: str, items: list[Item]) -> None:
        room = Room(self.house)
        settings = {"attention": mode, "follow_up_s": ECHO_FOLLOW_UP_S, "persona": f"You are in {room.name}."}
        async with room.entered(with_ear=False, **settings), loudspeaker(room.phone) as line:
            wanted = min(ECHO_TURNS // 2, self.plan.limit or ECHO_TURNS)
            # A request that goes unanswered has no echo, so a few more may be needed.
            for item in items[: wanted + 5]:
                answered = len(self.results.of("echo", mode=mode, answered=True))
                if answered < wanted and not self.results.of("echo", id=item.id):
                    reply = self._replies[room.name] = material.LOUD_REPLIES[answered]
                    record = await trials.turn_with_echo(room, item, reply, line)
                    self._add("echo", item.id, {"mode": mode, **record})

            self._replies[room.name] = material.LONG_REPLY
            # In `wake` a request needs the name, which no recording of a person holds.
            request = items[-1].clip if mode == "wake" else recording("how-old-is-the-brooklyn-bridge")
            for clip, wants_answer in ((request, True), (recording("stop"), False)):
                if not self.results.of("barge-in", id=clip.name, mode=mode):
                    record = await trials.barge_in(room, trimmed(clip), wants_answer=wants_answer)
                    self._add("barge-in", clip.name, {"mode": mode, **record})

    async def _ambient(self) -> None:
        # A model that cannot be had is replaced by another, so the house is asked which one runs.
        settled = self.house.data_dir / "model.json"
        name = json.loads(settled.read_text())["model"] if settled.exists() else self.plan.model
        self.results.add("model", name=(name or "the server's first model").removeprefix("roomtone/"))
        rooms = min(self.plan.rooms, MOST_ROOMS_WITH_TALK)
        requests = _alternating(self._items("unnamed"), material.recorded_requests())

        async def unnamed(room: Room, item: Item) -> dict:
            await room.change(follow_up_s=0)
            return await trials.request(room, item, patience_s=trials.MODEL_PATIENCE_S)

        await self._share_out(self._recordings("background", "ambient"), rooms, attention="ambient")
        # The real model answers one at a time.
        await self._share_out(self._each("unnamed", unnamed, requests), 1, attention="ambient")


def _alternating(one: list, other: list) -> list:
    return [each for pair in itertools.zip_longest(one, other) for each in pair if each]
