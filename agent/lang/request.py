"""What a person asked of a skill, whether a template, the encoder or the model made it out."""

from dataclasses import dataclass
from typing import Generic, TypeVar


@dataclass(frozen=True)
class Request:
    """Each skill's own kind, under requests/, adds its slots."""

    action: str
    # It names a timer, a list or the intercom, so it can hardly be meant for a person.
    is_plain: bool = False
    # The sentence is a request only if the household has the thing of this kind that it names:
    # "how long on the pasta?"
    needs: str | None = None
    confirmed: bool = False  # by a yes to its own question

    @property
    def lacks_a_slot(self) -> bool:
        """Its skill would have to ask for it, so the person may well be about to say it."""
        return False

    @property
    def is_unconditional(self) -> bool:
        """It makes its change at once, and has no place for an "if" or a "when"."""
        return False

    @property
    def own_words(self) -> tuple[str, ...]:
        """The free text that it keeps as it was said."""
        return ()


Own = TypeVar("Own", bound=Request)


@dataclass(frozen=True)
class Outcome(Generic[Own]):
    sentence: str
    # The request that the sentence asks about, which the person's answer completes. Nothing is done yet.
    awaits: Own | None = None
    about: tuple[str, ...] = ()  # the ids that "it", "them" and "the first one" would stand for


@dataclass(frozen=True)
class Exchange(Generic[Own]):
    """The request before this one, as long as nothing else has been said since."""

    request: Own
    outcome: Outcome[Own]
    changed_in: str = ""  # the turn that "cancel that" would undo
