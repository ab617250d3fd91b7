"""Sound files in place of a microphone and a loudspeaker."""

import asyncio
import struct
import time
import wave
from contextlib import aclosing
from pathlib import Path

import av

from roomtone.errors import SettingsError, SetupError
from roomtone.sound_source import SoundSource
from roomtone_cli.talk.buffer import PlayBuffer, mixed
from roomtone_cli.talk.cleaning import frame_of

# All that recognition uses.
READ_RATE = 16000
WRITE_RATE = 24000
_FRAME_BYTES = 2 * READ_RATE // 50


def is_file(typed: str) -> bool:
    return Path(typed).suffix.lower() in (".wav", ".flac")


def read_sound(path: Path) -> bytes:
    """Mono, 16-bit, at READ_RATE."""
    resampler = av.AudioResampler("s16", "mono", READ_RATE)
    try:
        with path.open("rb") as file, av.open(file, "r", format=path.suffix[1:].lower()) as container:
            frames = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
            pcm = b"".join(part.to_ndarray().tobytes() for part in [*frames, *resampler.resample(None)])
    except (av.FFmpegError, IndexError, ValueError):
        pcm = b""
    except OSError as error:
        raise SettingsError(f"Cannot read --input {path}: {error.strerror}.") from None
    if not pcm:
        raise SettingsError(f"--input is {path}, which holds no sound. Give a whole WAV or FLAC file.")
    return pcm


class FileMicrophone:
    """Sends silence before and after its file, since that is how the end of a turn is told."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._pcm = read_sound(path)
        if self._pcm.count(0) == len(self._pcm):
            raise SetupError(
                f"{path} holds only zeros, so there is nothing to hear. The microphone that recorded it may "
                "have been muted. Give --input another file."
            )
        self.source = SoundSource(READ_RATE, 1, queue_size_ms=100)
        self.is_playing = False
        self.ended_at: float | None = None

    async def run(self) -> None:
        sent = 0
        async with aclosing(self.source):
            while True:
                pcm = self._pcm[sent : sent + _FRAME_BYTES] if self.is_playing else b""
                sent += len(pcm)
                await self.source.capture_frame(frame_of(pcm.ljust(_FRAME_BYTES, b"\0"), READ_RATE))
                if pcm and sent == len(self._pcm):
                    self.ended_at = time.monotonic() + self.source.queued_duration


class FileSpeaker:
    """The file is whole after every write, however the program ends."""

    rate = WRITE_RATE

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        if path.suffix.lower() != ".wav":
            raise SettingsError(f"--output is {path}, but only a .wav file can be written.")
        self._sound: asyncio.Queue[bytes] = asyncio.Queue()
        self._music = PlayBuffer(WRITE_RATE, 2)
        try:
            self._file = path.open("wb", buffering=0)
            self._wav = wave.Wave_write(self._file)
            self._wav.setparams((1, 2, WRITE_RATE, 0, "NONE", ""))
            self._wav.writeframes(b"")
        except OSError as error:
            raise SettingsError(f"Cannot write --output {path}: {error.strerror}.") from None

    def play(self, pcm: bytes) -> None:
        self._sound.put_nowait(mixed(pcm, self._music, 1).tobytes())

    def play_music(self, stereo_pcm: bytes) -> None:
        self._music.add(stereo_pcm)

    async def run(self) -> None:
        try:
            with self._file, self._wav:
                while True:
                    self._wav.writeframes(await self._sound.get())
        except OSError as error:
            raise SetupError(
                f"Cannot write {self.name}: {error.strerror}. Make room, or write elsewhere."
            ) from None
        except struct.error:
            raise SetupError(f"{self.name} has reached 4 GB, which is all that a WAV file holds.") from None
