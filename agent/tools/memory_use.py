"""Which memories a turn has touched, so that forgetting one can erase the turn."""

from dataclasses import dataclass, field

from roomtone.forgetting import words_in
from roomtone.household import Memory

# A shorter number is as likely to be a time or an amount.
_CODE_DIGITS = 3


@dataclass
class MemoryUse:
    ids: set[str] = field(default_factory=set)  # stored, told, or put in its prompt
    in_history: list[Memory] = field(default_factory=list)  # The model can read these in earlier turns.

    def marks(self, request: str, reply: str) -> list[str]:
        repeated = {memory.id for memory in self.in_history if _is_repeated(memory, request, reply)}
        return sorted(self.ids | repeated)


def _is_repeated(memory: Memory, request: str, reply: str) -> bool:
    fact, asked = set(words_in(memory.text)), set(words_in(request))
    told = fact & set(words_in(reply)) - asked
    has_code = any(word.isdigit() and len(word) >= _CODE_DIGITS for word in told)
    return has_code or (bool(told) and len(told | fact & asked) >= max(2, len(fact) / 2))
