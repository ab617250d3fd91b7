import numpy as np
import pytest

from agent.audio.fade import fade_db
from agent.audio.samples import SAMPLE_RATE


def voice(sinks_db: float, noise_db: float = -60, gain: float = 0.2) -> np.ndarray:
    """A second of tone that sinks so far and stays there for its last tenth, and then a pause."""
    seconds = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    level = 10 ** (np.interp(seconds, [0.7, 0.9], [0, -sinks_db]) / 20)
    sound = np.pad(2**0.5 * level * np.sin(2 * np.pi * 200 * seconds), (0, SAMPLE_RATE // 6))
    return gain * (sound + np.random.default_rng(0).normal(0, 10 ** (noise_db / 20), len(sound)))


@pytest.mark.parametrize("gain", [0.01, 0.5])
@pytest.mark.parametrize("sinks_db", [0, 20])
def test_it_measures_how_far_the_voice_sank_however_loud_it_was(sinks_db, gain):
    assert fade_db(voice(sinks_db, gain=gain)) == pytest.approx(sinks_db, abs=2)


def test_an_ending_that_sinks_into_noise_is_not_taken_for_a_break():
    assert fade_db(voice(40, noise_db=-22)) > fade_db(voice(0, noise_db=-22)) + 10


@pytest.mark.parametrize("samples", [voice(20, noise_db=-10), np.zeros(SAMPLE_RATE), np.zeros(0)])
def test_loud_noise_and_silence_give_no_opinion(samples):
    assert fade_db(samples) is None
