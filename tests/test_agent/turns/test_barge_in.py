import pytest

from agent.lang.words import words_of
from agent.turns.addressing.speech import Person
from agent.turns.barge_in import is_same_speech, over_the_reply
from agent.turns.utterance import Utterance

SAID = "You could take the red one or the blue one, and stop at the shop."


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("", "no_words"),
        ("take the red", "echo"),
        ("Mm-hm.", "backchannel"),
        ("Oh, I see.", "backchannel"),
        ("Okay, be quiet now.", "stop"),
        ("Oh, can you just stop?", "stop"),
        ("the blue one, quiet", "stop"),
        ("Stop.", "echo"),
        ("Stop the timer.", "request"),
        ("No, the green one.", "request"),
    ],
)
def test_what_words_over_a_reply_mean(text, meaning):
    assert over_the_reply(words_of(text), SAID, reply_asks=False) == meaning


def test_yes_is_an_answer_after_a_question():
    assert over_the_reply(["yes"], "Shall I go on?", reply_asks=True) == "request"
    assert over_the_reply(["yes"], "I will go on.", reply_asks=False) == "backchannel"


def test_stop_is_no_echo_of_a_word_said_a_while_ago():
    assert (
        over_the_reply(["stop"], "At the bus stop, turn left and walk up the hill", reply_asks=False)
        == "stop"
    )


def test_a_number_that_grew_after_a_pause_is_a_new_word():
    utterance = heard("Set it to 25.")
    utterance.taken = "Set it to 20."
    assert utterance.new_words == ["25"]


def heard(text, started_at=10.0):
    return Utterance(Person("phone", "Ada"), started_at, started_at + 2, stt_stream=None, text=text)


def test_a_far_microphone_that_mishears_has_the_same_speech():
    assert is_same_speech(heard("Is the garage door open?"), heard("the carriage door open", 10.3))


def test_two_people_at_once_do_not():
    assert not is_same_speech(heard("Is the garage door open?"), heard("What is for dinner today?"))


def test_the_same_words_later_are_a_new_request():
    assert not is_same_speech(heard("Louder, please."), heard("Louder, please.", 14))
