"""A request to stop, repeat or undo, or to change the voice."""

from dataclasses import dataclass

from agent.lang.request import Request


@dataclass(frozen=True)
class ControlRequest(Request):
    all: bool = False  # as far as it goes
    again: bool = False  # say the last reply once more, in the changed voice
    level: float | None = None  # of the volume, from 0 to 10
    id: str = ""  # of the turn that "that" stands for

    @property
    def is_unconditional(self) -> bool:
        return self.action not in ("stop", "repeat")
