"""What is played. Each trial has an id, and gives the fields of its record."""

import random
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from agent.meaning.addressee import Addressee
from bench.attention import material
from bench.hearing import people
from bench.hearing.virtual_room import decisions_on
from bench.latency.material import room_noise
from tests.support.encoder import encoder
from tests.support.recordings import RATE

SCRAPS = 2000
# The sound of an answer reaches the person this long after the turn has ended.
ANSWER_AFTER_S = 0.15

Trials = Iterator[tuple[str, Callable[[], dict]]]


def _heard(samples: np.ndarray, name: str, **more: object) -> dict:
    taken = [one for one in decisions_on(samples, name) if one["action"] in ("reply", "summon")]
    return {"name": name, "seconds": len(samples) / RATE, "wakings": [one["text"] for one in taken]} | more


def _calls(calls_of: Callable) -> Trials:
    for name in people.RECORDED_NAMES:
        for call in calls_of(name):
            if call.is_held_out:
                yield call.id, partial(_heard, call.samples, name)


def _talk() -> Trials:
    for talk in people.talk():
        for name in people.NAMES:
            yield f"{talk.id} {name}", partial(_heard, talk.samples, name)


def _scraps() -> Trials:
    for number, scrap in enumerate(people.scraps(SCRAPS)):
        yield scrap.id, partial(_heard, scrap.samples, people.NAMES[number % len(people.NAMES)])


def _mentions() -> Trials:
    for item in material.items("mentions", sentences=material.SCORED):
        yield item.id, partial(_heard, item.clip.samples, "juniper", said=item.clip.transcript)


def _ambient() -> Trials:
    """With a model that gives no verdict."""

    def overheard(samples: np.ndarray) -> dict:
        is_for_us, decisions = Addressee(encoder()).is_assistant, decisions_on(samples, "juniper", "ambient")
        taken = [
            one["text"]
            for one in decisions
            if one["action"] == "reply" or (one["action"] == "ask_model" and is_for_us(one["text"]))
        ]
        return {"seconds": len(samples) / RATE, "wakings": taken}

    for talk in people.talk():
        yield talk.id, partial(overheard, talk.samples)


def _pauses() -> Trials:
    """Each coffee order whole, and with 0.4 s to 1.2 s of quiet at a dip in its middle, in a new room."""

    def played(order: people.Recording) -> dict:
        samples, chance = order.samples, random.Random(order.id)
        levels = np.sqrt(np.convolve(samples**2, np.ones(480) / 480, "same"))
        start, *_, end = np.flatnonzero(levels > max(levels.max() / 12, 3 * np.percentile(levels, 10)))
        at = chance.randrange(start + RATE // 2, max(start + RATE // 2 + 1, end - RATE // 2))
        at += int(levels[at : at + RATE // 4].argmin())
        pause_s = chance.uniform(0.4, 1.2)
        ends = [
            [one["at_s"] for one in decisions_on(sound, "juniper", "open") if one["action"] == "reply"]
            for sound in (samples, np.concatenate([samples[:at], room_noise()[: int(pause_s * RATE)]]))
        ]
        return {
            "wait_s": ends[0][-1] - end / RATE if ends[0] else None,
            "is_cut_off": any(at_s + ANSWER_AFTER_S < at / RATE + pause_s for at_s in ends[1]),
        }

    for order in people.talk():
        if order.is_held_out and "order" in order.id:
            yield order.id, partial(played, order)


PARTS: dict[str, Callable[[], Trials]] = {
    "quiet": partial(_calls, people.calls),
    "noisy": partial(_calls, people.noisy_calls),
    "mentions": _mentions,
    "pauses": _pauses,
    "ambient": _ambient,
    "scraps": _scraps,
    "talk": _talk,
}
