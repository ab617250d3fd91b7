"""Fetches voices in the background, and knows how far each is."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from roomtone.errors import SetupError
from roomtone.hub import OnProgress

log = logging.getLogger(__name__)

# A room that wants a missing voice asks for it with every clause; an offline box must not try as often.
RETRY_AFTER_S = 300


@dataclass
class Download:
    started_s: float
    progress: float | None = 0.0  # None once it has ended
    problem: str | None = None


class Downloads:
    def __init__(self, fetch: Callable[[str, OnProgress], object]) -> None:
        self._fetch = fetch
        self._latest: dict[str, Download] = {}
        self._lock = threading.Lock()

    def latest(self, name: str) -> Download:
        return self._latest.get(name) or Download(float("-inf"), None)

    def start(self, name: str, unless_tried_within_s: float = 0) -> None:
        with self._lock:
            last = self.latest(name)
            if last.progress is not None or time.monotonic() - last.started_s < unless_tried_within_s:
                return
            download = self._latest[name] = Download(time.monotonic())
        threading.Thread(target=self._run, args=(name, download), name="voice-download", daemon=True).start()

    def _run(self, name: str, download: Download) -> None:
        def note(share: float) -> None:
            download.progress = share

        try:
            self._fetch(name, note)
        except SetupError as error:
            log.warning("The voice %s did not download. %s", name, error)
            download.problem = str(error)
        finally:
            download.progress = None
