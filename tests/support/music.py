"""Tagged music files that are each one chord, so that a test can tell which is playing."""

import io
from pathlib import Path

import av
import numpy as np

RATE = 44_100
_CODECS = {
    "mp3": "libmp3lame",
    "flac": "flac",
    "opus": "libopus",
    "ipod": "aac",
    "adts": "aac",
    "mpegts": "aac",
}
# The file, its pitch in the left channel, and its title, artist, album and genre.
SONGS = (
    ("a/01.mp3", 300, "Paper Lanterns", "The Quiet Herons", "Estuary", "Jazz"),
    ("a/02.flac", 400, "Low Tide", "The Quiet Herons", "Estuary", "Jazz"),
    ("b/03.opus", 500, "Route 66", "Zoë Marchetti", "Motorways", "Classic Rock"),
    ("b/04.m4a", 600, "Low Tide", "Phaedra", "Don't Stop", "Folk"),
)


def encoded(hertz: float, seconds: float, form: str = "mp3", **tags: str) -> bytes:
    """The right channel is a fifth above the left."""
    moments = np.arange(int(seconds * RATE))[:, None] / RATE
    return encoded_sound(0.3 * np.sin(2 * np.pi * moments * [hertz, 1.5 * hertz]), RATE, form, **tags)


def encoded_sound(stereo: np.ndarray, rate: int, form: str, **tags: str) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", form) as container:
        container.metadata.update(tags)
        stream = container.add_stream(_CODECS[form], 48_000 if form == "opus" else rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray((stereo * 32767).astype(np.int16).reshape(1, -1), "s16", "stereo")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def fill(folder: Path, seconds: float) -> Path:
    for number, (name, hertz, title, artist, album, genre) in enumerate(SONGS, 1):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        tags = {"title": title, "artist": artist, "album": album, "genre": genre, "track": str(number)}
        path.write_bytes(encoded(hertz, seconds, path.suffix[1:].replace("m4a", "ipod"), **tags))
    (folder / "Long_Drive.m3u").write_bytes(
        "\ufeff#EXTM3U\r\nC:\\Music\\b\\03.opus\r\n/etc/passwd\r\nhttp://127.0.0.1/a.mp3\r\na/01.mp3\r\n".encode()
    )
    (folder / "broken.mp3").write_bytes(b"")
    return folder


def pitch_of(samples: np.ndarray, rate: int) -> int:
    """The lowest strong one, to the nearest 50 Hz."""
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples))))
    return round(np.flatnonzero(spectrum > spectrum.max() / 3)[0] * rate / len(samples) / 50) * 50
