"""Holds back a model's claim to have done something, in a turn where nothing has run."""

import re

from agent.lang.claims import Claims

_CLAUSE_END = re.compile(r"[,.;:!?\n](?=\s)|[.!?]$")


class BluffGuard:
    """It lets text through no later than the voice would cut a clause from it."""

    def __init__(self, request: str, language: str) -> None:
        self._claims = Claims(request, language)
        self._clause = ""
        self._passed = 0  # characters of it
        self.has_caught = False  # From then on nothing passes: the rest would build on the claim.

    def passed(self, text: str) -> str:
        if self.has_caught:
            return ""
        self._clause += text
        out = ""
        while (end := _CLAUSE_END.search(self._clause, self._passed)) and not self.has_caught:
            out += self._end_clause(end.end())
        if (
            not self.has_caught
            and self._claims.is_safe_so_far(self._clause)
            and not self._claims.is_claim(self._clause)
        ):
            out, self._passed = out + self._clause[self._passed :], len(self._clause)
        return out

    def rest(self) -> str:
        return "" if self.has_caught else self._end_clause(len(self._clause))

    def _end_clause(self, end: int) -> str:
        clause, self._clause = self._clause[:end], self._clause[end:]
        passed, self._passed = self._passed, 0
        self.has_caught = self._claims.is_claim(clause)
        return "" if self.has_caught else clause[passed:]
