"""Reading the store when its disk has no room even for SQLite's side files."""

import errno
import os
import sqlite3
import tempfile
from collections.abc import Sequence
from pathlib import Path

# The index of SQLite's log, and a few transactions. With less, the disk would be full again at once.
ENOUGH_SPACE_BYTES = 256 * 1024
# Years of a household's talk. A larger copy could take the memory that the models need.
LARGEST_COPY_BYTES = 128 * 1024 * 1024
_CHANGES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)


def is_full(folder: Path) -> bool:
    """By trying: the count of free bytes knows nothing of quotas, inodes, or what is kept for root."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(os.urandom(ENOUGH_SPACE_BYTES))  # Zeros take no room on a disk that compresses.
    except OSError as error:
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return False


def reading_without_space(path: Path) -> str:
    """The URI parameter with which SQLite reads all of the store, and needs no new byte or file."""
    log_file, index = (path.with_name(f"{path.name}-{side}") for side in ("wal", "shm"))
    if log_file.exists() and (log_file.stat().st_size or index.exists()):
        return "readonly_shm=1"  # It indexes the log in memory.
    return "immutable=1"  # This passes over the log, so it is only for a store that has none.


def upgraded_copy(store: sqlite3.Connection, steps: Sequence[str]) -> sqlite3.Connection:
    """The store in memory, with these migrations. It refuses changes, since they would not last."""
    copy = sqlite3.connect(":memory:")
    store.backup(copy)
    copy.execute("PRAGMA foreign_keys=ON")
    copy.execute("PRAGMA temp_store=MEMORY")
    for step in steps:
        copy.executescript(step)
    copy.set_authorizer(_only_reading)
    return copy


def _only_reading(action: int, _: str | None, __: str | None, schema: str | None, ___: str | None) -> int:
    return sqlite3.SQLITE_DENY if action in _CHANGES and schema == "main" else sqlite3.SQLITE_OK
