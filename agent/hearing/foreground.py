"""Tells a request from talk behind it by their levels. Silero hears a voice in both."""

import math
from collections import deque
from itertools import islice

import numpy as np

from agent.hearing.mel import SAMPLE_RATE, Samples
from agent.hearing.utterance import Utterance

WINDOW_SAMPLES = 512
WINDOW_S = WINDOW_SAMPLES / SAMPLE_RATE
KEPT_S = 3.0
# A voice this many times as loud as all before it is somebody nearer. One speaker's stresses stay below it.
NEARER = 2.5
# Their first syllable need not be their loudest, so it is looked for, and kept, this far back.
RISE_S = 0.35
BEFORE_RISE_S = 0.65
# The soft end of a word lasts less than this. Whatever stays as low for longer is the talk behind.
SOFT_S = 0.45
# After a request, that talk is not read for this long: the cores are needed for the answer.
SHIELD_S = 2.5
# A microphone that is gated to digital silence is no clearer for it.
_LOWEST_FLOOR = 1e-3


class Foreground:
    """One for each microphone."""

    def __init__(self) -> None:
        self._recent: deque[tuple[Samples, float]] = deque(maxlen=round(KEPT_S / WINDOW_S))
        self._floor = 1.0
        self.earlier_loudest = 0.0  # of the utterance, apart from its last moment
        self._bar = self._above_bar_at = 0.0

    def hear(self, window: Samples) -> float:
        """Gives its level."""
        level = float(window.std())
        self._recent.append((window, level))
        self._floor = max(_LOWEST_FLOOR, min(level, self._floor * 1.01))
        return level

    def sound(self, last_s: float) -> Samples:
        skipped = max(0, len(self._recent) - round(last_s / WINDOW_S))
        return np.concatenate([window for window, _ in islice(self._recent, skipped, None)])

    def clarity_db(self, utterance: Utterance) -> float:
        return 20 * math.log10(max(utterance.loudest, self._floor) / self._floor)

    def breaks_into(self, utterance: Utterance, level: float, now: float) -> bool:
        """Whether somebody nearer has just begun to speak. Call it for every window of the utterance."""
        age_s, back = now - utterance.started_at, round(RISE_S / WINDOW_S)
        if age_s < RISE_S or len(self._recent) < back:
            self.earlier_loudest = 0.0
            return False
        self.earlier_loudest = max(self.earlier_loudest, self._recent[-back][1])
        return age_s > BEFORE_RISE_S + RISE_S and level > NEARER * self.earlier_loudest

    def is_behind(self, utterance: Utterance | None, level: float, now: float) -> bool:
        """Whether this window is only the talk behind a request that is under way, or has just been made."""
        if utterance and utterance.stands_out:
            assert utterance.talk_level
            self._bar = min(math.sqrt(utterance.loudest * utterance.talk_level), utterance.loudest / 2.5)
            self._above_bar_at = max(self._above_bar_at, utterance.started_at)
        elif utterance or now - self._above_bar_at > SHIELD_S:
            self._bar, self._above_bar_at = 0.0, now if utterance else 0.0
            return False
        if utterance and level >= self._bar:
            self._above_bar_at = now
        return level < self._bar and now - self._above_bar_at > SOFT_S

    def lower_the_bar(self) -> None:
        self._bar = 0.0
