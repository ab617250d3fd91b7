"""The worker's own hearing, for tests that feed it without a room."""

from agent.hearing.ears import Ears, import_recognisers
from agent.hearing.foreground import WINDOW_SAMPLES
from tests.support.recordings import small_settings


def small_ears():
    import_recognisers(small_settings())
    return Ears(small_settings())


def windows_of(samples):
    whole = samples[: len(samples) // WINDOW_SAMPLES * WINDOW_SAMPLES]
    return whole.astype("float32").reshape(-1, WINDOW_SAMPLES)
