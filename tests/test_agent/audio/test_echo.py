from itertools import pairwise

import numpy as np
import pytest

from agent.audio.echo import Damper, EchoGuard, OwnSound
from agent.audio.music_guard import MusicGuard
from agent.audio.samples import as_pcm
from tests.support.recordings import joined, synthesise

pytestmark = pytest.mark.slow
RATE = 16000


def through_a_room(samples, gain, lag_s):
    """A small loudspeaker with no bass, and 0.3 s of reverberation."""
    tail = np.random.default_rng(1).normal(size=6000) * 10 ** (-10 * np.arange(6000) / RATE)
    response = 0.7 * tail / np.linalg.norm(tail)
    response[0] = 1
    size = len(samples) + len(response)
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    spectrum = np.fft.rfft(samples, size) * np.fft.rfft(response, size) * hertz**2 / (hertz**2 + 450**2)
    return np.pad(gain * np.fft.irfft(spectrum, size), (int(lag_s * RATE), 0)).astype(np.float32)


def verdicts(played, microphone):
    """Whether each loud window of the microphone is called echo, with its time."""
    own = OwnSound(RATE)
    guard = EchoGuard(own)
    found = []
    for start in range(0, len(microphone) - 512, 512):
        if start % 2560 == 0 and len(ahead := played[start : start + 2560]) == 2560:
            own.add(as_pcm(ahead), start / RATE)
        window = microphone[start : start + 512]
        is_echo = guard.is_echo(window, (start + 512) / RATE)
        if window.std() > 0.02:
            found.append((start / RATE, is_echo))
    return found


@pytest.fixture(scope="module")
def reply():
    return np.pad(
        synthesise("Put the tray in the oven, and take it out when the top is golden brown.").samples, 4000
    )


@pytest.mark.parametrize(("gain", "lag_s"), [(0.5, 0.15), (1.0, 0.7)])
def test_its_own_voice_is_echo(reply, gain, lag_s):
    assert np.mean([is_echo for _, is_echo in verdicts(reply, through_a_room(reply, gain, lag_s))]) > 0.95


@pytest.mark.parametrize("gain", [0.0, 0.5])
def test_a_person_who_talks_over_it_is_not(reply, gain):
    microphone = through_a_room(reply, gain, 0.3)
    person = joined(synthesise("Wait, how long for?")).samples
    microphone[2 * RATE : 2 * RATE + len(person)] += person

    over = [is_echo for at, is_echo in verdicts(reply, microphone) if 2 <= at < 2.3]

    assert (False, False) in pairwise(over)  # Two windows in a row pause the reply.


