"""Finds the numbers that are no amounts: codes and telephone numbers, which are said digit by digit."""

import re

_CODE_WORD = (
    r"(?i:\b(?:\w*codes?|pin|otp|(?-i:TAN)|puk|cvv|password|passwort"
    r"|zip|combination|extension|c[oó]digo|codice|kod|код"
    r"|(?:order|account|tracking|booking|reference|confirmation|serial|ticket|card|policy|phone|telephone)"
    r" (?:number|id|reference)|\w+nummer|num[eé]ro de|número de (?:pedido|cuenta|teléfono))\b)"
)
# "The code for the garden gate is 4821", but not "the code has 1200 lines".
_LINK = r"(?:is|was|to|be|ist|lautet|est|es|è|é|är|er|je)"
_CODE = re.compile(
    rf"(?P<lead>{_CODE_WORD}(?:(?: [^\s\d.!?]+){{0,6}}?"
    rf"(?: {_LINK}(?: now| still| le| el)?:?| ?:)|,)? [#“\"]?)"
    r"(?P<digits>\d{3,}(?:[ -]\d{3,})*)\b"
    r"(?![.,]\d| ?[%€$°]| (?!is\b|was\b|as\b|plus\b)[a-z]+s\b| years?\b)"
    rf"|\b(?P<first>\d{{4,}})(?= {_LINK} (?:\w+ ){{1,3}}{_CODE_WORD})"
)
_AWAITS_CODE = re.compile(rf"{_CODE_WORD}(?: [^\s\d.!?]+){{0,7}} ?:?\Z")
_CALLING = r"(?i:\b(?:call|dial|ring|text|phone|tel|fax|mobile|reach)\b[^\d.!?]{0,24}|\bnumber(?: is|:)? )"
_PHONE = re.compile(
    rf"(?P<lead>{_CALLING})(?P<digits>\d{{7,15}})\b(?![.,]\d)|(?<![\w)])(?P<abroad>\+\d{{9,15}})\b"
)


def awaits_code(text: str) -> bool:
    """Whether a code may be about to follow. Cut off from these words, it would be read as an amount."""
    return bool(_AWAITS_CODE.search(text[-120:]) or re.search(rf"{_CALLING}\Z", text[-40:] + " "))


def with_digits_apart(text: str) -> str:
    text = _PHONE.sub(_phone, text)
    return _CODE.sub(
        lambda found: (
            (found["lead"] or "").rstrip("#") + _apart(re.findall(r"\d+", found["digits"] or found["first"]))
        ),
        text,
    )


def _phone(found: re.Match[str]) -> str:
    digits = found["digits"] or found["abroad"][1:]
    if found["digits"] and digits.endswith("00000"):
        return found[0]
    head, last = digits[:-4], digits[-4:]
    odd = len(head) % 3
    groups = [head[:odd], *re.findall(r"\d{3}", head[odd:]), last]
    return (found["lead"] or "+") + _apart([group for group in groups if group])


def _apart(groups: list[str]) -> str:
    return ", ".join(" ".join(group) for group in groups)
