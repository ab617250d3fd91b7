"""Kokoro: finer voices than Piper's that run on this box, for many times the work."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from agent.tts.downloads import RETRY_AFTER_S, Downloads
from agent.tts.engine import LocalTTS, SpeechEngine, VoiceError
from agent.tts.kokoro_files import LOCALES, MODEL_MB, KokoroFiles
from agent.tts.kokoro_model import KokoroModel
from agent.tts.rendering import rendered, voice_queue
from roomtone.link import Voice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings


class KokoroEngine(SpeechEngine):
    label = "Kokoro"
    # Enough to load the model and say a long clause, which comes whole, on a small, busy box.
    patience_s = 40.0

    def __init__(self, settings: Settings, configured: str | None) -> None:
        self._files = KokoroFiles(settings, configured)
        self._default = self._files.names[0]
        self._downloads = Downloads(self._files.fetch)
        self._queue = voice_queue("kokoro")
        self._loaded: KokoroModel | None = None
        self._lock = threading.Lock()

    def load(self) -> None:
        self._files.fetch(self._default)
        self._model()

    @asynccontextmanager
    async def open(self, voice: str | None, room: RoomSettings, due_at: float) -> AsyncIterator[LocalTTS]:
        name = voice or self._suited_to(room.language) or self._default
        if not self._files.has(name):
            self._downloads.start(name, unless_tried_within_s=RETRY_AFTER_S)
            remedy = self._downloads.latest(name).problem or "It is being downloaded."
            raise VoiceError(f"The Kokoro voice {name} is not on this box yet.", remedy)
        model = self._loaded or await asyncio.to_thread(self._model)
        path = self._files.voice_path(name)
        yield LocalTTS(
            lambda text: rendered(partial(model.render, text, path, room.rate), self._queue, due_at)
        )

    def knows(self, voice: str) -> bool:
        return voice in self._files.names

    def speaks(self, language: str) -> bool:
        return self._suited_to(language) is not None

    async def voices(self) -> list[Voice]:
        return [
            Voice(
                id=name,
                name=f"{name.partition('_')[2].title() or name} (Kokoro)",
                language=LOCALES[name[0]][:2],
                locale=LOCALES[name[0]],
                default=name == self._default,
                installed=self._files.has(name),
                size_mb=1 if self._files.model.is_file() else MODEL_MB,
                progress=self._downloads.latest(name).progress,
                problem=self._downloads.latest(name).problem,
            )
            for name in self._files.names
        ]

    async def check(self, voice: str) -> None:
        if not self._files.has(voice):
            raise VoiceError(f"The voice {voice} is not on this box yet.", "Download it first.")

    def download(self, voice: str) -> None:
        if not self._files.has(voice):
            self._downloads.start(voice)

    def _suited_to(self, language: str) -> str | None:
        return next((name for name in self._files.names if LOCALES[name[0]][:2] == language), None)

    def _model(self) -> KokoroModel:
        with self._lock:
            try:
                self._loaded = self._loaded or KokoroModel(
                    self._files.model, self._files.folder / "tokenizer.json"
                )
            except Exception as error:  # ONNX Runtime's errors share no base class.
                raise VoiceError(
                    f"The Kokoro model in {self._files.folder} does not load ({type(error).__name__}).",
                    "Delete that folder and restart to fetch it again, or set ROOMTONE_TTS to another voice.",
                ) from error
            return self._loaded
