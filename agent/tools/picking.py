"""Picks the few tools that bear on a request, by how near their descriptions are to it in meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from agent.lang.english.requests.sentences import core_of
from agent.lang.english.stance import ADVICE, DENIAL, GENERAL, LONG_JOB, OPPOSITE
from agent.lang.likeness import name_terms
from agent.lang.phrasing import AUXILIARIES, COMMANDS, QUESTION_WORDS
from agent.llm.chunks import field
from agent.meaning.classifier import TALK, Classifier, topic_of, unpunctuated
from agent.meaning.encoder import Vectors
from agent.tools.question_values import spoken_name
from agent.tools.tool import JOBS, Tool

MOST_TOOLS = 4
# A score is a cosine, with a little for a word of the tool's name and for a topic in common.
LEAST_SCORE, NAME_BONUS, TOPIC_BONUS = 0.3, 0.1, 0.15
# A tool is plainly meant if the next is this far behind, or twice as far where it scores less than this.
PLAIN_SCORE, PLAIN_LEAD = 0.38, 0.1
LACKS_NUMBER = 0.25  # off the score of a tool that takes a number, where none was said
LEAST_TOPIC_CHANCE = 0.3
SEARCHABLE = ("weather", "news", "prices", "traffic", "places")
_REQUEST_CHARS = 300
_FOLLOW_UP_CHARS = 60
_REFERS = re.compile(
    r"(?i)^\W*(and|what about|how about|now)\b|\b(it|that one|them|again|another|same|instead)\b"
)
_AMOUNT = re.compile(r"\d|\b(half|quarter|full|fully|couple|few|hour|minute|noon|midnight)\b")
_PARTS = re.compile(r"(?i),? (?:and then|and|then) (?=\w+ \w+ \w)")
# An argument that another tool has to find first.
_HANDLE = re.compile(r"(^|_)(id|uid|uuid|uri|key)$|[a-z]Id$")
_READS = re.compile(r"\b(get|list|search|find|read|check|look|lookup|show|fetch|query|status)\b")
_SEARCHES_THE_WEB = re.compile(r"(?is)^(?=.*search)(?=.*\b(web|internet)\b)")


@dataclass(frozen=True)
class Pick:
    tools: tuple[Tool, ...] = ()  # the likeliest first
    is_plain: bool = False  # The first is meant, so only its arguments are needed.
    has_parts: bool = False  # It may take more than one call.


@dataclass(frozen=True)
class _Profile:
    vector: Vectors
    topics: frozenset[str]
    terms: frozenset[str]


class ToolPicker:
    """All rooms share one. It knows only English."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._profile = lru_cache(maxsize=1024)(self._profile_of)

    def read(self, tools: Sequence[Tool]) -> None:
        """So that no request has to wait for it."""
        for tool in tools:
            self._profile(tool.name, tool.description)

    def pick(self, request: str, tools: Sequence[Tool]) -> Pick:
        request = request[:_REQUEST_CHARS]
        words, meaning = (
            " ".join(word.text if word.value is None else "0" for word in core_of(request)),
            self._classifier.meaning(request),
        )
        built_in = [
            tool
            for tool in tools
            if (tool.topic == JOBS and LONG_JOB.search(request.lower()))
            or (tool.topic and meaning.chance_of(tool.topic) >= LEAST_TOPIC_CHANCE)
        ]
        owners = [tool for tool in tools if not tool.topic and _may_be_wanted(tool, words)]
        ranked = [
            (score - LACKS_NUMBER * _lacks_a_number(tool, words), tool)
            for score, tool in self._ranked(request, owners)
        ]
        ranked.sort(key=lambda pair: -pair[0])
        readers = [(score, tool) for score, tool in ranked if _only_reads(tool) and score >= LEAST_SCORE]
        if readers and words.partition(" ")[0] in QUESTION_WORDS:
            ranked = [(score, tool) for score, tool in ranked if _only_reads(tool)]
        found = [tool for score, tool in ranked if score >= max(LEAST_SCORE, ranked[0][0] - 2 * PLAIN_LEAD)]
        parts = _PARTS.split(request)[:MOST_TOOLS]
        for part in parts * (len(parts) > 1):
            best = [tool for score, tool in self._ranked(part, owners)[:1] if score >= LEAST_SCORE]
            found = [*found[:1], *best, *found[1:]]
        distinct = tuple({tool.name: tool for tool in found}.values())[:MOST_TOOLS]
        first, second, *_ = [*(score for score, _ in ranked), 0.0, 0.0]
        is_clear = bool(found) and first - second >= PLAIN_LEAD * (1 if first >= PLAIN_SCORE else 2)
        is_alone = (len(parts) == 1 or len(distinct) == 1) and not any(one.topic == JOBS for one in built_in)
        has_parts = len(parts) > 1 or any(_needs_handle(tool, words) for tool in distinct)
        is_plain = is_clear and is_alone and _is_ready(distinct[0], words)
        return Pick(distinct[:1] if is_plain else (*distinct, *built_in), is_plain, has_parts)

    def _ranked(self, request: str, tools: Sequence[Tool]) -> list[tuple[float, Tool]]:
        if not tools:
            return []
        vector, terms = self._classifier.encoder.encode(unpunctuated(request)), set(name_terms(request))
        topics = self._topics(request)

        def score(tool: Tool) -> float:
            own = self._profile(tool.name, tool.description)
            found = float(own.vector @ vector) + NAME_BONUS * bool(terms & own.terms)
            if topics.intersection(SEARCHABLE) and _searches_the_web(tool):
                return max(found, LEAST_SCORE)
            return found + TOPIC_BONUS * bool(topics & own.topics)

        return sorted(((score(tool), tool) for tool in tools), key=lambda pair: -pair[0])

    def _profile_of(self, name: str, description: str) -> _Profile:
        text = f"{spoken_name(name)}. {description}"
        terms = frozenset(name_terms(spoken_name(name))) - set(
            name_terms("get set find list check to a the of my")
        )
        return _Profile(self._classifier.encoder.encode(unpunctuated(text)), self._topics(text), terms)

    def _topics(self, text: str) -> frozenset[str]:
        meaning = self._classifier.meaning(text)
        topics = {topic_of(intent) for intent in list(meaning.chances)[:3]} - {TALK}
        return frozenset(topic for topic in topics if meaning.chance_of(topic) >= LEAST_TOPIC_CHANCE)


