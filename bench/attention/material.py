"""What is played: sentences in several voices, mixed with the recordings of a room and of talk."""

import functools
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from bench.attention.voices import speaker
from bench.latency.material import clips, room_noise, trimmed
from tests.support.recordings import RATE, Clip, recordings

SCORED = Path(__file__).with_name("scored.toml")
TUNING = Path(__file__).with_name("tuning.toml")

Kind = Literal["named", "mentions", "unnamed"]
Setting = Literal["quiet", "talk"]

SPEECH_LEVEL = 0.05  # 26 dB under full scale, the usual level of speech on a line
TALK_BELOW_DB = 15
PAUSE_S = (0.5, 2.0)
QUIET_LEAD_S = 0.1
# The talk is under way before a request, and goes on for as long as its answer is waited for.
TALK_LEAD_S = 1.2
PATIENCE_S = 6.0
_FRAME = RATE // 50
_SPEAKING_WITHIN_DB = 20

# To be fed back. They hold what could wake it, stop it, or pass for a request.
LOUD_REPLIES = (
    "Juniper is my name, and I am happy to help.",
    "The bus will stop outside the old library.",
    "Would you like the red one or the blue one?",
    "Just say, Juniper, what time is it?",
    "Yes. No. Well, it depends on the weather.",
    "Stop. Wait a moment, and then try again.",
    "You could say, turn on the kitchen light.",
    "That is all I know about it. Thank you.",
    "Paris is the capital and the largest city of France.",
    "If you need anything else, call me, Juniper.",
)
LONG_REPLY = (
    "The river rises in the northern hills and winds through seven valleys before it reaches the plain "
    "where farmers have grown barley and oats for a thousand years and still do so every summer."
)


@dataclass(frozen=True)
class Item:
    id: str
    clip: Clip  # its transcript is the sentence, and its times are those of the sentence
    voice: str
    form: str  # where the name stands


def items(kind: Kind, setting: Setting = "quiet", sentences: Path = TUNING) -> Iterator[Item]:
    """The sentences of one kind as they are played, in an order that mixes their forms."""
    written = tomllib.loads(sentences.read_text())[kind]
    for number, sentence in enumerate(random.Random(1).sample(written, len(written))):
        who, chance = speaker(number), random.Random(sentence)
        first, *rest = (who.say(part.strip()) for part in sentence.split("|"))
        pause = np.zeros(int(chance.uniform(*PAUSE_S) * RATE), np.float32)
        speech = np.concatenate([first, *(samples for part in rest for samples in (pause, part))])
        speech *= SPEECH_LEVEL / speech_level(speech)
        clip = _with_talk(speech, chance) if setting == "talk" else _in_quiet(speech)
        name, text = f"{kind}-{number}", sentence.replace("| ", "")
        form = form_of(sentence) if kind == "named" else "synthesised"
        yield Item(name, replace(clip, name=name, transcript=text), who.voice, form)


def recorded_requests() -> list[Item]:
    """People's own unnamed requests. The coffee orders are left out: they could be meant for a waiter."""
    wanted = (clip for clip in clips("commands") if not clip.name.startswith("coffee-order"))
    return [Item(clip.name, trimmed(clip), "a person", "recorded") for clip in wanted]


def form_of(sentence: str) -> str:
    if "|" in sentence:
        return "name, then a pause"
    before, _, after = sentence.lower().partition("juniper")
    return "name first" if len(before.split()) <= min(2, len(after.split())) else "name last"


def _frame_levels(samples: np.ndarray) -> np.ndarray:
    return samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME).std(axis=1)


def _speaking_floor(samples: np.ndarray) -> float:
    return float(np.percentile(_frame_levels(samples), 95)) / 10 ** (_SPEAKING_WITHIN_DB / 20)


def speech_level(samples: np.ndarray) -> float:
    """The RMS while somebody speaks, so that pauses do not make talk seem softer than it is."""
    levels = _frame_levels(samples)
    return float(np.sqrt(np.mean(levels[levels >= _speaking_floor(samples)] ** 2)))


def _over(bed: np.ndarray, speech: np.ndarray, lead_s: float) -> Clip:
    samples, start = bed.copy(), int(lead_s * RATE)
    samples[start : start + len(speech)] += speech
    return Clip("", samples, lead_s, lead_s + len(speech) / RATE)


def _in_quiet(speech: np.ndarray) -> Clip:
    return _over(np.resize(room_noise(), len(speech) + int(2 * QUIET_LEAD_S * RATE)), speech, QUIET_LEAD_S)


@functools.cache
def _talk() -> list[Clip]:
    return recordings("background")


def _with_talk(speech: np.ndarray, chance: random.Random) -> Clip:
    """Over a stretch in which people do talk during the request, about as loudly as around it."""
    lead = int(TALK_LEAD_S * RATE)
    length = lead + len(speech) + int(PATIENCE_S * RATE)
    while True:
        recording = chance.choice(_talk()).samples
        start = chance.randrange(len(recording) - length)
        talk = recording[start : start + length]
        under = talk[lead : lead + len(speech)]
        is_busy = np.mean(_frame_levels(under) >= _speaking_floor(talk)) >= 0.6
        if is_busy and 0.7 < speech_level(under) / speech_level(talk) < 1.4:
            gain = SPEECH_LEVEL / 10 ** (TALK_BELOW_DB / 20) / speech_level(under)
            return _over(talk * gain, speech, TALK_LEAD_S)
