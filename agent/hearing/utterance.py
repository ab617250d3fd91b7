"""One stretch of one person's speech, from its first sound until it is a request or nothing."""

from dataclasses import dataclass, field

from agent.hearing.dictation import Dictation
from agent.hearing.words import words_of
from roomtone.events import new_id


@dataclass(frozen=True)
class Person:
    identity: str
    name: str
    track_sid: str = ""


@dataclass(eq=False)
class Utterance:
    """Times are those of `time.monotonic` at which the sound reached the worker."""

    person: Person
    dictation: Dictation
    started_at: float
    ended_at: float  # of the latest speech
    turn_id: str = field(default_factory=new_id)
    text: str = ""
    read_at: float = 0.0
    voiced_windows: int = 0
    loudest: float = 0.0
    paused: bool = False
    # What had already been taken as a request, when the person turned out not to be finished.
    taken: str = ""

    @property
    def new_words(self) -> list[str]:
        words, taken = words_of(self.text), words_of(self.taken)
        # "Twenty... five" is read as 20, and then as 25.
        number_grew = (
            len(words) == len(taken) > 0 and words[-1] != taken[-1] and (words[-1] + taken[-1]).isdigit()
        )
        return words[-1:] if number_grew else words[len(taken) :]
