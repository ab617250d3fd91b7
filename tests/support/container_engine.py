"""The machine's Docker engine if one runs, or else a Podman service with a store of its own."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import pytest
from filelock import FileLock

# .ci/run sets it.
REQUIRED = "TEST_NEEDS_CONTAINERS"

# For a machine that is itself a sandbox: no cgroups to hand out, no limits to raise, no systemd.
_CONTAINERS_CONF = """
[containers]
cgroups = "disabled"
netns = "host"
default_ulimits = []
init_path = "{init}"
[network]
network_config_dir = "{run}/networks"
[engine]
runtime = "crun"
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
tmp_dir = "{run}/tmp"
volume_path = "{run}/volumes"
image_copy_tmp_dir = "{run}"
[engine.runtimes]
crun = ["{run}/bin/crun"]
"""
_STORAGE_CONF = """
[storage]
driver = "overlay"
graphroot = "{store}"
rootless_storage_path = "{store}"
runroot = "{run}/storage"
"""
# Builds and containers that come through the API would get cgroups in spite of the setting above.
_CRUN = """#!/bin/sh
exec "{crun}" --cgroup-manager=disabled "$@"
"""
_SERVICE = ["podman", "system", "service", "--time=0"]
# Whatever the service mounts or starts ends with these namespaces, even if the test is killed.
_OWN_NAMESPACES = [
    "setpriv",
    "--pdeathsig=KILL",
    "unshare",
    "--mount",
    "--pid",
    "--mount-proc",
    "--kill-child",
]
# crun refuses a machine that has both versions of cgroups. Podman writes to cgroups and in the other folders
# whatever its settings say, and the resolver's settings may be a link into one of them.
_PREPARE_NAMESPACES = """
if mountpoint -q /sys/fs/cgroup/unified; then umount -n /sys/fs/cgroup/unified; fi
for groups in $(findmnt -nl -t cgroup,cgroup2 -o TARGET); do mount -n -o remount,bind,ro "$groups"; done
resolver=$(readlink -f /etc/resolv.conf) servers=$(cat /etc/resolv.conf)
for folder in /run /var/lib /var/cache /dev/shm; do mount -n -t tmpfs none "$folder"; done
if [ ! -e "$resolver" ]; then mkdir -p "${resolver%/*}"; echo "$servers" >"$resolver"; fi
exec "$@"
"""


def skip_without(what: str) -> None:
    """Where containers were promised, as in CI, it is a failure."""
    if os.environ.get(REQUIRED):
        pytest.fail(f"{REQUIRED} is set, but the test needs {what}", pytrace=False)
    pytest.skip(f"needs {what}")


@dataclass(frozen=True)
class Engine:
    command: tuple[str, ...]
    environment: dict[str, str] = field(default_factory=dict)  # what leads compose to it

    @property
    def name(self) -> str:
        return self.command[0]

    def run(
        self, *arguments: str | Path, check: bool = True, within_s: float = 600
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([*self.command, *arguments], capture_output=True, text=True, timeout=within_s)
        assert done.returncode == 0 or not check, f"{done.args} gave:\n{done.stdout}{done.stderr}"
        return done

    def has(self, image: str) -> bool:
        return self.run("image", "inspect", image, check=False).returncode == 0


@contextlib.contextmanager
def container_engine(cache: Path, recipe: str) -> Iterator[Engine]:
    """Podman keeps its images in `cache` for as long as the recipe is the same, and nothing else."""
    if _docker_runs():
        yield Engine(("docker",))
        return
    if missing := [program for program in ("podman", "crun", "catatonit") if not shutil.which(program)]:
        skip_without(
            f"a running Docker engine, or Podman with crun and catatonit (no {missing[0]} is on PATH)"
        )
    cache.mkdir(parents=True, exist_ok=True)
    store, made_by = cache / "store", cache / "recipe"
    with FileLock(cache / "lock"), tempfile.TemporaryDirectory(prefix="roomtone-podman-") as run:
        # Podman's database always goes, since it remembers the last run's folder.
        is_current = made_by.exists() and made_by.read_text() == recipe
        shutil.rmtree(store / "libpod" if is_current else store, ignore_errors=True)
        made_by.write_text(recipe)
        with _podman(store, Path(run)) as engine:
            if left_by_a_killed_run := engine.run("ps", "--all", "--external", "--quiet").stdout.split():
                engine.run("rm", "--force", *left_by_a_killed_run)
            yield engine


def _docker_runs() -> bool:
    if not shutil.which("docker"):
        return False
    info = subprocess.run(["docker", "info", "--format={{json .}}"], capture_output=True, text=True)
    # Docker Desktop's host network is a virtual machine's, and a remote engine's is not ours either.
    return info.returncode == 0 and json.loads(info.stdout).get("Name") == socket.gethostname()


@contextlib.contextmanager
def _podman(store: Path, run: Path) -> Iterator[Engine]:
    (run / "containers.conf").write_text(_CONTAINERS_CONF.format(run=run, init=shutil.which("catatonit")))
    (run / "storage.conf").write_text(_STORAGE_CONF.format(run=run, store=store))
    (run / "bin").mkdir()
    (run / "bin/crun").write_text(_CRUN.format(crun=shutil.which("crun")))
    (run / "bin/crun").chmod(0o755)
    environment = os.environ | {
        "CONTAINERS_CONF": str(run / "containers.conf"),
        "CONTAINERS_STORAGE_CONF": str(run / "storage.conf"),
        "XDG_RUNTIME_DIR": str(run),
        "TMPDIR": str(run),
    }
    address = f"unix://{run}/podman.sock"
    namespaces = [*_OWN_NAMESPACES, "sh", "-ec", _PREPARE_NAMESPACES, "sh", "catatonit", "--"]
    command = [*(namespaces if os.geteuid() == 0 else []), *_SERVICE, address]
    engine = Engine(("podman", f"--url={address}"), {"DOCKER_HOST": address, "DOCKER_BUILDKIT": "0"})
    with (run / "log").open("w") as log:
        # Out of Ctrl-C's reach, so that it is still there for the clean-up.
        service = subprocess.Popen(command, env=environment, cwd=run, stdout=log, stderr=log, process_group=0)
    try:
        while engine.run("version", check=False, within_s=60).returncode != 0:
            if service.poll() is not None:
                skip_without(f"a Podman that starts, and this one says: {(run / 'log').read_text()[-500:]}")
            time.sleep(0.1)
        yield engine
    finally:
        started = psutil.Process(service.pid).children(recursive=True) if service.poll() is None else []
        service.kill()
        service.wait()
        psutil.wait_procs(started, 30)
