"""LiveKit's audio source, made safe to close with sound still in it."""

from livekit import rtc


class SoundSource(rtc.AudioSource):
    """The SDK frees a source's queue before it stops the thread that drains it.

    If that thread is taking sound out just then, it spins for ever or crashes, and the closer waits for it.
    """

    _is_closed = False

    async def aclose(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self.clear_queue()
            await super().aclose()
