"""tests/run itself, on small suites of its own: who runs what, what is tried again, and the last lines."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.lanes import PATIENT

ROOT = Path(__file__).parents[1]
FIRST, LAST = PATIENT[0], PATIENT[-1]
PACED = "tests/test_speech.py"
COPIED = ("pyproject.toml", "tests/run", *(f"tests/support/{n}.py" for n in ("lanes", "retries", "tally")))
# They do nothing here, so that nothing is installed and only pytest has work.
IDLE = ("uv", "ruff", "mypy", "lint-imports", "npm", "node", "apt-get", "brew", "sudo")
HEAD = """
import asyncio, os, pathlib, sys, time, pytest
pytestmark = pytest.mark.slow
sound = pytest.mark.real_time_sound

@pytest.fixture(autouse=True)
def attempt(request):
    name = request.node.name.removeprefix("test_")
    with open("ran", "a") as file:
        print(name, file=file)
    return pathlib.Path("ran").read_text().split().count(name)

def wait_for(name):
    for _ in range(3000):
        if name in pathlib.Path("ran").read_text().split():
            return
        time.sleep(0.02)
"""
# Holds the first lane, while it collects, until the second has begun.
AFTER_THE_SECOND_BEGAN = """
"--lane-name=second" in sys.argv or wait_for("first")

def test_waits(): pass
"""


@dataclass
class Run:
    status: int
    ran: list[str]
    output: str

    @property
    def last_lines(self) -> list[str]:
        return self.output.partition("== The whole run\n")[2].splitlines()[:-1]

    @property
    def counted(self) -> str:
        """From the closing line, which must be the last, and the only one of its kind."""
        (closing,) = re.finditer(r"^=+ (.+) in [\d.]+s.* =+\n", self.output, re.MULTILINE)
        assert closing.end() == len(self.output)
        return closing[1]


@pytest.fixture
def run(tmp_path):
    def write(name: str, text: str) -> None:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def program(name: str, script: str) -> None:
        write(f".venv/bin/{name}", f"#!/bin/sh\n{script}\n")
        (tmp_path / ".venv/bin" / name).chmod(0o755)

    def run(suite: dict[str, str], *arguments: str, lanes: int = 1, failing: str = "") -> Run:
        write("ran", "")
        write("tests/support/prepare.py", "")
        for name in COPIED:
            shutil.copy(ROOT / name, tmp_path / name)
        for name in IDLE:
            program(name, f"exit {int(name == failing)}")
        program("python", f'exec "{sys.executable}" "$@"')
        program("pytest", 'exec python -m pytest -p asyncio -p timeout -p rerunfailures "$@"')
        program("nice", 'shift 2; exec "$@"')  # On a busy machine it would wait for minutes.
        for name, source in suite.items():
            write(name, HEAD + source)
        done = subprocess.run(
            [tmp_path / "tests/run", *arguments],
            env=os.environ | {"TEST_LANES": str(lanes), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        print(re.sub(r"(?m)^", "| ", done.stdout))
        return Run(done.returncode, (tmp_path / "ran").read_text().split(), done.stdout)

    return run


@pytest.mark.slow
def test_the_paced_lane_takes_over_what_is_left_from_the_end(run):
    done = run(
        {
            PACED: "def test_speech(): pass\ndef test_skips(): pytest.skip()",
            FIRST: "def test_first(): pass\ndef test_ollama(): pass",
            LAST: "def test_last(): pass",
        }
    )

    assert done.ran == ["ollama", "speech", "skips", "last", "first"]
    assert (done.status, done.counted) == (0, "4 passed, 1 skipped")
    assert done.last_lines == ["No test was tried again."]


@pytest.mark.slow
def test_the_patient_lane_is_given_no_real_time_sound(run):
    done = run({FIRST: "def test_first(): pass\n@sound\ndef test_speech(): pass"}, "--lane=patient")

    assert done.ran == ["first"]


@pytest.mark.slow
def test_no_patient_test_runs_beside_one_that_needs_every_core(run):
    patient = "def test_first():\n    time.sleep(1)\n    pathlib.Path('ended').touch()"
    hungry = "def test_ollama(): assert pathlib.Path('ended').exists()"

    done = run({PACED: AFTER_THE_SECOND_BEGAN + hungry, FIRST: patient}, lanes=2)

    assert (done.status, done.counted) == (0, "3 passed")


@pytest.mark.slow
def test_a_marked_test_gets_a_second_try_in_either_lane_and_is_named(run):
    misheard = "@sound\ndef test_{}(attempt): assert attempt > 1, 'misheard'"
    # Both lanes are paced. The second takes one file, and stays in it until the first has the other.
    stays = "def test_first():\n    wait_for('other')\n" + misheard.format("one")
    suite = {"tests/test_a.py": stays, "tests/test_b.py": AFTER_THE_SECOND_BEGAN + misheard.format("other")}

    done = run(suite, "--lane=paced", lanes=2)

    assert (done.status, done.counted) == (0, "4 passed, 2 rerun")
    assert done.last_lines == [
        "RERUN tests/test_b.py::test_other - AssertionError: misheard",
        "RERUN tests/test_a.py::test_one - AssertionError: misheard",
    ]


@pytest.mark.slow
def test_nothing_else_gets_a_second_try_and_nothing_gets_a_third(run):
    source = """
