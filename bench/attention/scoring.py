"""Judges what a room's journal says of one thing that was played. No I/O."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from difflib import SequenceMatcher

from bench.latency.scoring import spoken_words

Event = dict
# With less of the request than this, what got the answer was the name alone, or the talk.
ENOUGH = 0.5
_NO_PART_OF_A_REQUEST = {"juniper", "hey", "hi", "hello", "okay", "ok", "um"}
# After these the request may still come.
_NOT_THE_LAST_WORD = {"name_alone", "no_words"}
# These end a turn. Any other reason under its id is about sound that came after the request.
_ENDS_THE_TURN = {"model_ignored", "no_verdict", "other_room", "stale", "plugin"}


def moment(event: Event) -> float:
    return datetime.fromisoformat(event["at"]).timestamp()


def of_type(events: Sequence[Event], type: str) -> list[Event]:
    return [event for event in events if event["type"] == type]


def sounded(events: Sequence[Event]) -> list[Event]:
    """Without the replies that were dropped before a word, since the request went on after a breath."""
    return [event for event in of_type(events, "replied") if event["text"]]


def taken(events: Sequence[Event]) -> dict[str, str]:
    """The words of each turn that was answered or is about to be, by turn id. A notice is an answer too."""
    words = {event["turn_id"]: event["text"] for event in of_type(events, "heard")}
    replied = [event["turn_id"] for event in of_type(events, "replied")]
    ended = (event for event in of_type(events, "ignored") if event["reason"] in _ENDS_THE_TURN)
    dropped = {event["turn_id"] for event in ended} - set(replied)
    return {turn: words.get(turn, "") for turn in (*words, *replied) if turn not in dropped}


def share_heard(said: str, heard: str) -> float:
    """How many of the request's words are there. The name may have been taken off."""
    wanted = Counter(word for word in spoken_words(said) if word not in _NO_PART_OF_A_REQUEST)
    return (wanted & Counter(spoken_words(heard))).total() / max(wanted.total(), 1)


def _share_of_letters(said: str, heard: str) -> float:
    """In order and in runs, so that a misheard request matches and other talk does not."""
    wanted, got = (
        "".join(w for w in spoken_words(t) if w not in _NO_PART_OF_A_REQUEST) for t in (said, heard)
    )
    runs = SequenceMatcher(None, wanted, got, autojunk=False).get_matching_blocks()
    return sum(run.size for run in runs if run.size > 1) / max(len(wanted), len(got) / 2, 1)


def turn_for(said: str, events: Sequence[Event]) -> str | None:
    """The id of the turn that holds this request."""
    for turn, words in taken(events).items():
        if max(share_heard(said, words), _share_of_letters(said, words)) >= ENOUGH:
            return turn
    return None


def was_turned_down(events: Sequence[Event], ended_at: float) -> bool:
    """Whether speech that ended then has had its verdict, and that was not to answer."""
    return any(
        moment(event) > ended_at and event["reason"] not in _NOT_THE_LAST_WORD
        for event in of_type(events, "ignored")
    )


def decisions(events: Sequence[Event]) -> list[dict]:
    """What is kept of the journal, to explain a miss."""
    return [
        {name: event.get(name) for name in ("type", "reason", "text", "scores")}
        for event in events
        if event["type"] in ("heard", "ignored")
    ]


def request_outcome(said: str, events: Sequence[Event], *, spoke: bool) -> dict:
    """`spoke`: whether the assistant began an answer."""
    turn = turn_for(said, events)
    reasons = [event["reason"] for event in of_type(events, "ignored")]
    telling = [reason for reason in reasons if reason != "no_words"] or reasons
    if turn:
        miss = None if spoke else "taken, but not answered"
    elif taken(events):
        miss = "answered other words"
    else:
        miss = telling[-1] if telling else "no decision in time"
    return {
        "miss": miss,
        "words_right": share_heard(said, taken(events)[turn]) if turn else 0,
        "decisions": decisions(events),
    }


def echo_outcome(reply: str, events: Sequence[Event]) -> dict:
    """One request was made, so any turn after the first is the assistant answering itself."""
    turns = list(taken(events))
    own = [event for event in sounded(events) if event["turn_id"] in turns[:1]]
    return {
        "answered": bool(turns),
        "self_replies": len(turns[1:]),
        "cut_short": bool(turns) and [(e["text"], e["interrupted"]) for e in own] != [(reply, False)],
        "replied": [event["text"] for event in own],
        "decisions": decisions(events),
    }


def barge_in_outcome(said: str, events: Sequence[Event], *, wants_answer: bool) -> dict:
    """The events from when the person began to talk over the reply."""
    stopped = {event["turn_id"] for event in of_type(events, "interrupted")}
    later = [event for event in events if event["turn_id"] not in stopped]
    as_wanted = bool(turn_for(said, later)) if wants_answer else not taken(later)
    return {"worked": bool(stopped) and as_wanted, "stopped": bool(stopped), "decisions": decisions(events)}
