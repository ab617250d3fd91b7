"""The lanes of tests/run, on a small suite of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.lanes import PATIENT

ROOT = Path(__file__).parents[1]
FIRST, LAST = PATIENT[0], PATIENT[-1]
HEAD = """
import os, pathlib, pytest
pytestmark = pytest.mark.slow

@pytest.fixture(autouse=True)
def noted(request):
    with open("ran", "a") as file:
        print(request.node.name.removeprefix("test_"), file=file)
"""
BROKEN = "pathlib.Path('broken').exists()"


@pytest.fixture
def lane(tmp_path):
    """Runs one lane to its end, and gives its exit status and the tests that it began."""
    suite = {
        "tests/test_speech.py": "def test_speech(): pass",
        FIRST: f"def test_first(): assert not {BROKEN}\ndef test_ollama(): pass",
        LAST: f"def test_dies(): {BROKEN} and os._exit(3)\ndef test_last(): pass",
    }
    for name, source in suite.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(HEAD + source)
    (tmp_path / "pytest.ini").write_text("[pytest]\nmarkers = slow")
    (tmp_path / "ledger").mkdir()
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def run(name: str) -> tuple[int, list[str]]:
        (tmp_path / "ran").write_text("")
        command = [sys.executable, "-m", "pytest", "-p", "tests.support.lanes", "--ledger=ledger"]
        done = subprocess.run([*command, f"--lane={name}"], cwd=tmp_path, env=environment)
        return done.returncode, (tmp_path / "ran").read_text().split()

    return run


@pytest.mark.slow
def test_the_paced_lane_takes_over_what_is_left_from_the_end(lane):
    assert lane("paced") == (0, ["ollama", "speech", "dies", "last", "first"])
    assert lane("patient") == (0, [])


@pytest.mark.slow
def test_what_failed_or_was_lost_with_its_lane_runs_again_and_nothing_else(lane, tmp_path):
    (tmp_path / "broken").touch()
    assert lane("patient") == (3, ["first", "dies"])
    assert lane("paced") == (0, ["ollama", "speech"])
    (tmp_path / "broken").unlink()
    assert lane("again") == (0, ["first", "dies", "last"])


def test_every_patient_test_exists():
    for path, _, name in (start.partition("::") for start in PATIENT):
        assert f"def {name}" in (ROOT / path).read_text()
