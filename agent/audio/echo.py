"""Tells the assistant's own voice, coming back through a microphone, from a person's.

It compares spectra and not waveforms, because jitter buffers keep stretching the path between the two.
Once a person is heard the reply pauses, and the echo with it. Until then it is damped, bin by bin.
"""

from collections import deque
from functools import cache

import numpy as np
from numpy.typing import NDArray

from agent.audio.samples import Samples, level_of

HOP_S = 0.01
WINDOW_S = 0.032
# Two trips over Wi-Fi and a Bluetooth loudspeaker.
LONGEST_LAG_S = 1.2
_LAGS = round(LONGEST_LAG_S / HOP_S)
_BINS = slice(5, 125)  # 150 Hz to 3.9 kHz, in bins of 31.25 Hz at any sample rate
_BIN_COUNT = _BINS.stop - _BINS.start
_SILENT = 1e-4

# Likeness of harmonics over the last few windows. Another voice seldom reaches this at any lag.
PLAINLY_ECHO = 0.6
_RECENT_WINDOWS = 4
# A voice at our pitch can, for a syllable or two.
_CHANCE_LIKENESS_S = 0.5
# Likeness at one lag over the last seconds, above which this microphone is taken to hear a loudspeaker.
HAS_A_PATH = 0.25
_SURE_OF_PATH = 0.4
_MEMORY = 0.96
# With this much to go by, a lag at which nothing has come back is no path. It takes over a second of sound.
_ENOUGH_EVIDENCE = 20
# A match may be this many hops before its path, for jitter, or after it, for reverberation.
_BEFORE_PATH, _AFTER_PATH = 10, 30
# A room's resonances make some bins this much louder than the average path predicts.
_MARGIN = 2.0
# A person is there when this share of the sound is more than the loudspeaker can account for.
UNEXPLAINED = 0.3
_REVERB_PER_HOP = 0.92 ** np.arange(25, dtype=np.float32)
# Higher, and the person's own harmonics go too.
_OVERSHOOT = 1.3
_LEAST_KEPT = 0.03
_HALF = 256
_TAPER = np.hanning(2 * _HALF + 1)[:-1].astype(np.float32)

Spectra = NDArray[np.float32]


@cache
def _hann(size: int) -> NDArray[np.float64]:
    return np.hanning(size) / size


