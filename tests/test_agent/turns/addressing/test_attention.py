import asyncio

import pytest

from agent.runtime import clock
from agent.turns.addressing.attention import MOST_FOLLOW_UPS, Attention
from agent.turns.addressing.rules import NO_WORDS
from agent.turns.addressing.speech import Person
from agent.turns.utterance import Utterance
from roomtone.rooms import RoomSettings
from tests.support.virtual_time import run_in_virtual_time
from tests.support.waiting import until


class Room:
    def __init__(self, **settings):
        self.signals = []
        self.settings = RoomSettings(attention="wake", **settings)
        self.attention = Attention("juniper", lambda: self.settings, self, lambda _: False)

    def show_window(self, seconds):
        self.signals.append("open" if seconds else "shut")

    def chime_awake(self):
        self.signals.append("awake")

    def chime_closing(self):
        self.signals.append("closing")

    def begin(self, text):
        now = clock.now()
        utterance = Utterance(Person("ada", "Ada"), now, now, stt_stream=None, text=text, loudest=0.1)
        if talk := self.attention.talk_around(utterance):
            utterance.talk_level, utterance.is_talk_brief = talk.level, talk.is_brief
        self.attention.on_voice(utterance)
        return utterance

    def finish(self, utterance, voiced_s=0):
        utterance.paused = True
        verdict = self.attention.judge(utterance, reply_asks=False)
        self.attention.on_finished(utterance, verdict, voiced_s)
        self.attention.on_reply_over()
        return verdict

    def say(self, text):
        return self.finish(self.begin(text))


async def test_the_window_closes_with_a_chime_and_then_it_must_be_named():
    room = Room(follow_up_s=0.02)
    room.say("Juniper, hello.")
    await until(lambda: "closing" in room.signals, "the closing chime")
    assert room.signals == ["open", "shut", "closing"]
    assert room.say("And tomorrow?").reason == "not_named"


def test_words_that_began_in_time_are_heard_to_their_end():
    async def talk():
        room = Room(follow_up_s=5)
        room.say("Juniper, hello.")
        utterance = room.begin("And tomorrow?")
        await asyncio.sleep(15)
        assert "closing" not in room.signals
        assert room.finish(utterance).reason == "follow_up"

    run_in_virtual_time(talk())


async def test_a_quiz_show_cannot_keep_the_window_open():
    room = Room()
    room.say("Juniper, hello.")
    answered = [room.say("Who won the cup?").is_request for _ in range(12)]
    assert answered == [True] * MOST_FOLLOW_UPS + [False] * (12 - MOST_FOLLOW_UPS)


@pytest.mark.parametrize(("is_on", "chimes"), [(True, ["awake", "closing"]), (False, [])])
async def test_the_name_alone_waits_even_with_no_follow_ups_and_each_chime_can_be_off(is_on, chimes):
    room = Room(follow_up_s=0, wake_chime=is_on, closing_chime=is_on)
    room.say("Juniper.")
    assert room.say("Never mind.").reason == "closed"
    assert [signal for signal in room.signals if signal in ("awake", "closing")] == chimes


async def test_a_name_added_after_a_breath_calls_it_for_the_request_before():
    room = Room()
    assert room.say("How far is the moon?").reason == "not_named"
    verdict = room.say("Juniper?")
    assert (verdict.reason, verdict.request) == ("named", "How far is the moon?")


@pytest.mark.parametrize(
    ("before", "gap_s", "after", "reason"),
    [
        ("Good night.", 1.0, "Juniper.", "named"),
        ("Read me a poem.", 1.0, "Juniper, please.", "named"),
        ("The soup is cold.", 0.3, "Juniper.", "named"),
        ("The soup is cold.", 1.0, "Juniper.", "name_alone"),
        ("Read me a poem.", 2.0, "Juniper.", "name_alone"),
    ],
)
async def test_how_long_that_breath_may_be_depends_on_the_words_before(before, gap_s, after, reason):
    room = Room()
    earlier = room.begin(before)
    earlier.ended_at -= gap_s
    room.finish(earlier)
    verdict = room.say(after)
    assert (verdict.reason, verdict.request.rstrip(".")) == (reason, before[:-1] if reason == "named" else "")


