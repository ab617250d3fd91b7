"""livekit-plugins-turn-detector, which judges from the words. Import this on the main thread."""

import math
import warnings

from livekit.agents import LanguageCode, llm

from agent.stt.turn_detector.judge import Detector
from agent.stt.turn_detector.text_files import REPO, is_fetched

# With the plug-in imported and its files missing, the framework would never start the worker.
_HAS_FILES = is_fetched()
if _HAS_FILES:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        from livekit.plugins.turn_detector.multilingual import MultilingualModel

# It runs in a process of the framework's, which may have died.
PATIENCE_S = 1.0


class TextDetector(Detector):
    problem = (
        None
        if _HAS_FILES
        else f"ROOMTONE_TURN_DETECTOR names text, but its model, {REPO}, could not be downloaded, so the "
        "sound decides. Check the internet connection, and restart."
    )

    def __init__(self) -> None:
        self._model = MultilingualModel()

    async def predict(self, text: str, language: str) -> float | None:
        threshold = await self._model.unlikely_threshold(LanguageCode(language))
        if threshold is None:
            raise LookupError(f"it does not know the language {language}")
        said = llm.ChatContext()
        said.add_message(role="user", content=text)
        probability = await self._model.predict_end_of_turn(said, timeout=PATIENCE_S)
        # Its thresholds are around 0.01. This power moves the threshold to 0.5, and leaves 0 and 1 alone.
        return math.pow(probability, math.log(0.5) / math.log(threshold))
