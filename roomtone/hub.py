"""Fetches model files from the Hugging Face hub, once."""

import errno
import logging
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from roomtone.errors import SetupError
from roomtone.settings import Settings

log = logging.getLogger(__name__)

OnProgress = Callable[[float], None]
# The client's own 10 MB would move the bar of a voice only six times.
_CHUNK_BYTES = 512 * 1024
# For a line that drops, or a box that starts before its network does.
RETRY_PAUSES_S = (1.0, 3.0, 6.0)
_LINE_ERRORS = (ConnectionError, TimeoutError)


def folder_for(settings: Settings, repo: str) -> Path:
    """Where `fetch` keeps a repository's files. A file that is there is whole."""
    return settings.cache_dir / "hub" / repo


def fetch(settings: Settings, repo: str, files: Iterable[str], on_progress: OnProgress | None = None) -> Path:
    """The folder that holds `files`. Uses the network only for those that are missing.

    `on_progress` is told how much is done, from 0 to 1. Without it, progress goes to the terminal.
    """
    folder = folder_for(settings, repo)
    wanted = list(files)
    if all((folder / name).is_file() for name in wanted):
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".fetch.lock"):
            for left_by_a_killed_process in folder.rglob("*.incomplete"):
                left_by_a_killed_process.unlink()
            _download_with_retries(repo, wanted, folder, on_progress)
    except Exception as error:  # The client raises its own kinds, its HTTP library's and the system's.
        raise SetupError(_explained(error, repo, folder)) from error
    return folder


def _download_with_retries(
    repo: str, wanted: list[str], folder: Path, on_progress: OnProgress | None
) -> None:
    pauses_s = iter(RETRY_PAUSES_S)
    while missing := [name for name in wanted if not (folder / name).is_file()]:
        try:
            return _download(repo, missing, folder, on_progress)
        except Exception as error:
            if not _may_pass(error) or (pause_s := next(pauses_s, None)) is None:
                raise
            log.info("Downloading %s failed (%s); trying again in %g s", repo, _cause(error), pause_s)
            time.sleep(pause_s)
    return None


def _may_pass(error: Exception) -> bool:
    if status := _status(error):
        return status in (408, 429) or status >= 500
    from huggingface_hub import errors

    is_the_disk = isinstance(error, OSError) and error.errno and not isinstance(error, _LINE_ERRORS)
    return not (is_the_disk or isinstance(error, errors.HFValidationError | errors.OfflineModeIsEnabled))


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: Exception) -> str:
    status = _status(error)
    return f"HTTP {status}" if status else str(error).strip().partition("\n")[0] or type(error).__name__


def _download(repo: str, files: list[str], folder: Path, on_progress: OnProgress | None) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    # The variable is read on import, which another library may have done already.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES

    total = sum(get_hf_file_metadata(hf_hub_url(repo, name)).size or 0 for name in files)
    if total > shutil.disk_usage(folder).free:
        raise OSError(errno.ENOSPC, f"it needs {_megabytes(total)}, more than is free")
    log.info("Downloading %s (%s) into %s", repo, _megabytes(total), folder)
    with _reporting(repo, total, on_progress) as report:
        counter = _byte_counter(lambda done: report(min(done / max(total, 1), 1.0)))
        for name in files:
            # The client writes under another name, checks the size and only then renames.
            hf_hub_download(repo, name, local_dir=folder, tqdm_class=counter)
        report(1.0)


def _byte_counter(on_total: Callable[[float], None]) -> Any:
    """A progress bar class for the client that draws nothing and adds up the bytes of every file."""
    from tqdm import tqdm  # type: ignore[import-untyped]

    done = 0.0

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float = 1) -> None:
            nonlocal done
            done += n
            on_total(done)

    return Counter


@contextmanager
def _reporting(repo: str, total: int, on_progress: OnProgress | None) -> Iterator[OnProgress]:
    if on_progress:
        yield on_progress
    elif sys.stdout.isatty():
        from rich import progress

        columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
        with progress.Progress("{task.description}", *columns) as bar:
            task = bar.add_task(repo, total=total)
            yield lambda share: bar.update(task, completed=share * total)
    else:
        logged = 0

        def log_each_quarter(share: float) -> None:
            nonlocal logged
            if int(share * 4) > logged:
                logged = int(share * 4)
                log.info("%s: %d %% of %s", repo, logged * 25, _megabytes(total))

        yield log_each_quarter


def _megabytes(size: int) -> str:
    return f"{max(round(size / 1e6), 1)} MB"


def _explained(error: Exception, repo: str, folder: Path) -> str:
    if (status := _status(error)) in (401, 403, 404):
        return (
            f"The model hub does not give out these files of {repo} (HTTP {status}). "
            "Check the name, and set HF_TOKEN if the model is gated."
        )
    if isinstance(error, OSError) and error.errno:
        return (
            f"Cannot store {repo} in {folder}: {error.strerror}. "
            "Fix that, or set ROOMTONE_CACHE_DIR to another folder."
        )
    return (
        f"Cannot download {repo} ({_cause(error)}). This needs the internet once: check the connection and "
        f"try again, or copy {folder} from a box that has it."
    )
