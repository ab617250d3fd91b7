"""Keeps the room's own music, as it comes back through a microphone, from being taken for a person."""

from agent.audio.echo import Damper, EchoGuard, OwnSound
from agent.audio.samples import Samples

# Hiss, rain or applause comes back unlike what was played, though the loudspeaker is still there.
KEEPS_PATH_S = 60.0


class MusicGuard:
    def __init__(self, music: OwnSound) -> None:
        self._guard, self._damper = EchoGuard(music, KEEPS_PATH_S), Damper()

    def cleaned(self, window: Samples, now: float) -> tuple[Samples, bool]:
        """With the music damped, and whether there was nothing else in it."""
        is_echo = self._guard.is_echo(window, now)
        return self._damper.damped(window, self._guard.expected), is_echo
