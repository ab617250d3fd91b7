"""The conversation as the model is given it, read from the room's events."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta

from agent.lang.claims import is_stock_refusal
from agent.llm.prompt import Message
from roomtone.events import Context, Event, Heard, Replied
from roomtone.forgetting import Forgotten, turn_of, turns_holding

# Cut rarely and a lot: every cut moves the start of the prompt, which the server then reads again.
MOST_EVENTS = 400
KEPT_EVENTS = 100
# After this long a silence, the guest at a lobby's tablet is taken to be another person.
GUEST_PAUSE = timedelta(minutes=10)

_Kept = Heard | Replied | Context


class History:
    def __init__(self, events: Iterable[Event] = (), forgotten: Sequence[Forgotten] = ()) -> None:
        self._events: list[_Kept] = []
        self.forgotten = forgotten  # Their turns are hidden, and come back if the forgetting is undone.
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        if isinstance(event, Heard):
            self.erase([event.turn_id or event.id])
        if isinstance(event, _Kept):
            self._events.append(event)
        if len(self._events) > MOST_EVENTS:
            del self._events[:-KEPT_EVENTS]

    def erase(self, turns: Collection[str]) -> None:
        self._events = [event for event in self._events if turn_of(event) not in turns]

    def of_guest(self, asker: str) -> "History":
        """Only their own turns, as a guest and in this visit."""
        turns, since = set(), datetime.now(UTC)
        for event in reversed(self._events):
            if isinstance(event, Heard) and event.as_guest and event.asker == asker:
                if since - event.at > GUEST_PAUSE:
                    break
                since = event.at
                turns.add(turn_of(event))
        return History((event for event in self._events if turn_of(event) in turns), self.forgotten)

    def messages(self, apart_from: str | None = None) -> tuple[Message, ...]:
        """A request that ended in a notice or in silence is left out, or the next would answer it.

        So is one that was refused: a few of those, and a small model refuses everything.
        """
        left_out = self.hidden() | {apart_from}
        events = [event for event in self._events if turn_of(event) not in left_out]
        replies = [event for event in events if isinstance(event, Replied)]
        failed = {
            reply.turn_id
            for reply in replies
            if reply.kind == "notice" or not (reply.text or reply.interrupted)
        }
        failed -= {reply.turn_id for reply in replies if reply.kind == "answer" and reply.text}
        failed |= {reply.turn_id for reply in replies if _is_refusal(reply)}
        return tuple(
            _as_message(event)
            for event in events
            if event.text
            and (isinstance(event, Context) or (event.turn_id not in failed and not _is_notice(event)))
        )

    @property
    def memories(self) -> set[str]:
        """The ids of those that its turns have touched."""
        return {one for event in self._events if isinstance(event, Replied) for one in event.memories}

    @property
    def last_request(self) -> Heard | None:
        return next((event for event in reversed(self._events) if isinstance(event, Heard)), None)

    def last_reply(self, apart_from: str | None = None) -> Replied | None:
        """The latest that was begun. Notices do not count."""
        for reply in reversed(self._events):
            if not isinstance(reply, Replied) or reply.kind == "notice" or turn_of(reply) == apart_from:
                continue
            if self.is_hidden(reply):
                return reply.model_copy(update={"text": "I've forgotten that.", "memories": []})
            if reply.text or reply.interrupted:
                return reply
        return None

    def unanswered(self) -> Heard | None:
        """The request that an earlier agent died in the middle of."""
        last = next((event for event in reversed(self._events) if not isinstance(event, Context)), None)
        return last if isinstance(last, Heard) else None

    def is_hidden(self, event: Event) -> bool:
        # Asked several times in every turn, so only that turn's events are read.
        turn = turn_of(event)
        own = [one for one in self._events if turn_of(one) == turn] if self.forgotten else []
        return any(turn in turns_holding(forgotten, own) for forgotten in self.forgotten)

    def hidden(self) -> set[str]:
        return {turn for forgotten in self.forgotten for turn in turns_holding(forgotten, self._events)}


def _is_refusal(reply: Replied) -> bool:
    is_untold = any(one.reason == "untold" for one in reply.decisions)
    return reply.skill == "unavailable" or is_untold or is_stock_refusal(reply.text)


def _is_notice(event: _Kept) -> bool:
    return isinstance(event, Replied) and event.kind == "notice"


def _as_message(event: _Kept) -> Message:
    if isinstance(event, Context):
        return Message("user", f"(For your information: {event.text})")
    return (
        Message("user", event.text, event.speaker)
        if isinstance(event, Heard)
        else Message("assistant", event.text)
    )