async def test_a_request_that_was_ignored_is_not_the_talk_that_the_next_must_stand_above():
    room = Room()
    room.say("How far is the moon?")
    assert not room.begin("Juniper, how far is the moon?").is_among_talk
    room.say("We left early that day.")
    assert room.begin("Juniper, how far is the moon?").is_among_talk


@pytest.mark.parametrize(("talk_s", "gap_s", "is_read_again"), [(2, 2, True), (2, 0.5, False), (5, 2, False)])
async def test_one_remark_does_not_keep_the_next_words_from_a_second_reading(talk_s, gap_s, is_read_again):
    room = Room()
    remark = room.begin("We left early that day.")
    remark.ended_at -= gap_s
    room.finish(remark, talk_s)
    assert room.begin("").is_background(NO_WORDS) != is_read_again
    assert bool(room.say("Tuna defined my phone.").listen_again_for) == is_read_again


@pytest.mark.parametrize(
    ("text", "is_read_again"),
    [("Tuna defined my phone.", True), ("Juniper called my sister.", True), ("Junior, come here.", False)],
)
async def test_a_short_utterance_is_read_again_for_the_name_unless_it_calls_another(text, is_read_again):
    room = Room()
    assert bool(room.say(text).listen_again_for) == is_read_again


async def test_talk_before_the_name_is_not_made_part_of_a_request_that_follows_it():
    room = Room()
    room.say("The soup is cold.")
    assert "soup" not in room.attention.judge(room.begin("Juniper"), reply_asks=False).said
    assert Room().say("Did you see the doctor? He said it was bad. Juniper.").said == "Juniper."


async def test_a_name_does_not_call_it_for_the_words_of_a_far_softer_voice():
    room = Room()
    talk = room.begin("What a day it was.")
    talk.loudest /= 5
    room.finish(talk)
    assert room.say("Juniper.").reason == "name_alone"


async def test_the_talk_behind_a_call_is_not_taken_for_its_request():
    room = Room()
    call = room.begin("Juniper.")
    call.talk_level = call.loudest / 5
    room.finish(call)
    talk = room.begin("We were all going there.")
    talk.loudest /= 5
    assert room.finish(talk).reason == "background"
    assert room.say("The blue one.").reason == "summoned"


async def test_in_quiet_a_request_may_be_far_softer_than_its_call():
    room = Room()
    room.say("Juniper!")
    request = room.begin("Lights off.")
    request.loudest /= 5
    assert room.finish(request).reason == "summoned"


async def test_a_few_words_and_the_name_in_one_breath_are_one_request_unless_talk_is_about():
    assert Room().say("The soup is cold. Juniper.").reason == "named"
    room = Room()
    room.say("We left early that day, and came home late by the coast road.")
    assert room.say("The soup is cold. Juniper.").reason == "name_alone"


async def test_words_that_are_nearly_the_name_are_mended_for_a_second_reading_to_confirm():
    verdict = Room().say("Why do geese honk, Jennifer?")
    assert (verdict.reason, verdict.mended) == ("not_named", "Why do geese honk, Juniper?")


async def test_a_doubtful_call_gets_one_request_and_no_follow_up():
    room = Room()

    def call_doubtfully():
        call = room.begin("Juniper.")
        call.is_call_doubtful = True
        assert room.finish(call).action == "summon"

    call_doubtfully()
    assert not room.say("And then we went home.").is_request
    assert room.say("Who won the cup?").is_request
    assert not room.say("Who lost it?").is_request
    assert room.say("Juniper, who lost it?").is_request and room.say("And when?").is_request


@pytest.mark.parametrize(("talk", "window"), [("", ["open"]), ("And then we all went home.", [])])
async def test_an_overheard_request_opens_a_window_only_where_nobody_has_been_talking(talk, window):
    room = Room()
    if talk:
        room.say(talk)

    room.attention.on_accepted(room.begin("How deep is the Baltic?"))
    room.attention.on_reply_over()

    assert [signal for signal in room.signals if signal == "open"] == window
