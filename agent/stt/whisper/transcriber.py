"""Reads up to 30 s of speech with Whisper."""

from dataclasses import replace
from pathlib import Path

from agent.audio.samples import Samples
from agent.stt.stream import Keyword, Transcription
from agent.stt.whisper import keyword_passes
from agent.stt.whisper.encoder import Abandonment
from agent.stt.whisper.keyword_evidence import SURE
from agent.stt.whisper.model import FULL_WINDOW_S, WhisperModel
from agent.stt.whisper.passes import Passes, levelled


class Whisper:
    """Blocking. Up to `at_once` calls run together, on one copy of the weights."""

    def __init__(self, folder: Path, threads: int = 1, device: str = "cpu", at_once: int = 1) -> None:
        self.folder = folder
        self.model = WhisperModel(folder, threads, device, at_once)

    def read(
        self,
        samples: Samples,
        language: str = "en",
        *,
        full_window: bool = False,
        partial: bool = False,
        earlier: Transcription | None = None,
        abandoned: Abandonment | None = None,
        call: Keyword | None = None,
    ) -> Transcription:
        """A `partial` reading gets no second pass. Raises Abandoned soon after `abandoned` is set."""
        name = call.name if call else ""
        passes = Passes(self.model, levelled(samples), language, abandoned or Abandonment(), name)
        found = _read(passes, call, FULL_WINDOW_S if full_window else 0, partial, earlier)
        return replace(found, is_name_doubtful=True) if max(passes.name_chances, default=0) < SURE else found


def _read(
    passes: Passes, call: Keyword | None, window_s: float, partial: bool, earlier: Transcription | None
) -> Transcription:
    if call and call.is_hinted:
        return keyword_passes.second_opinion(passes, call)
    first = passes.quick(window_s, earlier.tokens if earlier else ())
    if call and (once := keyword_passes.without_loop(first, call.name)):
        return once
    if partial:
        return (earlier or Transcription("")) if first.is_unusable else first.transcription
    return keyword_passes.finished(passes, first, call) if call else passes.until_sure(first)
