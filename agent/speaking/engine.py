"""What every speech engine offers."""

from collections.abc import AsyncGenerator
from typing import Protocol

from roomtone.link import Voice
from roomtone.rooms import RoomSettings

SAMPLE_RATE = 24000


class VoiceError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"


class SpeechEngine(Protocol):
    """Used from many threads and event loops at once. Voices are named without the engine's prefix."""

    label: str
    # How long it may go without giving sound before it is taken to have hung.
    patience_s: float

    def load(self) -> None:
        """Blocks while it gets its default voice ready. Only called if the settings list the engine.

        Any other is made too, for rooms that choose it, so making one must cost nothing and ask no service.
        """

    def synthesize(
        self, text: str, voice: str | None, room: RoomSettings, *, due_at: float
    ) -> AsyncGenerator[bytes, None]:
        """Mono 16-bit PCM at SAMPLE_RATE. With no `voice`, one that suits the room's language.

        `due_at` is when its first sound is needed, by `time.monotonic`.
        """

    def knows(self, voice: str) -> bool: ...

    def speaks(self, language: str) -> bool:
        """Whether it has a voice for the language."""

    async def voices(self) -> list[Voice]: ...

    async def check(self, voice: str) -> None:
        """Raises VoiceError if `synthesize` would have to use another voice in its place."""

    def download(self, voice: str) -> None:
        """Starts to fetch the voice, if it is of a kind that needs fetching."""
