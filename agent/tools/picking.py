"""Picks the few tools that bear on a request, by how near their descriptions are to it in meaning."""

from collections.abc import Sequence
from functools import lru_cache

from agent.meaning.classifier import Classifier, unpunctuated
from agent.meaning.encoder import Vectors
from agent.tools.question_values import spoken_name
from agent.tools.tool import Tool

LEAST_COSINE = 0.3
SEARCHABLE = ("weather", "news", "prices", "traffic", "places")


class ToolPicker:
    """All rooms share one."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._read = lru_cache(maxsize=1024)(self._read_once)

    def could_serve(self, request: str, topic: str, tools: Sequence[Tool]) -> bool:
        vector = self._classifier.encoder.encode(unpunctuated(request[:200])) if tools else None
        for tool in tools:
            own, topics = self._read(f"{spoken_name(tool.name)}. {tool.description}")
            is_search = topic in SEARCHABLE and "search" in tool.name and "web" in tool.description.lower()
            if is_search or topic in topics or (vector is not None and own @ vector >= LEAST_COSINE):
                return True
        return False

    def _read_once(self, description: str) -> tuple[Vectors, set[str]]:
        meaning = self._classifier.meaning(description)
        topics = {intent.partition(".")[0] for intent, chance in meaning.chances.items() if chance > 0.3}
        return self._classifier.encoder.encode(unpunctuated(description)), topics
