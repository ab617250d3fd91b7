"""Finds the assistant's name in what was said, and tells a call from talk about it."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from agent.lang import phrasing
from agent.lang.words import word_set, words_of
from roomtone.phonetics import likeness, sounds_of, syllables

# Lower, and "Jennifer" calls Juniper; higher, and "Geniper" does not.
SAME_NAME = 0.86
# Words this like it, at either end of a sentence, are worth a second reading.
NEAR_NAME = 0.66
# So many can be one request with a breath in it, whatever full stops the recogniser has put in.
FEW_WORDS = 8
# More than anybody says before a pause. Comparing every word of a longer text would stall the other rooms.
LONG_TEXT_WORDS = 60
Place = Literal["alone", "start", "end", "mentioned", "nearly", "another", "absent"]

# After these, a name is the object of the sentence.
_TAKES_AN_OBJECT = word_set(
    "about with without to for from of at by than a an the some my our your their and or is was be "
    "called named call calls ask asked asks asking tell told tells say says said saying use used uses using "
    "try tried love loves hate hates like likes prefer unplug unplugged plant planted buy bought meet met "
    "hear heard seen see word name assistant de du le la avec von mit dem den con el"
)
# After these too, unless a question has moved their object: "what's the weather like".
_MAY_BE_STRANDED = word_set("like of for from about with is was")
# "We parked on Juniper Close."
_BEFORE_A_PLACE = word_set("on in into onto near along down up off past behind opposite")
_TELLS_OF_IT = word_set(
    "and or but never always just really only also still even often usually sometimes actually probably "
    "said told got gave took went made kept thought knew heard woke understood forgot can't cannot won't "
    "doesn't didn't isn't wasn't hasn't couldn't wouldn't shouldn't who that est ist es"
)
_BARE_VERBS = word_set(
    "be do have not hear know understand listen work seem sound grow come see need like a its"
)
_PLURALS = word_set("lights lamps blinds news headlines seconds minutes hours timers alarms reminders lists")
# "Juniper is the name of a shrub."
_DEFINES = word_set(
    "name word one thing only same best worst most main assistant speaker favourite favorite "
    "that which who i we"
)
_TIMES_OF_DAY = word_set("good morning afternoon evening")
_AFTER_A_CALL = phrasing.OPENERS | word_set("thanks thank you")
_ONLY_CALLS = phrasing.CALLS | word_set("a k kay")  # What is left of a soft "hey" or "okay".
_GREETINGS = word_set(
    "hi hello good morning afternoon evening night goodnight bye goodbye thanks thank you yes no please "
    "stop quiet louder quieter softer slower faster"
)
_MISREAD_HUMS = word_set("i'm am an on in")  # What an "um" is written as, with only a name to go by.
_WORD = re.compile(r"(\w+(?:['’]\w+)*)(\W*)")


@dataclass(frozen=True)
class Naming:
    place: Place
    score: float = 0.0
    said: str = ""  # the part of the text that was said to the assistant
    request: str = ""  # the same, without the name

    @property
    def is_call(self) -> bool:
        return self.place in ("alone", "start", "end")


@dataclass(frozen=True)
class _Word:
    text: str
    start: int
    end: int  # after its punctuation
    marks: str
    is_capital: bool

    @property
    def ends_sentence(self) -> bool:
        return any(mark in self.marks for mark in ".?!…。？！")

    @property
    def ends_clause(self) -> bool:
        return self.ends_sentence or any(
            mark in self.marks for mark in (",", ":", ";", "—", " -", "，", "、")
        )


class Name:
    def __init__(self, phrase: str | None) -> None:
        self.written = (phrase or "").title()
        words = [word.text for word in _split(phrase or "")]
        self._sounds = sounds_of(words)
        # Each reading is looked at several times.
        self.find = lru_cache(maxsize=16)(self._find)
        self._most_words = len(words) + 2
        # Scripts without spaces give a whole clause as one word.
        self._unspaced = phrase if phrase and min(map(ord, phrase)) >= 0x2E80 else None

    def find_after(self, earlier: str, text: str) -> Naming:
        """A name that brings no request of its own belongs to the one just before it."""
        naming = self.find(text)
        is_bare = naming.is_call and _AFTER_A_CALL.issuperset(words_of(naming.request))
        joined = self.find(f"{earlier} {text}") if earlier and is_bare else naming
        return joined if joined.place == "end" else naming

    def mended(self, text: str) -> str:
        """With the name in place of the words that are most like it."""
        words = _split(text)
        first, (_, after) = max(self._spans(words).items(), key=lambda span: span[1][0])
        return (
            text[: words[first].start] + self.written + words[after - 1].marks + text[words[after - 1].end :]
        )

    def _find(self, text: str, *, is_rest: bool = False) -> Naming:
        if self._unspaced:
            text = text.replace(self._unspaced, f" {self._unspaced} ").strip()
        words = _split(text)
        best = Naming("absent", said=text, request=text)
        spans = self._spans(words)
        for first, (score, after) in spans.items():
            if any(spans[inner][0] >= score for inner in range(first + 1, after) if inner in spans):
                continue  # The name is in there, with a short word before it.
            naming = _placed(text, words, first, after, score) if score >= SAME_NAME else None
            if naming and naming.place == "end" and not is_rest:
                return _joined(naming, self._find(text[words[after - 1].end :], is_rest=True))
            if naming and naming.is_call:
                return naming
            if naming:
                best = Naming("mentioned", score, text, text)
            elif best.place == "absent" and score > best.score:
                best = Naming("absent", score, text, text)
        if best.place != "absent" or not spans:
            return best
        if any(self._is_near(words, first) for first in spans):
            return replace(best, place="nearly")
        shorter = (words[first].text for first in spans if self._is_too_short(words[first]))
        is_another = any(self._likeness([word]) >= NEAR_NAME for word in shorter)
        return replace(best, place="another") if is_another else best

    def _spans(self, words: list[_Word]) -> dict[int, tuple[float, int]]:
        """The likeness and the end of what begins at each word. A long text is searched at its ends."""
        places = list(range(len(words) if self._sounds else 0))
        if len(places) > LONG_TEXT_WORDS:
            del places[FEW_WORDS:-FEW_WORDS]
        return {first: self._best_from(words, first) for first in places}

    def _likeness(self, words: list[str]) -> float:
        heard = sounds_of(words)
        return likeness(self._sounds, heard) if abs(len(heard) - len(self._sounds)) <= 3 else 0.0

    def _is_too_short(self, word: _Word) -> bool:
        """A shorter word that stands by itself is another name: "Junior"."""
        return word.ends_clause and syllables(sounds_of([word.text])) < syllables(self._sounds)

    def _is_near(self, words: list[_Word], first: int) -> bool:
        """A misread name may have swallowed the word after it, so only the start is compared."""
        is_at_an_end = first - _sentence_start(words, first) < 2 or any(
            word.ends_sentence or word is words[-1] for word in words[first : first + 3]
        )
        heard, size = sounds_of([word.text for word in words[first : first + 3]]), len(self._sounds)
        if not is_at_an_end or self._is_too_short(words[first]):
            return False
        return any(
            likeness(self._sounds, heard[:length]) >= NEAR_NAME for length in (size - 1, size, size + 1)
        )

    def _best_from(self, words: list[_Word], first: int) -> tuple[float, int]:
        """A name may be written as several words, or several as one."""
        best = (0.0, first + 1)
        for after in range(first + 1, min(len(words), first + self._most_words) + 1):
            score = round(self._likeness([word.text for word in words[first:after]]), 2)
            best = max(best, (score, after), key=lambda each: each[0])
        return best


def invites_a_name(text: str) -> bool:
    """Whether it is a request or a greeting, so that a name after it says whom it was for."""
    words = words_of(text)
    return phrasing.is_worded_as_request(text) or (len(words) > 1 and _GREETINGS.issuperset(words))


def _joined(first: Naming, second: Naming) -> Naming:
    """What follows a name that came last is other talk, unless it calls again with something new."""
    if second.place not in ("start", "end") or words_of(second.request) == words_of(first.request):
        return first
    request = f"{first.request.rstrip('.')}. {second.request}".replace("?.", "?")
    return replace(second, said=f"{first.said} {second.said}", request=request)


def _split(text: str) -> list[_Word]:
    return [
        _Word(
            found[1].casefold().replace("’", "'"), found.start(), found.end(), found[2], found[1][0].isupper()
        )
        for found in _WORD.finditer(text)
    ]


def _placed(text: str, words: list[_Word], first: int, after: int, score: float) -> Naming:
    name, following = words[after - 1], words[after:]
    start = _sentence_start(words, first)
    before = [word.text for word in words[start:first]]
    if name.text.endswith("'s"):
        return Naming("mentioned")
    around = [word.text for word in [*words[:first], *following]]
    if _ONLY_CALLS.issuperset(around) or (first == len(around) == 1 and around[0] in _MISREAD_HUMS):
        return Naming("alone", score, text)
    if phrasing.is_closing(rest := text[: words[first].start] + text[name.end :], reply_asks=True):
        return Naming("end", score, text, rest)
    is_first = (phrasing.OPENERS | _TIMES_OF_DAY).issuperset(before)
    if start and phrasing.OPENERS.issuperset(before) and _AFTER_A_CALL.issuperset(w.text for w in following):
        for opening in (*([0] if start <= FEW_WORDS else []), words[_sentence_start(words, start - 1)].start):
            if invites_a_name(earlier := text[opening : words[start].start].rstrip()):
                return Naming("end", score, text[opening:], earlier)
        if not following:
            return Naming("alone", score, text[words[start].start :])
    was_hailed = is_first and not word_set("hey hi hello ok okay").isdisjoint(before)
    is_first = is_first or (first == 1 and before == ["a"])  # What is left of a soft "hey".
    # Other talk may run into a request with no full stop between.
    breaks_in = (
        not is_first
        and words[first - 1].text not in _TAKES_AN_OBJECT
        and (name.ends_clause or words[first - 1].text not in phrasing.AUXILIARIES)
        and not (name.ends_sentence and phrasing.opens_a_request(before))
        and phrasing.opens_a_request([word.text for word in following])
        and (name.ends_clause or words[first - 1].text not in _BEFORE_A_PLACE or not following[0].is_capital)
    )
    if following and (is_first or breaks_in) and _is_spoken_to(name, following, was_hailed):
        return Naming("start", score, text[words[start if is_first else first].start :], text[name.end :])
    if first and (name.ends_sentence or _AFTER_A_CALL.issuperset(word.text for word in following)):
        start = _sentence_start(words, first - 1)
        if _ends_a_request(words[start:first], name):
            # With talk after it, talk before it is likely the same.
            opening = words[start].start if following else 0
            request = text[opening : words[first].start].rstrip(" ,-—")
            return Naming("end", score, text[opening : name.end].strip(), request)
    return Naming("mentioned")


def _sentence_start(words: list[_Word], place: int) -> int:
    while place and not words[place - 1].ends_sentence:
        place -= 1
    return place


def _is_spoken_to(name: _Word, following: list[_Word], was_hailed: bool) -> bool:
    """With the name in front: "Juniper is it raining" is, and "Juniper is a shrub" is not."""
    sentence = following[: next((n + 1 for n, word in enumerate(following) if word.ends_sentence), None)]
    words = [word.text for word in sentence]
    asks = "?" in sentence[-1].marks
    if name.ends_clause:
        describes_it = words[0] in word_set("our the my which who") and any(
            word.ends_clause and then.text in phrasing.AUXILIARIES | _TELLS_OF_IT
            for word, then in pairwise(sentence)
        )
        is_in_a_list = words[1:2] == ["and"] and not phrasing.AUXILIARIES.isdisjoint(words[3:])
        return not describes_it and (phrasing.opens_a_request(words) or not is_in_a_list)
    if words[0] in phrasing.AUXILIARIES:
        names_a_subject = len(sentence) > 2 and sentence[1].is_capital and not words[1].endswith("'s")
        return asks or names_a_subject or _is_a_question(words)
    if words[0] in _TELLS_OF_IT:
        return words[0] in ("who", "just") and phrasing.opens_a_request(words)
    if (
        phrasing.opens_a_request(words)
        or words[0].split("'")[0] in phrasing.SUBJECTS
        or words[0] in _GREETINGS
    ):
        return True
    return was_hailed or not any(map(_is_finite_verb, words[:3]))


def _is_a_question(words: list[str]) -> bool:
    """Whether the verb in front has a subject after it, and so does not belong to the name before it."""
    verb, rest = words[0], words[1:]
    if not rest or verb in ("am", "are", "were", "do", "have") or rest[0] in phrasing.SUBJECTS:
        return bool(rest)
    if verb not in ("is", "was", "has", "had"):
        return len(rest) > 1 and rest[0] not in phrasing.COMMANDS | _TELLS_OF_IT | _BARE_VERBS
    return rest[0] in ("the", "my", "our") and len(rest) > 2 and _DEFINES.isdisjoint(rest)


def _is_finite_verb(word: str) -> bool:
    return word in phrasing.AUXILIARIES | _TELLS_OF_IT or (
        len(word) > 3 and word.endswith(("s", "ed")) and word not in _PLURALS
    )


def _ends_a_request(sentence: list[_Word], name: _Word) -> bool:
    """With the name last: "What time is it Juniper" does, and "Have you tried Juniper?" does not."""
    words, last = [word.text for word in sentence], sentence[-1]
    if last.ends_clause:
        introduces_it = last.text in word_set("called named name assistant said say says word")
        return not introduces_it or phrasing.opens_a_request(words)
    if (_GREETINGS | phrasing.OPENERS).issuperset(words):
        return True
    if last.text in _TAKES_AN_OBJECT:
        # But "what is juniper", and "what do you think of Juniper".
        is_stranded = last.text in _MAY_BE_STRANDED and not phrasing.QUESTION_WORDS.isdisjoint(words[:1])
        asks_an_opinion = last.text in ("of", "about") and not word_set("do does did").isdisjoint(words[:3])
        return is_stranded and len(words) > 3 and "you" not in words and not asks_an_opinion
    return phrasing.opens_a_request(words)
