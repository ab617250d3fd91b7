import time

import pytest

from agent.stt.stream import Keyword
from agent.turns.addressing.attention import Attention
from agent.turns.addressing.bids import Bids
from agent.turns.addressing.speech import Person
from agent.turns.floor import Floor
from agent.turns.utterance import Utterance
from roomtone.rooms import RoomSettings

ADA, BEN = Person("ada", "Ada"), Person("ben", "Ben")
QUIET, NOISY = False, True


class Turns:
    """Records what the floor asks of the conversation."""

    def __init__(self):
        self.answering = self.sounding_since = None
        self.is_replying = self.is_ringing = self.reply_asks = self.is_paused = False
        self.settings = RoomSettings()
        self.said = ""
        self.log = []

    def replying_to(self, utterance, *, sounding=True):
        self.answering, self.is_replying = utterance, True
        self.sounding_since = time.monotonic() - 5 if sounding else None

    def said_since(self, moment):
        return self.said

    def set_paused(self, is_paused):
        self.is_paused = is_paused

    def interrupt(self):
        self.log.append("interrupt")
        self.answering, self.is_replying, self.sounding_since = None, False, None

    def speculate(self, utterance, verdict):
        self.log.append("speculate")

    def request(self, utterance, verdict):
        self.log.append(f"{utterance.person.name}: {verdict.said}")

    def ignore(self, utterance, verdict, accepted):
        self.log.append(verdict.reason)

    def show(self, utterance, verdict): ...
    def discard(self, utterance): ...
    def show_window(self, seconds): ...


@pytest.fixture
def turns():
    return Turns()


@pytest.fixture
def floor(turns):
    attention = Attention("juniper", lambda: turns.settings, turns, lambda _: False)
    return Floor(turns, attention, Bids(lambda _: False))


def begin(floor, person, is_noisy=QUIET, loudest=0.1):
    now = time.monotonic()
    utterance = Utterance(person, now, now, stt_stream=None, loudest=loudest)
    if talk := floor.talk_around(utterance):
        utterance.talk_level, utterance.is_talk_brief = talk.level, talk.is_brief
    floor.on_voice(utterance, is_noisy=is_noisy)
    return utterance


def pause(floor, utterance, text, after_s=0.3):
    utterance.text, utterance.paused, utterance.ended_at = text, True, utterance.started_at + after_s
    floor.on_words(utterance, may_be_all=True)
    return utterance


def earlier_request():
    return Utterance(ADA, 0, 1, stt_stream=None, text="Tell me a story.")


def test_a_cough_pauses_the_reply_only_until_it_is_read(floor, turns):
    turns.replying_to(earlier_request())
    cough = begin(floor, ADA)
    assert turns.is_paused
    pause(floor, cough, "")
    assert not turns.is_paused and turns.log == []


@pytest.mark.parametrize(("lasts_s", "outcome"), [(0.3, "echo"), (0.9, "Ada: The blue one.")])
def test_its_own_words_are_a_person_if_they_go_on_after_it_has_paused(floor, turns, lasts_s, outcome):
    turns.replying_to(earlier_request())
    turns.said = "the red one or the blue one"
    floor.on_finished(pause(floor, begin(floor, ADA), "The blue one.", lasts_s))
    assert turns.log[-1] == outcome


def test_somebody_else_waits_for_an_answer_that_has_not_begun(floor, turns):
    turns.replying_to(earlier_request(), sounding=False)
    floor.on_finished(pause(floor, begin(floor, BEN), "What is for dinner?"))
    assert "interrupt" not in turns.log and turns.log[-1] == "Ben: What is for dinner?"
    assert not turns.is_paused


def test_a_noisy_microphone_can_only_say_stop(floor, turns):
    turns.replying_to(earlier_request())
    television = begin(floor, BEN, NOISY)
    assert not turns.is_paused
    floor.on_finished(pause(floor, television, "And now the weather."))
    assert "interrupt" not in turns.log
    floor.on_finished(pause(floor, begin(floor, BEN, NOISY), "Stop!"))
    assert turns.log[-2:] == ["interrupt", "stop"]


def test_the_nearer_of_two_microphones_names_the_speaker(floor, turns):
    far, near = begin(floor, ADA, loudest=0.02), begin(floor, BEN, loudest=0.2)
    pause(floor, near, "Is the oven on?")
    floor.on_finished(pause(floor, far, "Is the oven on."))
    floor.on_finished(near)
    assert turns.log == ["speculate", "duplicate", "Ben: Is the oven on?"]


