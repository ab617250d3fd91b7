"""Piper voices that stand in for people. What they have said once is kept on disk."""

import functools
import hashlib
from dataclasses import dataclass

import numpy as np
import soundfile

from agent.tts.piper_catalogue import REPO, hub_files
from bench.results import ROOT
from roomtone.hub import fetch
from tests.support.recordings import AUDIBLE, RATE, resample, small_settings

CACHE = ROOT / "bench" / "results" / "attention-voices"
# The assistant's own voice is not among them.
VOICES = ("en_US-john-medium", "en_US-kristin-medium", "en_US-norman-medium", "en_GB-cori-high")
# Piper's length scale: under 1 is faster.
PACES = (1.0, 0.9, 1.1)


@dataclass(frozen=True)
class Speaker:
    voice: str
    pace: float

    def say(self, text: str) -> np.ndarray:
        """From the first sound to the last."""
        path = CACHE / f"{hashlib.sha256(f'{self} {text}'.encode()).hexdigest()[:16]}.flac"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(".part")
            soundfile.write(draft, self._synthesise(text), RATE, format="FLAC")
            draft.replace(path)
        return soundfile.read(path, dtype="float32")[0]

    def _synthesise(self, text: str) -> np.ndarray:
        from piper import SynthesisConfig

        # Without its randomness, so that every box plays the same sound.
        config = SynthesisConfig(length_scale=self.pace, noise_scale=0.0, noise_w_scale=0.0, volume=0.6)
        chunks = list(_load(self.voice).synthesize(text, config))
        samples = resample(np.concatenate([each.audio_float_array for each in chunks]), chunks[0].sample_rate)
        loud = np.flatnonzero(np.abs(samples) > AUDIBLE / 2)
        return samples[loud[0] : loud[-1]]


def speaker(number: int) -> Speaker:
    return Speaker(VOICES[number % len(VOICES)], PACES[number % len(PACES)])


@functools.cache
def _load(voice: str):
    from piper import PiperVoice

    files = hub_files(voice)
    return PiperVoice.load(fetch(small_settings(), REPO, files) / files[-1])
