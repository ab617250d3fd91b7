"""The answer to "Which list?"."""

from contextlib import suppress

from agent.lang.english.requests.free_text import Refused, list_name, without_determiners
from agent.lang.english.requests.sentences import MAX_CHARS, bare
from agent.lang.english.requests.vocabulary import read
from agent.lang.english.requests.words import joined


def chosen_list(said: str) -> str:
    """Empty if this is no answer."""
    words = without_determiners(bare(read(said[:MAX_CHARS])))
    if words[1:] and words[-1].text in ("1", "list"):
        words = words[:-1]
    with suppress(Refused):
        return "to-do" if joined(words) == "to do" else list_name(words, said)
    return ""
