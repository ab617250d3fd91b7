"""Whisper's encoder on a CPU, which spends little on the silence after the speech, and can be stopped.

Whisper reads badly with little silence after the words, and each position of it costs as much as one of
speech. So a few stand in for them all, and weigh as much in attention.
"""

import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from agent.audio.samples import SAMPLE_RATE, Samples
from agent.stt.whisper.mel import log_mel

POSITIONS_PER_S = 50
# The spectrogram and the convolutions spread the last sample over so many.
_SPREAD = 3
# Of the silence, these first positions are all kept. With fewer, Whisper is less sure that the words end.
_KEPT = 25
_STAND_INS = 24


class Abandoned(Exception):
    """The reading was no longer wanted."""


class Abandonment(threading.Event):
    """Setting it also stops the encoder."""

    def __init__(self) -> None:
        super().__init__()
        self.run = onnxruntime.RunOptions()
        self.run.log_severity_level = 4  # A run that is stopped would be logged as an error.

    def set(self) -> None:
        super().set()
        self.run.terminate = True


@dataclass(frozen=True)
class Encoded:
    memory: dict[str, Samples]  # each layer's keys and values, by the decoder's names
    log_weights: Samples  # of the positions


class Encoder:
    def __init__(self, folder: Path, threads: int, bands: int) -> None:
        self._session = graph_session(folder / "encoder.onnx", threads)
        self._position_vectors = np.load(folder / "encoder_positions.npy", mmap_mode="r")
        self._names = [output.name for output in self._session.get_outputs()]
        self._bands = bands

    def encode(self, samples: Samples, window_s: float, abandoned: Abandonment) -> Encoded:
        sounding = len(samples) * POSITIONS_PER_S // SAMPLE_RATE + _SPREAD
        positions, weights = thinned(sounding + _KEPT, round(window_s * POSITIONS_PER_S))
        log_weights = np.log(weights, dtype=np.float32)
        inputs = {
            "features": log_mel(samples, (sounding + _SPREAD) / POSITIONS_PER_S, self._bands),
            "position_vectors": self._position_vectors[positions],
            "log_weights": log_weights,
        }
        try:
            memory = self._session.run(None, inputs, abandoned.run)
        except Exception:  # ONNX Runtime's errors share no base class.
            if abandoned.is_set():
                raise Abandoned from None
            raise
        return Encoded(dict(zip(self._names, memory, strict=True)), log_weights)


def thinned(kept: int, window: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The positions to encode, and how many each stands for: more, the further it is from the speech."""
    kept = min(kept, window)
    ends = kept + np.round((window - kept) * np.linspace(0, 1, _STAND_INS + 1) ** 2).astype(np.intp)
    edges = np.union1d(np.arange(kept), ends)
    return (edges[:-1] + edges[1:] - 1) // 2, np.diff(edges)


def graph_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise ValueError(f"{path.name} does not load: {type(error).__name__}") from error