def follows_on(request: str, last_reply: str) -> bool:
    """Whether it may need the last request's tools: "And in Paris?", or the answer to "Which city?"."""
    return len(request) < _FOLLOW_UP_CHARS and bool(last_reply.endswith("?") or _REFERS.search(request))


def _only_reads(tool: Tool) -> bool:
    """For picking alone. Whether it needs a yes goes by what its maker declares."""
    return tool.is_read_only or bool(_READS.search(spoken_name(tool.name).lower()))


def _searches_the_web(tool: Tool) -> bool:
    return bool(_SEARCHES_THE_WEB.match(f"{tool.name} {tool.description}"))


def _may_be_wanted(tool: Tool, words: str) -> bool:
    """A small model calls whatever it is shown, also for "don't water the garden"."""
    if GENERAL.match(words):
        return _only_reads(tool) and "search" in tool.name.lower()
    opposite = OPPOSITE.match(words)
    is_unwanted = DENIAL.match(words) or (
        opposite and opposite[0] not in f"{tool.name} {tool.description}".lower()
    )
    is_only_told = (
        ADVICE.match(words) and words.startswith(("i ", "we ")) and COMMANDS.isdisjoint(words.split()[2:])
    )
    return not (is_unwanted or (is_only_told and not _only_reads(tool)))


def _is_ready(tool: Tool, words: str) -> bool:
    """Whether it can be called with no word from the model on whether it should be."""
    asks = words.partition(" ")[0] in QUESTION_WORDS | AUXILIARIES
    is_in_doubt = not _only_reads(tool) and bool(asks or ADVICE.match(words) or DENIAL.search(words))
    return not (is_in_doubt or _needs_handle(tool, words))


def _lacks_a_number(tool: Tool, words: str) -> bool:
    """One that another tool can find, as with an id, is not lacking."""
    schemas = tool.parameters.get("properties", {})
    needed = (schemas.get(name) for name in tool.parameters.get("required", ()) if not _HANDLE.search(name))
    return not _AMOUNT.search(words) and any(field(one, "type") in ("integer", "number") for one in needed)


def _needs_handle(tool: Tool, words: str) -> bool:
    return any(map(_HANDLE.search, tool.parameters.get("required", ()))) and not re.search(r"\d", words)
