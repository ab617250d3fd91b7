"""State that must outlast this agent by a minute or two. The token server hands it to the next one."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from agent.runtime import clock
from roomtone.events import Tool
from roomtone.link import Keep

Value = TypeVar("Value")


class Kept:
    def __init__(self, send: Callable[[Keep], object] = lambda _: None) -> None:
        self.send = send
        self._messages: dict[str, tuple[Keep, float]] = {}

    def take_over(self, messages: Iterable[Keep]) -> None:
        self._messages = {message.name: (message, clock.now()) for message in messages}

    def send_again(self) -> None:
        """For a token server that has restarted, or has missed a change."""
        for name in self._messages:
            self.send(self.get(name) or Keep(name=name))

    def clear(self) -> None:
        for name in self._messages:
            self.put(Keep(name=name))

    def put(self, message: Keep, *, quietly: bool = False) -> None:
        self._messages[message.name] = (message, clock.now())
        if not quietly:
            self.send(message)

    def get(self, name: str) -> Keep | None:
        """With the time that it has left."""
        message, since_s = self._messages.get(name, (Keep(name=name), 0.0))
        message = message.after(clock.now() - since_s)
        return message if message.for_s > 0 else None


class Slot(Generic[Value]):
    def __init__(self, kept: Kept, name: str, shape: TypeAdapter[Value]) -> None:
        self._kept, self._name, self._shape = kept, name, shape

    @property
    def value(self) -> Value | None:
        message = self._kept.get(self._name)
        return self._shape.validate_python(message.value) if message else None

    @property
    def unanswered(self) -> Tool | None:
        """While the call that it is about may still be answered."""
        message = self._kept.get(self._name)
        return message.unanswered if message and message.answer_within_s > 0 else None

    def put(self, value: Value, for_s: float, unanswered: Tool | None = None, within_s: float = 0) -> None:
        data = self._shape.dump_python(value, mode="json")
        self._kept.put(
            Keep(name=self._name, value=data, for_s=for_s, unanswered=unanswered, answer_within_s=within_s)
        )

    def drop(self, *, quietly: bool = False) -> None:
        if self._kept.get(self._name):
            self._kept.put(Keep(name=self._name), quietly=quietly)
