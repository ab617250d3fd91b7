"""Real rooms, whose phones have a loudspeaker at half volume and no echo cancelling."""

import asyncio
import contextlib
import os
import tempfile
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tinytag import TinyTag

from bench.attention import material, trials
from bench.attention.loudspeaker import loudspeaker
from bench.attention.room import Room
from bench.hearing import people
from bench.latency.rig import FIRST_TOKEN_S, TOKENS_PER_S
from bench.latency.systems import cpu_seconds, family
from bench.results import Results
from roomtone.media import MUSIC_TRACK
from tests.support.house import House
from tests.support.music import encoded, encoded_sound
from tests.support.recordings import RATE, recordings, synthesise
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until
from token_server.media.library import Library

PARTS = ("unasked", "named", "cost", "library")
TITLES = ("Programme", "Tune")
NAMED, WAITS, IDLE_S, TRACKS = 20, 10, 15, 20_000
REPLY = "Done."


@dataclass(frozen=True)
class Plan:
    parts: list[str]
    seconds: int


async def measure(plan: Plan, results: Results) -> None:
    parts = [part for part in plan.parts if not results.of("finished", part=part)]
    with tempfile.TemporaryDirectory() as folder:
        _record(Path(folder), max(plan.seconds, 240) + 20)
        async with (
            ScriptedModel() as model,
            House(model, ROOMTONE_MUSIC_DIR=folder, ROOMTONE_TEMPLATES="off") as house,
        ):
            model.responder, model.first_token_s, model.tokens_per_s = (
                lambda _: REPLY,
                FIRST_TOKEN_S,
                TOKENS_PER_S,
            )
            for part in parts:
                await globals()[f"_{part}"](house, plan, results)
                results.add("finished", part=part)


def _record(folder: Path, seconds: int) -> None:
    """At the level of speech. The programme also calls the assistant by name, and gives it orders."""
    lures = [synthesise(text).samples for text in material.LOUD_REPLIES]
    talk = [one.samples for one in people.talk() if one.is_held_out]
    talk.sort(key=len, reverse=True)
    programme = [part for number, one in enumerate(talk) for part in (lures[number % len(lures)], one)]
    tune = [one.samples for one in recordings("noise") if "music" in one.name]
    for title, parts in zip(TITLES, (programme, tune), strict=True):
        sound = np.concatenate([one * material.SPEECH_LEVEL / material.speech_level(one) for one in parts])
        stereo = np.resize(sound, seconds * RATE).clip(-1, 1)[:, None].repeat(2, axis=1)
        (folder / f"{title}.mp3").write_bytes(encoded_sound(stereo, RATE, "mp3", title=title))


@contextlib.asynccontextmanager
async def _playing(room: Room, house: House, title: str) -> AsyncIterator[None]:
    path = f"/api/rooms/{room.name}/media"
    await house.api("POST", path, {"action": "play", "names": [title]})
    await house.api("POST", path, {"action": "volume", "value": 10})
    await until(lambda: room.phone.music.attached, "the music")
    await room.phone.music.aclose()
    async with loudspeaker(room.phone, MUSIC_TRACK) as line:
        yield
    if not line.delays_s:
        raise RuntimeError("Nothing was fed back.")
    await house.api("POST", path, {"action": "stop"})


async def _unasked(house: House, plan: Plan, results: Results) -> None:
    async def one(title: str) -> None:
        async with (
            Room(house).entered(with_ear=False, attention="open") as room,
            _playing(room, house, title),
        ):
            await asyncio.sleep(plan.seconds)
            heard = [event["text"] for event in await house.events(room.name, "heard")]
            results.add("unasked", title=title, seconds=plan.seconds, turns=heard)

    await asyncio.gather(*map(one, TITLES))


def _requests() -> list[material.Item]:
    return [
        one for one in material.items("named", sentences=material.SCORED) if one.form != "name, then a pause"
    ]


async def _named(house: House, _: Plan, results: Results) -> None:
    async def one(title: str, items: list[material.Item]) -> None:
        async with (
            Room(house).entered(with_ear=False, attention="wake", follow_up_s=0) as room,
            _playing(room, house, title),
        ):
            for item in items:
                await asyncio.sleep(2.5)  # The music comes back up.
                results.add("named", title=title, **await trials.request(room, item))

    items = _requests()
    await asyncio.gather(one(TITLES[0], items[:NAMED]), one(TITLES[1], items[NAMED : 2 * NAMED]))


async def _cost(house: House, _: Plan, results: Results) -> None:
    async def cores() -> float:
        processes = [
            process for child in ("agent", "server", "livekit") for process in family(house.pid(child))
        ]
        began, before = time.monotonic(), cpu_seconds(processes)
        await asyncio.sleep(IDLE_S)
        return (cpu_seconds(processes) - before) / (time.monotonic() - began)

    async def waits(state: str, items: list[material.Item]) -> None:
        for item in items:
            await asyncio.sleep(1.5)
            results.add("wait", state=state, **await trials.timed_request(room, item, REPLY))

    items = _requests()[:WAITS]
    async with Room(house).entered(with_ear=True, attention="open") as room:
        results.add("cores", state="silent", cores=await cores())
        await waits("silent", items[: WAITS // 2])
        async with _playing(room, house, TITLES[1]):
            results.add("cores", state="playing", cores=await cores())
            await waits("playing", items)
        await waits("silent", items[WAITS // 2 :])


async def _library(_: House, __: Plan, results: Results) -> None:
    words = sorted(
        {word.lower() for item in _requests() for word in item.clip.transcript.split() if word.isalpha()}
    )
    chance, blank = (
        np.random.default_rng(0),
        encoded(300, 0.1, title="T" * 40, artist="A" * 40, album="B" * 40),
    )
    with tempfile.TemporaryDirectory() as folder:
        for number in range(TRACKS):
            file = blank
            for letter, seed in zip("TAB", (number, number // 40, TRACKS + number // 10), strict=True):
                name = " ".join(np.random.default_rng([ord(letter), seed]).choice(words, 3))
                file = file.replace(letter.encode() * 40, name.ljust(40)[:40].encode())
            Path(folder, f"{number}.mp3").write_bytes(file)
        library, began = Library(Path(folder)), time.perf_counter()
        await library.read()
        results.add("indexed", tracks=len(library.index.songs), seconds=time.perf_counter() - began)
        for name in chance.choice(os.listdir(folder), 50):
            title, began = TinyTag.get(Path(folder, name)).title.strip(), time.perf_counter()
            found = library.index.find(title, None)
            results.add("found", ms=1000 * (time.perf_counter() - began), is_right=found[1].name == title)
