"""The conversation as the model is given it, read from the room's events."""

from collections.abc import Iterable

from agent.thinking import Message
from roomtone.events import Event, Heard, Replied

# Cut rarely and a lot: every cut moves the start of the prompt, which the server then reads again.
MOST_EVENTS = 400
KEPT_EVENTS = 100


class History:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._events: list[Heard | Replied] = []
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        if isinstance(event, Heard):
            self._events = self._without(event.turn_id)
        if isinstance(event, Heard | Replied):
            self._events.append(event)
        if len(self._events) > MOST_EVENTS:
            del self._events[:-KEPT_EVENTS]

    def messages(self, apart_from: str | None = None) -> tuple[Message, ...]:
        """A request that ended in nothing but a notice is left out, or it would be answered with the next."""
        events = self._without(apart_from)
        replies = [event for event in events if isinstance(event, Replied)]
        failed = {reply.turn_id for reply in replies if reply.kind == "notice"}
        failed -= {reply.turn_id for reply in replies if reply.kind == "answer" and reply.text}
        return tuple(
            Message("user", event.text, event.speaker)
            if isinstance(event, Heard)
            else Message("assistant", event.text)
            for event in events
            if event.text
            and event.turn_id not in failed
            and (isinstance(event, Heard) or event.kind != "notice")
        )

    def unanswered(self) -> Heard | None:
        """The request that an earlier agent died in the middle of."""
        last = self._events[-1] if self._events else None
        return last if isinstance(last, Heard) else None

    def _without(self, turn_id: str | None) -> list[Heard | Replied]:
        return [event for event in self._events if turn_id is None or event.turn_id != turn_id]