@cache
def _padded_bins(bins: int) -> NDArray[np.intp]:
    return np.arange(-(bins // 2 + 1), _BIN_COUNT + bins // 2).clip(0, _BIN_COUNT - 1)


def _spectra(windows: Samples) -> Spectra:
    return np.abs(np.fft.rfft(windows * _hann(windows.shape[-1]))[..., _BINS]).astype(np.float32)


def _smoothed(spectra: Spectra, bins: int) -> Spectra:
    sums = spectra.take(_padded_bins(bins), axis=-1).cumsum(axis=-1)
    return np.asarray((sums[..., bins:] - sums[..., :-bins]) / bins)


def _harmonics(spectra: Spectra) -> Spectra:
    """The fine structure, as unit vectors. A loudspeaker's colour and all voices' common slope drop out."""
    compressed = np.sqrt(spectra)
    fine = compressed - _smoothed(compressed, 9)
    return np.asarray(fine / np.linalg.norm(fine, axis=-1, keepdims=True).clip(min=1e-9))


def _around(spectra: Spectra, lag: int) -> Spectra:
    return np.asarray(spectra[max(0, min(lag, _LAGS - 1) - 1) : lag + 2].max(axis=0))


class Damper:
    """Takes the expected echo out of a microphone's sound, so that a word said over it can be read."""

    def __init__(self) -> None:
        self._before = self._overlap = np.zeros(_HALF, np.float32)

    def damped(self, window: Samples, expected: Spectra | None) -> Samples:
        """Half a window late while there is an echo, and untouched otherwise."""
        before, self._before = self._before, window[_HALF:]
        if expected is None:
            self._overlap = self._before * _TAPER[_HALF:]
            return window
        frames = np.fft.rfft(np.stack([np.concatenate([before, window[:_HALF]]), window]) * _TAPER)
        heard = np.abs(frames[:, _BINS]) / len(window)
        kept = (1 - (_OVERSHOOT * expected / heard.clip(min=1e-9)) ** 2).clip(min=_LEAST_KEPT)
        frames[:, _BINS] *= kept
        frames[:, : _BINS.start] *= kept[:, :3].mean(axis=1, keepdims=True)
        frames[:, _BINS.stop :] *= kept[:, -25:].mean(axis=1, keepdims=True)
        early, late = np.fft.irfft(frames).astype(np.float32)
        sound = np.concatenate([self._overlap + early[:_HALF], early[_HALF:] + late[:_HALF]])
        self._overlap = late[_HALF:]
        return sound


class OwnSound:
    """What the assistant has lately played in a room."""

    def __init__(self, sample_rate: int) -> None:
        self._rate = sample_rate
        self._samples = np.zeros(0, np.float32)
        self._ends_at = float("-inf")
        self._first_hop = 0
        self._hops: Spectra = np.zeros((2, 0, _BIN_COUNT), np.float32)  # spectra, and their harmonics

    @property
    def ends_at(self) -> float:
        return self._ends_at

    def add(self, pcm: bytes, starts_at: float) -> None:
        size, hop = round(WINDOW_S * self._rate), round(HOP_S * self._rate)
        if abs(starts_at - self._ends_at) > HOP_S / 2:
            self._samples = np.zeros(size - hop, np.float32)
        fresh = np.frombuffer(pcm, np.int16).astype(np.float32) / 32768
        self._ends_at = starts_at + len(fresh) / self._rate
        samples = np.concatenate([self._samples, fresh])
        self._samples = samples[hop - size :]
        spectra = _spectra(np.lib.stride_tricks.sliding_window_view(samples, size)[::hop])
        first = round(starts_at / HOP_S) + 1
        earlier = self._between(first - 2 * _LAGS, first)
        self._first_hop = first - 2 * _LAGS
        self._hops = np.concatenate([earlier, np.stack([spectra, _harmonics(spectra)])], axis=1)

    def cut_at(self, moment: float) -> None:
        """What was to come after this moment will not be played."""
        self._hops = self._hops[:, : max(0, int(moment / HOP_S) + 1 - self._first_hop)]
        self._ends_at = min(self._ends_at, moment)

    def before(self, moment: float) -> tuple[Spectra, Spectra] | None:
        """Spectra and harmonics by lag, or None if it has been silent for longer than any lag."""
        if moment > self._ends_at + LONGEST_LAG_S:
            return None
        end = round(moment / HOP_S) + 1
        known = self._between(end - _LAGS, end)[:, ::-1]
        return known[0], known[1]

    def _between(self, first_hop: int, end_hop: int) -> Spectra:
        """With silence where nothing is known."""
        start, end = first_hop - self._first_hop, end_hop - self._first_hop
        known = self._hops[:, max(0, start) : max(0, end)]
        if known.shape[1] == end - start:
            return known
        padded = np.zeros((2, end - start, _BIN_COUNT), np.float32)
        padded[:, max(0, -start) :][:, : known.shape[1]] = known
        return padded


class EchoGuard:
    """One for each microphone. It learns the delay and the colour of the path, if there is one."""

    def __init__(self, own: OwnSound, keeps_path_s: float = 0.0) -> None:
        self._own = own
        self._keeps_path_s, self._path_kept_until = keeps_path_s, float("-inf")
        self._kept_lag = 0
        self._clock = 0.0
        self._recent: deque[tuple[Spectra, float]] = deque(maxlen=_RECENT_WINDOWS)
        self._likeness = np.zeros(_LAGS, np.float32)
        self._evidence = 0.0
        self._came_back_at = np.full(_LAGS, -np.inf)  # by lag, while we were still sounding
        self._echoing_since = self._echoed_at = float("-inf")
        self._noise = 1.0
        self._heard_power = np.zeros(_BIN_COUNT, np.float32)
        self._played_power = np.zeros(_BIN_COUNT, np.float32)
        # What the loudspeaker adds to the latest window, and to the one half a window before.
        self.expected: Spectra | None = None

    @property
    def has_lasted(self) -> bool:
        """Whether the latest echo has gone on for longer than a person's first syllable may resemble one."""
        return self._echoed_at - self._echoing_since > _CHANCE_LIKENESS_S

    def tail_s(self, now: float) -> float:
        """For how much longer what we have stopped playing may hide a voice."""
        if self.expected is None or self._own.ends_at > now + WINDOW_S:
            return 0.0
        return max(0.0, self._own.ends_at + (int(self._likeness.argmax()) + _AFTER_PATH) * HOP_S - now)

    def is_echo(self, window: Samples, now: float) -> bool:
        # Windows arrive late and in bursts, never early, so count samples and follow the earliest arrivals.
        due = self._clock + WINDOW_S
        self._clock = now if now < due or now > due + 0.5 else due + (now - due) * 0.01
        self._noise = min(level_of(window), self._noise * 1.01 + 1e-6)
        played, self.expected = self._own.before(self._clock), None
        if played is None:
            self._recent.clear()
            return False
        spectra, harmonics = played
        heard = _spectra(window)
        level = float(np.linalg.norm(heard))
        likeness = np.einsum("lb,b->l", harmonics, _harmonics(heard))
        self._recent.append((likeness, level))
        if level < _SILENT:  # A microphone that gates its noise shows in this way that it has no path.
            self._learn(np.zeros_like(likeness), heard, spectra, None)
            return False
        total = sum(weight for _, weight in self._recent)
        lately = np.dot([weight / total for _, weight in self._recent], [each for each, _ in self._recent])
        # One loud window is like something at some lag, so it takes two to count in full.
        spread = total / max(weight for _, weight in self._recent)
        is_plain = lately.max() > PLAINLY_ECHO + 0.15 * max(0.0, 2 - spread)
        lag = int(lately.argmax())
        if is_plain and self._clock <= self._own.ends_at:
            self._came_back_at[lag] = self._clock
        self._learn(likeness, heard, spectra, lag if is_plain else None)
        is_echo = self._is_explained(heard, spectra) or bool(is_plain and self._may_be_a_path(lag))
        if is_echo:
            if self._clock > self._echoed_at + LONGEST_LAG_S:
                self._echoing_since = self._clock
            self._echoed_at = self._clock
        return is_echo

    def _may_be_a_path(self, lag: int) -> bool:
        """Somebody who answers at once, at our pitch, is like some moment of what we have just said."""
        near = slice(max(0, lag - _AFTER_PATH), lag + _BEFORE_PATH)
        return bool(
            self._evidence < _ENOUGH_EVIDENCE
            or self._came_back_at[near].max() > min(self._clock, self._own.ends_at) - LONGEST_LAG_S
            or self._likeness[near].max() >= HAS_A_PATH * self._evidence
        )

    def _learn(self, likeness: Spectra, heard: Spectra, spectra: Spectra, plain_lag: int | None) -> None:
        lag = int(self._likeness.argmax()) if plain_lag is None else plain_lag
        if np.linalg.norm(spectra[lag]) < 30 * _SILENT:
            return
        self._likeness = self._likeness * np.float32(_MEMORY) + likeness
        self._evidence = self._evidence * _MEMORY + 1
        if plain_lag is not None and abs(plain_lag - int(self._likeness.argmax())) <= 3:
            self._heard_power = self._heard_power * np.float32(_MEMORY) + heard**2
            self._played_power = self._played_power * np.float32(_MEMORY) + spectra[lag] ** 2

    def _path_lag(self) -> int | None:
        """None if there is no path. One that it was sure of is kept for a while."""
        lag = int(self._likeness.argmax())
        best = self._likeness[lag]
        if self._evidence > _ENOUGH_EVIDENCE and best >= _SURE_OF_PATH * self._evidence:
            self._kept_lag, self._path_kept_until = lag, self._clock + self._keeps_path_s
        if best >= HAS_A_PATH * self._evidence:
            return lag
        return self._kept_lag if self._clock < self._path_kept_until else None

    def _is_explained(self, heard: Spectra, spectra: Spectra) -> bool:
        lag = self._path_lag()
        if lag is None or not self._played_power.any():
            return False
        # From a little before that lag, for jitter, to the end of the room's reverberation.
        near, after = spectra[max(0, lag - 3) : lag + 3], spectra[lag + 3 : lag + 3 + len(_REVERB_PER_HOP)]
        loudest = np.concatenate([near, after * _REVERB_PER_HOP[: len(after), None] / 2]).max(axis=0)
        gain = np.sqrt(_smoothed(self._heard_power, 15) / _smoothed(self._played_power, 15).clip(min=1e-12))
        self.expected = gain * np.stack([_around(spectra, lag + 2), _around(spectra, lag)])
        beyond = (heard - _MARGIN * gain * loudest).clip(min=0)
        return bool(np.linalg.norm(beyond) < max(UNEXPLAINED * np.linalg.norm(heard), self._noise))
