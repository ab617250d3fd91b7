"""Reads up to 30 s of speech with Whisper, on a window sized to the speech."""

import functools
import logging
import threading
from dataclasses import replace
from pathlib import Path

import ctranslate2
import numpy as np

from agent.hearing.dictation import Call, Reading
from agent.hearing.doubt import doubt, is_invented, is_shaky, said_once
from agent.hearing.favour import Favour
from agent.hearing.mel import SAMPLE_RATE, Samples, log_mel
from agent.hearing.quick_decoder import Abandoned, Decoded, QuickDecoder
from agent.hearing.whisper_tokens import Vocabulary
from agent.hearing.words import holds, words_of

log = logging.getLogger(__name__)

FULL_WINDOW_S = 30
# The encoder's time grows with the window. With less silence after the speech than this,
# Whisper misreads words and says phrases twice.
SILENCE_AFTER_S = 1.5
MIN_WINDOW_S = 4.0
# Nearly as good as the full window on rare words, for a fifth of its time.
WIDE_WINDOW_S = 10.0
# Well above the fastest talker, so that only a loop reaches it.
MAX_TOKENS_PER_S = 10
SECOND_PASS_AFTER_S = 0.15
# A name said alone, with the quiet around it.
LONE_NAME_S = 2.0
BEAMS = 4


