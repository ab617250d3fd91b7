"""What an English request still lacks. A wrong guess here only costs a second's wait."""

from collections.abc import Callable
from itertools import dropwhile

from agent.lang.phrasing import AUXILIARIES, OPENERS, QUESTION_WORDS
from agent.lang.words import word_set

_BE = word_set("is are was were")
_SUBJECTS = word_set("i you we he she they it there")
_DETERMINERS = word_set("a an the my your our his their")
_LINKS = word_set("of with some any another every")
_NUMBERS = word_set(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred"
)
_UNITS = word_set("ounce inch pound litre liter gram")
_GRADED = word_set(
    "big cheap clean close cold cool dark deep early easy fast fresh full funny hard healthy heavy high hot "
    "large long loud low near new nice old quick quiet rich safe short simple slow small soft strong tall "
    "warm wet wide young"
)
_ADJECTIVES = _GRADED | word_set(
    "some good best better bad worst great lots few little whole half single double triple extra medium "
    "next last other same most main current average usual normal favourite favorite local national random "
    "different interesting famous popular daily weekly electric frozen iced fried black white brown red "
    "green blue yellow orange pink purple grey gray front upstairs downstairs living dining shopping grocery"
)
# What "is the X" can end on, apart from adjectives and participles.
_STATES = word_set(
    "on off in out up down here there home back over open shut ready done broken gone due free busy empty "
    "late awake asleep alive dead real true right wrong set okay ok working yet now today tonight tomorrow"
)
_NEEDS_AN_OBJECT = word_set(
    "add bring buy calculate change choose convert create define describe find get give make need order pick "
    "put recommend remove schedule send set spell suggest take tell translate use want"
)
_BEFORE_A_VERB = word_set("i you we to please and just can could would will")
_TAKES_A_PARTICLE = word_set("turn switch put pick look set")
_TAKES_TWO_OBJECTS = word_set("ask bring buy find get give make read remind send show sing teach tell")
# Verbs and questions that may leave "on" or "in" last: "turn it on", "is the lamp on", "log in".
_STRANDS_A_PARTICLE = AUXILIARIES | word_set(
    "turn switch put leave keep go carry come hold hang move log sign check plug let fill zoom lights light"
)
_OPENS_A_PHRASE = word_set(
    "between without until till during near under per versus plus minus divided multiplied whether while "
    "unless although every another named"
)
_OPENS_A_CLAUSE = word_set("if when before after once whenever")


def _is_number(word: str) -> bool:
    return word in _NUMBERS or word.isdigit()


def _is_adjective(word: str) -> bool:
    stem = word.removesuffix("est")
    stems = {stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y"} if stem != word else set()
    return word in _ADJECTIVES or not _GRADED.isdisjoint(stems)


def _lacks_a_noun(words: list[str]) -> bool:
    """ "With a large", "my sister's"."""
    head = list(
        dropwhile(lambda word: _is_adjective(word) or _is_number(word) or word in _UNITS, words[::-1])
    )
    if words[-3:] == ["and", "a", "half"]:
        return False
    if not head or len(head) == len(words):
        return len(words) > 1 and words[-1].endswith("'s")
    # "A pack of ten" is whole, and "a ten" is not.
    counts_only = all(map(_is_number, words[len(head) :]))
    return head[0] in _DETERMINERS or (head[0] in _LINKS and not counts_only)


def _lacks_an_object(words: list[str]) -> bool:
    """ "Can you find", "switch off", "remind me". In "what did you find" the object came first."""
    before, last = ["please", *words][-2:]
    return QUESTION_WORDS.isdisjoint(words) and (
        (last in _NEEDS_AN_OBJECT and before in _BEFORE_A_VERB)
        or (last in ("on", "off", "up", "down") and before in _TAKES_A_PARTICLE)
        or (last in ("me", "us") and before in _TAKES_TWO_OBJECTS)
    )


def _lacks_a_predicate(words: list[str]) -> bool:
    """ "Does the shop", "is the back door", "how many eggs", "where can I", "my name is"."""
    first, last = words[0], words[-1]
    if first in AUXILIARIES and len(words) > 1:
        if words[1] not in _DETERMINERS:
            return len(words) == 2 and last in _SUBJECTS
        is_said_of_it = last in _STATES or _is_adjective(last) or last.endswith(("ed", "ing"))
        return len(words) == 3 or (len(words) == 4 and first in _BE and not is_said_of_it)
    if first not in QUESTION_WORDS:
        has_subject = len(words) > 2 and words[-2] not in _SUBJECTS
        return has_subject and last in _BE and QUESTION_WORDS.isdisjoint(words)
    verb = next((index for index, word in enumerate(words) if word in AUXILIARIES), None)
    if verb is None:
        return words[:2] in (["how", "many"], ["how", "much"]) and len(words) <= 3 and last != "longer"
    rest = words[verb + 1 :]
    is_bare_subject = (len(rest) == 1 and last in _SUBJECTS) or (len(rest) == 2 and rest[0] in _DETERMINERS)
    return (not rest and verb <= 3) or (is_bare_subject and words[verb] not in _BE)


def _lacks_a_complement(words: list[str]) -> bool:
    """ "What's the weather in", "the difference between", "do you know where"."""
    last = words[-1]
    asks_about_a_thing = words[:2] == ["what's", "the"] or words[:3] == ["what", "is", "the"]
    if last in ("in", "on"):
        is_stranded = not _STRANDS_A_PARTICLE.isdisjoint(words) or not QUESTION_WORDS.isdisjoint(words)
        return asks_about_a_thing or not is_stranded
    opens_a_question = last in QUESTION_WORDS and len(words) > 2
    return last in _OPENS_A_PHRASE or opens_a_question or (asks_about_a_thing and last in ("for", "to", "at"))


def _lacks_a_unit(words: list[str]) -> bool:
    """ "In ten", "a timer for five". A year needs none."""
    is_count = _is_number(words[-1]) and not (words[-1].isdigit() and len(words[-1]) > 3)
    return is_count and (words[-2:-1] == ["in"] or words[-3:-1] == ["timer", "for"])


def _lacks_a_main_clause(words: list[str]) -> bool:
    """ "When I get home". A longer one may have had its main clause."""
    return 1 < len(words) <= 5 and words[0] in _OPENS_A_CLAUSE and words[1] in _SUBJECTS | _DETERMINERS


_RULES: dict[str, Callable[[list[str]], bool]] = {
    "noun": _lacks_a_noun,
    "object": _lacks_an_object,
    "predicate": _lacks_a_predicate,
    "complement": _lacks_a_complement,
    "unit": _lacks_a_unit,
    "main clause": _lacks_a_main_clause,
}


def what_is_lacking(words: list[str]) -> str | None:
    request = list(dropwhile(OPENERS.__contains__, words))
    return next((part for part, lacks in _RULES.items() if request and lacks(request)), None)
