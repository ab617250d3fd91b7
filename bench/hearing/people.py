"""Real people, from ../shared/wake: their calls, their talk, and scraps of that talk.

Every other recording is for tuning, and the rest are only ever scored.
"""

import functools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from bench.attention.material import SPEECH_LEVEL, speech_level
from bench.latency.material import room_noise
from tests.support.recordings import RATE, SPEECH_FOLDER, recordings

FOLDER = SPEECH_FOLDER.with_name("wake")
RECORDED_NAMES = ("alexa", "computer", "jarvis", "smart mirror")
NAMES = ("juniper", *RECORDED_NAMES)
NOISE_BELOW_DB = 10
SCRAP_S = (0.2, 1.0)
SCRAP_LEVELS_DB = (6, 0, -10, -20)  # against the usual level of speech
AROUND_S = 0.4


@dataclass(frozen=True)
class Recording:
    id: str
    samples: np.ndarray
    is_held_out: bool


def _read(paths: list[Path]) -> list[Recording]:
    return [
        Recording(
            f"{path.parent.name}/{path.stem}", soundfile.read(path, dtype="float32")[0], number % 2 == 1
        )
        for number, path in enumerate(sorted(paths))
    ]


def calls(name: str) -> list[Recording]:
    """Somebody says only the name."""
    return _read(list((FOLDER / "names" / name.replace(" ", "-")).glob("*.flac")))


def noisy_calls(name: str) -> Iterator[Recording]:
    """Over dishes, music and a room's hum in turn."""
    noises = recordings("noise")
    for number, call in enumerate(calls(name)):
        samples, noise = np.pad(call.samples, RATE), noises[number % len(noises)].samples
        start = random.Random(call.id).randrange(len(noise) - len(samples))
        bed = noise[start : start + len(samples)]
        gain = speech_level(call.samples) / 10 ** (NOISE_BELOW_DB / 20) / bed.std()
        yield Recording(call.id, samples + bed * gain, call.is_held_out)


@functools.cache
def talk() -> list[Recording]:
    return _read([*(FOLDER / "talk").glob("*.flac"), *(SPEECH_FOLDER / "background").glob("*.flac")])


def scraps(count: int) -> Iterator[Recording]:
    """Cut from wherever somebody speaks, with no regard for words, and set in a quiet room."""
    lengths = [len(each.samples) for each in talk()]
    levels = {each.id: speech_level(each.samples) for each in talk()}
    for number in range(count):
        chance = random.Random(number)
        (source,) = chance.choices(talk(), lengths)
        length, scrap = int(chance.uniform(*SCRAP_S) * RATE), np.zeros(1)
        while scrap.std() < levels[source.id] / 3:
            start = chance.randrange(len(source.samples) - length)
            scrap = source.samples[start : start + length]
        gain = SPEECH_LEVEL * 10 ** (chance.choice(SCRAP_LEVELS_DB) / 20) / levels[source.id]
        samples = np.pad(scrap * gain, int(AROUND_S * RATE))
        yield Recording(f"scrap-{number}", samples + room_noise()[: len(samples)], source.is_held_out)
