"""Replaces the silence that engines leave around a clause with a pause that suits its punctuation."""

import numpy as np

from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE

# About -42 dBFS. Higher clips the start of an "f" or an "h"; lower takes a voice's hiss for speech.
_AUDIBLE = 260
# Kept on each side of the sound, so that it neither starts nor stops with a click.
_LEAD_BYTES = 2 * (SAMPLE_RATE * 5 // 1000)
_TAIL_BYTES = 2 * (SAMPLE_RATE * 15 // 1000)
_SENTENCE_PAUSE_S = 0.26
_COMMA_PAUSE_S = 0.13


class Trimmer:
    """Passes a stream of PCM through, without the silence at either end."""

    def __init__(self) -> None:
        self.heard_sound = False
        self._quiet = b""

    def push(self, pcm: bytes) -> bytes:
        pcm = self._quiet + pcm
        samples = np.frombuffer(pcm, np.int16, count=len(pcm) // 2)
        loud = np.flatnonzero((samples > _AUDIBLE) | (samples < -_AUDIBLE))
        if not loud.size:
            self._quiet = pcm
            return b""
        start = 0 if self.heard_sound else max(2 * int(loud[0]) - _LEAD_BYTES, 0)
        end = 2 * int(loud[-1]) + 2
        self.heard_sound, self._quiet = True, pcm[end:]
        return pcm[start:end]

    def tail(self) -> bytes:
        samples = np.frombuffer(self._quiet, np.int16, count=min(len(self._quiet), _TAIL_BYTES) // 2)
        return (samples * np.linspace(1, 0, len(samples))).astype(np.int16).tobytes()


def pause_after(clause: Clause, rate: float) -> bytes:
    if clause.ends_sentence:
        seconds = _SENTENCE_PAUSE_S
    else:
        seconds = _COMMA_PAUSE_S if clause.spoken[-1] in ",;:،，、；：" else 0
    return bytes(2 * int(seconds / rate * SAMPLE_RATE))
