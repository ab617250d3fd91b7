"""A real track, read in long frames and in short ones."""

import asyncio
from contextlib import aclosing

import numpy as np
from livekit import rtc

from agent.hearing.intake import Intake, sound_of
from agent.hearing.mel import SAMPLE_RATE
from tests.support.waiting import until

BLOCK_BYTES = 4096


async def playing(samples):
    source = rtc.AudioSource(SAMPLE_RATE, 1, queue_size_ms=30_000)
    track = rtc.LocalAudioTrack.create_audio_track("microphone", source)
    await source.capture_frame(rtc.AudioFrame(samples.tobytes(), SAMPLE_RATE, 1, len(samples)))
    return source, track


async def test_no_sample_is_lost_or_doubled_when_the_sound_becomes_urgent():
    sent = np.random.default_rng(1).integers(-9000, 9000, 25 * SAMPLE_RATE, dtype=np.int16)
    source, track = await playing(sent)
    pieces = []
    async with aclosing(source), aclosing(sound_of(track, lambda: len(pieces) >= 2)) as sound:
        while len(pieces) < 12 or len(pieces[-1]) == BLOCK_BYTES:
            pieces.append(await anext(sound))
    assert len(pieces[0]) == BLOCK_BYTES and len(pieces[-1]) < BLOCK_BYTES
    assert b"".join(pieces) in sent.tobytes()


async def test_each_microphone_gets_only_its_own_sound():
    intake, heard = Intake(), {1000: [], 2000: []}
    tracks = {level: await playing(np.full(25 * SAMPLE_RATE, level, np.int16)) for level in heard}
    following = [intake.follow(tracks[level][1], lambda: True, heard[level].extend) for level in heard]
    await until(lambda: all(len(windows) > 5 for windows in heard.values()), "sound from both")
    for each in following:
        each.cancel()
    await asyncio.gather(*(source.aclose() for source, _ in tracks.values()))
    for level, windows in heard.items():
        assert set(np.concatenate(windows[:5]) * 32768) == {level}
