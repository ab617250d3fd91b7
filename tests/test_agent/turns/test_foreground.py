import numpy as np
import pytest

from agent.audio.samples import SAMPLE_RATE
from agent.turns.foreground import talk_before


def sound(*parts):
    noise = np.random.default_rng(0)
    return np.concatenate([noise.normal(0, level, int(seconds * SAMPLE_RATE)) for seconds, level in parts])


TALK, REQUEST = 0.02, 0.1


@pytest.mark.parametrize(
    ("parts", "closely", "earliest_s", "latest_s"),
    [
        ([(2, TALK), (1, REQUEST)], False, 1.5, 1.7),
        ([(2, TALK), (1, REQUEST)], True, 1.8, 2.0),
        ([(0.2, TALK), (1, REQUEST)], False, 0, 0),
        ([(0.3, 0.06), (1.7, TALK), (1, REQUEST)], False, 0, 0),
        ([(0.3, 0.06), (1.7, TALK), (1, REQUEST)], True, 1.8, 2.0),
        ([(0.5, 0.08), (0.4, TALK), (1, REQUEST)], True, 0, 0),
        ([(0.05, REQUEST)], True, 0, 0),
    ],
)
def test_the_talk_before_a_nearer_voice_is_found(parts, closely, earliest_s, latest_s):
    assert earliest_s <= talk_before(sound(*parts), closely=closely) / SAMPLE_RATE <= latest_s
