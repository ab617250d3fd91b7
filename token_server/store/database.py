"""The SQLite file. One thread does all the work on it, so a slow disk never stalls the event loop."""

import asyncio
import logging
import shutil
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Self, TypeVar

from roomtone.errors import SetupError
from token_server.store.migrations import MIGRATIONS

STORE_FILE = "roomtone.db"
_ENOUGH_SPACE_BYTES = 256 * 1024
# Deletions come in runs, and one rewrite of the file serves them all.
ERASE_AFTER_S = 2.0

log = logging.getLogger(__name__)
T = TypeVar("T")


class StoreError(SetupError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def _damaged(path: Path) -> StoreError:
    return StoreError(
        "store_damaged",
        f"The store {path} is damaged, and has been left as it is. Put a backup in its place with "
        "`roomtone restore`, or move it away to start afresh and pair the devices again.",
    )


def explain(error: sqlite3.Error, path: Path) -> StoreError:
    primary = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if primary in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return _damaged(path)
    if primary == sqlite3.SQLITE_FULL:
        return StoreError(
            "disk_full",
            f"The disk that holds {path.parent} is full, so nothing new can be saved. "
            "Free some space; what was saved before is safe.",
        )
    return StoreError(
        "store_failed",
        f"Cannot use the store {path}: {error}. Check that its disk has space and can be written to.",
    )


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


def check_store(path: Path) -> int:
    """The schema's version. Only reads: a writer would fold the log into a damaged file as it closed."""
    log_file = path.with_name(f"{path.name}-wal")
    if path.stat().st_size == 0 and log_file.exists() and log_file.stat().st_size:
        raise _damaged(path)
    try:
        with closing(open_read_only(path)) as sql:
            if sql.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise _damaged(path)
            version: int = sql.execute("PRAGMA user_version").fetchone()[0]
    except UnicodeDecodeError as error:
        raise _damaged(path) from error
    except sqlite3.Error as error:
        raise explain(error, path) from error
    if version > len(MIGRATIONS):
        raise StoreError(
            "store_too_new", f"The store {path} was written by a newer roomtone. Upgrade roomtone to use it."
        )
    return version


class Database:
    """Use as `async with Database(path)`. Every call may raise `StoreError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._failure: StoreError | None = None
        self._thread = ThreadPoolExecutor(1, "store")
        self._log_holds_erased_text = True  # The last run may have been killed while erasing.
        self._erasure_wanted = asyncio.Event()

    async def __aenter__(self) -> Self:
        try:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._open)
        except sqlite3.Error as error:
            raise explain(error, self.path) from error
        except OSError as error:
            raise SetupError(f"Cannot use the store {self.path}: {error.strerror}.") from error
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._sql.close)
        self._thread.shutdown()

    @property
    def problem(self) -> str | None:
        """Cause and remedy, from a failure until it is over."""
        return str(self._failure) if self._failure else None

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Runs `work` as one transaction, which is on the disk when this returns."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._transact, work)

    async def execute(self, statement: str, *values: object) -> list[sqlite3.Row]:
        return await self.run(lambda sql: sql.execute(statement, values).fetchall())

    async def erase_deleted(self) -> None:
        """Leaves no trace of deleted rows in the files."""
        await asyncio.get_running_loop().run_in_executor(self._thread, self._erase_deleted)

    def erase_soon(self) -> None:
        """`erase_deleted`, for a caller who should not wait for it."""
        self._erasure_wanted.set()

    async def keep_erasing(self) -> None:
        while True:
            await self._erasure_wanted.wait()
            await asyncio.sleep(ERASE_AFTER_S)
            self._erasure_wanted.clear()
            await self.erase_deleted()

    def _open(self) -> None:
        if not self.path.exists():
            self.path.touch(mode=0o600)  # SQLite gives its side files the same mode.
        version = check_store(self.path)
        self._sql = sql = sqlite3.connect(self.path)
        sql.row_factory = sqlite3.Row
        # Erasing copies the whole store. That would not fit in memory, and is too private for /tmp.
        scratch = str(self.path.parent).replace("'", "''")
        try:
            for pragma in (
                "journal_mode=WAL",
                "synchronous=FULL",
                "foreign_keys=ON",
                "secure_delete=ON",
                "temp_store=FILE",
                f"temp_store_directory='{scratch}'",
            ):
                sql.execute(f"PRAGMA {pragma}")
            for number, step in enumerate(MIGRATIONS[version:], start=version + 1):
                sql.executescript(f"BEGIN; {step}; PRAGMA user_version={number}; COMMIT;")
        except sqlite3.Error:
            sql.close()
            raise
        self._empty_log()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        changes = self._sql.total_changes
        try:
            with self._sql:
                result = work(self._sql)
        except sqlite3.Error as error:
            failure = explain(error, self.path)
            if self.problem != str(failure):
                log.error("%s", failure)
            self._failure = failure
            raise failure from error
        if self._sql.total_changes != changes:
            if self._failure and self._is_over(self._failure):
                log.info("The store can be written to again.")
                self._failure = None
            self._empty_log()
        return result

    def _is_over(self, failure: StoreError) -> bool:
        """One write proves little: it may have missed the damage, or fitted into the last free block."""
        return failure.code != "store_damaged" and shutil.disk_usage(self.path).free >= _ENOUGH_SPACE_BYTES

    def _erase_deleted(self) -> None:
        # secure_delete zeroes a row where it lies, but not the copies left when it moved between pages.
        try:
            self._sql.execute("VACUUM")
        except sqlite3.Error as error:
            log.warning("Deleted history was zeroed, but the store could not be rewritten: %s", error)
        self._log_holds_erased_text = True
        self._empty_log()

    def _empty_log(self) -> None:
        """A backup that is being read, or a full disk, puts this off until a later write."""
        if self._log_holds_erased_text:
            try:
                busy = self._sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            except sqlite3.Error:
                return
            self._log_holds_erased_text = bool(busy)
