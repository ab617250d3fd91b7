"""Sound as a WAV file."""

import io
import wave


def as_wav(pcm: bytes, sample_rate: int) -> bytes:
    """`pcm` is mono and 16-bit."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, sample_rate, 0, "NONE", ""))
        wav.writeframes(pcm)
    return file.getvalue()