class Whisper:
    """Blocking. Up to `at_once` calls run together, on one copy of the weights."""

    def __init__(self, folder: Path, threads: int = 1, device: str = "cpu", at_once: int = 1) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="auto", intra_threads=threads, inter_threads=at_once
        )
        self._vocabulary = Vocabulary(folder)
        self._bands = int(self._model.n_mels)
        has_quick = device == "cpu" and (folder / "step.onnx").exists()
        self._quick = QuickDecoder(folder, self._vocabulary, threads) if has_quick else None

    def read(
        self,
        samples: Samples,
        language: str = "en",
        *,
        full_window: bool = False,
        partial: bool = False,
        earlier: Reading | None = None,
        abandoned: threading.Event | None = None,
        call: Call | None = None,
    ) -> Reading:
        """A `partial` reading gets no second pass. Raises Abandoned soon after `abandoned` is set."""
        abandoned = abandoned or threading.Event()
        samples = _levelled(samples)
        short_s = min(FULL_WINDOW_S, max(MIN_WINDOW_S, len(samples) / SAMPLE_RATE + SILENCE_AFTER_S))
        is_careful = call is not None and call.is_in_doubt
        window_s = FULL_WINDOW_S if full_window else max(short_s, WIDE_WINDOW_S if is_careful else 0)
        draft = earlier.tokens if earlier else ()
        name = call.name if call else ""
        prompt = self._vocabulary.prompt(language, name if call and call.is_hinted else "")
        named: Reading | None = None
        while True:
            if is_careful:
                decoded = self._search(samples, self._vocabulary.prompt(language, name), window_s, abandoned)
            else:
                decoded = self._decode(samples, prompt, window_s, draft, abandoned, name)
            text = self._vocabulary.text(decoded.tokens)
            reason = doubt(decoded, text) if window_s < FULL_WINDOW_S else None
            is_words = not is_invented(decoded, text)
            reading = Reading(text, decoded.closure, decoded.tokens) if is_words else Reading("")
            has_name = bool(name) and holds(text, name)
            if has_name and reason is None and is_words and not partial and is_shaky(decoded):
                reason = "hard_word"
            if named and not (has_name and 2 * len(reading.text) > len(named.text)):
                return named  # A longer window reads most words better, but may leave a rare name out.
            if has_name and not (is_words or partial):
                return (
                    self._as_lone_name(samples, language, name, abandoned, is_second_opinion=True) or reading
                )
            if reason is None or (reason == "hard_word" and (partial or window_s >= WIDE_WINDOW_S)):
                return reading
            if has_name and (once := said_once(text)) and holds(once, name):
                return Reading(once)
            if call and call.is_hinted:
                return replace(reading, is_unsure=True)
            if partial:
                return earlier or Reading("")
            if call and (_is_bare_call(text, name) or (call.is_needed and not has_name)):
                return reading  # Nobody waits for these words.
            if reason != "hard_word" and (lone := self._as_lone_name(samples, language, name, abandoned)):
                return lone
            named = reading if has_name and reason != "ran_out" else None
            is_careful = has_name
            log.debug("Reading again on a longer window: %s", reason)
            window_s, draft = WIDE_WINDOW_S if reason == "hard_word" else FULL_WINDOW_S, decoded.tokens
            # The long encoding cannot be stopped, and a fragment before a breath always reads badly.
            if abandoned.wait(SECOND_PASS_AFTER_S if window_s == FULL_WINDOW_S else 0):
                raise Abandoned

    def _as_lone_name(
        self,
        samples: Samples,
        language: str,
        name: str,
        abandoned: threading.Event,
        *,
        is_second_opinion: bool = False,
    ) -> Reading | None:
        """The full window reads a rare name no better, and outlasts the pause before the request."""
        if not name or len(samples) > LONE_NAME_S * SAMPLE_RATE:
            return None
        decoded = self._decode(
            samples, self._vocabulary.prompt(language, name), MIN_WINDOW_S, (), abandoned, name
        )
        text = self._vocabulary.text(decoded.tokens)
        is_believed = is_second_opinion or not (
            is_invented(decoded, text) or doubt(decoded, text) == "unsure"
        )
        return Reading(text, decoded.closure) if is_believed and _is_bare_call(text, name) else None

    def _decode(
        self,
        samples: Samples,
        prompt: list[int],
        window_s: float,
        draft: tuple[int, ...],
        abandoned: threading.Event,
        name: str,
    ) -> Decoded:
        encoded, is_short = self._encode(samples, window_s, abandoned), window_s < FULL_WINDOW_S
        if not (self._quick and is_short):
            return self._generate(encoded, prompt, _most_tokens(samples), timestamps=is_short)
        decode = functools.partial(
            self._quick.decode, np.array(encoded), prompt, len(samples) / SAMPLE_RATE, _most_tokens(samples)
        )
        favour = Favour(self._vocabulary, name) if name else None
        decoded = decode(draft, abandoned, favour)
        return decode(decoded.tokens, abandoned) if favour and favour.has_misled(decoded.tokens) else decoded

    def _search(
        self, samples: Samples, prompt: list[int], window_s: float, abandoned: threading.Event
    ) -> Decoded:
        """Slower, but one wrong word beside the name does not lead the rest astray."""
        encoded = self._encode(samples, window_s, abandoned)
        return self._generate(encoded, prompt, _most_tokens(samples), window_s < FULL_WINDOW_S, BEAMS)

    def _encode(
        self, samples: Samples, window_s: float, abandoned: threading.Event
    ) -> ctranslate2.StorageView:
        encoded = self._model.encode(
            ctranslate2.StorageView.from_array(log_mel(samples, window_s, self._bands))
        )
        if abandoned.is_set():
            raise Abandoned
        return encoded

    def _generate(
        self,
        encoded: ctranslate2.StorageView,
        prompt: list[int],
        max_tokens: int,
        timestamps: bool,
        beams: int = 1,
    ) -> Decoded:
        prompt = prompt + ([] if timestamps else [self._vocabulary.no_timestamps])
        # It writes at most half of `max_length`.
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=beams,
            max_length=2 * max_tokens,
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = tuple(result.sequences_ids[0])
        return Decoded(tokens, result.scores[0], result.no_speech_prob, ran_out=len(tokens) >= max_tokens)


def _most_tokens(samples: Samples) -> int:
    return min(220, 8 + round(len(samples) / SAMPLE_RATE * MAX_TOKENS_PER_S))


def _is_bare_call(text: str, name: str) -> bool:
    """The name, with one word such as "hey" at most."""
    return holds(text, name) and len(words_of(text)) <= len(words_of(name)) + 1


def _levelled(samples: Samples) -> Samples:
    """Quiet speech, raised by at most 20 dB: a far microphone has no gain control of its own."""
    peak = float(np.abs(samples).max(initial=0))
    return samples * np.float32(min(10, 0.25 / peak)) if 0 < peak < 0.25 else samples