@pytest.mark.parametrize("gain", [0.0, 0.5])
def test_a_voice_like_its_own_that_answers_at_once_is_not(reply, gain):
    played = np.pad(reply, (0, RATE * 2))
    microphone = through_a_room(played, gain, 0.15)
    microphone += np.random.default_rng(1).normal(0, 0.001, len(microphone)).astype(np.float32)
    end = np.flatnonzero(np.abs(played) > 0.02)[-1]
    # The likest there could be: its own last word, by no path that this microphone has.
    start, word = end + int(0.7 * RATE), played[end - RATE // 4 : end]
    microphone[start : start + len(word)] += word

    heard = [is_echo for at, is_echo in verdicts(played[: end + 2560], microphone) if at >= start / RATE]

    assert len(heard) > 2 and not any(heard)


@pytest.mark.parametrize(("gain", "hides_a_voice"), [(0.5, True), (0.0, False)])
def test_a_reply_that_is_paused_still_hides_a_voice_until_its_echo_has_passed(reply, gain, hides_a_voice):
    own, microphone, now = OwnSound(RATE), through_a_room(reply, gain, 0.3), 2.56
    guard = EchoGuard(own)
    own.add(as_pcm(reply[: 3 * RATE]), 0)
    for start in range(0, round(now * RATE), 512):
        guard.is_echo(microphone[start : start + 512], (start + 512) / RATE)
    assert guard.tail_s(now) == 0

    own.cut_at(now)
    assert (guard.tail_s(now) > 0.3) == hides_a_voice
    assert guard.tail_s(now + 1) == 0


def test_a_loudspeaker_that_is_turned_on_later_is_known_at_once(reply):
    played = np.concatenate([reply, np.zeros(2 * RATE, np.float32), reply])
    microphone = through_a_room(played, 0.5, 0.7)
    microphone[: len(reply) + 2 * RATE] = np.random.default_rng(1).normal(0, 0.001, len(reply) + 2 * RATE)

    assert np.mean([is_echo for _, is_echo in verdicts(played, microphone)]) > 0.95


@pytest.mark.parametrize(("gain", "lowest", "highest"), [(0.5, 0.0, 0.5), (0.0, 0.99, 1.01)])
def test_the_echo_is_damped_and_a_microphone_with_none_is_left_alone(reply, gain, lowest, highest):
    person = np.resize(synthesise("Wait, how long for?").samples, len(reply))
    microphone = through_a_room(reply, gain, 0.3) if gain else person
    own, damper, damped = OwnSound(RATE), Damper(), []
    guard = EchoGuard(own)
    for start in range(0, len(reply) - 2560, 512):
        if start % 2560 == 0:
            own.add(as_pcm(reply[start : start + 2560]), start / RATE)
        window = microphone[start : start + 512]
        guard.is_echo(window, (start + 512) / RATE)
        damped.append(damper.damped(window, guard.expected))

    after = np.concatenate(damped)
    assert lowest <= after[2 * RATE :].std() / microphone[2 * RATE : len(after)].std() <= highest


@pytest.mark.parametrize(("seconds", "has_lasted"), [(0.15, False), (1.0, True)])
def test_a_moments_likeness_from_a_microphone_that_was_silent_is_not_damped(reply, seconds, has_lasted):
    own, start = OwnSound(RATE), round(1.5 * RATE)
    guard = EchoGuard(own)
    own.add(as_pcm(reply[: 3 * RATE]), 0)
    microphone = np.pad(reply[RATE // 2 :][: round(seconds * RATE)], (start, 0))

    echoes = [
        guard.is_echo(microphone[end - 512 : end], end / RATE) for end in range(512, len(microphone), 512)
    ]

    assert any(echoes)
    assert (guard.expected is not None, guard.has_lasted) == (has_lasted, has_lasted)


def test_what_was_played_is_known_by_its_lag_and_the_rest_is_silence():
    def lags_with_sound(moment):
        return np.flatnonzero(own.before(moment)[0].any(axis=1)).tolist()

    own, hiss = OwnSound(RATE), as_pcm(np.random.default_rng(1).normal(0, 0.1, RATE // 10))
    own.add(hiss, 100.0)
    own.add(hiss, 100.5)
    own.cut_at(100.555)

    assert lags_with_sound(99.0) == []
    assert lags_with_sound(100.05) == list(range(5))
    assert lags_with_sound(101.0) == [*range(45, 50), *range(90, 100)]


def test_a_programme_is_still_echo_after_a_stretch_of_hiss(reply):
    """A codec gives back another hiss than it was given, so for that long nothing matches."""
    hiss, another = np.random.default_rng(1).normal(0, 0.01, (2, 8 * RATE)).astype(np.float32)
    played = np.concatenate([reply, hiss, reply + 3 * hiss[: len(reply)], hiss])
    returned = np.concatenate([reply, another, reply + 3 * another[: len(reply)]])
    microphone = through_a_room(returned, 0.5, 0.25)
    own = OwnSound(RATE)
    guard, after = MusicGuard(own), []
    for start in range(0, len(microphone) - 512, 512):
        if start % 2560 == 0:
            own.add(as_pcm(played[start : start + 2560]), start / RATE)
        window = microphone[start : start + 512]
        _, is_music = guard.cleaned(window, (start + 512) / RATE)
        if start > len(reply) + len(hiss) and window.std() > 0.02:
            after.append(is_music)

    assert after and (False, False) not in pairwise(after)
