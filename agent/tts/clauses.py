"""Turns a reply, as it streams in, into clauses that a voice can say."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from agent.lang.grammar import grammar_of
from agent.lang.spoken_forms import spelt_out
from agent.runtime.clock import now
from agent.tts import markup
from agent.tts.breaks import Quality, choose_break

# A brisk voice. Guessing too fast costs an extra cut; guessing too slow leaves a gap.
_SPOKEN_CHARS_PER_S = 19
# Even "No," lasts this long, with its pause.
_SHORTEST_CLAUSE_S = 0.45
# Twice what Piper needs on an idle core, since it shares the cores with the model.
_SYNTHESIS_S_PER_WORD = 0.03
# A place to cut is known only a word or two after it, and the next place may be as far again.
_MARGIN_TOKENS = 5
_CODE_NOTICES = {"en": "The code is on the screen."}


@dataclass(frozen=True)
class Clause:
    written: str  # joined, these give back the reply exactly
    spoken: str  # empty when there is nothing to say
    ends_sentence: bool


class ClauseStream:
    """Lets the first clause go as early as it can be said, and later ones as late as leaves no gap."""

    def __init__(self, language: str, rate: float = 1.0, clock: Callable[[], float] = now) -> None:
        self._language = language
        self._grammar = grammar_of(language)
        self._rate = rate
        self._clock = clock
        self._pending = ""
        # Headings and lists are told by the line break before them, which the reply's first line lacks.
        self._lead = "\n"
        self._speaking_until: float | None = None
        self._first_fed_s: float | None = None
        self._feeds = 0

    def feed(self, text: str) -> list[Clause]:
        self._pending += text
        self._feeds += 1
        if self._first_fed_s is None:
            self._first_fed_s = self._clock()
        return self._take_ready(complete=False)

    def flush(self) -> list[Clause]:
        """The rest, once the reply has ended."""
        clauses = self._take_ready(complete=True)
        if self._pending:
            clauses.append(self._take(len(self._pending), ends_sentence=True))
        self._lead = "\n"
        return clauses

    def _take_ready(self, *, complete: bool) -> list[Clause]:
        clauses = []
        # The end of the reply ends its last line, and so its last sentence.
        text = markup.masked(self._pending, complete=complete) + ("\n" if complete else "")
        while found := choose_break(self._lead + text, self._grammar, self._affordable_words()):
            length = found.at - len(self._lead)
            text = text[length:]
            clauses.append(self._take(length, ends_sentence=found.quality == Quality.SENTENCE))
        return clauses

    def _affordable_words(self) -> int | None:
        if self._speaking_until is None or self._first_fed_s is None:
            return None
        now_s = self._clock()
        token_s = (now_s - self._first_fed_s) / self._feeds
        in_hand_s = max(self._speaking_until - now_s - _MARGIN_TOKENS * token_s, 0)
        return int(in_hand_s / _SYNTHESIS_S_PER_WORD)

    def _take(self, length: int, *, ends_sentence: bool) -> Clause:
        written, self._pending = self._pending[:length], self._pending[length:]
        spoken = speakable(self._lead + written, self._language, ends_sentence=ends_sentence)
        self._lead = ""
        if spoken:
            lasts_s = max(len(spoken) / _SPOKEN_CHARS_PER_S, _SHORTEST_CLAUSE_S) / self._rate
            self._speaking_until = max(self._speaking_until or 0, self._clock()) + lasts_s
        return Clause(written, spoken, ends_sentence and bool(spoken))


def speakable(written: str, language: str, *, ends_sentence: bool) -> str:
    """What the voice is given."""
    text = markup.plain(written, _CODE_NOTICES.get(language, ""))
    if not any(character.isalnum() for character in text):
        return ""
    text = spelt_out(text, language)
    text = re.sub(r"\s[-–]+\s|\s*(?:—|--+)\s*|\s\(|\)(?=\s+\w)", ", ", text)
    text = " ".join(re.sub(r'[()"“”„«»]', " ", text).split())
    text = re.sub(r" (?=[.,;:!?](?!\d))", "", text)
    text = re.sub(r",[, ]*(?=[,.;:!?](?!\d))", "", text)
    text = re.sub(r"^(?:[,;:!?…'’ ]|\.(?!\d))+", "", text)
    if ends_sentence and not re.search(r"[.!?…؟।。！？]['’]?$", text):
        text = text.rstrip(",;: ") + "."
    return text
