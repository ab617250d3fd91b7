import numpy as np
import pytest
from livekit.plugins.silero import onnx_model

from agent.audio.vad import VoiceDetector
from agent.turns.listener import VOICE
from tests.support.hearing import windows_of
from tests.support.recordings import RATE, recordings


def as_heard(clip, gain):
    """In 16 bits, as a microphone gives them."""
    return windows_of(np.rint(clip.samples * gain * 32768) / 32768)


@pytest.mark.parametrize("gain", [0.02, 1, 30])
def test_two_microphones_at_once_each_get_the_verdicts_of_sileros_onnx_model(gain):
    session, clips = onnx_model.new_inference_session(force_cpu=True), recordings("commands")[:2]
    detectors = [
        (VoiceDetector(), onnx_model.OnnxModel(onnx_session=session, sample_rate=RATE)) for _ in clips
    ]
    ours, theirs = np.transpose(
        [
            (detector(window), reference(window.clip(-1, 32767 / 32768)))
            for windows in zip(*(as_heard(clip, gain) for clip in clips), strict=False)
            for window, (detector, reference) in zip(windows, detectors, strict=True)
        ]
    )

    assert theirs.min() < VOICE < theirs.max()
    assert ours == pytest.approx(theirs, abs=1e-3)
