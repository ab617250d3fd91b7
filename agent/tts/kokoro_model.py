"""The loaded Kokoro model: text to phonemes with eSpeak, and those to sound."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PhonemeType, PiperConfig, PiperVoice

from agent.tts.kokoro_files import LOCALES
from agent.tts.piper_model import limited, quiet_session, voice_threads

_ESPEAK = {"en-US": "en-us", "en-GB": "en-gb-x-rp", "pt-BR": "pt-br"}
# It was trained on single letters for these pairs of eSpeak's.
_JOINED = {"dʒ": "ʤ", "tʃ": "ʧ", "c\u0327": "ç"}
_ENGLISH = {"aɪ": "I", "aʊ": "W", "eɪ": "A", "ɔɪ": "Y", "oʊ": "O", "əʊ": "Q", "ɚ": "əɹ", "r": "ɹ", "x": "k"}
_ENGLISH |= {"ʲ": "j", "ɬ": "l"}
# A voice holds one style for each length up to this.
_MOST_PHONEMES = 509
# To about the level of the other engines.
_GAIN = 1.7


class KokoroModel:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._session = quiet_session(model, voice_threads())
        self._ids: dict[str, int] = json.loads(tokenizer.read_bytes())["model"]["vocab"]

    def render(self, text: str, voice: Path, rate: float, run: onnxruntime.RunOptions) -> Iterator[bytes]:
        """PCM at 24 kHz. Setting `run.terminate` from another thread makes it raise."""
        styles = np.fromfile(voice, np.float32).reshape(-1, 1, 256)
        sounds = "".join(s for s in self._phonemes(text, LOCALES[voice.name[0]]) if s in self._ids)
        for piece in re.findall(rf"(\S.{{0,{_MOST_PHONEMES - 1}}})(?: |$)", sounds):
            inputs = {
                "input_ids": np.array([[0, *(self._ids[sound] for sound in piece), 0]], np.int64),
                "style": styles[len(piece) - 1],
                "speed": np.array([rate], np.float32),
            }
            wave = self._session.run(None, inputs, run)[0].reshape(-1)
            yield (limited(wave * _GAIN) * 32767).astype(np.int16).tobytes()

    def _phonemes(self, text: str, locale: str) -> str:
        # Through Piper, which holds the lock that the one eSpeak in this process needs.
        config = PiperConfig(0, 1, 0, _ESPEAK.get(locale, locale[:2]), {}, PhonemeType.ESPEAK)
        sentences = PiperVoice(self._session, config).phonemize(re.sub(r"\bA M\b", "A-M", text))
        sounds = " ".join("".join(sentence) for sentence in sentences)
        for theirs, ours in (_JOINED | (_ENGLISH if locale.startswith("en") else {})).items():
            sounds = sounds.replace(theirs, ours)
        return sounds
