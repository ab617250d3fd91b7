"""English words for a number, by what kind of number it is."""

from unicode_rbnf import FormatPurpose, RbnfEngine

_ENGLISH = RbnfEngine.for_language("en")
# Past the trillions nobody follows the words; such a number is a code.
_MAX_DIGITS = 15


def digits(typed: str) -> str:
    return " ".join(_ENGLISH.format_number(int(digit)).text for digit in typed if digit.isdecimal())


def cardinal(typed: str) -> str:
    """From "12,000", "1.25", ".5", "007" or "4.10.2"."""
    parts = typed.replace(",", "").split(".")
    if len(parts) == 2:
        return f"{_whole(parts[0])} point {digits(parts[1])}".strip()
    return " point ".join(_whole(part) for part in parts)


def _whole(typed: str) -> str:
    if not typed or typed.startswith("0") or len(typed) > _MAX_DIGITS:
        return digits(typed)
    return _ENGLISH.format_number(int(typed)).text


def ordinal(number: int) -> str:
    return _ENGLISH.format_number(number, FormatPurpose.ORDINAL).text


def year(typed: str) -> str:
    return _ENGLISH.format_number(int(typed), FormatPurpose.YEAR).text


def fraction(above: int, below: int) -> str:
    if not 0 < above < below or (below > 10 and below not in (12, 16, 32, 100)):
        return f"{cardinal(str(above))} over {cardinal(str(below))}"
    part = {2: "half", 4: "quarter", 100: "hundredth"}.get(below) or ordinal(below)
    return f"{cardinal(str(above))} {part}{'s' if above > 1 else ''}"


def roman(typed: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in typed]
    return sum(
        -value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)
    )
