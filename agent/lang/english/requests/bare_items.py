"""Items for which no list is named: "Add toothpaste", "We're out of dish soap"."""

import re
from contextlib import suppress

from agent.lang.english.maths.sums import read_sum
from agent.lang.english.maths.unit_names import UNIT_SPELLINGS
from agent.lang.english.requests.cues import cue_in
from agent.lang.english.requests.free_text import Refused, items
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import phrase

ADDS = phrase(r"^add(?! (?:up|together)\b)")
LACKS = phrase(
    r"^(?:i|we) (?:am |are |have )?(?:all |nearly |almost |completely |running |run |ran |getting )*"
    r"(?:out of|low on)"
)
_LONGEST_ITEM = 5
_BETWEEN_ITEMS = frozenset({"a", "an", "and", "of", "more", "too"})
_IN_AMOUNTS = _BETWEEN_ITEMS | UNIT_SPELLINGS.keys()


def bare_items(said: str, opening: re.Pattern[str], list_name: str = "") -> tuple[str, ...]:
    """Empty unless all that follows the opening could be the names of things."""
    cue = cue_in(core_of(said), opening)
    if not (cue and (words := cue.after)):
        return ()
    unfit = (the("not_in_names") | the("not_goods")) - _BETWEEN_ITEMS
    if any(word.value is not None or word.text in unfit for word in words):
        return ()
    if all(word.text[0].isdigit() or word.text in _IN_AMOUNTS for word in words) or read_sum(said):
        return ()
    with suppress(Refused):
        found = items(words, said, list_name)
        return found if all(len(one.split()) <= _LONGEST_ITEM for one in found) else ()
    return ()