def test_only_a_request_can_be_continued_and_only_soon(floor, turns):
    request = pause(floor, begin(floor, ADA), "Play some jazz.")
    assert not floor.continues(request, request.ended_at + 1)
    floor.on_finished(request)
    assert floor.continues(request, request.ended_at + 1)
    assert not floor.continues(request, request.ended_at + 2)
    turns.replying_to(request, sounding=False)
    assert floor.continues(request, request.ended_at + 2)


def test_a_reply_ended_by_words_that_were_never_there_is_given_again(floor, turns):
    request = pause(floor, begin(floor, ADA), "Play some jazz.")
    floor.on_finished(request)
    turns.replying_to(request)
    request.taken = request.text
    floor.on_voice(request, is_noisy=QUIET)
    request.text = "Play some jazz for two"
    floor.on_words(request, may_be_all=False)
    floor.on_finished(pause(floor, request, "Play some jazz."))
    assert turns.log[-2:] == ["interrupt", "Ada: Play some jazz."]


def test_a_far_microphones_fragment_gives_way_to_the_near_one_that_is_still_hearing(floor, turns):
    far, near = begin(floor, ADA, loudest=0.02), begin(floor, BEN, loudest=0.2)
    near.text = "What's the weather in"
    floor.on_finished(pause(floor, far, "What's the weather?"))
    floor.on_finished(pause(floor, near, "What's the weather in Paris tomorrow?", 2))
    assert turns.log == ["duplicate", "speculate", "Ben: What's the weather in Paris tomorrow?"]


def test_noise_that_lasts_stops_pausing_the_reply(floor, turns):
    turns.replying_to(earlier_request())
    noise = begin(floor, ADA)
    noise.started_at -= 5
    floor.on_voice(noise, is_noisy=QUIET)
    assert not turns.is_paused


def test_in_wake_a_television_neither_pauses_nor_ends_a_reply_but_stop_does(floor, turns):
    turns.settings = RoomSettings(attention="wake")
    floor.on_finished(pause(floor, begin(floor, ADA), "And now over to the weather."))
    floor.on_finished(pause(floor, begin(floor, ADA), "Juniper, tell me a story."))
    turns.replying_to(earlier_request())
    turns.log.clear()

    television = begin(floor, ADA)
    assert not turns.is_paused
    floor.on_finished(pause(floor, television, "It will be a wet night in the north."))
    assert turns.log == ["background"]
    television = begin(floor, ADA)
    television.text = "with frost on the hills. Stop! And in the"
    floor.on_words(television, may_be_all=False)
    assert turns.log == ["background", "interrupt"]


def test_its_own_name_from_a_loudspeaker_does_not_wake_it(floor, turns):
    turns.settings = RoomSettings(attention="wake")
    turns.replying_to(earlier_request())
    turns.said = "Just say Juniper, what time is it?"
    floor.on_finished(pause(floor, begin(floor, BEN), "Juniper, what time is it?"))
    assert turns.log == ["echo"]


async def test_only_a_room_that_listens_for_the_name_has_the_recogniser_allow_for_it(floor, turns):
    def call_in(attention):
        turns.settings = RoomSettings(attention=attention, wake_chime=False)
        return floor.on_voice(Utterance(BEN, 0, 0, stt_stream=None), is_noisy=QUIET)

    assert call_in("ambient") == Keyword("Juniper", is_needed=False)
    assert call_in("open") is None
    assert call_in("wake") == Keyword("Juniper", is_needed=True)
    floor.on_finished(pause(floor, begin(floor, ADA), "Juniper."))
    assert call_in("wake") == Keyword("Juniper", is_needed=False)


@pytest.mark.parametrize(
    ("in_mid_word", "in_the_end", "log"),
    [
        ("Oh, well, night.", "Oh wow, nice!", ["backchannel"]),
        ("Okay, I sit", "Okay, I see.", ["backchannel"]),
        ("Okay, play the", "Okay, play the news.", ["interrupt", "speculate", "Ada: Okay, play the news."]),
    ],
)
def test_what_begins_like_a_backchannel_pauses_the_reply_until_its_last_word_is_whole(
    floor, turns, in_mid_word, in_the_end, log
):
    turns.replying_to(earlier_request())
    utterance = begin(floor, ADA)

    utterance.text = in_mid_word
    floor.on_words(utterance, may_be_all=False)
    assert turns.is_paused and not turns.log

    floor.on_finished(pause(floor, utterance, in_the_end))
    assert turns.log == log and not turns.is_paused


@pytest.mark.parametrize("so_far", ["Play the", "Okay, now play the"])
def test_other_words_end_the_reply_before_they_are_finished(floor, turns, so_far):
    turns.replying_to(earlier_request())
    utterance = begin(floor, ADA)

    utterance.text = so_far
    floor.on_words(utterance, may_be_all=False)

    assert turns.log == ["interrupt"]
