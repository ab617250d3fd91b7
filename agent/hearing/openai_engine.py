"""Any server with OpenAI's `/audio/transcriptions` as a recogniser. It gets the utterance at each pause."""

import asyncio

import aiohttp
import numpy as np

from agent.hearing.dictation import HearingError, Reading
from agent.hearing.mel import SAMPLE_RATE, Samples, as_pcm
from agent.speech_service import SpeechService
from agent.wav import as_wav
from roomtone.settings import Settings

# These take a list of languages, and must not be given the single one that the others take.
_TAKE_A_LIST = ("gpt-transcribe", "gpt-live-transcribe")
# A request cannot be taken back, so a breath between words must not start one.
REAL_PAUSE_S = 0.12
# On top of the length of the speech. A server on the LAN may run on a CPU, and load its model first.
PATIENCE_S = 5.0
PATIENCE_ON_THE_LAN_S = 15.0


class OpenAIEngine:
    def __init__(self, settings: Settings, model: str | None) -> None:
        self._service = SpeechService(
            settings, "hearing", settings.stt_url, settings.stt_key, HearingError, model
        )
        self._model = self._service.model
        self.label = f"{self._model} ({'OpenAI' if self._service.is_openai else 'speech server'})"

    def dictation(self, language: str) -> "OpenAIDictation":
        return OpenAIDictation(self, language)

    async def transcribe(self, samples: Samples, language: str) -> str:
        service = self._service
        patience_s = (PATIENCE_ON_THE_LAN_S if service.local else PATIENCE_S) + len(samples) / SAMPLE_RATE
        hint = "languages[]" if self._model.rpartition("/")[2].startswith(_TAKE_A_LIST) else "language"
        form = aiohttp.FormData({"model": self._model, hint: language, "response_format": "json"})
        wav = as_wav(as_pcm(samples), SAMPLE_RATE)
        form.add_field("file", wav, filename="speech.wav", content_type="audio/wav")
        try:
            async with (
                asyncio.timeout(patience_s),
                service.request("POST", "/audio/transcriptions", data=form) as response,
            ):
                return " ".join((await response.json(content_type=None))["text"].split())
        except TimeoutError:
            cause = f"{service.label} gave no words within {patience_s:.0f} s."
            raise HearingError(cause, "Name a smaller model in ROOMTONE_STT, or try again later.") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise HearingError(f"{service.label} sent no transcript.", service.check_the_address) from None


class OpenAIDictation:
    def __init__(self, engine: OpenAIEngine, language: str) -> None:
        self._engine = engine
        self._language = language
        self._sound: list[Samples] = []

    def add(self, samples: Samples) -> None:
        self._sound.append(samples)

    async def glance(self) -> Reading | None:
        return None

    async def read(self, *, background: bool = False) -> Reading:
        await asyncio.sleep(REAL_PAUSE_S)
        if not self._sound:
            return Reading("")
        return Reading(await self._engine.transcribe(np.concatenate(self._sound), self._language))

    def close(self) -> None:
        self._sound.clear()
