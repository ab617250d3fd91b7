"""Measures how fast a loaded model reads and writes, by Ollama's own timings. Blocks."""

import json
import secrets
from contextlib import suppress
from dataclasses import asdict

from roomtone.model_speed import Speed
from roomtone.settings import Settings
from roomtone_cli.llm import tuning
from roomtone_cli.llm.api import Declined, Down, Ollama

# Prose, which a draft model guesses no better than a reply. It stops in mid-sentence, to be continued.
_TEXT = (
    "The ferry left the harbour before dawn, with a cargo of flour, two bicycles and a piano for the school "
    "on the far island. By seven the wind had turned, and the captain, who had made the crossing for thirty "
    "years, sent the boy below to look at the ropes. He came back with wet boots and a long story, which was "
    "that when he opened the door of the hold, the first thing that he"
)
_TOKENS_WRITTEN = 16


def measure(ollama: Ollama, model: str, keep_alive_s: int) -> Speed | None:
    """None if Ollama gives no timings. It pushes the conversation out of the prompt cache."""
    # Tokens that are found in the cache are counted but not timed, so the very first one has to be new.
    prompt = f"{secrets.token_hex(3)} {_TEXT}"
    with suppress(Declined, KeyError, TypeError, ZeroDivisionError):
        answer = ollama.complete(model, prompt, _TOKENS_WRITTEN, keep_alive_s)
        rates = [
            1e9 * answer[f"{part}_count"] / answer[f"{part}_duration"] for part in ("prompt_eval", "eval")
        ]
        return Speed(*rates) if min(rates) > 0 else None
    return None


class SpeedRecord:
    """Spares later starts the seconds that measuring takes."""

    def __init__(self, settings: Settings, ollama: Ollama, model: str) -> None:
        self._file = settings.cache_dir / "model-speed.json"
        self._setting = {"model": model, "ollama": ollama.version(), "threads": tuning.threads()}
        with suppress(Down, Declined):
            self._setting["gpu"] = ollama.is_on_gpu(model)

    def read(self) -> Speed | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(self._file.read_text())
            if record["setting"] == self._setting:
                return Speed(**record["speed"])
        return None

    def keep(self, speed: Speed) -> None:
        """Not a slow one: whoever mends that must not be told it again."""
        with suppress(OSError):
            if not speed.is_too_slow:
                self._file.write_text(json.dumps({"setting": self._setting, "speed": asdict(speed)}))
