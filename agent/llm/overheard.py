"""Has the model say, in the first word of its answer, whether overheard words were meant for it."""

import re
from typing import Literal

INSTRUCTION = (
    "You overheard this. If it is a question or a command for a voice assistant, write REPLY: and then "
    "your answer. If it is people talking to each other, write only IGNORE."
)
_VERDICT = re.compile(
    r"\W*(?:verdict\W+)?(reply|ignore)(?![a-z])(?:[\s:,*_\]>)\"'—]|[.-](?!\d))*", re.IGNORECASE
)
_PATIENCE_CHARS = 24

Reading = Literal["reply", "model_ignored", "no_verdict"]


def read_verdict(written: str, *, is_whole: bool) -> tuple[Reading | None, str]:
    """The verdict and the text after it. None while more must come."""
    found = _VERDICT.match(written)
    if found and found[1].lower() == "ignore":
        return "model_ignored", ""
    if found:
        return ("reply", written[found.end() :]) if is_whole or found.end() < len(written) else (None, "")
    begun = re.sub(r"^\W*(verdict\W+)?", "", written.lower())
    may_come = any(word.startswith(begun) for word in ("reply", "ignore", "verdict"))
    return (None if may_come and not is_whole and len(written) < _PATIENCE_CHARS else "no_verdict"), ""
