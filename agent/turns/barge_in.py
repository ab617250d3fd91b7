"""What words mean when they come while the assistant, or somebody else, is speaking."""

import re
from difflib import SequenceMatcher
from typing import Literal

from agent.lang.phrasing import opens_a_request
from agent.lang.words import word_set, words_of
from agent.turns.utterance import Utterance

_HUMS = word_set("mm mmm hm hmm mhm mmhmm uh um ah oh huh aha ha haha ahem cough")
_BACKCHANNELS = word_set("yeah yes yep ok okay right sure i see wow cool nice good great got it please")
_STOPS = word_set("stop quiet cancel enough shush hush shut nevermind never arrête stopp halt basta")
_PLAIN_STOPS = word_set("stop arrête stopp basta")
_AROUND_STOPS = word_set("please now that that's be up talking mind thanks thank you no can could just")
_ECHOED_WORDS = 5
_LONGEST_BACKCHANNEL_WORDS = 3
# Two phones' paths to the worker differ by less than this.
SAME_MOMENT_S = 0.2

Overlap = Literal["no_words", "echo", "backchannel", "stop", "request"]


def over_the_reply(words: list[str], said: str, reply_asks: bool) -> Overlap:
    """`said` is what the assistant has been saying while these words were heard."""
    if not words:
        return "no_words"
    is_stop = _is_stop(words)
    ends_in_stop = words[-1] in _STOPS and (is_stop or is_echo(words[:-1], said))
    # An echo of a stop word can only be of one that has just been played.
    if ends_in_stop and words[-1] not in words_of(said)[-_ECHOED_WORDS:]:
        return "stop"
    if is_echo(words, said):
        return "echo"
    if is_stop:
        return "stop"
    # After a question, "yes" is an answer.
    harmless = _HUMS if reply_asks else _HUMS | _BACKCHANNELS
    return "backchannel" if harmless.issuperset(words) else "request"


def may_become_a_backchannel(words: list[str]) -> bool:
    """Of a reading made in mid-word, which turns "oh wow, ni..." into "oh well, night"."""
    return 0 < len(words) <= _LONGEST_BACKCHANNEL_WORDS and words[0] in _HUMS | _BACKCHANNELS


def says_stop(text: str, *, among_talk: bool) -> bool:
    """Among other talk, one of the last two clauses is enough."""
    clauses = [words for clause in re.split(r"[.,;!?…]", text) if (words := words_of(clause))]
    loose = among_talk and any(
        _is_stop(words) and not _PLAIN_STOPS.isdisjoint(words) for words in clauses[-2:]
    )
    asks_more = loose and len(clauses[-1]) > 2 and not _is_stop(clauses[-1]) and opens_a_request(clauses[-1])
    return (loose and not asks_more) or _is_stop(words_of(text))


def _is_stop(words: list[str]) -> bool:
    return not _STOPS.isdisjoint(words) and (_STOPS | _AROUND_STOPS | _HUMS | _BACKCHANNELS).issuperset(words)


def is_echo(words: list[str], said: str) -> bool:
    """Nearly all of the words are the assistant's own, in its order."""
    blocks = SequenceMatcher(None, words, words_of(said), autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size >= min(2, len(words))) >= 0.75 * len(words)


def is_same_speech(one: Utterance, other: Utterance) -> bool:
    """Whether two microphones picked up the same words. Both have been read to their end."""
    at_once = (
        other.started_at < one.ended_at + SAME_MOMENT_S and one.started_at < other.ended_at + SAME_MOMENT_S
    )
    if not at_once:
        return False
    shorter, longer = sorted((" ".join(words_of(each.text)) for each in (one, other)), key=len)
    blocks = SequenceMatcher(None, shorter, longer, autojunk=False).get_matching_blocks()
    # By letters, as a far microphone mishears; against the shorter, as it also misses words.
    return sum(block.size for block in blocks if block.size >= 3 or block.size == len(shorter)) >= 0.6 * len(
        shorter
    )
