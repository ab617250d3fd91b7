"""A spoken round trip: joins a scratch room as a phone does, says a sentence, and listens."""

import array
import asyncio
import contextlib
import difflib
import io
import re
import secrets
import time
import wave
from collections.abc import AsyncIterator
from dataclasses import dataclass

import aiohttp
from livekit import rtc

from agent.lang.voice_samples import sample_sentence
from roomtone.client import Client, Json, Refused
from roomtone.errors import SetupError
from roomtone.keys import load_keys
from roomtone.settings import Settings
from roomtone.sound_source import SoundSource
from roomtone_cli.doctor.finding import Finding, failed, ok, warning
from roomtone_cli.joining import connect
from roomtone_cli.worker import bypass_proxy

_NAME = "round_trip"
_JOIN_S = 20.0
_HEAR_S = 20.0
# Longer than the agent waits for the model, so that its own account of a fault is the one shown.
_ANSWER_S = 45.0
# Media flows a moment after the subscription is signalled, and the first word must not be lost.
_LEAD_IN_S = 0.6
_AUDIBLE = 500  # of 32767
_LEAST_LIKENESS = 0.6


@dataclass(frozen=True)
class _Speech:
    text: str
    language: str
    pcm: bytes
    rate: int


async def check(settings: Settings) -> Finding:
    name = f"doctor-{secrets.token_hex(4)}"
    bypass_proxy(settings)
    async with Client(settings) as client:
        speech = await _speech(settings, client)
        try:
            await client.update_room(name, language=speech.language, persona="brief", temporary=True)
            return await _RoundTrip(client, name, speech).make()
        except Refused as refusal:
            if refusal.code != "busy":
                raise
            return warning(
                _NAME, "The assistant is in as many rooms as it can take.", "Raise ROOMTONE_MAX_ROOMS."
            )
        finally:
            with contextlib.suppress(SetupError):
                await client.delete_room(name)


async def _speech(settings: Settings, client: Client) -> _Speech:
    """The worker's preview of its default voice, which tries the voice and spares us loading one."""
    voices = (await client.call("GET", "/api/voices"))["voices"]
    spoken = (voice["language"] for voice in voices if voice["default"] and voice["language"] != "und")
    language = next(spoken, "en")
    url, key = f"{settings.server_url}/api/voices/preview", load_keys(settings).api_key
    headers = {"Authorization": f"Bearer {key}"}
    async with aiohttp.request("POST", url, json={"language": language}, headers=headers) as response:
        if not response.ok:
            raise SetupError((await response.json())["error"]["message"])
        with wave.open(io.BytesIO(await response.read())) as sound:
            pcm = sound.readframes(sound.getnframes())
            return _Speech(sample_sentence(language), language, pcm, sound.getframerate())


def _likeness(said: str, heard: str) -> float:
    said, heard = (re.sub(r"\W", "", text.lower()) for text in (said, heard))
    return difflib.SequenceMatcher(None, said, heard).ratio()


class _RoundTrip:
    def __init__(self, client: Client, name: str, speech: _Speech) -> None:
        self._client, self._name, self._speech = client, name, speech
        self._tracks: asyncio.Queue[rtc.Track] = asyncio.Queue()
        self._sounds_at: list[float] = []
        self._spoken_at: float | None = None

    async def make(self) -> Finding:
        grant = await self._client.token(self._name, "Doctor")
        async with self._joined(grant) as microphone:
            try:
                voice = await asyncio.wait_for(self._tracks.get(), _JOIN_S)
            except TimeoutError:
                return await self._failure("The assistant did not join the room.", "the worker")
            tasks = [asyncio.create_task(job) for job in (self._speak(microphone), self._listen(voice))]
            try:
                return await self._outcome()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    @contextlib.asynccontextmanager
    async def _joined(self, grant: Json) -> AsyncIterator[tuple[rtc.AudioSource, rtc.LocalTrackPublication]]:
        room, source = rtc.Room(), SoundSource(self._speech.rate, 1, queue_size_ms=100)
        room.on("track_subscribed", lambda track, *_: self._tracks.put_nowait(track))
        try:
            async with asyncio.timeout(_JOIN_S):
                await connect(room, grant["server_url"], grant["participant_token"])
                publication = await room.local_participant.publish_track(
                    rtc.LocalAudioTrack.create_audio_track("microphone", source),
                    rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE),
                )
        except (rtc.ConnectError, TimeoutError):
            raise SetupError("A client cannot join a room. Mend what failed above, or see the log.") from None
        try:
            yield source, publication
        finally:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(room.disconnect(), 5)
            await source.aclose()

    async def _speak(self, microphone: tuple[rtc.AudioSource, rtc.LocalTrackPublication]) -> None:
        (source, publication), rate = microphone, self._speech.rate
        await publication.wait_for_subscription()
        size = 2 * (rate // 100)
        pcm = bytes(2 * int(rate * _LEAD_IN_S)) + self._speech.pcm
        for start in range(0, len(pcm), size):
            await source.capture_frame(
                rtc.AudioFrame(pcm[start : start + size].ljust(size, b"\0"), rate, 1, size // 2)
            )
        self._spoken_at = time.monotonic() + source.queued_duration
        while True:  # The end of a turn is told from the silence that follows it.
            await source.capture_frame(rtc.AudioFrame(bytes(size), rate, 1, size // 2))

    async def _listen(self, voice: rtc.Track) -> None:
        async with contextlib.aclosing(rtc.AudioStream(voice, sample_rate=16000)) as stream:
            async for event in stream:
                if max(array.array("h", bytes(event.frame.data)), default=0) > _AUDIBLE:
                    self._sounds_at.append(time.monotonic())

    async def _outcome(self) -> Finding:
        if not await self._event("heard", _HEAR_S):
            return await self._failure("The assistant joined, but heard no words.", "ROOMTONE_STT")
        reply = await self._event("replied", _ANSWER_S)
        if not reply or reply["kind"] != "answer" or await self._events("fault"):
            return await self._failure("The assistant heard, but gave no answer.", "the model")
        sound_at = next((at for at in self._sounds_at if self._spoken_at and at > self._spoken_at), None)
        if not sound_at or not self._spoken_at:
            return await self._failure("The assistant answered, but no sound of it arrived.", "ROOMTONE_TTS")
        # A turn that was cut in two is journalled again, whole, under the same id.
        heard = " ".join({event["turn_id"]: event["text"] for event in await self._events("heard")}.values())
        if _likeness(self._speech.text, heard) < _LEAST_LIKENESS:
            remedy = "Set ROOMTONE_STT to a larger model, such as whisper:small, or close busy programs."
            return failed(_NAME, f"It was told {self._speech.text!r}, and heard {heard!r}.", remedy)
        return ok(_NAME, f"It heard {heard!r}, and answered aloud after {sound_at - self._spoken_at:.1f} s.")

    async def _events(self, kind: str) -> list[Json]:
        events = await self._client.events(self._name)
        return [event for event in events if event["type"] == kind and not event.get("interrupted")]

    async def _event(self, kind: str, within_s: float) -> Json | None:
        deadline = time.monotonic() + within_s
        while time.monotonic() < deadline:
            if self._spoken_at and (events := await self._events(kind)):
                return events[-1]
            await asyncio.sleep(0.3)
        return None

    async def _failure(self, what: str, suspect: str) -> Finding:
        if faults := await self._events("fault"):
            return failed(_NAME, f"{what} {faults[-1]['message']}", faults[-1]["remedy"])
        return failed(_NAME, what, f"Check {suspect}, and see the lines marked `agent` in the log.")
