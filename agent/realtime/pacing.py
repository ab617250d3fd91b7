"""Pairs a service's sound with its transcript. The two come at their own speeds, with no timestamps."""

import re

from agent.realtime.voiced import Voiced

BYTES_PER_S = 2 * 24000
# The playout pads any other length with silence, which would click.
STEP = BYTES_PER_S // 100
# Longer, and an early guess at the pace stands for longer; shorter, and most pieces hold no word.
PIECE = BYTES_PER_S
# Ordinary speech. Counted in UTF-8, it holds for Chinese and Japanese too.
TEXT_BYTES_PER_S = 15
_WORD = re.compile(r"\s*(?:[\u3040-\u9fff][\u3001\u3002\uff01-\uff1f]?|[^\s\u3040-\u9fff]+)")


def sound_size_of(text: str) -> int:
    return len(text.encode(errors="replace")) * BYTES_PER_S // TEXT_BYTES_PER_S


class Pacing:
    """Each piece is cut as late as possible, since by then the length of the whole is usually known."""

    def __init__(self) -> None:
        self.is_complete = False
        self._text = ""
        self._pcm = bytearray()
        self._ahead = 0.0  # characters whose sound has gone, but whose word has not

    def add(self, more: Voiced) -> None:
        self._text += more.text
        self._pcm += more.pcm

    def take(self) -> Voiced | None:
        """The next piece of sound with the words that it probably says, or None if there is none yet."""
        if self.is_complete and len(self._pcm) <= PIECE:
            rest = Voiced(self._text, bytes(self._pcm))
            self._text, self._pcm = "", bytearray()
            return rest if rest.text or rest.pcm else None
        size = min(PIECE, len(self._pcm) // STEP * STEP)
        if not size:
            return None
        unsaid = max(len(self._text) - self._ahead, 0)
        expected = sound_size_of(self._text[len(self._text) - round(unsaid) :])
        self._ahead += unsaid * size / max(len(self._pcm), 0 if self.is_complete else expected)
        end = 0
        for word in _WORD.finditer(self._text):
            # The last word may be half of one, and the end of the sound needs it.
            if (word.start() + word.end()) / 2 > self._ahead or not self._text[word.end() :].strip():
                break
            end = word.end()
        piece = Voiced(self._text[:end], bytes(self._pcm[:size]))
        self._text, self._ahead = self._text[end:], self._ahead - end
        del self._pcm[:size]
        return piece
