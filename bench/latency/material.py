"""What the person says, and what the paced model answers."""

import functools
import itertools
import json
import random
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tests.support.recordings import RATE, Clip, manifest, recording, recordings

HERE = Path(__file__).resolve().parent
LEAD_IN_S = 0.12
FADE_S = 0.005  # Without it a splice clicks.
NATURAL_PAUSE_S = 0.25
# One conversation is this long, so that its turn 30 can be set against its turn 2.
LONG_CONVERSATION = 32


@dataclass(frozen=True)
class Word:
    text: str
    start_s: float
    end_s: float
    ends_request: bool  # whether the words up to here are a whole request


@dataclass(frozen=True)
class Pause:
    start_s: float
    seconds: float
    words_before: str
    after_whole_request: bool


@dataclass(frozen=True)
class Hesitation:
    """An utterance with pauses inside it."""

    id: str
    clip: Clip
    pauses: tuple[Pause, ...]
    spliced: bool

    def pause_at_fault(self, sound_s: float | None) -> Pause:
        """The last pause before a sound came; with no sound, the longest."""
        earlier = [pause for pause in self.pauses if sound_s is not None and pause.start_s < sound_s]
        return earlier[-1] if earlier else max(self.pauses, key=lambda pause: pause.seconds)


@functools.cache
def labelled_words() -> dict[str, list[Word]]:
    times = json.loads((HERE / "word_times.json").read_text())
    lines = [line for line in (HERE / "labels.txt").read_text().splitlines() if not line.startswith("#")]
    return {
        name: [
            Word(word.rstrip("|"), start_s, end_s, word.endswith("|"))
            for word, (start_s, end_s) in zip(text.replace(" |", "|").split(), times[name], strict=True)
        ]
        for name, text in (line.split(": ") for line in lines)
    }


@functools.cache
def room_noise() -> np.ndarray:
    """The quiet room, without the handling noise at either end of the recording."""
    return recording("room").samples[int(1.5 * RATE) : int(10 * RATE)]


@functools.cache
def clips(kind: str) -> list[Clip]:
    """The recordings with their words. A time that the manifest calls wrong is taken from the alignment."""
    notes = {Path(entry["file"]).stem: entry["note"] or "" for entry in manifest()}
    found = []
    for clip in recordings(kind):
        if words := labelled_words().get(clip.name):
            aligned = {"speech_start_s": words[0].start_s, "speech_end_s": words[-1].end_s}
            mended = {field: time for field, time in aligned.items() if field in notes[clip.name]}
            clip = replace(clip, transcript=" ".join(word.text for word in words), **mended)
        found.append(clip)
    return found


def lead_in_cut_s(clip: Clip) -> float:
    return max(0.0, clip.speech_start_s - LEAD_IN_S)


def trimmed(clip: Clip) -> Clip:
    """Without its leading silence. The trailing silence costs no time: it plays while the agent answers."""
    cut_s = lead_in_cut_s(clip)
    return replace(
        clip,
        samples=clip.samples[int(cut_s * RATE) :],
        speech_start_s=clip.speech_start_s - cut_s,
        speech_end_s=clip.speech_end_s - cut_s,
    )


def request_for(turn: int, seed: int) -> Clip:
    """The recording for a turn, counted from 0. Turns 29 to 32 say again what turns 1 to 4 said."""
    order = list(clips("commands"))
    random.Random(seed).shuffle(order)
    # The first turn is set against the median of all, so it says the request of median length.
    typical = sorted(order, key=lambda clip: clip.speech_end_s - clip.speech_start_s)[len(order) // 2]
    order.sort(key=lambda clip: clip is not typical)
    first_conversation = (order + order[4:] * 2)[: LONG_CONVERSATION - 4] + order[:4]
    if turn < LONG_CONVERSATION:
        return trimmed(first_conversation[turn])
    return trimmed(order[(turn - LONG_CONVERSATION) % len(order)])


def hesitations(spliced: int, seed: int, *, natural: bool) -> list[Hesitation]:
    """Requests spliced at random gaps, as evenly over the recordings as can be, then those of pauses/."""
    chance = random.Random(seed)
    gaps_of_each = [
        [(clip, gap) for gap in chance.sample(range(1, count), count - 1)]
        for clip in chance.sample(clips("commands"), len(clips("commands")))
        for count in [len(labelled_words()[clip.name])]
    ]
    gaps = [gap for layer in itertools.zip_longest(*gaps_of_each) for gap in layer if gap][:spliced]
    made = [_splice(clip, gap, round(chance.uniform(0.4, 1.2), 2)) for clip, gap in gaps]
    return made + ([_natural(clip) for clip in clips("pauses")] if natural else [])


def _pause_after(words: list[Word], clip: Clip, start_s: float, seconds: float) -> Pause:
    before = " ".join(word.text for word in words)
    return Pause(start_s - lead_in_cut_s(clip), seconds, before, words[-1].ends_request)


def _splice(clip: Clip, gap: int, seconds: float) -> Hesitation:
    words = labelled_words()[clip.name]
    cut_s = (words[gap - 1].end_s + words[gap].start_s) / 2
    before, after = np.split(clip.samples.copy(), [int(cut_s * RATE)])
    fade = np.linspace(0, 1, int(FADE_S * RATE), dtype=np.float32)
    before[-len(fade) :] *= fade[::-1]
    after[: len(fade)] *= fade
    samples = np.concatenate([before, room_noise()[: int(seconds * RATE)], after])
    whole = replace(clip, samples=samples, speech_end_s=clip.speech_end_s + seconds)
    pause = _pause_after(words[:gap], clip, cut_s, seconds)
    return Hesitation(f"{clip.name}@{gap}", trimmed(whole), (pause,), spliced=True)


def _natural(clip: Clip) -> Hesitation:
    words = labelled_words().get(clip.name, [])
    pauses = tuple(
        _pause_after(words[:gap], clip, words[gap - 1].end_s, words[gap].start_s - words[gap - 1].end_s)
        for gap in range(1, len(words))
        if words[gap].start_s - words[gap - 1].end_s >= NATURAL_PAUSE_S
    )
    # A reading from a book has no labelled words, and no part of it is a request.
    return Hesitation(clip.name, trimmed(clip), pauses or (Pause(0, 0, "", False),), spliced=False)


_OPENERS = ("Well", "Sure", "Right", "Yes", "Okay")
_SUBJECTS = (
    *("the garden", "your letter", "that river", "our kettle", "this song", "my map", "the train"),
    *("your coat", "that hill", "our boat", "this book", "my hat", "the road", "your dog", "that farm"),
    *("our cake", "this game"),
)
_REMARKS = (
    *("looks good", "is ready", "seems fine", "is new", "was late", "is safe", "looks small", "was warm"),
    *("seems old", "is near", "was nice", "looks clean", "is gone"),
)


def paced_sentence(number: int) -> str:
    """A different one for each of the first 221 numbers. Every other one has an early comma."""
    statement = f"{_SUBJECTS[number % len(_SUBJECTS)]} {_REMARKS[number % len(_REMARKS)]}"
    if number % 2:
        return f"{_OPENERS[number % len(_OPENERS)]}, {statement}."
    return f"{statement.capitalize()} now."


def long_sentence(number: int) -> str:
    """Something to talk over. It has no comma, so that a natural pause cannot pass for a stop."""
    parts = (paced_sentence(2 * (number + part)).removesuffix(" now.").lower() for part in range(5))
    return " and ".join(parts).capitalize() + "."
