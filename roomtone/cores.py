"""How many cores this process may use."""

import math
import os
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """A container sees every core of its host, however few it is allowed."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *filter(None, map(_quota, _control_groups(root)))])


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
