"""Passes of Whisper over one stretch of speech, on a window sized to it, and longer ones while in doubt."""

import logging
from dataclasses import dataclass, field, replace

import numpy as np

from agent.audio.samples import SAMPLE_RATE, Samples
from agent.lang.words import holds
from agent.stt.stream import Transcription
from agent.stt.whisper import keyword_evidence as evidence
from agent.stt.whisper.confidence import Doubt, doubt, is_invented, is_shaky
from agent.stt.whisper.decoder import Decoded
from agent.stt.whisper.encoder import Abandoned, Abandonment
from agent.stt.whisper.model import FULL_WINDOW_S, WhisperModel

log = logging.getLogger(__name__)

# The encoder's time grows with the window. With less silence after the speech than this,
# Whisper misreads words and says phrases twice.
SILENCE_AFTER_S = 1.5
MIN_WINDOW_S = 4.0
# Nearly as good as the full window on rare words. Where silence is cheap, no window is shorter.
WIDE_WINDOW_S = 10.0
SECOND_PASS_AFTER_S = 0.15
BEAMS = 4


@dataclass(frozen=True)
class Pass:
    decoded: Decoded
    text: str
    window_s: float

    @property
    def doubt(self) -> Doubt | None:
        """Why a longer window would do better, if it would."""
        reason = doubt(self.decoded, self.text) if self.window_s < FULL_WINDOW_S else None
        return None if reason == "hard_word" and self.window_s >= WIDE_WINDOW_S else reason

    @property
    def is_doubtful(self) -> bool:
        """Whether a more careful reading might differ, on whichever window."""
        return doubt(self.decoded, self.text) is not None or is_shaky(self.decoded)

    @property
    def is_unusable(self) -> bool:
        return self.doubt not in (None, "hard_word")

    @property
    def transcription(self) -> Transcription:
        """Empty if the words are invented."""
        if is_invented(self.decoded, self.text):
            return Transcription("")
        return Transcription(
            self.text, self.decoded.closure, self.decoded.tokens, weakest=self.decoded.weakest
        )


@dataclass(frozen=True)
class Passes:
    model: WhisperModel
    samples: Samples
    language: str
    abandoned: Abandonment
    name: str = ""  # The decoder is biased toward it.
    name_chances: list[float] = field(default_factory=list)  # of each pass that found it, with no bias

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE

    def quick(self, window_s: float = 0, draft: tuple[int, ...] = (), *, is_hinted: bool = False) -> Pass:
        return self._pass(window_s, draft, is_hinted, beams=1)

    def careful(self, window_s: float = WIDE_WINDOW_S) -> Pass:
        """Hinted, and with beams, so that one wrong word beside the name does not lead the rest astray."""
        return self._pass(window_s, (), is_hinted=True, beams=BEAMS)

    def until_sure(self, latest: Pass) -> Transcription:
        while latest.doubt:
            latest = self.quick(self.next_window_s(latest), latest.decoded.tokens)
        return latest.transcription

    def next_window_s(self, latest: Pass) -> float:
        """The full one cannot be stopped, so it waits first: a fragment before a breath reads badly."""
        log.debug("Reading again on a longer window: %s", latest.doubt)
        if self.abandoned.wait(SECOND_PASS_AFTER_S if latest.is_unusable else 0):
            raise Abandoned
        return FULL_WINDOW_S if latest.is_unusable else WIDE_WINDOW_S

    def _pass(self, window_s: float, draft: tuple[int, ...], is_hinted: bool, beams: int) -> Pass:
        least_s = WIDE_WINDOW_S if self.model.is_silence_cheap else MIN_WINDOW_S
        window_s = min(FULL_WINDOW_S, max(window_s, least_s, self.seconds + SILENCE_AFTER_S))
        prompt = self.model.vocabulary.prompt(self.language, self.name if is_hinted else "")
        decoded = self.model.decode(self.samples, prompt, window_s, draft, self.abandoned, self.name, beams)
        found = Pass(decoded, self.model.vocabulary.text(decoded.tokens), window_s)
        return self._confirmed(found) if self.name and holds(found.text, self.name) else found

    def _confirmed(self, biased: Pass) -> Pass:
        """It, if the sound alone bears the name out. Otherwise what Whisper reads without the name."""
        vocabulary = self.model.vocabulary
        tokens, count = evidence.up_to_name(biased.decoded.tokens, self.name, vocabulary)
        window_s = max(
            min(biased.window_s, WIDE_WINDOW_S), min(FULL_WINDOW_S, self.seconds + SILENCE_AFTER_S)
        )
        prompt = vocabulary.prompt(self.language)
        chance = sum(
            self.model.log_probabilities(self.samples, prompt, window_s, tokens, self.abandoned)[-count:]
        )
        if chance < evidence.SURE:
            plain = replace(self, name="").quick(window_s, biased.decoded.tokens)
            if chance < evidence.LEAST or not evidence.sounds_like(plain.text, self.name):
                return plain
        self.name_chances.append(chance)
        return biased


def levelled(samples: Samples) -> Samples:
    """Quiet speech, raised by at most 20 dB: a far microphone has no gain control of its own."""
    peak = float(np.abs(samples).max(initial=0))
    return samples * np.float32(min(10, 0.25 / peak)) if 0 < peak < 0.25 else samples
