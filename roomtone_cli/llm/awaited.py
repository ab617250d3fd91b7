"""Remembers across restarts which download has failed, and why."""

import json
from contextlib import suppress

from roomtone.settings import Settings


class Awaited:
    def __init__(self, settings: Settings) -> None:
        self._file = settings.cache_dir / "awaited-model.json"
        self._failures: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._failures = dict(json.loads(self._file.read_text()))

    def why(self, model: str) -> str | None:
        return self._failures.get(model)

    def remember(self, model: str, why: str) -> None:
        self._failures = {model: why}
        with suppress(OSError):  # At worst the next start waits for the download.
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_text(json.dumps(self._failures))

    def forget(self) -> None:
        self._failures = {}
        with suppress(OSError):
            self._file.unlink()
