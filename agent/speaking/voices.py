"""The worker's voices: the configured engines, each taking over when the one before it fails."""

import asyncio
import base64
import importlib
import io
import logging
import time
import wave
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, field

from agent.speaking.clauses import Clause
from agent.speaking.engine import SAMPLE_RATE, SpeechEngine, VoiceError
from agent.speaking.piper_library import PiperLibrary
from agent.speaking.samples import sample_sentence
from agent.speaking.silence import Trimmer, pause_after
from roomtone import link
from roomtone.errors import SetupError
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# Each is imported only if it is configured.
_ENGINES = {
    "piper": ("agent.speaking.piper_engine", "PiperEngine"),
    "azure": ("agent.speaking.azure_engine", "AzureEngine"),
}
# An engine that failed goes last for this long. Shorter, and a dead one delays every reply and the
# voice changes within a sentence; longer, and a hiccup costs the chosen voice for minutes.
REST_S = 30.0


def import_engines(settings: Settings) -> None:
    """Call on the main thread before making `Voices` on another: LiveKit plug-ins register only there."""
    for configured in settings.tts:
        importlib.import_module(_ENGINES[configured.name][0])


def fetch_default_voice(settings: Settings) -> None:
    for configured in settings.tts:
        if configured.name == "piper":
            PiperLibrary(settings, configured.model).fetch_default()


@dataclass
class _Row:
    name: str
    engine: SpeechEngine
    # By the voice that was asked for, so that one room's bad choice does not cost the others the engine.
    _resting_until_s: dict[str | None, float] = field(default_factory=dict)

    def rest(self, voice_id: str | None, now_s: float) -> None:
        still = {voice: until_s for voice, until_s in self._resting_until_s.items() if until_s > now_s}
        self._resting_until_s = still | {self.own(voice_id): now_s + REST_S}

    def is_resting(self, voice_id: str | None, now_s: float) -> bool:
        return self._resting_until_s.get(self.own(voice_id), now_s) > now_s

    def own(self, voice_id: str | None) -> str | None:
        """This engine's name for the voice, if it is one of its own."""
        name = (voice_id or "").removeprefix(f"{self.name}:")
        return name if self.engine.knows(name) else None


class Voices:
    """One for each worker, used from every room's thread."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        """Blocks while it loads and warms the default voice. Raises SetupError if no engine starts."""
        self._clock = clock
        self._rows: list[_Row] = []
        problems = []
        for configured in settings.tts:
            module, name = _ENGINES[configured.name]
            try:
                engine = getattr(importlib.import_module(module), name)(settings, configured.model)
                self._rows.append(_Row(configured.name, engine))
            except (VoiceError, SetupError) as error:
                problems.append(str(error))
        if not self._rows:
            raise SetupError(" ".join(problems))
        for problem in problems:
            log.warning("A speech engine is left out. %s", problem)
        self.part = link.Part(
            name=", then ".join(row.engine.label for row in self._rows),
            local=all(row.engine.local for row in self._rows),
        )

    async def speak(self, clause: Clause, room: RoomSettings, *, first: bool) -> AsyncGenerator[bytes, None]:
        """Mono 16-bit PCM at SAMPLE_RATE, from the clause's first sound to the end of the pause after it."""
        if not clause.spoken:
            return
        now_s, voice = self._clock(), room.voice
        failures = []
        for row in sorted(self._rows, key=lambda row: (row.is_resting(voice, now_s), not row.own(voice))):
            try:
                async with aclosing(_trimmed(row, clause.spoken, room, urgent=first)) as sound:
                    async for pcm in sound:
                        yield pcm
            except VoiceError as error:
                log.warning("%s", error)
                row.rest(voice, self._clock())
                failures.append(error)
            else:
                if pause := pause_after(clause, room.rate):
                    yield pause
                return
        raise VoiceError(" ".join(failure.message for failure in failures), failures[0].remedy)

    async def answer(self, request: link.VoiceRequest) -> link.VoiceResult:
        result = link.VoiceResult(request_id=request.request_id)
        try:
            if request.action == "preview":
                result.wav_base64 = base64.b64encode(await self._preview(request.settings)).decode()
                return result
            if request.action == "download":
                row, name = self._find(request.settings.voice)
                row.engine.download(name)
            result.voices = await self._listed()
        except VoiceError as error:
            result.problem = str(error)
        return result

    async def _listed(self) -> list[link.Voice]:
        voices: dict[str, link.Voice] = {}
        for row in self._rows:
            for voice in await row.engine.voices():
                voice_id, default = f"{row.name}:{voice.id}", voice.default and row is self._rows[0]
                voices.setdefault(voice_id, voice.model_copy(update={"id": voice_id, "default": default}))
        return list(voices.values())

    def _find(self, voice_id: str | None) -> tuple[_Row, str]:
        for row in self._rows:
            if name := row.own(voice_id):
                return row, name
        raise VoiceError(f"There is no voice {voice_id!r}.", "Choose one from the list of voices.")

    async def _preview(self, room: RoomSettings) -> bytes:
        """Never in another voice than the one asked for, as a reply may be."""
        row, name = self._find(room.voice) if room.voice else (self._rows[0], None)
        voice = next((voice for voice in await row.engine.voices() if voice.id == name), None)
        if name:
            await row.engine.check(name)
        text = sample_sentence(voice.language if voice else room.language)
        pcm = b"".join([piece async for piece in _trimmed(row, text, room, urgent=False)])
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            wav.writeframes(pcm)
        return file.getvalue()


async def _trimmed(row: _Row, text: str, room: RoomSettings, *, urgent: bool) -> AsyncGenerator[bytes, None]:
    """One engine's sound. Whatever goes wrong with it, silence included, is a VoiceError."""
    engine, trimmer, loop = row.engine, Trimmer(), asyncio.get_running_loop()
    remedy = "If it keeps happening, run `roomtone doctor`."
    try:
        async with aclosing(engine.synthesize(text, row.own(room.voice), room, urgent=urgent)) as stream:
            # Only sound moves the deadline: an engine that streams silence for ever has hung too.
            deadline = loop.time() + engine.patience_s
            while True:
                async with asyncio.timeout_at(deadline):
                    pcm = await anext(stream, None)
                if pcm is None:
                    break
                if sound := trimmer.push(pcm):
                    yield sound
                    deadline = loop.time() + engine.patience_s
    except VoiceError:
        raise
    except TimeoutError:
        raise VoiceError(f"{engine.label} gave no sound for {engine.patience_s:g} s.", remedy) from None
    except Exception as error:  # No fault in one engine may keep the next from speaking.
        raise VoiceError(f"{engine.label} failed ({type(error).__name__}: {error}).", remedy) from error
    if not trimmer.heard_sound:
        raise VoiceError(
            f"{engine.label} gave only silence.", "Choose a voice that speaks the room's language."
        )
    if tail := trimmer.tail():
        yield tail
