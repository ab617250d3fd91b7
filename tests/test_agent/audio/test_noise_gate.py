"""Steady noise is kept from Silero, and nothing that Silero would have heard. Both are real."""

import math

import numpy as np
import pytest

from agent.audio import vad
from agent.audio.noise_gate import BLOCK_WINDOWS, Gate
from agent.audio.samples import WINDOW_SAMPLES
from agent.audio.vad import VoiceDetector
from agent.turns.foreground import LEAD_IN_WINDOWS
from agent.turns.listener import ONSET_WINDOWS, VOICE
from tests.support.recordings import RATE, recording, recordings, to_pcm

KNOWS_THE_ROOM = 100  # windows


def noise(windows, start=0):
    """Without the handling at either end of the recording."""
    quiet = recording("room").samples[int(1.5 * RATE) : 10 * RATE]
    return quiet.take(np.arange(start, start + windows * WINDOW_SAMPLES), mode="wrap")


def passed_at(samples):
    """For each window that got through, the number of the one with which it did."""
    gate, passed, windows = Gate(), {}, to_pcm(samples).reshape(-1, WINDOW_SAMPLES)
    for now, window in enumerate(windows):
        through = gate.passed(window.tobytes(), held_open=False)
        for number, each in enumerate(through, now + 1 - len(through)):
            assert np.array_equal(each * 32768, windows[number]) and number not in passed
            passed[number] = now
    return passed


def onset(windows):
    detector, run = VoiceDetector(), 0
    for number, window in windows:
        run = run + 1 if detector(window) >= VOICE else 0
        if run == ONSET_WINDOWS:
            return number
    return None


@pytest.mark.parametrize("gain", [0, 0.1, 1, 10])
def test_a_rooms_noise_is_held_back_at_any_level(gain):
    passed = passed_at(noise(600) * gain)
    assert sum(number > KNOWS_THE_ROOM for number in passed) < 50


def test_a_fan_that_is_turned_on_is_heard_and_then_got_used_to():
    fan = np.random.default_rng(1).normal(0, 0.02, 300 * WINDOW_SAMPLES).astype(np.float32)
    passed = passed_at(noise(500) + np.pad(fan, (200 * WINDOW_SAMPLES, 0)))
    assert 200 in passed and max(passed) < 400


def test_nothing_is_held_back_just_after_a_fan_stops():
    fan = np.random.default_rng(1).normal(0, 0.05, 300 * WINDOW_SAMPLES).astype(np.float32)
    passed = passed_at(noise(500) + np.pad(fan, (0, 200 * WINDOW_SAMPLES)))
    assert 250 not in passed and set(range(300, 350)) <= set(passed) and 499 not in passed


def test_a_dip_of_one_block_is_not_a_change():
    sound = np.random.default_rng(1).normal(0, 0.01, 300 * WINDOW_SAMPLES)
    sound[200 * WINDOW_SAMPLES :][: BLOCK_WINDOWS * WINDOW_SAMPLES] /= 10
    assert max(passed_at(sound)) < 150


def test_held_open_it_passes_every_window_at_once():
    gate, windows = Gate(), to_pcm(noise(200)).reshape(200, -1)
    assert all(len(gate.passed(each.tobytes(), held_open=True)) == 1 for each in windows)


@pytest.mark.parametrize("piece_ms", [10, 120, 2000])
def test_a_sound_and_what_led_up_to_it_get_through_in_pieces_of_any_length(piece_ms):
    sound, at, size = noise(400), 200 * WINDOW_SAMPLES, piece_ms * RATE // 1000
    sound[at : at + 2000] += np.random.default_rng(1).normal(0, 0.1, 2000)
    gate, pcm = Gate(), to_pcm(sound)
    pieces = [pcm[start : start + size].tobytes() for start in range(0, len(pcm), size)]
    passed = np.concatenate([each for piece in pieces for each in gate.passed(piece, held_open=False)])
    assert pcm[at - RATE // 2 : at + RATE // 2].tobytes() in (passed * 32768).astype(np.int16).tobytes()


@pytest.mark.parametrize("above_noise_db", [20, 6, 0])
def test_quiet_speech_is_heard_from_before_its_first_syllable(above_noise_db, monkeypatch):
    # The two detectors would be reset at different moments, which is none of the gate's doing.
    monkeypatch.setattr(vad, "FORGETS_AFTER_WINDOWS", math.inf)
    for place, clip in enumerate(recordings("commands") + recordings("short")):
        speech = clip.samples[int(clip.speech_start_s * RATE) : int(clip.speech_end_s * RATE)][:RATE]
        sound, start = noise(KNOWS_THE_ROOM + 40, place * 9000), KNOWS_THE_ROOM * WINDOW_SAMPLES
        sound[start : start + len(speech)] += (
            speech / speech.std() * sound.std() * 10 ** (above_noise_db / 20)
        )
        windows, passed = list(enumerate(sound.reshape(-1, WINDOW_SAMPLES))), passed_at(sound)

        ungated = onset(windows[KNOWS_THE_ROOM - 30 :])
        gated = onset([each for each in windows if each[0] in passed])
        if ungated:
            assert gated and passed[gated] <= ungated + BLOCK_WINDOWS, clip.name
            assert set(range(gated - LEAD_IN_WINDOWS, gated)) <= set(passed), clip.name
        else:
            assert above_noise_db < 6, clip.name
