"""The worker's voices: the configured engines, each taking over when the one before it fails."""

import asyncio
import base64
import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import cast

from agent.audio.wav import as_wav
from agent.lang.voice_samples import sample_sentence
from agent.runtime.clock import now
from agent.runtime.scheduler import Busy
from agent.services.speech import SpeechService
from agent.tts.allowance import Batching, Metered
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE, SpeechEngine, VoiceError
from agent.tts.kokoro_files import KokoroFiles
from agent.tts.piper_library import PiperLibrary
from agent.tts.plugin_engine import PluginEngine
from agent.tts.silence import Trimmer, pause_after
from roomtone import backends, link
from roomtone.errors import SetupError
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# An engine that failed goes last for this long. Shorter, and a dead one delays every reply and the
# voice changes within a sentence; longer, and a hiccup costs the chosen voice for minutes.
REST_S = 30.0
# A preview or a check goes behind the rooms' replies.
SAMPLE_DUE_IN_S = 2.0


def import_engines(settings: Settings) -> None:
    """Call on the main thread before making `Voices` on another: LiveKit plug-ins register only there."""
    for row in backends.rows("voice"):
        if not backends.why_not(row, settings):
            row.load()


def fetch_default_voice(settings: Settings) -> None:
    for configured in settings.tts:
        if configured.name == "piper":
            PiperLibrary(settings, configured.model).fetch_default()
        elif configured.name == "kokoro":
            files = KokoroFiles(settings, configured.model)
            files.fetch(files.names[0])


def engine_for(row: backends.Row, settings: Settings, configured: str | None) -> SpeechEngine:
    if row.arguments is None:
        return cast(SpeechEngine, row.load()(settings, configured))
    model, _, voice = (configured or "").partition("@")
    return PluginEngine(SpeechService(row, settings, model), voice)


async def try_engine(engine: SpeechEngine) -> None:
    """Has it say a word in its default voice. Raises VoiceError."""
    async for _ in _trimmed(engine, "Hello.", None, RoomSettings(), SAMPLE_DUE_IN_S):
        pass


