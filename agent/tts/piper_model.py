"""One loaded Piper voice. It runs the model itself: Piper's own call cannot be tuned or stopped."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import onnxruntime
from livekit import rtc
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from piper import PiperConfig, PiperVoice

from agent.tts.engine import SAMPLE_RATE
from agent.tts.piper_graph import KEPT, halves
from roomtone.cores import usable_cores

_CALIBRATION = "Hello, 1 2 3 4."
# The level of the louder half of a voice's sound. Any more, and its peaks would often have to be held down.
_TARGET_RMS = 0.17
_MAX_PEAK = 0.97
_KNEE = 0.75
# A frame is 12 ms. The first piece is short so that it comes soon, and lasts while the next is made.
_FIRST_AND_MOST_FRAMES = (32, 250)
# How far the vocoder looks to each side. With fewer, the joins would click.
_CONTEXT_FRAMES = 12
# And how far its later layers do, which take most of its time.
_NEAR_FRAMES = 2
_MOST_THREADS = 4


def voice_threads() -> int:
    return min(usable_cores(), _MOST_THREADS)


class PiperModel:
    def __init__(self, path: Path, threads: int) -> None:
        planner, vocoder = halves(path) or (path, None)
        self._vocoder = quiet_session(vocoder, threads) if vocoder else None
        config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_text("utf-8")))
        self._voice = PiperVoice(config=config, session=quiet_session(planner, threads))
        # One gain for the voice: levelling each clause alone would make a sentence jump in loudness.
        power = np.square(np.concatenate(list(self._waveform(_CALIBRATION, 1.0, onnxruntime.RunOptions()))))
        self._gain = _TARGET_RMS / max(float(np.sqrt(power[power >= np.median(power)].mean())), 1e-3)

    def render(self, text: str, rate: float, run: onnxruntime.RunOptions) -> Iterator[bytes]:
        """Pieces of PCM at SAMPLE_RATE. Setting `run.terminate` from another thread makes it raise."""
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
        planned = self._plan(text, rate, run)
        if not self._vocoder:
            yield planned.reshape(-1)
            return
        length, most = _FIRST_AND_MOST_FRAMES
        start = 0
        while start < planned.shape[2]:
            yield _piece(self._vocoder, planned, start, length, run)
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


def _piece(
    vocoder: InferenceSession,
    planned: NDArray[np.float32],
    start: int,
    length: int,
    run: onnxruntime.RunOptions,
) -> NDArray[np.float32]:
    before, near = min(start, _CONTEXT_FRAMES), min(start, _NEAR_FRAMES)
    frames = planned[:, :, start - before : start + length + _CONTEXT_FRAMES]
    first, end = before - near, min(before + length + _NEAR_FRAMES, frames.shape[2])
    kept = dict(zip(KEPT, np.array([[first], [end]], np.int64), strict=True))
    (wave,) = vocoder.run(None, {vocoder.get_inputs()[0].name: frames, **kept}, run)
    return np.asarray(wave.reshape(end - first, -1)[near : near + length].reshape(-1))


def quiet_session(model: Path | bytes, threads: int) -> InferenceSession:
    if isinstance(model, bytes):
        # A session keeps the bytes that it is made from, 60 MB for a voice. With a full disk, it may.
        with suppress(OSError), NamedTemporaryFile(suffix=".onnx") as file:
            file.write(model)
            file.flush()
            return quiet_session(Path(file.name), threads)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # A spinning pool takes the cores from the language model for as long as the voice is idle.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    options.log_severity_level = 4  # A run that is stopped on purpose would be logged as an error.
    return InferenceSession(model, options, providers=["CPUExecutionProvider"])


def limited(wave: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rounds off the few peaks above the knee, as the rest of the clause is not there to be turned down."""
    over = (np.abs(wave) - _KNEE).clip(min=0)
    room = _MAX_PEAK - _KNEE
    return np.asarray(wave - np.sign(wave) * (over - room * np.tanh(over / room)), np.float32)
