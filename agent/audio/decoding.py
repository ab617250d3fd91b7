"""Music of any usual format, as stereo PCM."""

from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np
from numpy.typing import NDArray

MUSIC_RATE = 48_000
CHUNK_S = 0.1
CHUNK_SAMPLES = round(MUSIC_RATE * CHUNK_S)
STALL_S = 8.0
# No playlist formats: they would have the decoder fetch whatever addresses they name.
_OPTIONS = {
    "format_whitelist": "mp3,aac,flac,ogg,wav,aiff,mov,mp4,m4a,mpegts,matroska,webm,asf",
    "probesize": "65536",
    "analyzeduration": "200000",
}

Chunk = NDArray[np.int16]  # samples by channels


def decoded(url: str, from_s: float = 0) -> Iterator[Chunk]:
    """Blocks. Raises av.FFmpegError, also if the connection breaks, or EOFError if it holds no sound."""
    with av.open(url, options=_OPTIONS, timeout=STALL_S, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise EOFError
        stream, at_s = container.streams.audio[0], 0.0
        resampler = av.AudioResampler("s16", "stereo", MUSIC_RATE, CHUNK_SAMPLES)
        if from_s:
            with suppress(av.FFmpegError):  # It is then read from its start.
                container.seek(int(from_s * av.time_base))
        for packet in container.demux(stream):
            try:
                frames = packet.decode()
            except av.InvalidDataError:  # A stream is joined in mid-frame.
                continue
            for frame in frames:
                at_s = frame.time or at_s
                if from_s and at_s < from_s:
                    continue
                frame.pts = None
                try:
                    chunks = resampler.resample(frame)
                except ValueError:  # A station has changed its rate.
                    resampler = av.AudioResampler("s16", "stereo", MUSIC_RATE, CHUNK_SAMPLES)
                    continue
                yield from (np.frombuffer(one.to_ndarray(), np.int16).reshape(-1, 2) for one in chunks)
