"""How fast a language model is on this box, and whether one can talk with it."""

from dataclasses import dataclass
from typing import ClassVar

# A voice says about this many tokens a second. A model that writes fewer leaves gaps inside its replies.
SPEECH_TOKENS_PER_S = 4.0
# With the conversation cached, a turn still reads its request and writes a clause before a word is heard.
REQUEST_TOKENS = 40
FIRST_CLAUSE_TOKENS = 8
# Past this, every answer begins with a phrase that fills the wait.
LONGEST_USUAL_WAIT_S = 3.0


@dataclass(frozen=True)
class Speed:
    reads_per_s: float  # tokens
    writes_per_s: float

    REMEDY: ClassVar = (
        "Close busy programs, set ROOMTONE_LLM_MODEL to a smaller model, or set ROOMTONE_LLM_URL to a "
        "server on a faster box."
    )

    @property
    def usual_wait_s(self) -> float:
        return REQUEST_TOKENS / self.reads_per_s + FIRST_CLAUSE_TOKENS / self.writes_per_s

    @property
    def is_too_slow(self) -> bool:
        return self.writes_per_s < SPEECH_TOKENS_PER_S or self.usual_wait_s > LONGEST_USUAL_WAIT_S

    @property
    def verdict(self) -> str:
        opening = "The language model is too slow to talk with here: it" if self.is_too_slow else "It"
        return (
            f"{opening} reads {self.reads_per_s:.0f} tokens a second and writes {self.writes_per_s:.1f}, "
            f"so an answer begins after about {self.usual_wait_s:.1f} s."
        )
