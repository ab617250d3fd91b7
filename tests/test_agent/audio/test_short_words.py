"""One short word is the easiest to lose: to the last speaker, or under the assistant's own echo."""

import contextlib
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from agent.audio.echo import OwnSound
from agent.audio.samples import WINDOW_SAMPLES, as_pcm
from agent.audio.vad import VoiceDetector
from agent.turns import listener
from agent.turns.addressing.speech import Person
from agent.turns.listener import VOICE, Listener
from agent.turns.recognition import SHORTEST_WORD_WINDOWS, Reader
from agent.turns.utterance import Utterance
from roomtone.rooms import RoomSettings
from tests.support.hearing import small_stt_engines, willing_floor, windows_of
from tests.support.recordings import RATE, joined, recording, recordings, synthesise, words

pytestmark = pytest.mark.slow
ADA = Person("ada", "Ada")


@pytest.fixture(scope="module")
def stt_engines():
    return small_stt_engines()


def voiced_windows(before, sound):
    detector = VoiceDetector()
    for window in windows_of(before):
        detector(window)
    return sum(detector(window) >= VOICE for window in windows_of(sound))


def in_a_room(samples):
    return samples + np.resize(recording("room").samples[2 * RATE : 10 * RATE], len(samples))


@pytest.mark.parametrize("word", ["stop", "yes", "no", "five"])
def test_a_soft_word_is_heard_some_seconds_after_a_louder_speaker(word):
    soft = in_a_room(joined(recording(word), 0.2).samples / 4)

    heard = [voiced_windows(in_a_room(joined(clip, 4).samples), soft) for clip in recordings("commands")]

    assert min(heard) > SHORTEST_WORD_WINDOWS


def test_music_that_goes_on_is_seldom_taken_for_a_voice():
    music = recording("music-jazz").samples
    before = np.concatenate([recording("what-time-is-it").samples, music])

    assert voiced_windows(before, music) < 0.01 * len(windows_of(music))


@pytest.mark.parametrize("gain", [0.0, 0.5])
async def test_an_utterance_knows_whether_an_echo_lies_over_it(stt_engines, monkeypatch, gain):
    reply = np.pad(synthesise("Put the tray in the oven, and take it out when it is brown.").samples, 4000)
    sound, word = gain * np.pad(reply, (RATE // 5, 0)), joined(synthesise("Wait, how long for?")).samples
    sound[2 * RATE : 2 * RATE + len(word)] += word
    own, clock, floor = OwnSound(RATE), Mock(), willing_floor()
    own.add(as_pcm(reply), 0)
    monkeypatch.setattr(listener, "clock", SimpleNamespace(now=clock))

    async with contextlib.aclosing(Listener(ADA, stt_engines, own, floor, RoomSettings)) as microphone:
        for number, window in enumerate(windows_of(sound), 1):
            clock.return_value = number * WINDOW_SAMPLES / RATE
            microphone.hear(window)

        assert microphone.utterance.is_over_echo == bool(gain)


@pytest.mark.parametrize(
    ("said", "is_over_echo", "taken"),
    [("Stop.", True, ["stop"]), ("Thank you.", True, []), ("Stop.", False, [])],
)
async def test_a_sound_too_short_for_a_word_counts_only_as_a_stop_over_an_echo(
    stt_engines, said, is_over_echo, taken
):
    stt_stream = stt_engines.stt_stream(RoomSettings(), local_only=True)
    stt_stream.add(joined(0.3, synthesise(said), 0.1).samples)
    utterance = Utterance(ADA, 0, 0, stt_stream=stt_stream, voiced_windows=2, is_over_echo=is_over_echo)
    reader = Reader(stt_engines, RoomSettings, willing_floor())

    async with contextlib.aclosing(reader.turn_detector):
        await reader.read(utterance, is_ended_otherwise=True)

    assert words(utterance.text) == taken
