"""The files that make a box what it is, for `roomtone backup` and `roomtone restore`."""

import json
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from roomtone.errors import SetupError
from roomtone.keys import KEYS_FILE, Keys
from token_server.network.authority import CA_FILE, LEAF_FILE, read_authority
from token_server.private_files import sole_use, write_private
from token_server.store.database import STORE_FILE, check_store, explain, open_read_only

STATE_FILES = (STORE_FILE, CA_FILE, KEYS_FILE)
# Left in place, an old log would be played into the restored store.
_DERIVED_FILES = (f"{STORE_FILE}-wal", f"{STORE_FILE}-shm", LEAF_FILE)


def copy_state(data_dir: Path, folder: Path) -> list[Path]:
    """Writes a consistent copy of `STATE_FILES` into `folder`, also while the server runs."""
    if missing := _missing(data_dir):
        raise SetupError(
            f"{data_dir} has no {missing}, so there is nothing to back up. "
            "Run `roomtone up` once, or set ROOMTONE_DATA_DIR to the folder that it uses."
        )
    copy = folder / STORE_FILE
    try:
        for name in (CA_FILE, KEYS_FILE):
            write_private(folder / name, (data_dir / name).read_bytes())
        check_store(data_dir / STORE_FILE)
        write_private(copy, b"")
        with closing(open_read_only(data_dir / STORE_FILE)) as live, closing(sqlite3.connect(copy)) as sql:
            live.backup(sql)
            sql.execute("PRAGMA journal_mode=DELETE")  # One file that stands alone.
    except sqlite3.Error as error:
        raise explain(error, copy) from error
    except OSError as error:
        raise SetupError(f"Cannot copy {data_dir} to {folder}: {error.strerror}.") from error
    return [folder / name for name in STATE_FILES]


def check_state(folder: Path) -> None:
    """Raises SetupError unless this version could run from the `STATE_FILES` in `folder`."""
    if missing := _missing(folder):
        raise SetupError(f"The backup has no {missing}. Use one that `roomtone backup` made.")
    try:
        version = check_store(folder / STORE_FILE)
        read_authority(folder / CA_FILE)
        Keys(**json.loads((folder / KEYS_FILE).read_bytes()))
    except (SetupError, ValueError, TypeError) as error:
        newer = getattr(error, "code", None) == "store_too_new"
        raise SetupError(
            "The backup was made by a newer roomtone. Upgrade roomtone to restore it."
            if newer
            else "The backup is damaged, and nothing was changed. Use another backup."
        ) from error
    if version == 0:
        raise SetupError("The backup's store is empty, and nothing was changed. Use another backup.")


def restore_state(folder: Path, data_dir: Path) -> Path | None:
    """Installs a backup. Returns the folder to which the files that it replaces were moved, if any."""
    check_state(folder)
    try:
        with sole_use(data_dir), tempfile.TemporaryDirectory(dir=data_dir, prefix=".restoring-") as draft:
            # Whatever needs space comes first, so a full disk stops this before anything has moved.
            for name in STATE_FILES:
                write_private(Path(draft, name), (folder / name).read_bytes())
            replaced = _set_aside(data_dir)
            for name in STATE_FILES:
                Path(draft, name).rename(data_dir / name)
    except OSError as error:
        raise SetupError(f"Cannot restore into {data_dir}: {error.strerror}.") from error
    return replaced


def _missing(folder: Path) -> str:
    return ", ".join(name for name in STATE_FILES if not (folder / name).is_file())


def _set_aside(data_dir: Path) -> Path | None:
    present = [name for name in (*STATE_FILES, *_DERIVED_FILES) if (data_dir / name).exists()]
    if not present:
        return None
    aside = Path(tempfile.mkdtemp(dir=data_dir, prefix=time.strftime("replaced-%Y%m%d-%H%M%S-")))
    for name in present:
        (data_dir / name).rename(aside / name)
    return aside
