"""deploy/roomtone.service, as far as it can be tried with no systemd running."""

import configparser
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.house import ROOMTONE

UNIT = Path(__file__).parents[2] / "deploy/roomtone.service"


@pytest.fixture
def home(tmp_path):
    """A home folder as `uv tool install` leaves it."""
    (tmp_path / ".local/bin").mkdir(parents=True)
    (tmp_path / ".local/bin/roomtone").symlink_to(ROOMTONE)
    return tmp_path


def test_systemd_finds_nothing_wrong_with_it(home):
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd-analyze")
    done = subprocess.run(
        ["systemd-analyze", "--user", "--man=no", "verify", UNIT],
        env={"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and UNIT.name not in done.stderr, done.stderr


def test_its_command_reads_the_env_file_and_a_wrong_setting_stops_the_restarts(home):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(UNIT.read_text().replace("%h", str(home)))
    service = unit["Service"]
    (home / ".env").write_text("ROOMTONE_PORT=many\n")

    done = subprocess.run(
        shlex.split(service["ExecStart"]),
        cwd=service["WorkingDirectory"],
        env={"HOME": str(home)} | dict(pair.split("=", 1) for pair in shlex.split(service["Environment"])),
        capture_output=True,
        text=True,
        timeout=60,
    )

    assert "ROOMTONE_PORT is 'many'" in done.stderr
    assert (service["Restart"], service["RestartPreventExitStatus"]) == ("on-failure", str(done.returncode))
