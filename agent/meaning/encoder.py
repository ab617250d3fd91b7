"""Turns a sentence into a unit vector. Sentences that mean the same lie close together."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from roomtone import hub
from roomtone.settings import Settings

Vectors = NDArray[np.float32]

REPO = "Xenova/all-MiniLM-L6-v2"
WIDTH = 384
_MODEL, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
# The time grows with the length, and a request has said what it is about by then.
MOST_TOKENS = 64
MOST_CHARS = 8 * MOST_TOKENS


def fetch_encoder(settings: Settings) -> Path:
    return hub.fetch(settings, REPO, [_MODEL, _TOKENIZER])


class Encoder:
    """English only. All rooms share one, from any thread; a sentence takes a few milliseconds."""

    def __init__(self, settings: Settings) -> None:
        folder = fetch_encoder(settings)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More would only wait for each other, on cores that speech needs.
        self._session = onnxruntime.InferenceSession(folder / _MODEL, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        # A turn is read at each pause, and by the router, the tools and the memories.
        self._states = lru_cache(maxsize=8)(self._read)
        self.encode = lru_cache(maxsize=64)(self._encode)

    def encode_all(self, texts: Sequence[str]) -> Vectors:
        """One row each. Not batched: the model is quantised by the batch, which would shift each result."""
        return np.array([self._encode(text) for text in texts], np.float32).reshape(-1, WIDTH)

    def ending(self, text: str) -> Vectors:
        """The vector of its last token, which knows of those before it."""
        return _unit(self._states(text)[-2])

    def _encode(self, text: str) -> Vectors:
        return _unit(self._states(text).mean(axis=0))

    def _read(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text[:MOST_CHARS]).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self._session.run(None, inputs)[0][0]
        return states


def _unit(vector: Vectors) -> Vectors:
    return vector / np.linalg.norm(vector)
