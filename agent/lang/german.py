"""German ordinals. A voice takes the full stop of "3. Oktober" for the end of a sentence."""

import re
from functools import cache

from babel.dates import get_month_names
from unicode_rbnf import FormatPurpose, RbnfEngine

_WEAK = "der|die|das|jede|jeder|jedes|diese|dieser|dieses|eine|[mds]eine|ihre|unsere"
_OBLIQUE = (
    "am|im|vom|zum|zur|beim|den|dem|des|jeden|jedem|diese[nm]|[mds]?eine[nmrs]|ihre[nmrs]|unsere[nmrs]"
    "|(?:in|an|auf|von|zu|bei|nach|vor|seit|mit|aus|ab|während) (?:der|dieser|jeder)"
)
_ORDINAL = re.compile(
    rf"(?i:\b(?:(?P<oblique>{_OBLIQUE})|(?P<weak>{_WEAK}|ins|ans|aufs)|(?P<bare>ab|bis|seit|und)) )?"
    r"(?<![\d.,:])\b(?P<number>\d{1,3})\.(?!\d)"
)
_DATE = re.compile(r"(?<![\d.])\b(3[01]|[12]\d|0?[1-9])\.(1[0-2]|0?[1-9])\.(\d{4}\b|(?!\d))")
_BEFORE_A_DATE = re.compile(r"(?i)\b(?:am|vom|zum|de[rnm]|ab|bis|seit|\w+tag,?|mittwoch,?) $")


@cache
def _engine() -> RbnfEngine:
    return RbnfEngine.for_language("de")


def with_ordinals(text: str) -> str:
    months = get_month_names(locale="de")

    def date(found: re.Match[str]) -> str:
        if not (found[3] or _BEFORE_A_DATE.search(found.string[: found.start()])):
            return found[0]  # "Es sind 21.5."
        return f"{found[1]}. {months[int(found[2])]} {found[3]}".strip()

    def ordinal(found: re.Match[str]) -> str:
        article = found["oblique"] or found["weak"]
        after = found.string[found.end() :]
        is_a_day = re.match(rf" ?(?:(?:bis |und )?\d\d?\. )?(?:{'|'.join(months.values())})\b", after)
        if not (article or is_a_day):
            return found[0]
        ending = "" if found["weak"] else "n" if article or found["bare"] else "r"
        word = _engine().format_number(int(found["number"]), FormatPurpose.ORDINAL).text_by_ruleset
        said = word["spellout-ordinal"].replace("\xad", "") + ending
        lead = found.string[found.start() : found.start("number")]
        return lead + said + (" " if after[:1].isalpha() else "")

    text = re.sub(r"(?<=\d\.) ?[-–] ?(?=\d\d?\.)", " bis ", _DATE.sub(date, text))
    return _ORDINAL.sub(ordinal, text)
