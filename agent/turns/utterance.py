"""One stretch of one person's speech, from its first sound until it is a request or nothing."""

from dataclasses import dataclass, field

from agent.audio.samples import Samples
from agent.lang.words import words_of
from agent.stt.fallback import FallbackStream
from agent.turns.addressing.rules import Verdict
from agent.turns.addressing.speech import Speech
from roomtone.events import new_id


@dataclass(eq=False, kw_only=True)
class Utterance(Speech):
    """With its sound. Only its own microphone's listener writes to it: the floor returns verdicts."""

    stt_stream: FallbackStream
    turn_id: str = field(default_factory=new_id)
    read_at: float = 0.0
    voiced_windows: int = 0
    samples: int = 0  # given to the STT stream
    # How far it had got when it last stood above any talk behind it.
    loud_samples: int = 0
    loud_at: float = 0.0
    clarity_db: float = 0.0  # above its microphone's noise
    is_over_echo: bool = False  # which hides all but its loudest sounds
    # How far it had got when it was taken as a request.
    taken_samples: int = 0
    taken_voiced_windows: int = 0
    summons: Samples | None = None  # the sound of the name alone, if that came just before

    def go_on(self) -> None:
        """It was taken as a request, but more is coming."""
        self.taken, self.taken_samples, self.taken_voiced_windows = (
            self.text,
            self.samples,
            self.voiced_windows,
        )

    def scores(self, verdict: Verdict) -> dict[str, float]:
        return {**verdict.scores, "clarity_db": round(self.clarity_db, 1)}

    def is_background(self, verdict: Verdict) -> bool:
        """Whether it is probably other people's talk, and so is read sparingly."""
        is_in_talk = self.is_among_talk and not self.is_alone
        return verdict.interest == "background" or (verdict.interest == "unknown" and is_in_talk)

    @property
    def new_words(self) -> list[str]:
        words, taken = words_of(self.text), words_of(self.taken)
        # "Twenty... five" is read as 20, and then as 25.
        number_grew = (
            len(words) == len(taken) > 0 and words[-1] != taken[-1] and (words[-1] + taken[-1]).isdigit()
        )
        return words[-1:] if number_grew else words[len(taken) :]
