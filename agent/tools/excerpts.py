"""The part of a long result that bears on a request."""

import math
import re
from collections import Counter

from agent.lang.likeness import name_terms

_GAP = " … "
# After a line, a sentence, or an item of JSON.
_PASSAGE = re.compile(r".{1,300}?(?:\n|[.!?](?=\s)|\},|$)|.{1,300}\s|.{1,300}", re.DOTALL)
_MOST_SEARCHED_CHARS = 100_000


def excerpt(result: str, request: str, most_chars: int) -> str:
    """The passages with the request's rarest words, and those around them, in order. Else the start."""
    if len(result) <= most_chars:
        return result
    passages = _PASSAGE.findall(result[:_MOST_SEARCHED_CHARS])
    wanted = set(name_terms(request))
    held = [wanted.intersection(name_terms(passage)) for passage in passages]
    counts = Counter(term for terms in held for term in terms)
    own = [sum(math.log(len(passages) / counts[term]) ** 2 for term in terms) for terms in held]
    # A heading's answer comes after it.
    scores = [
        max(score, 0.6 * before, 0.3 * after)
        for before, score, after in zip([0.0, *own], own, [*own[1:], 0.0], strict=False)
    ]
    kept, left = set[int](), most_chars - len(_GAP)
    for at in sorted(range(len(passages)), key=lambda at: -scores[at]):
        left -= len(passages[at]) + len(_GAP) * (at - 1 not in kept)
        if left < 0:
            break
        kept.add(at)
    parts = (_GAP * (at > 0 and at - 1 not in kept) + passages[at] for at in sorted(kept))
    return f"{''.join(parts).strip()}{_GAP.rstrip()}" if kept else result
