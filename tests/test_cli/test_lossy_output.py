import subprocess
import sys
from pathlib import Path

import pytest

SERVICE = """
from roomtone_cli.service import run_service
from roomtone_cli.welcome import show

async def greet(settings):
    show(["roomtone is ready."])

run_service("server", greet)
"""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_service_outlives_a_log_file_on_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("ROOMTONE_DATA_DIR", str(tmp_path))
    with Path("/dev/full").open("w") as full:
        assert subprocess.run([sys.executable, "-c", SERVICE], stdout=full, stderr=full).returncode == 0
