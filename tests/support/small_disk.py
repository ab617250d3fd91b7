"""A real file system that a test can fill: a tmpfs, in a mount namespace that only its commands enter."""

import errno
import os
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Self

import pytest

# The other places for temporary files are shut, as they are when a box's only disk is full.
_MOUNT = """
set -e
for other in /tmp /var/tmp; do mount --rbind $other $other; mount -o remount,bind,ro $other; done
mount -t tmpfs -o size=$1,nr_inodes=1000 disk "$0"
cd "$0"
mkdir tmp other
mount -t tmpfs -o size=4m other other
if [ -n "$2" ]; then
    mkdir cache upper work
    mount -t overlay -o "lowerdir=$2,upperdir=upper,workdir=work,userxattr" cache cache
fi
echo mounted
read -r _
"""


class SmallDisk:
    """Commands that start with `enter` find it at `folder`, and the test finds it at `path`.

    What is in `cache` shows in its folder `cache`, where any change takes space on this disk.
    Its folder `other` is another disk, which stays free.
    """

    def __init__(self, folder: Path, size: str = "4m", cache: Path | None = None) -> None:
        self.folder = folder
        self._mount = ["unshare", "-rm", "sh", "-c", _MOUNT, str(folder), size, str(cache or "")]

    def __enter__(self) -> Self:
        pipe = subprocess.PIPE
        try:
            self._holder = subprocess.Popen(self._mount, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        except FileNotFoundError:
            pytest.skip("needs Linux's unshare, for a small disk")
        if not self._holder.stdout.readline():
            pytest.skip(f"may not mount a small disk here: {self._holder.communicate()[1].strip()}")
        pid = self._holder.pid
        self.path = Path(f"/proc/{pid}/root{self.folder}")
        self.enter = ["nsenter", f"--target={pid}", "--user", "--mount", "--preserve-credentials", "--wd"]
        self.enter += ["env", f"TMPDIR={self.folder}/tmp"]
        return self

    def __exit__(self, *_: object) -> None:
        self._holder.communicate("\n")

    def fill(self, *, leaving: int = 0, inodes_too: bool = False) -> None:
        with suppress(OSError), (self.path / "filler").open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(2**20))
        assert os.statvfs(self.path).f_bavail == 0
        os.truncate(self.path / "filler", (self.path / "filler").stat().st_size - leaving)
        if inodes_too:
            with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
                for number in range(1001):
                    (self.path / f"filler-{number}").touch()

    def free(self) -> None:
        for filler in self.path.glob("filler*"):
            filler.unlink()
