"""Makes a folder appear whole or not at all."""

import asyncio
import logging
import shutil
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from roomtone.errors import SetupError

log = logging.getLogger(__name__)

PROGRESS_EVERY_S = 10.0


@dataclass(frozen=True)
class Cost:
    time: str
    peak_mb: int
    kept_mb: int


async def install_once(
    what: str, folder: Path, cost: Cost, fill: Callable[[Path, Path], Awaitable[None]]
) -> Path:
    """Returns `folder`. If it is missing, `fill(draft, scratch)` makes it under another name first."""
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = _lock_of(folder)
        await _acquire(lock, what)
        try:
            if not folder.is_dir():
                await _install(what, folder, cost, fill)
        finally:
            lock.release()
    except OSError as error:
        raise SetupError(
            f"Cannot install {what} into {folder}: {error.strerror}. "
            "Fix that, or set ROOMTONE_CACHE_DIR to another folder."
        ) from error
    return folder


def is_being_installed(folder: Path) -> bool:
    """By any process, at this moment."""
    if folder.is_dir() or not folder.parent.is_dir():
        return False
    try:
        with _lock_of(folder).acquire(blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_name(f".{folder.name}.lock"))


async def _acquire(lock: FileLock, what: str) -> None:
    told = False
    while True:
        with suppress(Timeout):
            lock.acquire(blocking=False)
            return
        if not told:
            log.info("waiting for another roomtone, which is installing %s", what)
            told = True
        await asyncio.sleep(0.2)


async def _install(
    what: str, folder: Path, cost: Cost, fill: Callable[[Path, Path], Awaitable[None]]
) -> None:
    staging = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)  # what a killed install left
    free_mb = shutil.disk_usage(folder.parent).free // 10**6
    if free_mb < cost.peak_mb:
        raise SetupError(
            f"Installing {what} needs {cost.peak_mb} MB in {folder.parent}, and {free_mb} MB are free. "
            "Make room, or set ROOMTONE_CACHE_DIR to another disk."
        )
    log.info(
        "installing %s, once: %s, with %d MB of disk for now and %d MB for good",
        *(what, cost.time, cost.peak_mb, cost.kept_mb),
    )
    draft, scratch = staging / "draft", staging / "scratch"
    progress = asyncio.create_task(_report_progress(what, staging, cost))
    try:
        draft.mkdir(parents=True)
        scratch.mkdir()
        await fill(draft, scratch)
        draft.rename(folder)
    finally:
        progress.cancel()
        await asyncio.to_thread(shutil.rmtree, staging, ignore_errors=True)
    log.info("installed %s in %s", what, folder)


async def _report_progress(what: str, staging: Path, cost: Cost) -> None:
    started = time.monotonic()
    while True:
        await asyncio.sleep(PROGRESS_EVERY_S)
        written_mb = await asyncio.to_thread(_size, staging) // 10**6
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        log.info(
            "installing %s: %d of up to %d MB, %d:%02d so far",
            what,
            written_mb,
            cost.peak_mb,
            minutes,
            seconds,
        )


def _size(folder: Path) -> int:
    sizes = {}  # by inode, since conda's files are hard links
    with suppress(OSError):  # Files come and go while it counts.
        for path in folder.rglob("*"):
            found = path.lstat()
            sizes[found.st_ino] = found.st_size
    return sum(sizes.values())
