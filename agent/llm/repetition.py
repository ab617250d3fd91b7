"""Keeps the assistant from saying the same thing over and over."""

import re

_LONGEST_PHRASE_LETTERS = 240


def _letters_allowed(phrase_letters: int) -> int:
    """How long a run of one phrase may get. Shorter, and "hip hip hooray" or a chorus is cut off."""
    return max(24, phrase_letters * (5 if phrase_letters < 15 else 3))


class LoopGuard:
    """Compares letters, not words, so it works in scripts without spaces and across changing punctuation."""

    def __init__(self) -> None:
        self.looping = False
        self._letters: list[str] = []
        # For each distance, how many letters in a row have equalled the one that far back.
        self._runs: dict[int, int] = {}

    def feed(self, text: str) -> str:
        """The part of `text` that comes before a loop is certain."""
        for index, character in enumerate(text):
            if not character.isalnum():
                continue
            letter = character.lower()
            before = reversed(self._letters[-_LONGEST_PHRASE_LETTERS:])
            self._runs = {
                distance: self._runs.get(distance, 0) + 1
                for distance, earlier in enumerate(before, 1)
                if earlier == letter
            }
            self._letters.append(letter)
            if any(distance + run > _letters_allowed(distance) for distance, run in self._runs.items()):
                self.looping = True
                return re.sub(r"\s*\S*$", "", text[:index])
        return text


class Resumption:
    """Leaves out the sentences with which a second try repeats what the first one said."""

    def __init__(self, said: str) -> None:
        self._said = _bare(said)
        self._held = ""

    def feed(self, text: str) -> str:
        if not self._said:
            return text
        self._held += text
        while end := re.search(r"[.!?:。！？\n]+", self._held):
            if _bare(self._held[: end.end()]) not in self._said:
                break
            self._held = self._held[end.end() :]
        if _bare(self._held) in self._said:
            return ""
        self._said = ""
        return " " + self._held.lstrip()


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