@dataclass
class _Row:
    name: str
    engine: SpeechEngine
    problem: str | None = None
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

    def __init__(self, settings: Settings, clock: Callable[[], float] = now) -> None:
        """Blocks while it loads and warms the default voice. Raises SetupError if no engine starts."""
        self._settings = settings
        self._clock = clock
        self._rows: dict[backends.Row, _Row] = {}
        self._problems = backends.problems(settings, "voice")
        listed = backends.configured(settings, "voice")
        for row in dict.fromkeys([*listed, *backends.rows("voice")]):
            if backends.why_not(row, settings):
                continue
            try:
                engine = engine_for(row, settings, listed.get(row))
                if row in listed:
                    engine.load()
                self._rows[row] = _Row(row.id, engine)
            except (VoiceError, SetupError) as error:
                self._problems.append(str(error))
        if not (started := self._for(RoomSettings())):
            raise SetupError(" ".join(self._problems))
        for problem in self._problems:
            log.warning("A speech engine is left out. %s", problem)
        for notice in backends.shutdowns(settings, "voice"):
            log.warning("%s", notice)
            self._problems.append(notice)
        self._first = started[0]
        self.part = link.Part(
            name=", then ".join(row.engine.label for row in started), local=self.is_local(RoomSettings())
        )

    @property
    def warnings(self) -> list[str]:
        """Each with its remedy. One about an engine goes as soon as that speaks again."""
        return [*self._problems, *(row.problem for row in self._rows.values() if row.problem)]

    async def check(self) -> None:
        """Tries the services that the settings list, so that a wrong key is named before anybody speaks."""
        for listed in backends.configured(self._settings, "voice"):
            if listed.sends and (row := self._rows.get(listed)):
                try:
                    await try_engine(row.engine)
                except VoiceError as error:
                    log.warning("%s", error)
                    row.problem = str(error)

    def is_local(self, room: RoomSettings) -> bool:
        """Whether what is said in the room stays on the LAN."""
        return not any(backends.leaves_lan(row, self._settings) for row in self._in_use(room))

    def _in_use(self, room: RoomSettings) -> list[backends.Row]:
        return [row for row in backends.in_use(self._settings, "voice", room) if row in self._rows]

    def _for(self, room: RoomSettings) -> list[_Row]:
        return [self._rows[row] for row in self._in_use(room)]

    def _fittest_first(self, room: RoomSettings) -> list[_Row]:
        now_s, voice = self._clock(), room.voice

        def unfitness(row: _Row) -> tuple[bool, ...]:
            return row.is_resting(voice, now_s), not row.own(voice), not row.engine.speaks(room.language)

        return sorted(self._for(room), key=unfitness)

    def batching(self, room: RoomSettings) -> Batching | None:
        """How clauses should be joined for the engine that speaks next. None: not at all."""
        engine = next((row.engine for row in self._fittest_first(room)), None)
        return engine.batching() if isinstance(engine, Metered) else None

    async def speak(
        self, clause: Clause, room: RoomSettings, *, due_in_s: float = 0.0
    ) -> AsyncGenerator[bytes, None]:
        """Mono 16-bit PCM at SAMPLE_RATE, from the clause's first sound to the end of the pause after it."""
        if not clause.spoken:
            return
        voice = room.voice
        failures = []
        for row in self._fittest_first(room):
            try:
                sound = _trimmed(row.engine, clause.spoken, row.own(voice), room, due_in_s)
                async with aclosing(sound):
                    async for pcm in sound:
                        yield pcm
            except VoiceError as error:
                log.warning("%s", error)
                row.rest(voice, self._clock())
                row.problem = str(error)
                failures.append(error)
            else:
                row.problem = None
                if pause := pause_after(clause, room.rate):
                    yield pause
                return
        if not failures:
            raise VoiceError(f"The voice {voice} did not start.", " ".join(self._problems))
        raise VoiceError(" ".join(failure.message for failure in failures), failures[0].remedy)

    async def answer(self, request: link.VoiceRequest) -> link.VoiceResult:
        result = link.VoiceResult(request_id=request.request_id)
        try:
            if request.action == "preview":
                result.wav_base64 = base64.b64encode(await self._preview(request.settings)).decode()
                return result
            if request.action == "check":
                self._find(request.settings.voice)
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
        for row in self._rows.values():
            for voice in await row.engine.voices():
                voice_id, default = f"{row.name}:{voice.id}", voice.default and row is self._first
                voices.setdefault(voice_id, voice.model_copy(update={"id": voice_id, "default": default}))
        return list(voices.values())

    def _find(self, voice_id: str | None) -> tuple[_Row, str]:
        for row in self._for(RoomSettings(voice=voice_id)):
            if name := row.own(voice_id):
                return row, name
        raise VoiceError(f"There is no voice {voice_id!r}.", "Choose one from the list of voices.")

    async def _preview(self, room: RoomSettings) -> bytes:
        """Never in another voice than the one asked for, as a reply may be."""
        row, name = self._find(room.voice) if room.voice else (self._first, None)
        voice = next((voice for voice in await row.engine.voices() if voice.id == name), None)
        if name:
            await row.engine.check(name)
        text = sample_sentence(voice.language if voice and voice.language != "und" else room.language)
        pcm = b"".join([piece async for piece in _trimmed(row.engine, text, name, room, SAMPLE_DUE_IN_S)])
        return as_wav(pcm, SAMPLE_RATE)


async def _trimmed(
    engine: SpeechEngine, text: str, voice: str | None, room: RoomSettings, due_in_s: float
) -> AsyncGenerator[bytes, None]:
    """One engine's sound. Whatever goes wrong with it, silence included, is a VoiceError."""
    trimmer, loop = Trimmer(), asyncio.get_running_loop()
    due_at = now() + due_in_s
    remedy = "If it keeps happening, run `roomtone doctor`."
    try:
        async with aclosing(engine.synthesize(text, voice, room, due_at=due_at)) as stream:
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
    except Busy as busy:
        raise VoiceError(f"{engine.label} is overloaded: {busy}.", busy.remedy) from None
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
