from datetime import UTC, datetime, timedelta

import pytest

from agent.dialog.history import KEPT_EVENTS, MOST_EVENTS, History
from agent.dialog.turn import Line, Turn
from agent.tools.memory_use import MemoryUse
from agent.tts.clauses import Clause
from roomtone.events import Context, Heard, Replied
from roomtone.forgetting import Forgotten
from roomtone.household import Memory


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


def test_a_guest_is_given_only_their_own_turns_of_this_visit():
    def by(turn, asker, minutes_ago=0, as_guest=True):
        at = datetime.now(UTC) - timedelta(minutes=minutes_ago)
        return Heard(turn_id=turn, text=turn, speaker="Guest", asker=asker, as_guest=as_guest, at=at)

    events = [by("yesterday", "g", 900), by("before the limit", "g", 5, False), by("mine", "g", 3)]
    events += [Context(text="The alarm is off."), by("theirs", "h"), replied("theirs", "Secret.")]
    history = History(events).of_guest("g")
    assert (texts(history), history.last_reply()) == (["mine"], None)


def test_a_forgotten_memory_hides_its_turns_until_it_is_had_back():
    memory = Memory(id="m", text="the gate code is 4417", at=datetime.now(UTC))
    history = History(
        [heard("a", "Remember the gate code is 4417."), heard("b", "Rain?"), replied("b", "No.")]
    )
    history.add(heard("c", "Which number?"))
    history.add(replied("c", "4417.").model_copy(update={"memories": ["m"]}))

    history.forgotten = [Forgotten(memory=memory, at=datetime.now(UTC))]
    assert (texts(history), history.last_reply().text) == (["Rain?", "No."], "I've forgotten that.")
    history.forgotten = []
    assert history.last_reply().text == "4417."


def test_one_turn_is_hidden_exactly_when_the_whole_history_hides_it():
    events = [heard("a", "The gate code?"), replied("a", "4417."), heard("b", "4417?"), replied("b", "No.")]
    memory = Memory(id="m", text="the gate code is 4417", at=datetime.now(UTC))
    history = History(events, [Forgotten(memory=memory, at=datetime.now(UTC))])
    assert history.hidden() == {"a"}
    assert [history.is_hidden(event) for event in events] == [True, True, False, False]


@pytest.mark.parametrize(
    ("request_", "reply", "marked"),
    [
        ("And again?", "It is 4417.", True),
        ("Which code?", "The gate's.", True),
        ("Rain?", "At the gate.", False),
    ],
)
def test_a_reply_that_repeats_a_memory_from_the_history_is_marked_with_it(request_, reply, marked):
    use = MemoryUse(in_history=[Memory(id="m", text="the gate code is 4417", at=datetime.now(UTC))])
    assert use.marks(request_, reply) == ["m"] * marked
