"""Between a plug-in's `Sound` and the pipeline's samples."""

import numpy as np
from livekit import rtc

from agent.audio.samples import SAMPLE_RATE, Samples, as_pcm
from roomtone.plugins import Sound


def as_sound(samples: Samples) -> Sound:
    return Sound(as_pcm(samples), SAMPLE_RATE)


def as_samples(sound: Sound) -> Samples:
    return np.frombuffer(pcm_at(SAMPLE_RATE, sound), "<i2").astype(np.float32) / np.float32(32768)


def pcm_at(sample_rate: int, sound: Sound) -> bytes:
    if sound.sample_rate == sample_rate or not sound.pcm:
        return sound.pcm
    resampler = rtc.AudioResampler(sound.sample_rate, sample_rate)
    frames = [*resampler.push(bytearray(sound.pcm)), *resampler.flush()]
    return b"".join(frame.data.tobytes() for frame in frames)
