"""The worker's own hearing, for tests that feed it without a room."""

from unittest.mock import Mock

from agent.audio.samples import WINDOW_SAMPLES
from agent.stt.engines import SttEngines, import_recognisers
from agent.turns.addressing.rules import Verdict
from agent.turns.listener import FloorForListener
from tests.support.encoder import encoder
from tests.support.recordings import small_settings


def small_stt_engines():
    import_recognisers(small_settings())
    return SttEngines(small_settings(), encoder())


def windows_of(samples):
    whole = samples[: len(samples) // WINDOW_SAMPLES * WINDOW_SAMPLES]
    return whole.astype("float32").reshape(-1, WINDOW_SAMPLES)


def willing_floor():
    """Records what a listener tells it, and judges every utterance to be a request."""
    request = Verdict("reply", "open")
    verdicts = {f"{step}.return_value": request for step in ("on_words", "settle", "on_finished")}
    nothing = {f"{step}.return_value": None for step in ("continues", "talk_around", "on_voice")}
    return Mock(FloorForListener, **verdicts, **nothing)
