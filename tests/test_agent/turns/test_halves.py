"""A request that goes on after its first half was answered keeps both halves."""

import contextlib

import pytest

from agent.stt.stream import Transcription
from agent.turns.addressing.speech import Person
from agent.turns.halves import goes_on, put_together, words_to_trust
from agent.turns.recognition import Reader
from agent.turns.utterance import Utterance
from roomtone.rooms import RoomSettings
from tests.support.hearing import small_stt_engines, willing_floor
from tests.support.recordings import RATE, joined, likeness, recording, recording_or_voice, recordings, words


@pytest.mark.parametrize(
    ("taken", "whole", "has_both"),
    [
        ("How old is the brookland?", "How old is the Brooklyn Bridge?", True),
        ("Go!", "Go forward 10 meters.", True),
        ("Lights on.", "Lights on.", False),
        ("Let's get it.", "Skip on TV.", False),
        ("Open the blinds.", "What is the weather like today?", False),
    ],
)
def test_whether_a_reading_plainly_has_both_halves(taken, whole, has_both):
    assert goes_on(taken, whole) == has_both


@pytest.mark.parametrize(
    ("taken", "whole", "rest", "request_", "new_words"),
    [
        ("Let's get it.", "Skip on TV.", "On TV.", "Skip on TV.", "on tv"),
        (
            "Is it going to rain?",
            "Is it going to rain?",
            "Tomorrow.",
            "Is it going to rain? Tomorrow.",
            "tomorrow",
        ),
        (
            "Set an alarm for six.",
            "Play jazz.",
            "Play jazz!",
            "Set an alarm for six. Play jazz.",
            "play jazz",
        ),
        ("Set an alarm for six.", "", "Play jazz.", "Set an alarm for six. Play jazz.", "play jazz"),
        ("Mach das Licht an.", "Mach das Licht an.", "Im Bad.", "Mach das Licht an. Im Bad.", "im bad"),
        ("Thank you.", "What time is it?", "What time is it?", "What time is it?", "is it"),
        ("What time is it?", "What time is it?", "It.", "What time is it?", ""),
        ("Next song.", "Next song.", "Next song.", "Next song. Next song.", "next song"),
        ("Lights on.", "Lights on!", "", "Lights on!", ""),
        ("Lights on.", "Thank you for watching.", "", "Lights on.", ""),
    ],
)
def test_the_halves_are_put_together(taken, whole, rest, request_, new_words):
    first, text = put_together(taken, whole, rest)

    assert text == request_
    assert Utterance(None, 0, 0, stt_stream=None, text=text, taken=first).new_words == new_words.split()


@pytest.mark.parametrize(
    ("text", "weakest", "is_trusted"),
    [("No.", 0.55, True), ("But help.", 0.17, False), ("And call Siobhan.", 0.17, True)],
)
def test_a_word_or_two_that_were_only_guessed_are_not_added(text, weakest, is_trusted):
    assert words_to_trust(Transcription(text, weakest=weakest)) == (text if is_trusted else "")


@pytest.fixture(scope="module")
def stt_engines():
    return small_stt_engines()


async def going_on(stt_engines, first, more, *, misread_as=None) -> Utterance:
    """With as much of the pause as a listener keeps."""
    utterance = Utterance(
        Person("ada", "Ada"), 0, 0, stt_stream=stt_engines.stt_stream(RoomSettings(), local_only=True)
    )
    reader = Reader(stt_engines, RoomSettings, willing_floor())
    async with contextlib.aclosing(reader.turn_detector):
        for half in (first, more):
            if half is more:
                utterance.text = misread_as or utterance.text
                utterance.go_on()
            utterance.stt_stream.add(half)
            utterance.samples += len(half)
            utterance.voiced_windows += 10
            await reader.read(utterance, is_ended_otherwise=True)
    return utterance


def spoken(clip):
    return joined(0.35, clip, 0.16).samples


@pytest.mark.slow
@pytest.mark.parametrize("word", ["yes", "no", "five"])
async def test_one_more_word_after_a_whole_sentence_is_not_lost(stt_engines, word):
    for clip in (clip for clip in recordings("commands") if clip.transcript):
        utterance = await going_on(stt_engines, spoken(clip), spoken(recording(word)))

        assert utterance.new_words, (clip.name, utterance.text)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["how-old-is-the-brooklyn-bridge", "turn-on-the-lamp", "what-time-is-it"])
async def test_a_request_that_is_said_again_at_once_is_not_lost(stt_engines, name):
    request = spoken(recording_or_voice(name))

    assert (await going_on(stt_engines, request, request)).new_words


@pytest.mark.slow
async def test_a_first_half_that_was_misread_as_more_words_does_not_hide_the_second(stt_engines):
    first, more = (spoken(recording_or_voice(name)) for name in ("turn-on-the-lamp", "what-time-is-it"))

    utterance = await going_on(
        stt_engines, first, more, misread_as="Do you know if a cat can ever be so damp?"
    )

    assert likeness(utterance.text, "Turn on the lamp. What time is it?") > 0.9
    assert utterance.new_words == words("what time is it")


@pytest.mark.slow
async def test_clatter_after_a_request_adds_no_words(stt_engines):
    request, dishes = spoken(recording("turn-on-the-lamp")), recording("dishes").samples

    for second in range(5, 85, 10):
        utterance = await going_on(stt_engines, request, dishes[second * RATE : (second + 1) * RATE])

        assert words(utterance.text) == words("turn on the lamp")
