"""Has Ollama fetch a model from its registry, and tries again when that fails in passing."""

import logging
import re
import time
from collections.abc import Iterator

from roomtone_cli.llm.api import Declined, Ollama

log = logging.getLogger(__name__)

PROGRESS_EVERY_S = 5.0
# Long enough for a box that starts before its network does. A longer outage is waited out on a fallback.
RETRY_PAUSES_S = (2.0, 5.0, 10.0)

# Ollama passes the registry's status on as text. Whatever is not listed may pass, a full disk included.
_NEEDS_NEWER = re.compile(r"\b412:|requires a newer version")
_FOR_GOOD = re.compile(r"file does not exist|invalid model name|unauthorized|manifest: 4(?:00|01|10):")


def needs_newer_ollama(error: Declined) -> bool:
    return bool(_NEEDS_NEWER.search(str(error)))


def may_pass(error: Declined) -> bool:
    return not (needs_newer_ollama(error) or _FOR_GOOD.search(str(error)))


def pull(ollama: Ollama, model: str) -> None:
    log.info("fetching %s from Ollama's registry, once; an interrupted download goes on where it was", model)
    pauses_s, furthest = iter(RETRY_PAUSES_S), 0
    while True:
        try:
            for done in _pull_once(ollama, model):
                if done > furthest:  # A line that keeps dropping gets there in the end.
                    pauses_s, furthest = iter(RETRY_PAUSES_S), done
            return
        except Declined as error:
            if not may_pass(error) or (pause_s := next(pauses_s, None)) is None:
                raise
            log.info("fetching %s failed (%s); trying again in %g s", model, error, pause_s)
            time.sleep(pause_s)


def _pull_once(ollama: Ollama, model: str) -> Iterator[int]:
    """Yields how many bytes are there."""
    last_at, last_done = time.monotonic(), None
    layers: dict[str, tuple[int, int]] = {}
    for step in ollama.pull(model):
        if not step.get("total"):
            continue
        layers[step["digest"]] = step.get("completed", 0), step["total"]
        done, total = map(sum, zip(*layers.values(), strict=True))
        elapsed_s = time.monotonic() - last_at
        if last_done is None or elapsed_s >= PROGRESS_EVERY_S:
            rate = 0 if last_done is None else (done - last_done) / elapsed_s
            log.info("fetching %s: %s", model, progress(done, total, rate))
            last_at, last_done = time.monotonic(), done
        yield done


def progress(done: int, total: int, bytes_per_s: float) -> str:
    share = f"{100 * done // total} % of {total / 1e9:.1f} GB"
    if bytes_per_s <= 0:
        return share
    return f"{share}, about {max(round((total - done) / bytes_per_s / 60), 1)} min left"
