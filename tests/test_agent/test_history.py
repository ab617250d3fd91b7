from agent.history import KEPT_EVENTS, MOST_EVENTS, History
from agent.speaking import Clause
from agent.turn import Line, Turn
from roomtone.events import Heard, Replied


def heard(turn, text):
    return Heard(turn_id=turn, text=text, speaker="Ada")


def replied(turn, text, kind="answer"):
    return Replied(turn_id=turn, text=text, spoken=text, kind=kind)


def texts(history):
    return [message.text for message in history.messages()]


def test_a_request_that_went_on_replaces_its_first_half_and_the_reply_to_it():
    history = History(
        [heard("a", "Rain?"), replied("a", "It"), heard("a", "Rain in Oslo?"), replied("a", "No.")]
    )
    assert texts(history) == ["Rain in Oslo?", "No."]


def test_a_failed_turn_leaves_nothing_but_what_was_really_answered():
    history = History([heard("a", "Rain?"), replied("a", "Sorry.", "notice")])
    for event in (heard("b", "Snow?"), replied("b", "A little."), replied("b", "Sorry.", "notice")):
        history.add(event)
    assert texts(history) == ["Snow?", "A little."]


def test_only_a_request_with_no_ending_is_unanswered():
    assert History([heard("a", "Rain?")]).unanswered().text == "Rain?"
    assert History([heard("a", "Rain?"), replied("a", "")]).unanswered() is None


def test_old_turns_go_in_one_block():
    history = History(heard(str(turn), "Hello") for turn in range(MOST_EVENTS + 2))
    assert len(history.messages()) == KEPT_EVENTS + 1


def test_an_interrupted_reply_keeps_the_played_words_and_not_the_holding_phrase():
    turn = Turn("Count.")
    turn.reply.lines = [
        Line(turn.reply, Clause("One moment. ", "One moment.", True), "holding", 100, 100, started_at=1.0),
        Line(
            turn.reply, Clause("1 two six ten.", "one two six ten.", True), "answer", 100, 50, started_at=2.0
        ),
        Line(turn.reply, Clause(" More.", "More.", True), "answer", 100),
    ]
    interrupted, reply = turn.closing_events(interrupted=True)
    assert (interrupted.type, reply.spoken, reply.interrupted) == ("interrupted", "one two", True)
    assert "1 two six".startswith(reply.text) and reply.text
