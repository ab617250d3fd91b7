"""One stretch of one person's speech, from its first sound until it is a request or nothing."""

from dataclasses import dataclass, field
from typing import Literal

from agent.attention.rules import STANDS_OUT_DB, Verdict
from agent.hearing.dictation import Call
from agent.hearing.falling_back import FallingBack
from agent.hearing.mel import Samples
from agent.hearing.words import words_of
from roomtone.events import new_id

# It is for the assistant, may turn out to be, is too short to tell, or is not.
Interest = Literal["addressed", "likely", "unknown", "background"]


@dataclass(frozen=True)
class Person:
    identity: str
    name: str
    track_sid: str = ""


@dataclass(eq=False)
class Utterance:
    """Times are those of `time.monotonic` at which the sound reached the worker."""

    person: Person
    dictation: FallingBack
    started_at: float
    ended_at: float  # of the latest speech
    turn_id: str = field(default_factory=new_id)
    text: str = ""
    read_at: float = 0.0
    voiced_windows: int = 0
    samples: int = 0  # given to the dictation
    loudest: float = 0.0
    # How far it had got when it last stood above any talk behind it.
    loud_samples: int = 0
    loud_at: float = 0.0
    peak_at: float = 0.0  # when it last came near its loudest
    clarity_db: float = 0.0  # above its microphone's noise
    paused: bool = False
    is_held: bool = False  # said with the button down
    is_over_echo: bool = False  # which hides all but its loudest sounds
    # What had already been taken as a request, when the person turned out not to be finished.
    taken: str = ""
    taken_samples: int = 0
    taken_voiced_windows: int = 0
    verdict: Verdict | None = None  # on the latest reading
    accepted: Verdict | None = None  # it stands, however the words are read later
    interest: Interest = "unknown"
    talk_level: float | None = None  # of other talk that its microphone has lately heard
    is_talk_brief: bool = False  # a remark, or a first try that was missed, and no conversation
    is_fragment: bool = False  # cut out of speech that went on
    summons: Samples | None = None  # the sound of the name alone, if that came just before
    was_called: bool = False  # as it was read at an earlier pause
    call: Call | None = None  # in a room that listens for the assistant's name

    def go_on(self) -> None:
        """It was taken as a request, but more is coming."""
        self.taken, self.taken_samples, self.taken_voiced_windows = (
            self.text,
            self.samples,
            self.voiced_windows,
        )

    @property
    def said(self) -> str:
        """Its words, without those of other talk that ran into them."""
        return self.verdict.said if self.verdict else self.text

    @property
    def scores(self) -> dict[str, float]:
        return {**(self.verdict.scores if self.verdict else {}), "clarity_db": round(self.clarity_db, 1)}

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

    @property
    def is_dim(self) -> bool:
        """Whether it is probably other people's talk, and so is read sparingly."""
        is_in_talk = self.is_among_talk and not self.is_alone
        return self.interest == "background" or (self.interest == "unknown" and is_in_talk)

    @property
    def new_words(self) -> list[str]:
        words, taken = words_of(self.text), words_of(self.taken)
        # "Twenty... five" is read as 20, and then as 25.
        number_grew = (
            len(words) == len(taken) > 0 and words[-1] != taken[-1] and (words[-1] + taken[-1]).isdigit()
        )
        return words[-1:] if number_grew else words[len(taken) :]
