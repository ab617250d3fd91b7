"""What is done to a microphone's sound before it is sent, and what can be told from it."""

from livekit import rtc

# Even a silent room gives a working microphone some noise within this time.
ZEROS_S = 3.0


def frame_of(pcm: bytes, sample_rate: int) -> rtc.AudioFrame:
    return rtc.AudioFrame(pcm, sample_rate, 1, len(pcm) // 2)


class Cleaner:
    """WebRTC's processing, as in a browser. It takes 10 ms at a time."""

    def __init__(self) -> None:
        self._module = rtc.AudioProcessingModule(
            echo_cancellation=True, noise_suppression=True, high_pass_filter=True, auto_gain_control=True
        )

    def played(self, frame: rtc.AudioFrame) -> None:
        """Call it when the loudspeaker is given the sound. The canceller finds the echo's delay itself."""
        self._module.process_reverse_stream(frame)

    def clean(self, frame: rtc.AudioFrame) -> None:
        self._module.process_stream(frame)


class ZeroWatch:
    """Tells a microphone that is muted or forbidden, which is no error to the sound system."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._zeros_s = 0.0
        self._has_sounded = False

    def news(self, frame: rtc.AudioFrame) -> str | None:
        """Only until its first sound: some devices give zeros whenever nobody speaks."""
        if self._has_sounded:
            return None
        was_told = self._zeros_s >= ZEROS_S
        if any(frame.data):
            self._has_sounded = True
            return f"The microphone {self._name} now gives sound." if was_told else None
        self._zeros_s += frame.duration
        if was_told or self._zeros_s < ZEROS_S:
            return None
        return (
            f"The microphone {self._name} gives only zeros. Unmute it (its switch, `alsamixer` or the sound "
            "settings), allow this program to use it, or choose another with --input."
        )
