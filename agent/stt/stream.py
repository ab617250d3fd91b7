"""What a recognition engine offers: one utterance, read as it grows."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np
from livekit import rtc
from livekit.agents import LanguageCode, stt, utils

from agent.audio.mono import MonoConverter
from agent.audio.samples import SAMPLE_RATE, Samples


@dataclass(frozen=True)
class Transcription:
    text: str
    closure: float | None = None  # how likely the sentence is to end here, if the engine can tell
    tokens: tuple[int, ...] = field(default=(), repr=False)
    is_unsure: bool = False  # good only to confirm another reading
    weakest: float = 1.0  # the probability of its least likely word, if the engine can tell
    is_name_doubtful: bool = False  # The keyword would hardly have been read, had it not been expected.


@dataclass(frozen=True)
class Keyword:
    """The name that a room listens for. Recognisers write a rare word as a commoner one."""

    name: str
    is_needed: bool = False  # without it the words are not for the assistant, and deserve no second pass
    is_hinted: bool = False  # told beforehand, which also turns words like it into the name
    is_in_doubt: bool = False  # it was read, but as if only spoken of
    # The name alone, if these words come after its chime.
    sound: Samples | None = field(default=None, compare=False, repr=False)


class HearingError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(f"{message} {remedy}")
        self.message = message
        self.remedy = remedy


class UnknownLanguage(HearingError):
    """It concerns one room, so the recogniser keeps its place for the others."""


class SttStream(Protocol):
    def add(self, samples: Samples) -> None: ...

    async def interim(self) -> Transcription | None:
        """The words so far, while the person speaks; None if the engine has more urgent work."""

    async def read(self, *, background: bool = False) -> Transcription:
        """All the words, at a pause. More sound may follow. Raises HearingError.

        Nobody is waiting for `background` talk, so it may be read later, and with less care.
        """

    def close(self) -> None: ...


@runtime_checkable
class Suggestible(Protocol):
    def allow_for(self, call: Keyword) -> None:
        """From now on, unclear sound is likelier to be read as this name."""

    async def read_expecting(self, call: Keyword) -> Transcription | None:
        """The words again, by a reader that knows this name may be among them."""


class Recogniser(Protocol):
    """One for each worker, used from every room's thread."""

    @property
    def label(self) -> str: ...

    def stt_stream(self, language: str) -> SttStream: ...


def speech_event(
    text: str, kind: stt.SpeechEventType = stt.SpeechEventType.FINAL_TRANSCRIPT
) -> stt.SpeechEvent:
    return stt.SpeechEvent(kind, alternatives=[stt.SpeechData(LanguageCode(""), text)])


async def recognized(stt_stream: SttStream, buffer: utils.AudioBuffer) -> stt.SpeechEvent:
    """`STT.recognize`, for an engine that has an `SttStream`."""
    with closing(stt_stream):
        converter = MonoConverter(SAMPLE_RATE)
        pcm = converter.push(rtc.combine_audio_frames(buffer)) + converter.flush()
        stt_stream.add(np.frombuffer(pcm, np.int16).astype(np.float32) / np.float32(32768))
        return speech_event((await stt_stream.read()).text)
