"""`roomtone backup` and `roomtone restore`: the store, the CA and the keys in one file."""

import gzip
import json as jsonlib
import os
import shlex
import shutil
import sys
import tarfile
import tempfile
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

from roomtone.advice import compose, under_compose, with_commands_fitted
from roomtone.errors import SettingsError, SetupError
from roomtone.settings_loader import load_settings

# A container cannot read a private file of the host's user.
STANDARD_INPUT = Path("-")


def backup(file: Path | None = None, *, json: bool = False) -> None:
    from token_server.archive import copy_state

    data_dir = load_settings().data_dir
    target = (file or Path()).expanduser().absolute()
    if target.is_dir():
        target /= time.strftime("roomtone-%Y%m%d-%H%M%S.tar.gz")
    if os.path.lexists(target):
        raise SettingsError(f"{target} exists, and a backup never overwrites a file. Give another name.")
    try:
        # Beside the target, so that the finished file appears by a rename, whole or not at all.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".roomtone-backup-") as draft:
            _pack(copy_state(data_dir, Path(draft)), Path(draft, "archive"))
            Path(draft, "archive").rename(target)
    except OSError as error:
        raise SetupError(f"Cannot write {target}: {error.strerror}. Choose another place for it.") from error
    if json:
        print(jsonlib.dumps({"file": str(target), "bytes": target.stat().st_size}))
    else:
        print(f"Saved {target}\nIt holds this box's keys and conversations: keep it private.")
        if under_compose():
            copy = compose(f"cp server:{shlex.quote(str(target))} .")
            print(f"It is in the container. `{copy}` copies it out.")


def restore(file: Path, *, json: bool = False) -> None:
    from token_server.archive import STATE_FILES, restore_state

    data_dir = load_settings().data_dir
    if file != STANDARD_INPUT and not file.expanduser().is_file():
        raise SettingsError(f"There is no file {file}. Name one that `roomtone backup` made.")
    with tempfile.TemporaryDirectory(prefix="roomtone-restore-") as folder:
        _unpack(file.expanduser(), STATE_FILES, Path(folder))
        replaced = restore_state(Path(folder), data_dir)
    if json:
        print(jsonlib.dumps({"data_dir": str(data_dir), "replaced": str(replaced) if replaced else None}))
        return
    print(f"Restored into {data_dir}")
    if replaced:
        print(f"What was there is now in {replaced}")
    start = with_commands_fitted("Start it with `roomtone up`.")
    print(f"{start} Phones stay paired if it has the old box's address or name.")


def _pack(files: Iterable[Path], archive: Path) -> None:
    with open(os.open(archive, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as output:
        with tarfile.open(fileobj=output, mode="w:gz") as tar:
            for path in files:
                tar.add(path, path.name)
        output.flush()
        os.fsync(output.fileno())


def _unpack(archive: Path, names: tuple[str, ...], folder: Path) -> None:
    """Takes out only plain files with exactly those names, so an archive can write nowhere else."""
    source = sys.stdin.buffer if archive == STANDARD_INPUT else archive
    name = "The input" if archive == STANDARD_INPUT else archive
    try:
        with gzip.open(source) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for member in tar:
                content = tar.extractfile(member) if member.isfile() and member.name in names else None
                if content is None:
                    raise SetupError(
                        f"{name} is not a backup of this version of roomtone: it holds {member.name!r}. "
                        "Nothing was changed. Use one that `roomtone backup` made."
                    )
                with (folder / member.name).open("wb") as copy:
                    shutil.copyfileobj(content, copy)
            # The checksum is at the very end, past where tar stops reading.
            while stream.read(2**20):
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise SetupError(
            f"{name} is damaged or is not a roomtone backup. Nothing was changed. Use another backup."
        ) from error
    except OSError as error:
        raise SetupError(f"Cannot unpack {name}: {error.strerror}. Nothing was changed.") from error
