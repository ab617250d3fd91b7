"""Tells a request from talk behind it by their levels. Silero hears a voice in both."""

import math
from collections import deque
from itertools import islice
from operator import itemgetter

import numpy as np

from agent.audio.samples import WINDOW_S, WINDOW_SAMPLES, Samples, level_of
from agent.turns.addressing.speech import NEARER
from agent.turns.utterance import Utterance

KEPT_S = 3.0
# Silero notices a soft first syllable late.
LEAD_IN_WINDOWS = 12
# A nearer speaker's first syllable need not be their loudest, so it is looked for, and kept, this far back.
RISE_S = 0.35
BEFORE_RISE_S = 0.25
# With less speech before it, a jump may only be a sentence that starts softly, unless it is twice as high.
SHORTEST_TALK_S = 1.0
# Talk behind a request is below this share of its peak, or not much above its own earlier peak.
BEHIND = 1 / 4
ABOVE_TALK = 1.4
# The soft end of a word lasts less than this. Whatever stays as low for longer is the talk behind.
SOFT_S = 0.45
SURELY_TALK_S = 0.8
# So much is read after the last loud moment.
KEPT_TAIL_S = 0.3
# After a request, that talk is not read for this long: the cores are needed for the answer.
SHIELD_S = 2.5
_SYLLABLE_WINDOWS = 4
# A microphone that is gated to digital silence is no clearer for it.
_LOWEST_FLOOR = 1e-3


class Foreground:
    """One for each microphone."""

    def __init__(self) -> None:
        self._recent: deque[tuple[Samples, float]] = deque(maxlen=round(KEPT_S / WINDOW_S))
        self._floor = 1.0
        self.earlier_loudest = 0.0  # of the utterance, apart from its last moment
        self._bar = self._above_bar_at = self._soft_s = 0.0

    def hear(self, window: Samples) -> float:
        """Gives its level."""
        level = level_of(window)
        self._recent.append((window, level))
        self._floor = max(_LOWEST_FLOOR, min(level, self._floor * 1.01))
        # A new hum is gated before the floor has crept up to it.
        if len(self._recent) == self._recent.maxlen:
            self._floor = max(self._floor, min(map(itemgetter(1), self._recent)))
        return level

    def sound(self, last_s: float) -> Samples:
        skipped = max(0, len(self._recent) - round(last_s / WINDOW_S))
        return np.concatenate([window for window, _ in islice(self._recent, skipped, None)])

    def clarity_db(self, utterance: Utterance) -> float:
        return 20 * math.log10(max(utterance.loudest, self._floor) / self._floor)

    def breaks_into(self, utterance: Utterance, level: float) -> bool:
        """Whether somebody nearer has just begun to speak. Call it for every window of the utterance."""
        back = round(RISE_S / WINDOW_S)
        if utterance.samples < (back + LEAD_IN_WINDOWS) * WINDOW_SAMPLES or len(self._recent) < back:
            self.earlier_loudest = 0.0
            return False
        self.earlier_loudest = max(self.earlier_loudest, self._recent[-back][1])
        share = utterance.voiced_windows * WINDOW_S / SHORTEST_TALK_S
        return share > 0.65 and level > NEARER * self.earlier_loudest * (1 if share > 1 else 2)

    def rose_s_ago(self) -> float:
        """When whoever has broken in began."""
        levels = [level for _, level in self._recent][-round(RISE_S / WINDOW_S) :]
        first = next(number for number, level in enumerate(levels) if level > self.earlier_loudest)
        return (len(levels) - first) * WINDOW_S + BEFORE_RISE_S

    def is_behind(
        self, utterance: Utterance | None, level: float, is_voice: bool, now: float, overhears: bool
    ) -> bool:
        """Whether this window is only the talk behind a request that is under way, or has just been made."""
        if utterance:
            self._bar = _bar_for(utterance) if overhears else 0.0
        elif now - self._above_bar_at > SHIELD_S:
            self._bar = 0.0
        if utterance and level >= (self._bar or utterance.loudest * BEHIND):
            self._above_bar_at, self._soft_s = now, 0.0
            utterance.loud_samples, utterance.loud_at = utterance.samples, now
        elif is_voice:
            self._soft_s += WINDOW_S
        if utterance and utterance.talk_level is None:
            # No talk was heard before it, so it takes longer to be sure.
            if self._bar and self._soft_s > SURELY_TALK_S:
                utterance.talk_level = self._bar / ABOVE_TALK
            return False
        return level < self._bar and now - self._above_bar_at > SOFT_S

    def lower_the_bar(self) -> None:
        self._bar = 0.0


def talk_before(sound: Samples, *, closely: bool) -> int:
    """How many samples come before its loudest voice. Cut `closely`, a soft first word may go with them."""
    powers = sound[: len(sound) // WINDOW_SAMPLES * WINDOW_SAMPLES].reshape(-1, WINDOW_SAMPLES).var(axis=1)
    if len(powers) < _SYLLABLE_WINDOWS:
        return 0
    syllables = np.convolve(powers, np.ones(_SYLLABLE_WINDOWS), "same")
    loud = np.flatnonzero(syllables >= syllables.max() / NEARER**2)
    rise = loud[0]
    if closely:  # The talk has loud syllables too, but they stand apart.
        starts = loud[1:][np.diff(loud) * WINDOW_S > SURELY_TALK_S]
        rise = max([rise, *starts[starts <= syllables.argmax()]])
    return max(0, int(rise) - (_SYLLABLE_WINDOWS if closely else LEAD_IN_WINDOWS)) * WINDOW_SAMPLES


def _bar_for(utterance: Utterance) -> float:
    usual = utterance.loudest * BEHIND
    if utterance.talk_level is None:
        return 0.0 if utterance.is_held else usual
    if not utterance.stands_out:
        return 0.0
    return min(max(usual, utterance.talk_level * ABOVE_TALK), utterance.loudest / NEARER)
