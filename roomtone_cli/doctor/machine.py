"""Disk, store and memory."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from roomtone.errors import SetupError
from roomtone.settings import Settings
from roomtone_cli.doctor.finding import Finding, failed, failed_with, ok, skipped, warning
from token_server.store.database import STORE_FILE, check_store

_GB = 1e9
# Under this, the store's log and a backup no longer fit.
_LEAST_DATA_BYTES = 0.1 * _GB
# What building LiveKit takes for a while, which is more than the small models do.
_ROOMY_CACHE_BYTES = 2.5 * _GB
# The worker, LiveKit and the small model, before any of them has started.
_MEMORY_TO_START_BYTES = 1.5 * _GB
# Under this a running box swaps, or the system ends its largest process.
_MEMORY_TO_SPARE_BYTES = 0.25 * _GB
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def disk(settings: Settings) -> Finding:
    remedy = "Free some space or mend its permissions, or set ROOMTONE_DATA_DIR to another folder."
    try:
        with tempfile.TemporaryFile(dir=_existing(settings.data_dir), buffering=0) as trial:
            trial.write(bytes(64 * 1024))
            os.fsync(trial.fileno())
        data, cache = (shutil.disk_usage(_existing(f)).free for f in (settings.data_dir, settings.cache_dir))
    except OSError as error:
        return failed("disk", f"Cannot write to {settings.data_dir}: {error.strerror}.", remedy)
    if data < _LEAST_DATA_BYTES:
        return failed("disk", f"Only {data / 1e6:.0f} MB are free for {settings.data_dir}.", remedy)
    if cache < _ROOMY_CACHE_BYTES:
        return warning(
            "disk",
            f"Only {cache / _GB:.1f} GB are free for {settings.cache_dir}; a new model may not fit.",
            "Free some space, or set ROOMTONE_CACHE_DIR to another disk.",
        )
    return ok(
        "disk",
        f"The data folder can be written to. Free: {data / _GB:.0f} GB, and {cache / _GB:.0f} GB for models.",
    )


def _existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if os.path.exists(path))


def store(settings: Settings) -> Finding:
    path = settings.data_dir / STORE_FILE
    if not os.path.exists(path):
        return skipped("store", "There is none yet; the first start makes it.")
    try:
        check_store(path)
    except SetupError as error:
        return failed_with("store", error)
    return ok("store", "It passes SQLite's integrity check.")


def memory(settings: Settings, *, running: bool) -> Finding:
    box = psutil.virtual_memory()
    total, available = box.total, box.available
    with suppress(OSError, ValueError):  # There is no limit, or this is no container.
        total = min(total, int(_CONTAINER_LIMIT.read_text()))
        available = min(available, total)
    detail = f"{available / _GB:.1f} of {total / _GB:.1f} GB are available."
    needed = _MEMORY_TO_SPARE_BYTES if running else _MEMORY_TO_START_BYTES
    if available >= needed:
        return ok("memory", detail)
    smaller = (
        "ROOMTONE_LLM_URL to a server on another box"
        if settings.profile == "small"
        else "ROOMTONE_PROFILE=small"
    )
    return failed(
        "memory", f"{detail} It needs {needed / _GB:g} GB.", f"Close other programs, or set {smaller}."
    )
