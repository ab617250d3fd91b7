"""One loaded Whisper: a window of sound in, tokens out."""

import math
from functools import partial
from pathlib import Path

import ctranslate2

from agent.audio.samples import SAMPLE_RATE, Samples
from agent.stt.whisper.decoder import Decoded, Decoder
from agent.stt.whisper.encoder import Abandoned, Abandonment, Encoded, Encoder
from agent.stt.whisper.keyword_biasing import KeywordBias
from agent.stt.whisper.mel import log_mel
from agent.stt.whisper.tokens import Vocabulary

FULL_WINDOW_S = 30
# Well above the fastest talker, so that only a loop reaches it.
MAX_TOKENS_PER_S = 10


class WhisperModel:
    """Blocking. Up to `at_once` calls run together, on one copy of the weights."""

    def __init__(self, folder: Path, threads: int, device: str, at_once: int) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="auto", intra_threads=threads, inter_threads=at_once
        )
        self.vocabulary = Vocabulary(folder)
        self._bands = int(self._model.n_mels)
        self._quick: tuple[Encoder, Decoder] | None = None
        self._latest: tuple[object, Encoded | None] = None, None
        if device == "cpu" and (folder / "encoder.onnx").exists():
            self._quick = (
                Encoder(folder, threads, self._bands),
                Decoder(folder, self.vocabulary, threads),
            )

    @property
    def is_silence_cheap(self) -> bool:
        """In a window short of the full one, with one beam."""
        return self._quick is not None

    def decode(
        self,
        samples: Samples,
        prompt: list[int],
        window_s: float,
        draft: tuple[int, ...],
        abandoned: Abandonment,
        biased: str = "",
        beams: int = 1,
    ) -> Decoded:
        """Only the quick decoder, which has one beam and short windows, uses `draft` and `biased`."""
        speech_s = len(samples) / SAMPLE_RATE
        max_tokens = min(220, 8 + round(speech_s * MAX_TOKENS_PER_S))
        is_short = window_s < FULL_WINDOW_S
        if not (self._quick and is_short and beams == 1):
            features = log_mel(samples, window_s, self._bands)
            encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
            if abandoned.is_set():
                raise Abandoned
            untimed = [] if is_short else [self.vocabulary.no_timestamps]
            return self._generate(encoded, prompt + untimed, max_tokens, beams)
        encoded_quickly = self._encoded(samples, window_s, abandoned)
        decode = partial(self._quick[1].decode, encoded_quickly, prompt, speech_s, max_tokens)
        bias = KeywordBias(self.vocabulary, biased) if biased else None
        decoded = decode(draft, abandoned, bias)
        return decode(decoded.tokens, abandoned) if bias and bias.has_misled(decoded.tokens) else decoded

    def log_probabilities(
        self, samples: Samples, prompt: list[int], window_s: float, tokens: list[int], abandoned: Abandonment
    ) -> list[float]:
        """How likely it is to write each of these tokens after those before."""
        if self._quick:
            return self._quick[1].log_probabilities(
                self._encoded(samples, window_s, abandoned), prompt, tokens
            )
        features = ctranslate2.StorageView.from_array(log_mel(samples, window_s, self._bands))
        (aligned,) = self._model.align(features, prompt, [tokens], features.shape[-1])
        return [math.log(chance + 1e-30) for chance in aligned.text_token_probs]

    def _encoded(self, samples: Samples, window_s: float, abandoned: Abandonment) -> Encoded:
        """Passes that follow each other have the same sound."""
        assert self._quick
        key = hash(samples.tobytes()), window_s
        known, encoded = self._latest
        if known != key or not encoded:
            encoded = self._quick[0].encode(samples, window_s, abandoned)
            self._latest = key, encoded
        return encoded

    def _generate(
        self, encoded: ctranslate2.StorageView, prompt: list[int], max_tokens: int, beams: int
    ) -> Decoded:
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
