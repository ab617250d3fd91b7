"""Finds what is to be converted, and into what. It has to account for every word."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.lang.english.maths.numerals import NUMERAL, in_digits
from agent.lang.english.maths.sums import FRAME
from agent.lang.english.maths.unit_names import SUBSTANCES, SYSTEMS, UNIT_SPELLINGS
from agent.lang.english.requests.words import phrase
from agent.lang.requests.maths import MathsRequest, Measure
from agent.lang.units import CALENDAR_UNITS, PAIRS
from agent.lang.words import word_set

_FRAME = FRAME | word_set(
    "a an in into as from between there that it this convert converts converted converting conversion change "
    "changed turn translate equivalent same amount number total correct proper easy best way formula go goes "
    "about up have had has something understand difference weigh weighs weight fit fits per measure rate "
    "ratio or recipe says calls needs should use roughly approximately long far heavy tall big fast hot"
)
# Without one of these, "minutes and seconds" or "a pound a week" asks nothing.
_ASKS = phrase(r"how (?:many|much)|in|into|to|as|conver\w+|between|equals?")
_SECOND_UNIT = {**dict(PAIRS), "meter": "centimeter"}
# Shorter words are one slip away from too many others.
_SHORTEST_MISSPELT = 7


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_MEASURE = phrase(
    rf"(?:(?P<sign>-|minus|negative) )?(?:(?P<amount>{NUMERAL}) (?:of )?)?(?P<article>an? )?"
    rf"(?:(?P<system>{_any_of(SYSTEMS)}) )?(?P<unit>{_any_of(UNIT_SPELLINGS)})"
    rf"(?: and (?P<part>[13]/[24])(?! (?:of )?(?:an? )?(?:{_any_of(UNIT_SPELLINGS)})\b))?"
)
_SUBSTANCE = phrase(_any_of(SUBSTANCES))
_SPELLINGS = (
    (r"(?<=met|lit)re(?=s?\b)", "er"),
    (r"°", "degrees"),
    (r"\bdegrees? (?=(?:[cf]|celcius|centigrade|farenheit|kelvin)\b)", ""),
    (r"\b(\d+ (?:foot|feet|ft)) (\d+)\b(?! inch| foot| feet)", r"\1 \2 inches"),
    (r"\b(\d+ stone) (\d+)\b(?! pound| lb)", r"\1 \2 pounds"),
    (r"\b(tell|give|show|let|help|for) us\b", r"\1 me"),
)


@dataclass(frozen=True)
class _Mention:
    measure: Measure
    has_amount: bool
    has_article: bool
    before: str  # the words since the last one


def read_conversion(said: str) -> MathsRequest | None:
    text = _spelt_alike(said)
    mentions, substance = _mentions(text)
    if len(mentions) < 2 or not _ASKS.search(text):
        return None
    given = [one for one in mentions if one.has_amount or one.has_article]
    asked = [one for one in mentions if re.search(r"\b(many|much|(number|amount) of)$", one.before)]
    if len(given) == len(mentions):
        given = [one for one in mentions if one.has_amount]  # "3 teaspoons to a tablespoon"
    if not given:
        given = [mentions[-1] if asked else mentions[0]]
        if re.search(r"\bfrom$", mentions[-1].before):
            given = [mentions[-1]]
    wanted = [one for one in mentions if not any(one is other for other in given)]
    if not wanted or any(one in asked for one in given) or not _is_one_amount(given):
        return None
    return _request([one.measure for one in given], [one.measure for one in wanted], substance)


def read_next_conversion(said: str, last: MathsRequest) -> MathsRequest | None:
    """ "And in inches?", "what about three cups?", "and of sugar?"."""
    text = _spelt_alike(said)
    mentions, substance = _mentions(text, may_be_bare=True)
    if len(mentions) == 1 and (mentions[0].has_amount or mentions[0].has_article):
        return _request([mentions[0].measure], list(last.into), substance or last.substance)
    if mentions and not any(one.has_amount for one in mentions):
        is_for_that = re.search(r"\b(that|it|this)\b", text) or re.search(
            r"\b(in|to|into|and|about)$", mentions[0].before
        )
        if not is_for_that or (len(mentions) > 1 and mentions[1].before != "and"):
            return None
        return _request(list(last.measures), [one.measure for one in mentions], substance or last.substance)
    if not mentions and substance in SUBSTANCES.values():
        return replace(last, substance=substance)
    bare = re.fullmatch(rf"(?:and|(?:and )?(?:what|how) about) ({NUMERAL})", text)
    if bare and len(last.measures) == 1 and (amount := _amount(bare[1])) is not None:
        return replace(last, measures=(replace(last.measures[0], amount=amount),))
    return None


def _spelt_alike(said: str) -> str:
    text = in_digits(said)
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def _mended(word: str) -> str:
    """A typed unit with one slip in it."""
    if len(word) < _SHORTEST_MISSPELT or word in _FRAME:
        return word
    near = process.extractOne(word, list(UNIT_SPELLINGS), scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else word


def _mentions(text: str, *, may_be_bare: bool = False) -> tuple[list[_Mention], str]:
    """The units in order, and the ingredient. Nothing, if other words are left over."""
    if not may_be_bare and not _MEASURE.search(text):
        return [], ""
    text = " ".join(map(_mended, text.split()))
    mentions, rest, end = [], [], 0
    for found in _MEASURE.finditer(text):
        amount = _amount(found["amount"] or "1")
        if amount is None or (found["sign"] and not found["amount"]):
            return [], ""
        amount = (amount + Fraction(found["part"] or 0)) * (-1 if found["sign"] else 1)
        measure = Measure(amount, UNIT_SPELLINGS[found["unit"]], SYSTEMS.get(found["system"]))
        rest.append(text[end : found.start()].strip())
        mentions.append(
            _Mention(measure, bool(found["amount"] or found["part"]), bool(found["article"]), rest[-1])
        )
        end = found.end()
    rest.append(text[end:].strip())
    others = " | ".join(rest)
    substances = {SUBSTANCES[name] for name in _SUBSTANCE.findall(others)}
    left = [word for word in _SUBSTANCE.sub("", others).split() if word not in _FRAME and word != "|"]
    if not left and len(substances) < 2:
        return mentions, "".join(substances)
    # "A cup of quinoa", or of "cooked rice", which is not rice.
    unknown = re.search(
        r"\| of ((?:[a-z]+ ){0,2}?[a-z]+)(?= (?:in|to|into|is|are|weighs?|\|)\b| \||$)", others
    )
    is_all = unknown and set(left) <= set(unknown[1].split()) and len(substances) < 2
    return (mentions, unknown[1]) if unknown and is_all else ([], "")


def _amount(numeral: str) -> Fraction | None:
    try:
        return sum(map(Fraction, numeral.split("_")), Fraction(0))
    except ZeroDivisionError:
        return None


def _is_one_amount(given: list[_Mention]) -> bool:
    if len(given) == 2:
        first, second = given
        return (
            second.before in ("", "and", ",") and _SECOND_UNIT.get(first.measure.unit) == second.measure.unit
        )
    return len(given) == 1


def _request(given: list[Measure], wanted: list[Measure], substance: str) -> MathsRequest | None:
    units = {one.unit for one in given + wanted}
    if substance and units & (CALENDAR_UNITS | {"calorie", "day", "week", "hour", "minute"}):
        return None  # "Calories in a cup of rice" is a fact to look up.
    if given[0].unit == "degree" and (
        scale := {"celsius": "fahrenheit", "fahrenheit": "celsius"}.get(wanted[0].unit)
    ):
        given = [replace(given[0], unit=scale)]
    if (
        any((one.unit, one.system) == (given[0].unit, given[0].system) for one in wanted)
        and len(given + wanted) < 3
    ):
        return None
    into = tuple(replace(one, amount=Fraction(1)) for one in wanted)
    return MathsRequest("convert", measures=tuple(given), into=into, substance=substance)
