"""A real track, read on the SDK's threads."""

import asyncio
import time
from contextlib import aclosing

import numpy as np
import pytest
from livekit import rtc

from agent.audio.samples import SAMPLE_RATE
from agent.transport import native_sdk
from agent.transport.intake import follow
from roomtone.sound_source import SoundSource
from tests.support.waiting import until


async def playing(samples):
    source = SoundSource(SAMPLE_RATE, 1, queue_size_ms=30_000)
    track = rtc.LocalAudioTrack.create_audio_track("microphone", source)
    await source.capture_frame(rtc.AudioFrame(samples.tobytes(), SAMPLE_RATE, 1, len(samples)))
    return source, track


async def stopped(*stops):
    for stop in stops:
        stop()
    await until(lambda: not native_sdk._streams, "the SDK to end every stream")  # noqa: SLF001


async def test_no_sample_is_lost_or_doubled_when_the_intake_is_late():
    sent = np.random.default_rng(1).integers(-9000, 9000, 25 * SAMPLE_RATE, dtype=np.int16)
    source, track = await playing(sent)
    heard = []

    def deliver(windows):
        heard.extend(windows)
        if len(heard) in (2, 3):
            time.sleep(0.3)

    async with aclosing(source):
        following = follow(track, lambda: True, deliver)
        await until(lambda: len(heard) >= 30, "the sound after the delay")
        await stopped(following.cancel)
    assert (np.concatenate(heard) * 32768).astype(np.int16).tobytes() in sent.tobytes()


async def test_each_microphone_gets_only_its_own_sound():
    heard = {1000: [], 2000: []}
    tracks = {level: await playing(np.full(25 * SAMPLE_RATE, level, np.int16)) for level in heard}
    following = [follow(tracks[level][1], lambda: True, heard[level].extend) for level in heard]
    await until(lambda: all(len(windows) > 5 for windows in heard.values()), "sound from both")
    await stopped(*(each.cancel for each in following))
    await asyncio.gather(*(source.aclose() for source, _ in tracks.values()))
    for level, windows in heard.items():
        assert set(np.concatenate(windows[:5]) * 32768) == {level}


async def test_a_failure_ends_one_microphone_and_the_others_are_still_heard():
    source, track = await playing(np.full(25 * SAMPLE_RATE, 1000, np.int16))
    heard = []
    async with aclosing(source):
        failing = follow(track, lambda: 1 / 0, heard.extend)
        with pytest.raises(ZeroDivisionError):
            await asyncio.wrap_future(failing)
        following = follow(track, lambda: True, heard.extend)
        await until(lambda: len(heard) > 5, "sound from the other")
        await stopped(following.cancel)


async def test_following_ends_with_the_track():
    source, track = await playing(np.zeros(SAMPLE_RATE, np.int16))
    heard = []
    async with aclosing(source):
        following = follow(track, lambda: True, heard.extend)
        await until(lambda: heard, "sound")
        track._ffi_handle.dispose()  # noqa: SLF001 - as the SDK does with a track that has left
        await until(following.done, "the end")
    assert following.result() is None


async def test_the_sdks_own_streams_still_get_their_sound():
    source, track = await playing(np.full(25 * SAMPLE_RATE, 1000, np.int16))
    following = follow(track, lambda: True, lambda _: None)
    async with aclosing(source), aclosing(rtc.AudioStream(track, sample_rate=SAMPLE_RATE)) as stream:
        event = await asyncio.wait_for(anext(stream), 30)
        await stopped(following.cancel)
    assert set(event.frame.data) == {1000}
