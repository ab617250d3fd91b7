"""What a plug-in is written against. docs/plugins.md says when each hook runs.

Every function may be plain or `async`. A hook that returns None leaves things as they are.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Concatenate, Final, Literal, Protocol, TypeVar, overload

__all__ = ["DROP", "Answer", "Drop", "Plugin", "Sound", "Turn"]

# Beyond this the room would take the reply for stalled.
_MOST_PATIENCE_S = 60


class Turn(Protocol):
    """The first argument of every tool, hook and output."""

    @property
    def id(self) -> str:
        """The `turn_id` of its events."""

    @property
    def room(self) -> str: ...
    @property
    def speaker(self) -> str: ...
    @property
    def language(self) -> str: ...
    @property
    def is_guest(self) -> bool:
        """A guest is offered no tool, but hooks run for everybody. One that acts or tells should check."""

    def show(self, title: str = "", *, image: bytes | None = None, data: object = None) -> None:
        """Puts a JPEG, PNG or WebP file, or anything that JSON can hold, on the page. It is not spoken."""


@dataclass(frozen=True)
class Sound:
    """Mono, 16-bit, little-endian."""

    pcm: bytes = field(repr=False)
    sample_rate: int

    def __post_init__(self) -> None:
        if not isinstance(self.pcm, bytes) or len(self.pcm) % 2:
            raise ValueError("a Sound's pcm must be bytes, two for each sample")
        if not isinstance(self.sample_rate, int) or not 8000 <= self.sample_rate <= 192000:
            raise ValueError("a Sound's sample_rate must be a whole number from 8000 to 192000")

    @property
    def seconds(self) -> float:
        return len(self.pcm) / 2 / self.sample_rate


@dataclass(frozen=True)
class Answer:
    """Said in the model's place."""

    text: str


class Drop(Enum):
    DROP = "drop"


DROP: Final = Drop.DROP

Point = Literal[
    "before_recognition",
    "after_recognition",
    "before_model",
    "after_model",
    "before_voice",
    "after_voice",
    "text_output",
    "audio_output",
]

_Given = TypeVar("_Given")
_Result = TypeVar("_Result")
_Hook = Callable[[Turn, _Given], _Result | Awaitable[_Result | None] | None]
_OnSound = TypeVar("_OnSound", bound=_Hook[Sound, Sound | Drop])
_OnText = TypeVar("_OnText", bound=_Hook[str, str | Drop])
_OnRequest = TypeVar("_OnRequest", bound=_Hook[str, str | Answer | Drop])
_TakesText = TypeVar("_TakesText", bound=_Hook[str, object])
_TakesSound = TypeVar("_TakesSound", bound=_Hook[Sound, object])
_Tool = TypeVar("_Tool", bound=Callable[Concatenate[Turn, ...], object])
_Function = TypeVar("_Function", bound=Callable[..., object])


@dataclass(frozen=True)
class Registration:
    """For the host to read."""

    point: Point | Literal["tool", "skill"]
    function: Callable[..., object]
    needs_yes: bool = False
    speaks: bool = False
    examples: tuple[str, ...] = ()


class Plugin:
    """Make one at the top of a file, and use its methods as decorators."""

    def __init__(self, *, patience_s: float = 2.0) -> None:
        """`patience_s` is how long one call of a hook or an output may take."""
        if not 0 < patience_s <= _MOST_PATIENCE_S:
            raise ValueError(f"patience_s must be above 0 and at most {_MOST_PATIENCE_S}")
        self.patience_s = patience_s
        self.registrations: list[Registration] = []

    @overload
    def tool(self, function: _Tool, /) -> _Tool: ...
    @overload
    def tool(self, /, *, needs_yes: bool = False, speaks: bool = False) -> Callable[[_Tool], _Tool]: ...
    def tool(
        self, function: _Tool | None = None, /, *, needs_yes: bool = False, speaks: bool = False
    ) -> _Tool | Callable[[_Tool], _Tool]:
        """Offers a function to the model, by its name, its docstring and its parameters' types."""

        def register(function: _Tool) -> _Tool:
            self.registrations.append(Registration("tool", function, needs_yes, speaks))
            return function

        return register if function is None else register(function)

    def skill(self, *examples: str) -> Callable[[_TakesText], _TakesText]:
        """Answers requests that mean what one of these sentences does. It is given their words."""
        if not examples or not all(isinstance(one, str) and one.strip() for one in examples):
            raise ValueError('a skill needs example sentences, as in @plugin.skill("Flip a coin")')

        def register(function: _TakesText) -> _TakesText:
            self.registrations.append(Registration("skill", function, examples=examples))
            return function

        return register

    def before_recognition(self, function: _OnSound) -> _OnSound:
        """The sound of a spoken request. Other sound is recognised in its place."""
        return self._add("before_recognition", function)

    def after_recognition(self, function: _OnText) -> _OnText:
        """The words of a spoken request, before they are journaled or acted on."""
        return self._add("after_recognition", function)

    def before_model(self, function: _OnRequest) -> _OnRequest:
        """A request, spoken or not, that the model is about to be asked."""
        return self._add("before_model", function)

    def after_model(self, function: _OnText) -> _OnText:
        """The model's whole answer. The voice waits for it."""
        return self._add("after_model", function)

    def before_voice(self, function: _OnText) -> _OnText:
        """One clause, as the voice is to say it. What the page shows stays the same."""
        return self._add("before_voice", function)

    def after_voice(self, function: _OnSound) -> _OnSound:
        """The sound of one clause."""
        return self._add("after_voice", function)

    def text_output(self, function: _TakesText) -> _TakesText:
        """Each clause as written, when it begins to play. Nothing waits for it."""
        return self._add("text_output", function)

    def audio_output(self, function: _TakesSound) -> _TakesSound:
        """The assistant's speech, in short pieces as they are played. Nothing waits for it."""
        return self._add("audio_output", function)

    def _add(self, point: Point, function: _Function) -> _Function:
        self.registrations.append(Registration(point, function))
        return function
