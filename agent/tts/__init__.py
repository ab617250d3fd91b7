"""From a reply's text to its sound: speakable clauses, then a voice."""

from agent.tts.clauses import Clause, ClauseStream
from agent.tts.engine import SAMPLE_RATE, VoiceError
from agent.tts.voices import Voices, fetch_default_voice, import_engines

__all__ = [
    "SAMPLE_RATE",
    "Clause",
    "ClauseStream",
    "VoiceError",
    "Voices",
    "fetch_default_voice",
    "import_engines",
]
