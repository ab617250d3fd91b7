"""Greedy decoding of one Whisper window on a CPU, helped by a draft, and stoppable at any token."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from agent.audio.samples import Samples
from agent.stt.whisper.encoder import Abandoned, Encoded, graph_session
from agent.stt.whisper.keyword_biasing import KeywordBias
from agent.stt.whisper.tokens import TIMESTAMP_STEP_S, Vocabulary

# Whisper's timestamps are coarse. A segment that ends this close to the end of the speech is the last:
# left to go on, it reads the same words again.
LAST_SEGMENT_SLACK_S = 0.7


@dataclass(frozen=True)
class Decoded:
    tokens: tuple[int, ...]
    mean_log_probability: float
    no_speech: float
    ran_out: bool  # of tokens, before the speech ended
    # How likely it found the last word, and the end of a sentence after it.
    closure: float | None = None
    # The probability of its least likely piece of a word.
    weakest: float = 1.0


class Decoder:
    def __init__(self, folder: Path, vocabulary: Vocabulary, threads: int) -> None:
        self._session = graph_session(folder / "decoder.onnx", threads)
        self._token_vectors = np.load(folder / "tokens.npy", mmap_mode="r")  # Few rows are ever read.
        self._position_vectors = np.load(folder / "positions.npy")
        self._past_names = [each.name for each in self._session.get_inputs() if each.name.startswith("past")]
        self._vocabulary = vocabulary
        self._never = np.array(vocabulary.never)

    def decode(
        self,
        encoded: Encoded,
        prompt: list[int],
        speech_s: float,
        max_tokens: int,
        draft: Sequence[int],
        abandoned: threading.Event,
        bias: KeywordBias | None = None,
    ) -> Decoded:
        """`draft` is an earlier reading of the same speech. It changes only how long this takes.

        With a `bias`, the mean probability is still that of the sound alone.
        """
        words = self._vocabulary
        memory = {**encoded.memory, "log_weights": encoded.log_weights}
        past = [layer[:, :, :0] for layer in encoded.memory.values()]
        prompt = [*prompt, words.first_timestamp]
        known, tokens = prompt, list[int]()
        log_probabilities: list[float] = []
        no_speech, closure, weakest = 0.0, 0.0, 1.0
        guess = list(draft[:max_tokens])
        while not abandoned.is_set():
            read = past[0].shape[2]
            logits, past = self._read([*known, *guess], memory, past)
            if not read:
                no_speech = float(_softmax(logits[prompt.index(words.start)])[words.no_speech])
            for row, guessed in zip(logits[len(known) - 1 :], [*guess, None], strict=True):
                token, probabilities = self._choose(row, tokens)
                token = bias.choose(row, tokens, token) if bias else token
                is_of_name = bias is not None and bias.is_of_name(token)
                if tokens and tokens[-1] < words.end and tokens[-1] not in words.sentence_ends:
                    closure = float(probabilities[words.sentence_ends].sum() * np.exp(log_probabilities[-1]))
                if token < words.end:
                    log_probabilities.append(float(np.log(probabilities[token])))
                if token < words.end and not is_of_name and words.text([token])[-1:].isalpha():
                    weakest = min(weakest, float(probabilities[token]))
                ends_at_s = (token - words.first_timestamp) * TIMESTAMP_STEP_S
                ended = token == words.end or ends_at_s >= max(0, speech_s - LAST_SEGMENT_SLACK_S)
                if ended or len(tokens) >= max_tokens:
                    mean = float(np.mean(log_probabilities or [0]))
                    return Decoded(tuple(tokens), mean, no_speech, not ended, closure, weakest)
                tokens.append(token)
                if token != guessed:
                    break
            past = [np.ascontiguousarray(layer[:, :, : len(prompt) + len(tokens) - 1]) for layer in past]
            known, guess = tokens[-1:], _rest_of(draft, tokens)
        raise Abandoned

    def log_probabilities(self, encoded: Encoded, prompt: list[int], tokens: Sequence[int]) -> list[float]:
        """Of each of the tokens, given the sound and those before it."""
        memory = {**encoded.memory, "log_weights": encoded.log_weights}
        past = [layer[:, :, :0] for layer in encoded.memory.values()]
        logits, _ = self._read([*prompt, self._vocabulary.first_timestamp, *tokens[:-1]], memory, past)
        logits[:, self._never] = -np.inf
        rows = logits[len(prompt) :]
        return [float(np.log(_softmax(row)[token] + 1e-30)) for row, token in zip(rows, tokens, strict=True)]

    def _read(
        self, tokens: list[int], memory: dict[str, Samples], past: list[Samples]
    ) -> tuple[Samples, list[Samples]]:
        start = past[0].shape[2]
        embedded = self._token_vectors[tokens] + self._position_vectors[start : start + len(tokens)]
        inputs = {"embedded": embedded[None], **memory, **dict(zip(self._past_names, past, strict=True))}
        logits, *present = self._session.run(None, inputs)
        return logits[0], present

    def _choose(self, logits: Samples, tokens: list[int]) -> tuple[int, Samples]:
        """Timestamps come in pairs between runs of text, and count together against the likeliest word."""
        words = self._vocabulary
        logits[self._never] = -np.inf
        stamped = [token >= words.first_timestamp for token in [words.first_timestamp] * 2 + tokens[-2:]]
        if stamped[-1]:
            logits[slice(words.first_timestamp, None) if stamped[-2] else slice(words.end)] = -np.inf
        probabilities = _softmax(logits)
        stamps = probabilities[words.first_timestamp :]
        best = int(probabilities[: words.first_timestamp].argmax())
        if stamps.sum() > probabilities[best]:
            best = words.first_timestamp + int(stamps.argmax())
        return best, probabilities


def _softmax(logits: Samples) -> Samples:
    powers = np.exp(logits - logits.max())
    return np.asarray(powers / powers.sum())


def _rest_of(draft: Sequence[int], tokens: list[int]) -> list[int]:
    """What the draft has after the newest token, so that one changed word does not waste the others."""
    near = range(max(0, len(tokens) - 3), min(len(draft), len(tokens) + 2))
    place = next((index for index in near if draft[index] == tokens[-1]), None)
    return [] if place is None else list(draft[place + 1 : place + 17])
