"""What is to be remembered or forgotten."""

from dataclasses import replace

from agent.lang.english.requests.catch import Catch
from agent.lang.english.requests.free_text import Refused, fact
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import as_said, joined
from agent.lang.requests.memory import MemoryRequest


def memory_slots(found: MemoryRequest, catch: Catch) -> MemoryRequest:
    words = catch.free.get("fact") or catch.free.get("text")
    if not words:
        return found
    if found.action == "remember":
        if catch.is_question:
            raise Refused
        return replace(found, text=fact(words, catch.said, is_announced="text" in catch.free))
    if "fact" in catch.free:
        fact(words, catch.said, is_announced=False)
    if joined(words) in the("pronouns") or any(word.opens_clause for word in words[1:]):
        raise Refused
    return replace(found, text=as_said(words, catch.said))
