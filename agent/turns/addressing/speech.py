"""What addressing is told of one stretch of one person's speech. It changes none of it."""

from dataclasses import dataclass

from agent.turns.addressing.rules import STANDS_OUT_DB

# A voice this many times as loud as all before it is somebody nearer. One speaker's stresses stay below it.
NEARER = 2.5


@dataclass(frozen=True)
class Person:
    identity: str
    name: str
    track_sid: str = ""


@dataclass(eq=False)
class Speech:
    """Times are those of `clock.now` at which the sound reached the worker."""

    person: Person
    started_at: float
    ended_at: float  # of the latest speech
    text: str = ""
    # What had already been taken as a request, when the person turned out not to be finished.
    taken: str = ""
    was_called: bool = False  # as it was read at an earlier pause
    is_call_doubtful: bool = False
    paused: bool = False
    is_held: bool = False  # said with the button down
    is_fragment: bool = False  # cut out of speech that went on
    loudest: float = 0.0
    peak_at: float = 0.0  # when it last came near its loudest
    talk_level: float | None = None  # of other talk that its microphone has lately heard
    is_talk_brief: bool = False  # a remark, or a first try that was missed, and no conversation

    @property
    def stands_out(self) -> bool:
        return bool(self.talk_level and self.loudest > self.talk_level * 10 ** (STANDS_OUT_DB / 20))

    @property
    def is_among_talk(self) -> bool:
        return self.talk_level is not None and not self.stands_out

    @property
    def is_alone(self) -> bool:
        """Whether it is one person's words, with a start and an end of their own."""
        return self.stands_out or ((self.talk_level is None or self.is_talk_brief) and not self.is_fragment)


@dataclass(frozen=True)
class OtherTalk:
    level: float
    is_brief: bool
