"""One loaded Piper voice. It runs the model itself: Piper's own call cannot be tuned or stopped."""

import json
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

import numpy as np
import onnxruntime
from livekit import rtc
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice

from agent.lanes import CORES
from agent.speaking.engine import SAMPLE_RATE
from agent.speaking.piper_graph import halves
from roomtone.cores import sound_cores, usable_cores

Result = TypeVar("Result")

_CALIBRATION = "Hello, 1 2 3 4."
# The level of the louder half of a voice's sound. Any more, and its peaks would often have to be held down.
_TARGET_RMS = 0.17
_MAX_PEAK = 0.97
_KNEE = 0.75
# A frame is 12 ms. The first piece is short so that it comes soon, and lasts while the next is made.
_FIRST_FRAMES = 32
_MOST_FRAMES = 250
# A shorter piece is sooner out of another room's way, and needs less memory.
_MOST_FRAMES_IN_A_CROWD = 120
# How far the vocoder looks to each side. With fewer, the joins would click.
_CONTEXT_FRAMES = 12
_MOST_THREADS = 4


class PiperModel:
    def __init__(self, path: Path) -> None:
        planner, vocoder = halves(path) or (path, None)
        self._vocoder = _Vocoder(vocoder) if vocoder else None
        config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_text("utf-8")))
        self._voice = PiperVoice(config=config, session=quiet_session(planner))
        # One gain for the voice: levelling each clause alone would make a sentence jump in loudness.
        power = np.square(np.concatenate(list(self._waveform(_CALIBRATION, 1.0, onnxruntime.RunOptions()))))
        self._gain = _TARGET_RMS / max(float(np.sqrt(power[power >= np.median(power)].mean())), 1e-3)

    def render(self, text: str, rate: float, run: onnxruntime.RunOptions) -> Iterator[bytes]:
        """Pieces of PCM at SAMPLE_RATE. One that `run.terminate` stops is empty, and is then begun again."""
        own_rate = self._voice.config.sample_rate
        resampler = rtc.AudioResampler(own_rate, SAMPLE_RATE) if own_rate != SAMPLE_RATE else None
        for wave in self._waveform(text, rate, run):
            pcm = (limited(wave * self._gain) * 32767).astype(np.int16).tobytes()
            if resampler and pcm:
                pcm = b"".join(frame.data for frame in resampler.push(bytearray(pcm)))
            yield pcm
        if resampler:
            yield b"".join(frame.data for frame in resampler.flush())

    def _waveform(self, text: str, rate: float, run: onnxruntime.RunOptions) -> Iterator[NDArray[np.float32]]:
        planned = yield from _resumed(partial(self._plan, text, rate, run), run)
        if not self._vocoder:
            yield planned.reshape(-1)
            return
        start, length = 0, _FIRST_FRAMES
        while start < planned.shape[2]:
            before = min(start, _CONTEXT_FRAMES)
            frames = planned[:, :, start - before : start + length + _CONTEXT_FRAMES]
            wave = yield from _resumed(partial(self._vocoder.sound_of, frames, run), run)
            yield wave.reshape(frames.shape[2], -1)[before : before + length].reshape(-1)
            most = _MOST_FRAMES_IN_A_CROWD if CORES.are_crowded else _MOST_FRAMES
            start, length = start + length, min(3 * length, most)

    def _plan(self, text: str, rate: float, run: onnxruntime.RunOptions) -> NDArray[np.float32]:
        config = self._voice.config
        # eSpeak takes the "A" of "A M" for the article.
        sentences = self._voice.phonemize(re.sub(r"\bA M\b", "A-M", text))
        ids = self._voice.phonemes_to_ids(
            [sound for sentence in sentences for sound in (*sentence, " ")][:-1]
        )
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array(
                [config.noise_scale, config.length_scale / rate, config.noise_w_scale], np.float32
            ),
        }
        if config.num_speakers > 1:
            inputs["sid"] = np.array([config.default_speaker_id], np.int64)
        return np.asarray(self._voice.session.run(None, inputs, run)[0], np.float32)


class _Vocoder:
    """A session's threads cannot be changed, and this half of the model is small enough to have two."""

    def __init__(self, model: bytes) -> None:
        cores = usable_cores()
        clear = max(1, cores - sound_cores(cores))
        self._wide = quiet_session(model)
        self._narrow = quiet_session(model, clear) if clear < min(cores, _MOST_THREADS) else self._wide

    def sound_of(self, frames: NDArray[np.float32], run: onnxruntime.RunOptions) -> NDArray[np.float32]:
        session = self._narrow if CORES.are_crowded else self._wide
        return np.asarray(session.run(None, {session.get_inputs()[0].name: frames}, run)[0])


def _resumed(
    step: Callable[[], Result], run: onnxruntime.RunOptions
) -> Generator[NDArray[np.float32], None, Result]:
    while True:
        try:
            return step()
        except Exception:  # ONNX Runtime's errors share no base class.
            if not run.terminate:
                raise
        yield np.zeros(0, np.float32)


def quiet_session(model: Path | bytes, most_threads: int = _MOST_THREADS) -> onnxruntime.InferenceSession:
    if isinstance(model, bytes):
        # A session keeps the bytes that it is made from, 60 MB for a voice. With a full disk, it may.
        with suppress(OSError), NamedTemporaryFile(suffix=".onnx") as file:
            file.write(model)
            file.flush()
            return quiet_session(Path(file.name), most_threads)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(usable_cores(), most_threads)
    # A spinning pool takes the cores from the language model for as long as the voice is idle.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    options.log_severity_level = 4  # A run that is stopped on purpose would be logged as an error.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def limited(wave: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rounds off the few peaks above the knee, as the rest of the clause is not there to be turned down."""
    over = (np.abs(wave) - _KNEE).clip(min=0)
    room = _MAX_PEAK - _KNEE
    return np.asarray(wave - np.sign(wave) * (over - room * np.tanh(over / room)), np.float32)
