"""A reply that comes with its own sound."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Voiced:
    """The next piece of either or both. The transcript may run ahead of the sound, or behind it."""

    text: str = ""
    pcm: bytes = b""  # 24 kHz, mono, 16 bits
