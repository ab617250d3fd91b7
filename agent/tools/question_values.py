"""A call's names and values, as they can be said in a question."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime

from babel.dates import format_date, format_time

from agent.lang.question_words import LANGUAGES, PIECES
from roomtone.logs import MASK

# The page shows every argument whole. Read aloud, more than this loses the listener.
_VALUE_CHARS = 80
_ITEMS = 4
_DEPTH = 3
# The voice skips what it takes for markup, and with it whatever a value has put inside.
_MARKUP = re.compile(r'[<>\[\]{}`|"“”\\]|~~+|&(?=#?\w+;)')


def spoken_name(name: str) -> str:
    return " ".join(
        re.sub(r"[\W_]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name).lower().split()
    )


def is_opaque(value: str) -> bool:
    """An ID that would tell a listener nothing, at length."""
    return bool(re.fullmatch(r"(?=.*\d)[A-Za-z\d=-]{12,}", value))


def series(items: Sequence[str], language: str) -> str:
    last = f" {PIECES.said('and', language)} "
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def spoken_value(value: object, language: str, *, is_text: bool = False, depth: int = 0) -> str:
    if isinstance(value, bool):
        return PIECES.said(str(value).lower(), language)
    if value is None or value in ("", [], {}):
        return PIECES.said("empty", language)
    if not isinstance(value, list | dict):
        return _text(str(value), language, is_text=is_text)
    if depth >= _DEPTH:
        return PIECES.said("and so on", language)
    if isinstance(value, list):
        named = [("", item) for item in value]
    else:
        # Calendars wrap an address or a time in an object.
        is_wrapper = len(value) == 1 and next(iter(value)) in ("email", "dateTime", "date", "name")
        named = [("" if is_wrapper else f"{spoken_name(key)} ", item) for key, item in value.items()]
    items = [name + spoken_value(item, language, depth=depth + 1) for name, item in named[:_ITEMS]]
    if len(named) > _ITEMS:
        items.append(PIECES.said("more", language).format(len(named) - _ITEMS))
    return series(items, language)


def _text(text: str, language: str, *, is_text: bool) -> str:
    if text == MASK:
        return PIECES.said("hidden", language)
    if moment := _moment(text, language if language in LANGUAGES else "en"):
        return moment
    # Unsaid, the star of "*.jpg" would make all the pictures sound like one.
    text = text.replace(MASK, PIECES.said("hidden", language)).replace(
        "*", f" {PIECES.said('star', language)} "
    )
    text = "".join(" " if unicodedata.category(c)[0] == "C" else c for c in text)
    text = " ".join(_MARKUP.sub(" ", text).split())
    is_text = is_text or bool(re.search(r"[.!?:] |[.!?]$|^\W*$", text))
    if len(text) <= _VALUE_CHARS:
        return f"“{text}”" if is_text else text
    if " " not in text:  # The end of a path or an address says the most.
        return f"{text[: _VALUE_CHARS // 4]}…{text[-_VALUE_CHARS // 2 :]}"
    return f"“{text[:_VALUE_CHARS].rsplit(' ', 1)[0]}” {PIECES.said('and so on', language)}"


def _moment(text: str, language: str) -> str | None:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d\S*)?", text):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    said = [format_date(moment, "long", language)]
    if ":" in text:
        said.append(format_time(moment.time(), "medium" if moment.second else "short", locale=language))
    return " ".join(
        f"{', '.join(said)} {moment.tzname() or ''}".removesuffix(":00" * bool(moment.tzinfo)).split()
    )
