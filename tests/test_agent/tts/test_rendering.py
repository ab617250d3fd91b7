import json
import time
from functools import partial
from pathlib import Path

import onnxruntime
import pytest

from agent.tts import piper_model
from agent.tts.engine import SAMPLE_RATE
from agent.tts.piper_model import PiperModel
from agent.tts.rendering import rendered
from tests.support.recordings import from_pcm, piper_voice_path

TEXT = "The kettle is boiling, and the toast is nearly done."


class Dues(list):
    async def run(self, work, *, due_in_s):
        self.append(due_in_s)
        return work()


@pytest.mark.parametrize("late_s", [0, 1000])
async def test_a_piece_may_wait_only_while_the_sound_before_it_lasts(late_s):
    pieces, dues = [bytes(2 * round(seconds * SAMPLE_RATE)) for seconds in (0.3, 100)], Dues()

    assert [pcm async for pcm in rendered(lambda _: iter(pieces), dues, time.monotonic() - late_s)] == pieces

    first, second, after_them = dues
    assert first <= 0 and second <= 0
    assert 90 < after_them < 100


@pytest.fixture(scope="module")
def steady_path(tmp_path_factory):
    """With no noise, it says a text the same way each time."""
    config = json.loads(Path(f"{piper_voice_path()}.json").read_text())
    config["inference"] |= {"noise_scale": 0, "noise_w": 0}
    path = tmp_path_factory.mktemp("voice") / "steady.onnx"
    path.symlink_to(piper_voice_path())
    Path(f"{path}.json").write_text(json.dumps(config))
    return path


@pytest.fixture(scope="module")
def steady_voice(steady_path):
    return partial(PiperModel(steady_path, 2).render, TEXT, 1.0)


def assert_sounds_as_usual(pcm, usual):
    assert len(pcm) == len(usual) > 4 * SAMPLE_RATE
    assert abs(from_pcm(pcm) - from_pcm(usual)).max() < 1e-3


@pytest.mark.slow
def test_the_pieces_are_the_sound_that_the_whole_model_makes(steady_path, steady_voice, monkeypatch):
    monkeypatch.setattr(piper_model, "halves", lambda _: None)
    whole = b"".join(PiperModel(steady_path, 2).render(TEXT, 1.0, onnxruntime.RunOptions()))

    assert_sounds_as_usual(b"".join(steady_voice(onnxruntime.RunOptions())), whole)
