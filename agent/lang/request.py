"""What a person asked for, whether a template or the model made it out."""

from dataclasses import dataclass, field
from typing import Literal

from agent.lang.when import Clock, Day
from roomtone.household import ListItem, Memory, Timer

Kind = Literal["timer", "alarm", "reminder"]
Need = Literal["timer", "list", "item", "memory", "room"]


@dataclass(frozen=True)
class Match:
    action: str
    # It names a timer, a list or the intercom, so it can hardly be meant for a person.
    is_plain: bool = False
    # The sentence is a request only if the household has what it names: "how long on the pasta?"
    needs: Need | None = None
    all: bool = False

    kind: Kind | None = None
    label: str = ""
    seconds: int | None = None
    by: int | None = None  # seconds to add, or if negative to take off
    clock: Clock | None = None
    day: Day | None = None
    to_day: Day | None = None  # where one is moved to; `day` then picks it
    waking: bool = False
    # A timer that is picked by its length, or an alarm by its time.
    of_seconds: int | None = None
    of_clock: Clock | None = None
    id: str = ""  # of the timer, or for an undo the turn, that "that" stands for

    list: str = ""
    items: tuple[str, ...] = ()
    sought: str = ""  # "is there milk on the list?"
    room: str = ""
    text: str = ""
    again: bool = False  # say the last reply once more, in the changed voice
    confirmed: bool = False
    among: tuple[str, ...] = ()  # the ids of the things that a question named; its answer means no others


@dataclass(frozen=True)
class Known:
    """What the household has, as far as it bears on reading a sentence."""

    rooms: list[str] = field(default_factory=list)
    timers: list[Timer] = field(default_factory=list)
    lists: dict[str, list[ListItem]] = field(default_factory=dict)
    memories: list[Memory] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    sentence: str
    # The request that the sentence asks about, which the person's answer completes.
    awaits: Match | None = None
    timer_id: str = ""  # what "make it twenty minutes" would change
