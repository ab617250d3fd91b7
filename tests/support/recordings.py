"""Speech for tests: recordings of people, a Piper voice to stand in for them, and Whisper to listen."""

import difflib
import functools
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile

from roomtone.settings import Settings

RATE = 16000
SPEECH_FOLDER = Path(__file__).resolve().parents[3] / "shared" / "speech"
PIPER_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# 40 dB under full scale: above a codec's comfort noise, below the softest spoken sound.
AUDIBLE = 0.01


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    samples: np.ndarray  # float32, mono, at RATE
    speech_start_s: float
    speech_end_s: float
    transcript: str | None = None
    path: Path | None = None

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    def write_wav(self, path: Path, *, before_s: float = 0.0, after_s: float = 0.0) -> Path:
        """A file for a browser's fake microphone, with silence around the speech."""
        padded = np.pad(self.samples, (int(before_s * RATE), int(after_s * RATE)))
        soundfile.write(path, padded, RATE, subtype="PCM_16")
        return path


def manifest() -> list[dict]:
    """The entries of the recordings' manifest. Skips the test where there are no recordings."""
    path = SPEECH_FOLDER / "manifest.json"
    if not path.exists():
        pytest.skip("needs the recordings in ../shared/speech, which are not beside this checkout")
    return json.loads(path.read_text())


def recordings(kind: str) -> list[Clip]:
    """Every recording in one folder, such as "commands" or "pauses"."""
    return [_load(entry) for entry in manifest() if entry["kind"] == kind]


def recording(name: str) -> Clip:
    """One recording, by its file name, with or without folder and suffix."""
    for entry in manifest():
        if Path(entry["file"]).stem == Path(name).stem:
            return _load(entry)
    raise LookupError(f"there is no recording named {name!r} in {SPEECH_FOLDER}")


def recording_or_voice(name: str) -> Clip:
    """The recording, or where there are none a Piper voice that says the words of its name."""
    if SPEECH_FOLDER.exists():
        return recording(name)
    return synthesise(Path(name).stem.replace("-", " ").capitalize() + ".")


def _load(entry: dict) -> Clip:
    path = SPEECH_FOLDER / entry["file"]
    samples, _ = soundfile.read(path, dtype="float32")
    start_s, end_s = entry["speech_start_s"] or 0.0, entry["speech_end_s"] or entry["seconds"]
    return Clip(path.stem, samples, start_s, end_s, entry["transcript"], path)


def small_settings() -> Settings:
    """Enough settings to find the cached models."""
    cache = {name: value for name, value in os.environ.items() if name == "ROOMTONE_CACHE_DIR"}
    return Settings.model_validate({"ROOMTONE_PROFILE": "small", **cache})


def piper_voice_path() -> Path:
    from roomtone.hub import fetch

    return fetch(small_settings(), "rhasspy/piper-voices", [PIPER_VOICE, f"{PIPER_VOICE}.json"]) / PIPER_VOICE


@functools.cache
def _piper():
    from piper import PiperVoice

    return PiperVoice.load(piper_voice_path())


@functools.cache
def synthesise(text: str) -> Clip:
    """The words in a Piper voice. Its randomness is off, so every run gets the same samples."""
    from piper import SynthesisConfig

    chunks = list(_piper().synthesize(text, SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, volume=0.6)))
    samples = resample(np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate)
    loud = np.flatnonzero(np.abs(samples) > AUDIBLE)
    return Clip(text, samples, loud[0] / RATE, loud[-1] / RATE, text)


def joined(*parts: Clip | float) -> Clip:
    """Clips in a row, from the first word to the last of each. A number is a pause of that many seconds."""
    samples = np.concatenate(
        [
            part.samples[int(part.speech_start_s * RATE) : int(part.speech_end_s * RATE)]
            if isinstance(part, Clip)
            else np.zeros(int(part * RATE), np.float32)
            for part in parts
        ]
    )
    clips = [part for part in parts if isinstance(part, Clip)]
    transcript = " ".join(clip.transcript or "" for clip in clips)
    return Clip("+".join(clip.name for clip in clips), samples, 0.0, len(samples) / RATE, transcript)


def to_pcm(samples: np.ndarray) -> np.ndarray:
    return (np.clip(samples, -1, 1) * 32767).astype(np.int16)


def from_pcm(pcm: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(pcm, np.int16).astype(np.float32) / 32768


def resample(samples: np.ndarray, rate: int) -> np.ndarray:
    """Float samples at `rate`, brought to RATE. LiveKit's resampler would add a random dither."""
    if rate == RATE or not len(samples):
        return samples
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate = rate
    resampler = av.AudioResampler("flt", "mono", RATE)
    return np.concatenate(
        [each.to_ndarray()[0] for each in resampler.resample(frame) + resampler.resample(None)]
    )


@functools.cache
def _whisper():
    from agent.stt.whisper.files import whisper_folder
    from agent.stt.whisper.transcriber import Whisper

    return Whisper(whisper_folder(small_settings(), "base"), threads=1)


def transcribe(samples: np.ndarray, rate: int = RATE, *, language: str = "en") -> str:
    """What Whisper reads on its full window, in float or 16-bit samples. Blocks for about a second."""
    samples = resample(from_pcm(samples.tobytes()) if samples.dtype == np.int16 else samples, rate)
    loud = np.flatnonzero(np.abs(samples) > AUDIBLE)
    if not len(loud):
        return ""  # Whisper makes up words for silence.
    margin = RATE // 4
    speech = np.pad(samples, margin)[loud[0] : loud[-1] + 2 * margin].astype(np.float32)
    windows = (speech[start : start + 30 * RATE] for start in range(0, len(speech), 30 * RATE))
    return " ".join(_whisper().read(part, language=language, full_window=True).text for part in windows)


def likeness(heard: str, written: str) -> float:
    """From 0 to 1. Whisper misreads a word now and then; unrelated sentences score under 0.5."""
    letters = (" ".join(words(text)) for text in (heard, written))
    return difflib.SequenceMatcher(None, *letters, autojunk=False).ratio()


def words(text: str) -> list[str]:
    """The words of a text, in lower case and without punctuation."""
    return re.findall(r"\w+(?:'\w+)*", text.lower().replace("’", "'"))
