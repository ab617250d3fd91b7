"""Real Redis, two LiveKit nodes and two joined workers. The checks are in cluster_checks.py."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cluster import OWN_NETWORK, obstacle


@pytest.mark.slow
@pytest.mark.timeout(1200)  # The first run builds LiveKit.
@pytest.mark.real_time_sound
def test_several_machines():
    if reason := obstacle():
        pytest.skip(reason)
    checks = Path(__file__).with_name("cluster_checks.py")
    command = [*OWN_NETWORK, sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider", checks]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "5 passed" in result.stdout