def test_unmarked(attempt): assert attempt > 1

@sound
def test_twice(attempt): assert attempt > 2

@pytest.fixture
def cannot_start(attempt): assert attempt > 1

@pytest.fixture
def cannot_stop(attempt):
    yield
    assert attempt > 1

@sound
def test_setup(cannot_start): pass

@sound
def test_teardown(cannot_stop): pass

@sound
@pytest.mark.timeout(2, func_only=True)
def test_hangs(attempt): attempt > 1 or time.sleep(600)
"""
    done = run({PACED: source})

    assert done.ran == ["unmarked", "twice", "twice", "setup", "teardown", "hangs"]
    assert (done.status, done.counted) == (1, "3 failed, 1 passed, 2 errors, 1 rerun")


@pytest.mark.slow
def test_a_second_try_has_a_time_limit(run):
    source = "@sound\ndef test_hangs(attempt):\n    assert attempt > 1\n    time.sleep(30)"

    done = run({PACED: source}, "--timeout=4")

    assert (done.status, done.counted) == (1, "1 failed, 1 rerun")
    assert "Timeout" in done.last_lines[0]


@pytest.mark.slow
def test_a_second_try_keeps_the_house_and_its_event_loop_and_gets_a_new_room(run):
    source = """
def note(word):
    with open("ran", "a") as file:
        print(word, file=file)

@pytest.fixture(scope="session")
async def house():
    note("built")
    serving = asyncio.create_task(asyncio.Event().wait())
    yield serving
    serving.cancel()
    note("closed")

@pytest.fixture
async def room(house):
    yield []
    note("left")

@sound
@pytest.mark.parametrize("place", ["a", "b"])
async def test_in(house, room, attempt, place):
    assert house.get_loop() is asyncio.get_running_loop() and not house.done() and not room
    room.append(place)
    assert attempt > 1
"""
    done = run({PACED: source})

    assert " ".join(done.ran) == "built in[a] left in[a] left in[b] left in[b] left closed"
    assert (done.status, done.counted) == (0, "2 passed, 2 rerun")


@pytest.mark.slow
@pytest.mark.parametrize(("crash", "status"), [("os._exit(0)", 0), ("os.kill(os.getpid(), 9)", 137)])
def test_a_crashed_lane_fails_the_run_and_what_it_left_is_named(run, crash, status):
    dying = f"def test_first(): {crash}\ndef test_lost(): pass"

    done = run({PACED: AFTER_THE_SECOND_BEGAN, FIRST: dying}, lanes=2)

    assert (done.status, sorted(done.ran), done.counted) == (1, ["first", "waits"], "1 passed, 3 errors")
    assert done.last_lines[:3] == [
        f"NOT RUN {FIRST}::test_first",
        f"NOT RUN {FIRST}::test_lost",
        f"ERROR the second lane broke off with status {status}, at {FIRST}::test_first",
    ]


@pytest.mark.slow
def test_a_test_that_no_lane_ran_fails_the_run_though_every_lane_ended_well(run):
    done = run({PACED: "def test_speech(): pass", FIRST: "def test_first(): pass"}, "--lane=patient")

    assert (done.status, done.counted) == (1, "1 passed, 1 error")
    assert done.last_lines[0] == f"NOT RUN {PACED}::test_speech"


@pytest.mark.slow
def test_a_failed_static_check_shows_in_the_closing_line(run):
    done = run({PACED: "def test_speech(): pass"}, failing="mypy")

    assert (done.status, done.counted, done.last_lines[0]) == (1, "1 passed, 1 error", "ERROR `mypy` failed")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("head", "argument", "says"),
    [
        ("", "--reruns=1", "Leave out `reruns`"),
        ("", "--force-reruns=1", "Leave out `reruns`"),
        ("", "--override-ini=reruns=1", "Leave out `reruns`"),
        ("@pytest.mark.flaky", "-v", "is marked `flaky`"),
        ("pytestmark = sound", "-v", "but not `slow`"),
        ("import no_such_module", "-v", f"ERROR {PACED}"),
        ("", "-k=no_such_test", "status 5"),
    ],
)
def test_a_run_that_asks_for_other_retries_or_has_nothing_to_run_fails(run, head, argument, says):
    done = run({PACED: f"{head}\ndef test_speech(): pass"}, argument)

    assert (done.status, done.ran) == (1, [])
    assert says in done.output and "error" in done.counted


def test_every_patient_test_exists():
    for path, _, name in (start.partition("::") for start in PATIENT):
        assert f"def {name}" in (ROOT / path).read_text()
