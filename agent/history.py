"""The conversation as the model is given it, read from the room's events."""

from collections.abc import Iterable

from agent.thinking import Message
from roomtone.events import Context, Event, Heard, Replied

# Cut rarely and a lot: every cut moves the start of the prompt, which the server then reads again.
MOST_EVENTS = 400
KEPT_EVENTS = 100

_Kept = Heard | Replied | Context


class History:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._events: list[_Kept] = []
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        if isinstance(event, Heard):
            self._events = self._without(event.turn_id)
        if isinstance(event, _Kept):
            self._events.append(event)
        if len(self._events) > MOST_EVENTS:
            del self._events[:-KEPT_EVENTS]

    def messages(self, apart_from: str | None = None) -> tuple[Message, ...]:
        """A request that ended in a notice or in silence is left out, or the next would answer it."""
        events = self._without(apart_from)
        replies = [event for event in events if isinstance(event, Replied)]
        failed = {
            reply.turn_id
            for reply in replies
            if reply.kind == "notice" or not (reply.text or reply.interrupted)
        }
        failed -= {reply.turn_id for reply in replies if reply.kind == "answer" and reply.text}
        return tuple(
            _as_message(event)
            for event in events
            if event.text
            and (isinstance(event, Context) or (event.turn_id not in failed and not _is_notice(event)))
        )

    @property
    def last_reply(self) -> str:
        replies = (event for event in reversed(self._events) if isinstance(event, Replied))
        return next((reply.text for reply in replies if reply.text and reply.kind != "notice"), "")

    def unanswered(self) -> Heard | None:
        """The request that an earlier agent died in the middle of."""
        last = next((event for event in reversed(self._events) if not isinstance(event, Context)), None)
        return last if isinstance(last, Heard) else None

    def _without(self, turn_id: str | None) -> list[_Kept]:
        return [event for event in self._events if turn_id is None or event.turn_id != turn_id]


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
