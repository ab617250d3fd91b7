"""Piper: voices that run on this box."""

import asyncio
import logging
import threading
from collections import OrderedDict
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial

from agent.tts.engine import LocalTTS, SpeechEngine, VoiceError
from agent.tts.piper_library import PiperLibrary
from agent.tts.piper_model import PiperModel, voice_threads
from agent.tts.rendering import rendered, voice_queue
from roomtone.link import Voice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# Each takes 100 to 200 MB. With more in use at once, rooms wait for theirs to load again.
MAX_LOADED_VOICES = 4


class PiperEngine(SpeechEngine):
    label = "Piper"
    # Enough to load a voice and say a long clause on a small, busy box.
    patience_s = 20.0

    def __init__(self, settings: Settings, model: str | None) -> None:
        self._library = PiperLibrary(settings, model)
        self._queue = voice_queue("piper")
        self._loader = ThreadPoolExecutor(1, "voice-load")
        self._loaded: OrderedDict[str, Future[PiperModel]] = OrderedDict()
        self._lock = threading.Lock()

    def load(self) -> None:
        self._library.fetch_default()
        self._loading(self._library.default).result()

    @asynccontextmanager
    async def open(self, voice: str | None, room: RoomSettings, due_at: float) -> AsyncIterator[LocalTTS]:
        name = self._library.choose(voice, room.language)
        if not self._library.has(name):
            raise VoiceError("No Piper voice is on this box yet.", "Wait for its download, or see the log.")
        model = await self._model(name)
        yield LocalTTS(lambda text: rendered(partial(model.render, text, room.rate), self._queue, due_at))

    def knows(self, voice: str) -> bool:
        return self._library.knows(voice)

    def speaks(self, language: str) -> bool:
        """If it could, the voice starts to download."""
        return self._library.choose(None, language) in self._library.suited_to(language)

    async def voices(self) -> list[Voice]:
        return self._library.voices()

    async def check(self, voice: str) -> None:
        if not self._library.has(voice):
            raise VoiceError(f"The voice {voice} is not on this box yet.", "Download it first.")
        await asyncio.shield(asyncio.wrap_future(self._loading(voice)))

    def download(self, voice: str) -> None:
        self._library.download(voice)

    async def _model(self, name: str) -> PiperModel:
        loading = self._loading(name)
        try:
            # Shielded: other rooms may be waiting for the same voice.
            return loading.result() if loading.done() else await asyncio.shield(asyncio.wrap_future(loading))
        except VoiceError:
            if name == self._library.default:
                raise
            return await self._model(self._library.default)

    def _loading(self, name: str) -> Future[PiperModel]:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = self._loader.submit(self._load, name)
            self._loaded.move_to_end(name)
            if len(self._loaded) > MAX_LOADED_VOICES:
                del self._loaded[next(each for each in self._loaded if each != self._library.default)]
            return self._loaded[name]

    def _load(self, name: str) -> PiperModel:
        path = self._library.model_path(name)
        try:
            return PiperModel(path, voice_threads())
        except Exception as error:  # ONNX Runtime's errors share no base class.
            log.warning("The voice %s does not load: %s", name, error)
            raise VoiceError(
                f"The Piper voice in {path} does not load.",
                "Delete it and its .json file and restart to fetch it again, or set ROOMTONE_TTS to another.",
            ) from error
