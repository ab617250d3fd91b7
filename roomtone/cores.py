"""How many cores this process may use, and which of them carry the rooms' sound."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """A container sees every core of its host, however few it is allowed."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *filter(None, map(_quota, _control_groups(root)))])


def sound_cores(cores: int) -> int:
    return math.ceil(cores / 2)


def divided_cores() -> tuple[list[int], list[int]]:
    """Those of this thread's cores that carry sound, and the others. Only Linux has them."""
    allowed = sorted(os.sched_getaffinity(0))
    count = sound_cores(len(allowed))
    return allowed[:count], allowed[count:]


def keep_to_sound_cores() -> None:
    """Keeps this thread, and any that it starts, to half of the cores. Only Linux can.

    Carrying sound is thousands of short wakings a second. A model's threads work in step, so all of them
    wait whenever one is interrupted. This leaves them cores on which that is rare.
    """
    if hasattr(os, "sched_setaffinity"):
        sound, _ = divided_cores()
        keep_to(sound)


@contextmanager
def on_sound_cores() -> Iterator[None]:
    """Threads that are started in the block stay there."""
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    keep_to_sound_cores()
    try:
        yield
    finally:
        if allowed:
            keep_to(allowed)


def keep_to(cores: Iterable[int], thread: int = 0) -> None:
    with suppress(OSError):  # A sandbox may forbid it.
        os.sched_setaffinity(thread, cores)


def _control_groups(root: Path) -> list[Path]:
    """The process's own, and those above it, whose limits bind it too."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return []
    folders: list[Path] = []
    for _, controllers, name in (line.split(":", 2) for line in lines):
        if not controllers or "cpu" in controllers.split(","):
            own = Path(name.lstrip("/"))
            folders += [root / "sys/fs/cgroup" / controllers / group for group in (own, *own.parents)]
    return folders


def _quota(group: Path) -> int | None:
    version_2 = (group / "cpu.max").exists()
    files = ["cpu.max"] if version_2 else ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
    try:
        quota, period = (int(word) for name in files for word in (group / name).read_text().split())
    except (OSError, ValueError):  # No such group here, or a quota of "max".
        return None
    return math.ceil(quota / period) if quota > 0 else None
