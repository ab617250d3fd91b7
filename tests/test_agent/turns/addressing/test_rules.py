import pytest

from agent.llm.overheard import read_verdict
from agent.turns.addressing.rules import Situation, decide
from agent.turns.addressing.wake_word import Name


def verdict(mode, text, **situation):
    return decide(Situation(mode, Name("juniper").find(text), **situation))


FOLLOWING = {"window": "follow_up"}


@pytest.mark.parametrize(
    ("mode", "text", "situation", "action", "reason"),
    [
        ("open", "It is cold today.", {}, "reply", "open"),
        ("open", "Juniper?", {}, "summon", "name_alone"),
        ("push", "Juniper?", {}, "reply", "push"),
        ("wake", "What time is it?", {}, "ignore", "not_named"),
        ("wake", "Juniper is great.", {}, "ignore", "name_mentioned"),
        ("wake", "What time is it, Juniper?", {}, "reply", "named"),
        ("wake", "The blue one.", {"window": "summoned"}, "reply", "summoned"),
        ("wake", "And tomorrow?", FOLLOWING, "reply", "follow_up"),
        ("wake", "Remind me to call dad", FOLLOWING, "reply", "follow_up"),
        ("wake", "Thanks, can you add milk?", FOLLOWING, "reply", "follow_up"),
        ("wake", "Thanks, Juniper. That's all.", FOLLOWING, "close", "closed"),
        ("wake", "Thank you.", FOLLOWING, "reply", "follow_up"),
        ("wake", "Thanks, that's all.", FOLLOWING, "close", "closed"),
        ("wake", "No, thanks.", FOLLOWING, "close", "closed"),
        ("wake", "No, thanks.", {**FOLLOWING, "reply_asks": True}, "reply", "follow_up"),
        ("wake", "That's all I can find in the fridge.", FOLLOWING, "reply", "follow_up"),
        ("wake", "Tom, can you lay the table?", FOLLOWING, "ignore", "background"),
        ("wake", "And tomorrow?", {**FOLLOWING, "above_request_db": -15}, "ignore", "background"),
        ("wake", "And now the sport.", {**FOLLOWING, "above_talk_db": 0}, "ignore", "background"),
        ("wake", "And now the sport.", {**FOLLOWING, "follow_ups": 2}, "ignore", "background"),
        ("wake", "Who won?", {**FOLLOWING, "follow_ups": 1, "above_talk_db": 0}, "ignore", "background"),
        ("wake", "Who won?", {**FOLLOWING, "follow_ups": 3}, "reply", "follow_up"),
        ("ambient", "Juniper, hello.", {}, "reply", "named"),
        ("ambient", "Set a timer for ten minutes.", {"is_everyday": True}, "reply", "everyday"),
        ("ambient", "How far away is the moon?", {}, "ask_model", "model"),
        ("ambient", "How far away is the moon?", {"above_talk_db": 1}, "ignore", "background"),
        ("ambient", "How far away is the moon?", {"is_fragment": True}, "ignore", "background"),
        ("ambient", "Where are the keys, honey?", {}, "ignore", "background"),
        ("ambient", "We went there last year.", {}, "ignore", "background"),
    ],
)
def test_what_each_mode_answers(mode, text, situation, action, reason):
    found = verdict(mode, text, **situation)
    assert (found.action, found.reason) == (action, reason)


def test_over_softer_talk_a_request_ends_with_a_name_that_comes_last():
    assert verdict("wake", "What time is it, Juniper?", above_talk_db=15).is_complete
    assert not verdict("wake", "What time is it, Juniper?").is_complete
    assert not verdict("wake", "Juniper, what time is it?", above_talk_db=15).is_complete


def test_over_talk_as_loud_as_itself_a_request_ends_with_its_sentence():
    text = "Juniper, what time is it? And so the budget"
    crowded = verdict("wake", text, above_talk_db=0, is_talk_lasting=True)
    assert (crowded.said, crowded.is_complete) == ("Juniper, what time is it?", True)
    assert verdict("wake", text).said == text


@pytest.mark.parametrize(
    ("written", "reading", "answer"),
    [
        ("REPLY: It is far.", "reply", "It is far."),
        ("**Reply**\nIt is far.", "reply", "It is far."),
        ("[REPLY] It is far.", "reply", "It is far."),
        ("IGNORE", "model_ignored", ""),
        ("Verdict: ignore. They are chatting.", "model_ignored", ""),
        ("It is far.", "no_verdict", ""),
        ("Replying is easy.", "no_verdict", ""),
        ("", "no_verdict", ""),
    ],
)
def test_the_verdict_is_read_a_character_at_a_time_and_is_no_part_of_the_answer(written, reading, answer):
    for length in range(len(written) + 1):
        found, rest = read_verdict(written[:length], is_whole=length == len(written))
        if found:
            break
    assert (found, rest + written[length:] if found == "reply" else "") == (reading, answer)


@pytest.mark.parametrize(
    ("text", "is_complete"), [("Is it late, Juniper?", True), ("Hello, Juniper.", False)]
)
def test_over_talk_a_name_ends_a_request_but_not_a_greeting(text, is_complete):
    assert verdict("wake", text, above_talk_db=12).is_complete == is_complete


@pytest.mark.parametrize(
    ("situation", "is_cut"),
    [
        ({"above_talk_db": 15, "has_fallen_back": True}, True),
        ({"above_talk_db": 15}, False),
        ({"has_fallen_back": True}, False),
    ],
)
def test_a_second_sentence_is_other_talk_once_the_voice_has_fallen_back_to_it(situation, is_cut):
    found = verdict("wake", "Juniper, is it windy? It was the age of wisdom.", **situation)
    assert (found.is_complete, "wisdom" not in found.request) == (is_cut, is_cut)
