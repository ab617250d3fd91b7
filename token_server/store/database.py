"""The SQLite file. One thread does all the work on it, so a slow disk never stalls the event loop."""

import asyncio
import logging
import math
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Self, TypeVar

from roomtone.errors import SetupError
from token_server.store import full_disk
from token_server.store.migrations import MIGRATIONS

STORE_FILE = "roomtone.db"
SPACE_CHECK_S = 1.0
# After some space proved too little. Each try at a migration takes all that is free, for a moment.
REOPEN_AFTER_S = 10.0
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


def _full(path: Path) -> StoreError:
    return StoreError(
        "disk_full",
        f"The disk that holds {path.parent} is full, so nothing new can be saved. "
        "Free some space; what was saved before is safe.",
    )


def explain(error: sqlite3.Error, path: Path) -> StoreError:
    primary = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if primary in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return _damaged(path)
    # It says "full" only of the store and its log, and not of a quota.
    is_vague = primary in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
    if primary == sqlite3.SQLITE_FULL or (is_vague and full_disk.is_full(path.parent)):
        return _full(path)
    return StoreError(
        "store_failed",
        f"Cannot use the store {path}: {error}. Check that its disk has space and can be written to.",
    )


def open_read_only(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=ro"
    sql = sqlite3.connect(uri, uri=True)
    try:
        sql.execute("PRAGMA user_version")  # The first read makes the side files.
    except sqlite3.Error as error:
        sql.close()
        if explain(error, path).code != "disk_full":
            raise
        return sqlite3.connect(f"{uri}&{full_disk.reading_without_space(path)}", uri=True)
    return sql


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


def _open_for_writing(path: Path) -> sqlite3.Connection:
    sql = sqlite3.connect(path)
    # Erasing copies the whole store. That would not fit in memory, and is too private for /tmp.
    scratch = str(path.parent).replace("'", "''")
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
        for step in _migrations_due(sql):
            sql.executescript(step)
    except sqlite3.Error as error:
        failure = explain(error, path)  # Closing gives back the space that the attempt took.
        sql.close()
        raise failure from error
    return sql


def _open_on_full_disk(path: Path) -> sqlite3.Connection:
    """For reading, in this version's schema."""
    sql = open_read_only(path)
    if not (steps := _migrations_due(sql)):
        sql.execute("PRAGMA temp_store=MEMORY")
        return sql
    with closing(sql):
        if (size := path.stat().st_size) > full_disk.LARGEST_COPY_BYTES:
            raise StoreError(
                "disk_full",
                f"The disk that holds {path.parent} is full, and this version must first upgrade the store. "
                f"Free {math.ceil(2 * size / 1e6)} MB and start again; what was saved before is safe.",
            )
        return full_disk.upgraded_copy(sql, steps)


def _migrations_due(sql: sqlite3.Connection) -> list[str]:
    version = sql.execute("PRAGMA user_version").fetchone()[0]
    due = enumerate(MIGRATIONS[version:], start=version + 1)
    return [f"BEGIN; {step}; PRAGMA user_version={number}; COMMIT;" for number, step in due]


class Database:
    """Use as `async with Database(path)`. Every call may raise `StoreError`.

    On a full disk it opens for reading, and opens again for writing once there is space.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._failure: StoreError | None = None
        self._thread = ThreadPoolExecutor(1, "store")
        self._log_holds_erased_text = False
        self._erasure_wanted = asyncio.Event()
        self._started_full = False
        self._is_read_only = False
        self._reopen_at_s = 0.0
        self._preparations: list[Callable[[sqlite3.Connection], object]] = []

    async def __aenter__(self) -> Self:
        try:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._open)
        except sqlite3.Error as error:
            raise explain(error, self.path) from error
        except OSError as error:
            raise SetupError(f"Cannot use the store {self.path}: {error.strerror}.") from error
        self._watching = asyncio.create_task(self._watch_for_space())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._watching.cancel()
        await asyncio.get_running_loop().run_in_executor(self._thread, lambda: self._sql.close())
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

    async def prepare(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """Runs `work` now, and first on any later connection: for temporary tables and pragmas."""

        def first_time(sql: sqlite3.Connection) -> None:
            work(sql)
            self._preparations.append(work)

        await self.run(first_time)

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

    async def _watch_for_space(self) -> None:
        """So that the notice goes even if nobody writes."""
        await asyncio.sleep(SPACE_CHECK_S)
        while self._started_full:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._recover)
            await asyncio.sleep(SPACE_CHECK_S)

    def _open(self) -> None:
        if not self.path.exists():
            self.path.touch(mode=0o600)  # SQLite gives its side files the same mode.
        check_store(self.path)
        self._connect()
        if self._is_read_only or full_disk.is_full(self.path.parent):
            self._started_full = True
            self._fail(_full(self.path))

    def _connect(self) -> None:
        try:
            sql, is_read_only = _open_for_writing(self.path), False
        except StoreError as failure:
            if failure.code != "disk_full":
                raise
            sql, is_read_only = _open_on_full_disk(self.path), True
        sql.row_factory = sqlite3.Row
        for work in self._preparations:
            with sql:
                work(sql)
        self._sql, self._is_read_only = sql, is_read_only
        self._log_holds_erased_text = True  # The last run may have been killed while erasing.
        self._empty_log()

    def _recover(self) -> None:
        """From a start on a full disk, if there is space now."""
        if time.monotonic() < self._reopen_at_s or full_disk.is_full(self.path.parent):
            return
        if self._is_read_only:
            self._sql.close()  # Or the new connection would share its index of the log, which is read-only.
            try:
                self._connect()
            except sqlite3.Error as error:
                self._fail(explain(error, self.path))
            except StoreError as failure:
                self._fail(failure)
        if self._is_read_only:
            self._reopen_at_s = time.monotonic() + REOPEN_AFTER_S
        else:
            self._started_full = False
            self._end_failure()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._is_read_only:
            self._recover()
        try:
            changes = self._sql.total_changes
            with self._sql:
                result = work(self._sql)
        except sqlite3.Error as error:
            # While it is read-only, SQLite can only say so. The reason for that is known.
            known = self._failure if self._is_read_only else None
            failure = StoreError(known.code, str(known)) if known else explain(error, self.path)
            self._fail(failure)
            raise failure from error
        if self._sql.total_changes != changes and not self._is_read_only:
            # One write proves little: it may have fitted into the last free block.
            if self._failure and not full_disk.is_full(self.path.parent):
                self._end_failure()
            self._empty_log()
        return result

    def _fail(self, failure: StoreError) -> None:
        if self.problem != str(failure):
            log.error("%s", failure)
        self._failure = failure

    def _end_failure(self) -> None:
        # A write that succeeds may only have missed the damage.
        if self._failure and self._failure.code != "store_damaged":
            log.info("The store can be written to again.")
            self._failure = None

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
