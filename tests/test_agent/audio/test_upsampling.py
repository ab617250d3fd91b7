import numpy as np
import pytest

from agent.audio.upsampling import Upsampler
from agent.transport.playout import TRACK_RATE
from agent.tts.engine import SAMPLE_RATE

LATE_S = 16 / SAMPLE_RATE


def tone(hertz, rate, late_s=0):
    return 20_000 * np.sin(2 * np.pi * hertz * (np.arange(rate // 10) / rate - late_s))


def doubled(samples):
    return np.frombuffer(Upsampler().doubled(samples.round().astype(np.int16).tobytes()), np.int16)


@pytest.mark.parametrize("hertz", [100, 1000, 10_000])
def test_a_tone_stays_that_tone(hertz):
    error = doubled(tone(hertz, SAMPLE_RATE)) - tone(hertz, TRACK_RATE, LATE_S)
    assert np.abs(error[64:]).max() < 20


def test_the_joins_between_pieces_leave_no_trace():
    sound = np.random.default_rng(1).integers(-9000, 9000, 2400, dtype=np.int16)
    upsampler = Upsampler()
    pieces = [upsampler.doubled(piece.tobytes()) for piece in np.split(sound, [5, 240, 1200])]
    assert b"".join(pieces) == doubled(sound).tobytes()


def test_a_peak_between_two_full_samples_does_not_wrap_round():
    assert doubled(np.repeat([0, 32767], 100))[2 * (100 + 16) :].min() > 25_000
