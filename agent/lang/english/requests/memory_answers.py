"""A yes to "Shall I forget everything?" that says what is to be done."""

import re

from agent.lang.english.requests.sentences import MAX_CHARS
from agent.lang.english.requests.vocabulary import read
from agent.lang.english.requests.words import joined

_YES = re.compile(r"((yes|yeah|yep|sure|okay|please|i am sure|forget (it all|them|everything)) ?)+")


def agrees_to_forget(said: str) -> bool:
    return bool(_YES.fullmatch(joined(read(said[:MAX_CHARS]))))
