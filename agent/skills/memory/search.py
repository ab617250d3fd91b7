"""Finds the memories that bear on a question: by its words, and then by its meaning."""

import threading
from collections.abc import Sequence

import numpy as np

from agent.lang.likeness import bearing_on, terms
from agent.meaning.encoder import Encoder, Vectors
from roomtone.household import Memory

# "Where's the car?" and "I parked on level 3" have 0.33, and unrelated sentences 0.1 to 0.25.
LEAST_COSINE = 0.3
# More than these are encoded in the background, and until then found only by their words.
_MOST_WAITED_FOR = 5


class MemorySearch:
    """All rooms share one."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, Vectors] = {}  # by id
        self._encoding = threading.Lock()

    def keep_up(self, everything: Sequence[Memory]) -> None:
        """Encodes the new ones, and drops what is forgotten."""
        new = sum(memory.id not in self._vectors for memory in everything)
        if (new or len(everything) != len(self._vectors)) and self._encoding.acquire(blocking=False):
            if new > _MOST_WAITED_FOR:
                threading.Thread(target=self._encode, args=(everything,), daemon=True).start()
            else:
                self._encode(everything)

    def bearing_on(self, question: str, memories: list[Memory], most: int) -> list[Memory]:
        found = bearing_on(question, memories, most)
        return found or [memory for memory, _ in self.nearest(question, memories)[:most]]

    def any_bears_on(self, question: str, texts: Sequence[str]) -> bool:
        """For words that are no memories, the oldest first."""
        if any(terms(question) & terms(text) for text in texts):
            return True
        latest = self._encoder.encode_all([text[:200] for text in texts[-_MOST_WAITED_FOR:]])
        return bool((latest @ self._encoder.encode(question[:200]) >= LEAST_COSINE).any())

    def nearest(self, question: str, memories: list[Memory]) -> list[tuple[Memory, float]]:
        vectors = self._vectors
        known = [memory for memory in memories if memory.id in vectors]
        if not known:
            return []
        cosines = np.array([vectors[memory.id] for memory in known]) @ self._encoder.encode(question[:200])
        best = np.argsort(-cosines)[:10]
        return [(known[at], float(cosines[at])) for at in best if cosines[at] >= LEAST_COSINE]

    def _encode(self, everything: Sequence[Memory]) -> None:
        try:
            old = self._vectors
            self._vectors = {
                one.id: old[one.id] if one.id in old else self._encoder.encode_all([one.text])[0]
                for one in everything
            }
        finally:
            self._encoding.release()
