"""Picks the largest Whisper that this box reads quickly enough, once, and loads it."""

import json
import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import psutil

from agent.audio.samples import SAMPLE_RATE
from agent.runtime.scheduler import SPARE_SLOTS
from agent.stt.whisper.files import whisper_folder
from agent.stt.whisper.transcriber import Whisper
from roomtone import quiet
from roomtone.cores import usable_cores
from roomtone.errors import SetupError
from roomtone.settings import Settings

log = logging.getLogger(__name__)

BUDGET_MS = 250
# For what starts together with roomtone to settle. A box that is always busy waits this long at each start.
QUIET_WAIT_S = 10.0
SMALL_PROFILE_SIZE = "base"
# Each size's time as a multiple of base's, at best. It spares a slow box a download that it cannot use.
_RELATIVE_TIME = {
    "cpu": {"small": 3.0, "large-v3-turbo": 20.0},
    "cuda": {"small": 1.5, "large-v3-turbo": 2.0},
}
_LOAD_ERRORS = (RuntimeError, OSError, ValueError, KeyError)

_chosen_by_this_process: dict[Path, dict[str, Any]] = {}


def choose_size(time_ms: Callable[[str], float], device: str) -> tuple[str, float]:
    """The size and its measured time. `time_ms` raises SetupError for a size that cannot be fetched."""
    base_ms = time_ms("base")
    chosen = ("base", base_ms)
    try:
        # Tiny mishears so much more that base is kept until it is well over the budget.
        if base_ms > 1.5 * BUDGET_MS:
            return "tiny", time_ms("tiny")
        for size, times in _RELATIVE_TIME[device].items():
            if base_ms * times > BUDGET_MS or (took_ms := time_ms(size)) > BUDGET_MS:
                break
            chosen = (size, took_ms)
    except SetupError as error:
        log.warning("Staying with Whisper %s. %s", chosen[0], error)
    return chosen


def is_timed(settings: Settings, configured: str | None) -> bool:
    """Whether the size is left to a timing."""
    return not configured and settings.profile != "small"


def first_size(settings: Settings, configured: str | None) -> str:
    """The size to fetch before anything is timed."""
    if not is_timed(settings, configured):
        return configured or SMALL_PROFILE_SIZE
    return str(_recall(settings).get("size", "base"))


def whisper_size(settings: Settings, configured: str | None) -> str:
    if not is_timed(settings, configured):
        return first_size(settings, configured)
    # A size that suits a GPU is hopeless on the CPU, so finding a GPU is not enough: it must work.
    device = "cuda" if _has_gpu() and _on_cuda(whisper_folder(settings, "base")) else "cpu"
    box = {"device": device, "threads": _threads()}
    choice = _recall(settings)
    if choice.get("box") != box or "size" not in choice:
        size, is_sure = _timed_size(settings, device)
        choice = _chosen_by_this_process[_record(settings)] = {"box": box, "size": size, "sure": is_sure}
        with suppress(OSError):  # At worst the next start times it again.
            _record(settings).write_text(json.dumps(choice))
    return str(choice["size"])


def _record(settings: Settings) -> Path:
    return settings.cache_dir / "whisper" / "choice.json"


def _recall(settings: Settings) -> dict[str, Any]:
    """A choice that is not sure holds only until the next start."""
    if own := _chosen_by_this_process.get(_record(settings)):
        return own
    with suppress(OSError, ValueError, TypeError):
        if (choice := dict(json.loads(_record(settings).read_text()))).get("sure"):
            return choice
    return {}


def _timed_size(settings: Settings, device: str) -> tuple[str, bool]:
    """The size, and whether it is sure: neither other work nor a failed download had a say in it."""
    undisturbed: list[bool] = []

    def time_ms(size: str) -> float:
        undisturbed.append(False)  # in case it cannot be fetched
        whisper = _warm(whisper_folder(settings, size))
        quiet.wait_for_quiet(_threads(), QUIET_WAIT_S)
        watch = quiet.Watch(_threads())
        took_ms = _time_ms(whisper)
        undisturbed[-1] = watch.was_quiet()
        return took_ms

    size, took_ms = choose_size(time_ms, device)
    log.info(
        "Chose Whisper %s%s, which reads a short request here in %d ms. ROOMTONE_STT can name another.",
        *(size, "" if all(undisturbed) else " until the next start", took_ms),
    )
    return size, all(undisturbed)


def load_whisper(settings: Settings, configured: str | None) -> tuple[Whisper, str]:
    size = whisper_size(settings, configured)
    return _warm(whisper_folder(settings, size)), Path(size).name


def whisper_slots() -> int:
    """How many readings at once fill the cores."""
    return math.ceil(usable_cores() / _threads())


def _threads() -> int:
    return min(psutil.cpu_count(logical=False) or 1, usable_cores(), 4)


def _has_gpu() -> bool:
    return bool(ctranslate2.get_cuda_device_count())


def _warm(folder: Path) -> Whisper:
    return (_on_cuda(folder) if _has_gpu() else None) or _on_cpu(folder)


def _on_cuda(folder: Path) -> Whisper | None:
    try:
        whisper = Whisper(folder, device="cuda", at_once=whisper_slots() + SPARE_SLOTS)
        _time_ms(whisper, readings=1)  # cuBLAS is only looked for now.
    except _LOAD_ERRORS as error:
        _warn_of_cuda(str(error))
        return None
    return whisper


@cache
def _warn_of_cuda(cause: str) -> None:
    """Once, though every size that is loaded tries."""
    log.warning(
        "Whisper runs on the CPU, as CUDA failed (%s). It needs CUDA 12's cuBLAS on the library path, "
        "and free memory on the GPU.",
        cause,
    )


def _on_cpu(folder: Path) -> Whisper:
    try:
        whisper = Whisper(folder, _threads(), at_once=whisper_slots() + SPARE_SLOTS)
    except _LOAD_ERRORS as error:
        raise SetupError(
            f"The Whisper model in {folder} is damaged ({error}). "
            "Replace that folder, or delete it if roomtone made it."
        ) from error
    _time_ms(whisper, readings=1)
    return whisper


def _time_ms(whisper: Whisper, readings: int = 4) -> float:
    """Noise will do: a request's words are mostly known from partial readings, and cost little."""
    sound = np.random.default_rng(0).normal(0, 0.02, 2 * SAMPLE_RATE).astype(np.float32)
    times = []
    for _ in range(readings):
        started = time.perf_counter()
        whisper.read(sound, partial=True)
        times.append(time.perf_counter() - started)
    return min(times) * 1000
