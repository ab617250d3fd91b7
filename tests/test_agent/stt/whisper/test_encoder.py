import numpy as np
import pytest

from agent.stt.whisper import encoder as quick_encoder
from agent.stt.whisper.encoder import Abandoned, Abandonment, Encoder, thinned
from agent.stt.whisper.files import whisper_folder
from tests.support.recordings import joined, recording_or_voice, small_settings


@pytest.fixture(scope="module")
def encoder():
    return Encoder(whisper_folder(small_settings(), "base"), threads=1, bands=80)


@pytest.mark.parametrize(("kept", "window"), [(30, 500), (130, 500), (490, 500), (500, 500), (600, 500)])
def test_every_position_is_stood_for_once_and_those_of_the_speech_by_themselves(kept, window):
    positions, weights = thinned(kept, window)

    whole = min(kept, window)
    assert positions[:whole].tolist() == list(range(whole))
    assert weights.sum() == window
    assert ((weights.cumsum() - weights <= positions) & (positions < weights.cumsum())).all()
    assert len(positions) <= whole + 24


@pytest.mark.slow
def test_their_weights_bring_the_stand_ins_nearer_to_all_of_the_silence(encoder, monkeypatch):
    samples = joined(0.3, recording_or_voice("weather-in-new-york.flac")).samples

    def speech(thinning):
        monkeypatch.setattr(quick_encoder, "thinned", thinning)
        memory = encoder.encode(samples, 10, Abandonment()).memory
        return np.stack(list(memory.values()))[..., : len(samples) // 320, :]

    def unweighted(kept, window):
        positions, weights = thinned(kept, window)
        return positions, np.ones_like(weights)

    whole = speech(lambda _, window: thinned(window, window))

    assert np.linalg.norm(speech(thinned) - whole) < 0.9 * np.linalg.norm(speech(unweighted) - whole)


@pytest.mark.slow
def test_abandoning_stops_the_encoder_itself(encoder):
    abandoned = Abandonment()
    abandoned.set()
    with pytest.raises(Abandoned):
        encoder.encode(np.zeros(16000, np.float32), 10, abandoned)
