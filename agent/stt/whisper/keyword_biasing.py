"""Tips Whisper's choice of the next token toward a name, which it would write as commoner words."""

from collections.abc import Sequence

from agent.audio.samples import Samples
from agent.stt.whisper.tokens import Vocabulary

# Added to the log-odds of each piece of the name. The more, the more like words become it.
BIAS = 3.0


class KeywordBias:
    def __init__(self, vocabulary: Vocabulary, name: str) -> None:
        self._vocabulary = vocabulary
        self._name = vocabulary.spelt(f" {name}")

    def choose(self, logits: Samples, tokens: list[int], best: int) -> int:
        """`best` is the likeliest token. Only a word gives way: a comma shows that the name is a call."""
        # Once it is there, it would be written again and again.
        if self._holds_name(tokens) or not self._vocabulary.text([best])[:1].isalnum():
            return best
        begun = (n for n in range(len(self._name) - 1, 0, -1) if tokens[-n:] == self._name[:n])
        piece = self._name[next(begun, 0)]
        return piece if logits[piece] + BIAS > logits[best] else best

    def is_of_name(self, token: int) -> bool:
        return token in self._name

    def has_misled(self, tokens: Sequence[int]) -> bool:
        """Whether the name was begun, in a word that only starts like it."""
        return self._name[0] in tokens and not self._holds_name(list(tokens))

    def _holds_name(self, tokens: list[int]) -> bool:
        return any(tokens[at : at + len(self._name)] == self._name for at in range(len(tokens)))
