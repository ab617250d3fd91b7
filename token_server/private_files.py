"""Files in the data folder that only their owner may read."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from roomtone.errors import SetupError


def write_private(path: Path, content: bytes) -> None:
    """Mode 0600, and whole or not at all."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def sole_use(data_dir: Path) -> Iterator[None]:
    """The store has one writer. The lock goes with its process, so a killed one leaves none behind."""
    lock = filelock.FileLock(data_dir / "server.lock", blocking=False, mode=0o600)
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise SetupError(
            f"A running roomtone is using {data_dir}. "
            "Stop it first, or set ROOMTONE_DATA_DIR to another folder."
        ) from None
    except OSError as error:
        raise SetupError(
            f"Cannot use {data_dir}: {error.strerror}. Fix that, or set ROOMTONE_DATA_DIR to another folder."
        ) from error
    try:
        yield
    finally:
        lock.release()
