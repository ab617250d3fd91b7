"""Finds the sum in a request. Any word that it cannot account for makes it no sum."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from agent.lang.english.maths.expressions import Unreadable, expression
from agent.lang.english.maths.numerals import DECIMAL, in_digits
from agent.lang.english.requests.words import phrase
from agent.lang.requests.maths import MathsRequest, Term
from agent.lang.words import word_set

# What may stand around a question and changes nothing in it.
FRAME = frozenset(",=") | word_set(
    "what whats which how much many is are was be would will does do did can could may you i we me us my "
    "please tell give show let know need want wanna like to the of for if when get find out figure work "
    "help with calculate calculation compute solve solution evaluate answer result value equation problem "
    "question math maths equal equals make makes come comes exactly quick quickly just now and so ok okay "
    "hey hi um uh well then thanks thank again check wonder wondering happen remaining left after say"
    " number"
)
_MONEY = {"$": "$", "dollar": "$", "buck": "$", "€": "€", "euro": "€", "£": "£", "quid": "£", "pound": ""}
_MONEY_WORD = phrase(rf"({'|'.join(map(re.escape, _MONEY))})s?")
_PERCENT = r"(?:%|per ?cent(?:age)?)"
_PEOPLE = r"(?: (?:ways|people|persons|friends|of us|parts|equal parts|each|evenly|equally))*"
_BILL = (
    r"(?:an? |the |my )?(?:(?:bill|check|meal|total|dinner|tab) (?:of |for )?)?(.+?)(?: bill"
    r"| check| meal| tab)?"
)
_THEN = re.compile(
    r" (?:, )?(?:(?:and )?then|and(?= (?:add|subtract|take|multiply|divide|double|halve|square"
    r"|split)\b)|all) "
)
_LIST = re.compile(r" (?:, and|,|and|to|with) ")
_THAT = r"(?:(?:it|that|this|the (?:answer|result|total)) )?"
# A step that leaves out the number that it starts from.
_STEPS = (
    (r"add(?: on)? (.+?)(?: (?:to|on|onto) (?:it|that|this))?(?: more)?", r"that plus \1"),
    (
        r"(?:subtract|take away|take off|take) (.+?)(?: (?:away|off|from)(?: from| of)?(?: it| that)?)?",
        r"that - \1",
    ),
    (rf"(?:multiply|times) {_THAT}by (.+)", r"that times \1"),
    (rf"(?:divide|split) {_THAT}(?:by |between |among |into |in )?(\S+){_PEOPLE}", r"that / \1"),
    (r"(?:halve|1/2) (?:it|that)", "1/2 of that"),
    (r"(?:the )?((?:square|cube) root)", r"\1 of that"),
    (
        r"(?:(?:plus|minus|times|divided|multiplied|over|to the|squared|cubed|as an?)\b|[-+*/^x] ).*",
        r"that \g<0>",
    ),
)


def _all(operation: str) -> Callable[..., Term]:
    return lambda *terms: reduce(lambda left, right: Term(operation, (left, right)), terms)


def _of(operation: str) -> Callable[..., Term]:
    return lambda *terms: Term(operation, terms)


def _turned(operation: str) -> Callable[..., Term]:
    return lambda *terms: Term(operation, terms[::-1])


_LISTS: dict[str, Callable[..., Term]] = {
    r"(?:add(?:ing)?(?: up| together)?|(?:sum|total)(?: up| of)?) (.+?)(?: together| up)?": _all("plus"),
    r"(.+?) (?:added|put|make|makes) (?:together|altogether)": _all("plus"),
    r"(?:multiply(?:ing)?|product of) (.+?)(?: together)?": _all("times"),
    r"(?:average|mean)(?: of)? (.+)": _of("average"),
}
_FORMS: dict[str, Callable[..., Term]] = {
    rf"(\S+ {_PERCENT}) more than (.+)": _turned("increased"),
    rf"(?:take |knock )?(\S+ {_PERCENT}) (?:less than|off(?: of)?) (.+)": _turned("decreased"),
    r"(?:subtract(?:ing)?|deduct|take(?: away)?) (.+?) (?:away )?from (.+)": _turned("minus"),
    r"(.+) (?:subtracted from|less than) (.+)": _turned("minus"),
    r"(?:multiply(?:ing)?|times) (.+) by (.+)": _of("times"),
    rf"(?:divid(?:e|ing)|split(?:ting)?|share) {_BILL} (?:by |between |among |into )?(\S+){_PEOPLE}": _of(
        "divided"
    ),
    rf"(.+) (?:split|shared|divided) (?:by |between |among )?(\S+){_PEOPLE}": _of("divided"),
    r"times (?:does |can |will )?(.+) (?:go|goes|fit|fits) (?:into|in) (.+)": _turned("divided"),
    r"(\d+)(?: s)? (?:are(?: there)?|go|fit) (?:into|in) (.+)": _turned("divided"),
    r"(?:square \w+ (?:is|in|are in)|area of) an? (\S+) (?:by|x) (\S+) \w+": _of("times"),
    r"difference between (.+) and (.+)": _of("difference"),
    r"remainder (?:when|of|if|from) (?:you divide )?(.+?) (?:is )?(?:divided )?by (.+)": _of("remainder"),
    r"(.+) (?:evenly )?divisible by (.+)": _of("divisible"),
    r"(.+?) (?:a )?prime(?: number)?": _of("prime"),
    rf"{_PERCENT} of (.+) is (.+)": _turned("share"),
    rf"{_PERCENT} (?:is )?(.+?) (?:is )?(?:out )?of (.+)": _of("share"),
    rf"(.+) (?:is what|as a) {_PERCENT} of (.+)": _of("share"),
    rf"(.+) (?:out of|of) (.+) (?:as a|in) {_PERCENT}": _of("share"),
    rf"{_PERCENT} (?:change|increase|decrease) (?:is it )?from (.+) to (.+)": _of("change"),
    rf"(.+) (?:as an?|in|to an?|to) {_PERCENT}": _of("as_percent"),
    r"(?:convert )?(.+) (?:as an?|in|to an?|to|into an?) decimals?": _of("as_decimal"),
    r"(?:convert )?(.+) (?:as an?|to an?|into an?) fraction": _of("as_fraction"),
    rf"increase (.+) by (.+ {_PERCENT})": _of("increased"),
    rf"(?:decrease|reduce) (.+) by (.+ {_PERCENT})": _of("decreased"),
    rf"(?:an? |tip )?(\S+ {_PERCENT}) (?:tip |gratuity )(?:be )?(?:on|for|of|to) {_BILL}": _of("tip"),
    rf"(?:should i )?tip (?:of )?(\S+ {_PERCENT}) (?:on|for) {_BILL}": _of("tip"),
    rf"(?:should i |an? )?tip (?:on|for) {_BILL} (?:at|with) (\S+ {_PERCENT})": _turned("tip"),
    rf"{_BILL} (?:plus|with) an? (\S+ {_PERCENT}) tip": _turned("tip"),
    rf"(?:should i |an? |a good )?tip (?:on|for) {_BILL}": _of("usual_tips"),
    r"(.+) (?:is equal to|equal to|equals?|=|is|makes?) (.+)": _of("equals"),
}
# Their answers are sentences of their own, and no amounts of money.
_NO_MONEY = word_set("divisible prime share change as_percent as_decimal as_fraction equals")
_PLAIN_NUMBERS = word_set("number negative percent fraction mixed")


def read_sum(said: str) -> MathsRequest | None:
    return _request(in_digits(said), None)


def read_next_step(said: str, last: MathsRequest, result: Term) -> MathsRequest | None:
    """ "And times three?", "what's half of that?", "what about 20 percent?"."""
    text = _without_ends(
        in_digits(said), word_set("and now then ok okay so please what how about thanks") | {","}
    )
    if (
        last.term
        and last.term.operation in ("tip", "of", "off")
        and re.fullmatch(rf"{DECIMAL} {_PERCENT}", text)
    ):
        return replace(last, term=replace(last.term, operands=(expression(text), last.term.operands[1])))
    found = _request(_as_step(text), result)
    if not (found and found.term and any(one is result for one in _within(found.term))):
        return None
    return replace(found, money=found.money or ("" if found.term.operation in _NO_MONEY else last.money))


def _within(term: Term) -> Iterator[Term]:
    yield term
    for one in term.operands:
        yield from _within(one)


def _request(text: str, that: Term | None) -> MathsRequest | None:
    signs = {_MONEY[word] for word in _MONEY_WORD.findall(text)}
    is_ratio = re.search(rf"(?:divided by|/|over|into) (?:\S+ )?{_MONEY_WORD.pattern}", text)
    first, *steps = _THEN.split(_without_ends(" ".join(_MONEY_WORD.sub("", text).split()), FRAME))
    try:
        term = _term(re.sub(r"^(?:take|start with) (?!.* from )", "", first) if steps else first, that)
        for step in steps:
            term = _term(_as_step(step), term)
    except Unreadable:
        return None
    if len(signs) > 1 or term.operation in _PLAIN_NUMBERS:
        return None
    money = "" if is_ratio or term.operation in _NO_MONEY else "".join(signs)
    return MathsRequest("calculate", term=term, money=money)


def _term(text: str, that: Term | None) -> Term:
    with suppress(Unreadable):
        return expression(text, that)
    for pattern, make in _LISTS.items():
        if found := re.fullmatch(pattern, text):
            with suppress(Unreadable):
                terms = [expression(part, that) for part in _LIST.split(found[1])]
                if len(terms) > 1 or terms[0].operation in ("plus", "minus", "times"):
                    return _checked(make(*terms))
    for pattern, make in _FORMS.items():
        if found := re.fullmatch(pattern, text):
            with suppress(Unreadable):
                return _checked(make(*(expression(part, that) for part in found.groups())))
    raise Unreadable


def _checked(term: Term) -> Term:
    if term.operation == "equals" and term.operands[0].operation in _PLAIN_NUMBERS:
        raise Unreadable
    if term.operation == "minus" and [one.operation == "percent" for one in term.operands] == [False, True]:
        return replace(term, operation="decreased")
    if term.operation == "plus" and [one.operation == "percent" for one in term.operands] == [True, False]:
        return Term("increased", term.operands[::-1])  # "Add 20 percent to 50."
    return term


def _as_step(text: str) -> str:
    for pattern, whole in _STEPS:
        if found := re.fullmatch(pattern, text):
            return found.expand(whole)
    return text


def _without_ends(text: str, frame: frozenset[str]) -> str:
    words = text.split()
    while words and (words[0] in frame or words[:2] in (["this", "equation"], ["this", "problem"])):
        del words[0]
    while words and words[-1] in frame:
        del words[-1]
    return " ".join(words)
