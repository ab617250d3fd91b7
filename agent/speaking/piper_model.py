"""One loaded Piper voice. It runs the model itself: Piper's own call cannot be tuned or stopped."""

import json
import os
import re
from pathlib import Path

import numpy as np
import onnxruntime
from livekit import rtc
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice

from agent.speaking.engine import SAMPLE_RATE

_CALIBRATION = "Hello, 1 2 3 4."
# The level of the louder half of a voice's sound. Any more, and its peaks would often have to be held down.
_TARGET_RMS = 0.17
_MAX_PEAK = 0.97


class PiperModel:
    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, 4)
        # A spinning pool takes the cores from the language model for as long as the voice is idle.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
        options.log_severity_level = 4  # A run that is stopped on purpose would be logged as an error.
        self._voice = PiperVoice(
            config=PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_text("utf-8"))),
            session=onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]),
        )
        # One gain for the voice: levelling each clause alone would make a sentence jump in loudness.
        power = np.square(self._waveform(_CALIBRATION, 1.0, onnxruntime.RunOptions()))
        self._gain = _TARGET_RMS / max(float(np.sqrt(power[power >= np.median(power)].mean())), 1e-3)

    def render(self, text: str, rate: float, run: onnxruntime.RunOptions) -> bytes:
        """PCM at SAMPLE_RATE. Setting `run.terminate` from another thread makes it raise."""
        wave = self._waveform(text, rate, run)
        gain = min(self._gain, _MAX_PEAK / max(float(np.abs(wave).max()), 1e-3))
        pcm = (wave * (gain * 32767)).astype(np.int16).tobytes()
        if self._voice.config.sample_rate == SAMPLE_RATE:
            return pcm
        resampler = rtc.AudioResampler(self._voice.config.sample_rate, SAMPLE_RATE)
        return b"".join(frame.data for frame in [*resampler.push(bytearray(pcm)), *resampler.flush()])

    def _waveform(self, text: str, rate: float, run: onnxruntime.RunOptions) -> NDArray[np.float32]:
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
        return np.asarray(self._voice.session.run(None, inputs, run)[0], np.float32).reshape(-1)
