"""Lets several pytest processes share one run: `pytest -p tests.support.lanes --lane=paced --ledger=FOLDER`.

A lane claims a file in the ledger before it runs it, so none runs twice and no lane idles while work is left.

    paced    any test, those that keep a pace first
    patient  only the tests named in PATIENT, less those that depend on real-time sound. tests/run gives it
             what CPU the other leaves over, so it waits while that runs a test that leaves none

Each lane also writes what it did into the ledger, for tests/support/tally.py.
"""

import fcntl
import hashlib
import signal
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, pairwise
from pathlib import Path

import pytest

from tests.support.retries import MARKER, Retries
from tests.support.tally import Recorder

# Slow tests that pass on a busy machine, by the start of their id. The patient lane works down this list and
# the paced lane, once it has nothing else, works up it. So those with the tightest deadlines stand last.
PATIENT = (
    "tests/test_agent/llm/test_real_servers.py",
    "tests/test_agent/turns/test_turn_taking.py",
    "tests/test_agent/turns/addressing/test_in_a_room.py",
    "tests/test_agent/test_commands.py",
    "tests/test_agent/stt/whisper/test_transcriber.py",
    "tests/test_agent/stt/test_engines.py",
    "tests/test_agent/audio/test_echo.py",
    "tests/test_agent/tts/test_kokoro_engine.py",
    "tests/test_agent/tts/test_voices.py",
    "tests/test_agent/skills/test_matching.py",
    "tests/test_agent/skills/test_phrasings.py",
    "tests/test_agent/tools/test_mcp_servers.py",
    "tests/test_agent/stt/test_azure_engine.py",
    "tests/test_lanes.py",
    "tests/test_home/test_devices.py",
    "tests/test_media/test_notices.py",
    "tests/test_token_server/test_full_disk.py",
    "tests/test_cli/test_deploy.py",
    "tests/test_cli/test_main.py",
    "tests/test_cli/test_service_log.py",
    "tests/test_token_server/test_bad_input.py",
    "tests/test_token_server/test_openapi.py",
    "tests/test_token_server/test_site.py",
    "tests/test_house/test_installed.py",
    "tests/test_house/test_tools.py",
    "tests/test_house/test_commands.py",
    "tests/test_house/test_talk.py::test_another_machine",
    "tests/test_house/test_full_disk.py",
    "tests/test_house/test_trust.py",
    "tests/test_house/test_healing.py",
    "tests/test_house/test_doctor.py",
    "tests/test_house/test_model_faults.py",
    "tests/test_agent/realtime/test_realtime.py",
    "tests/test_token_server/test_dispatcher.py",
    "tests/test_web/test_setting_up.py",
    "tests/test_web/test_reminders.py",
    "tests/test_web/test_household.py",
    "tests/test_web/test_rights.py",
    "tests/test_web/test_undo.py",
    "tests/test_web/test_truthful.py",
    "tests/test_web/test_doing.py",
    "tests/test_web/test_everyone.py",
    "tests/test_web/test_front_door.py",
    "tests/test_web/test_conversation.py",
)
# Words in the ids of slow tests that need both cores. Ollama's threads spin, and every Ollama has the same
# store. Beside them a patient test would stand still for seconds, and the product's own deadlines would pass.
NEEDS_EVERY_CORE = (
    "ollama",
    "twenty_joins",
    *(f"test_{name}.py" for name in ("backends", "cluster", "compose", "scan_and_talk")),
)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--lane", choices=("paced", "patient"), default="paced")
    parser.addoption("--lane-name", default="first", help="names its record in the ledger")
    parser.addoption("--ledger", type=Path, required=True, help="an empty folder that the lanes share")


def pytest_configure(config: pytest.Config) -> None:
    # A shell starts its background jobs deaf to SIGINT. Unlike that, a handler is not passed on to children.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: None)
    ledger = config.getoption("ledger").resolve()
    record = ledger / f"{config.getoption('lane_name')}.jsonl"
    for plugin in (Lane(config.getoption("lane"), ledger), Retries(config), Recorder(config, record)):
        config.pluginmanager.register(plugin)


class Lane:
    def __init__(self, name: str, ledger: Path) -> None:
        self._name = name
        self._ledger = ledger

    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed or session.config.option.collectonly:
            return None  # pytest's own loop deals with these.
        for item, following in pairwise(chain(self._tests(session.items), [None])):
            with self._its_share_of_the_cores(item):
                session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            if reason := session.shouldfail or session.shouldstop:
                raise session.Failed(reason)
        return True

    @contextmanager
    def _its_share_of_the_cores(self, item: pytest.Item) -> Iterator[None]:
        with (self._ledger / "queue").open("a") as queue, (self._ledger / "cores").open("a") as cores:
            if self._name == "patient" or _needs_every_core(item):
                # Without the queue, a lane could take the cores again before the other woke.
                fcntl.flock(queue, fcntl.LOCK_EX)
                fcntl.flock(cores, fcntl.LOCK_EX)
                fcntl.flock(queue, fcntl.LOCK_UN)
            yield

    def _tests(self, items: list[pytest.Item]) -> Iterator[pytest.Item]:
        paced: dict[str, list[pytest.Item]] = defaultdict(list)
        patient: dict[str, list[pytest.Item]] = {start: [] for start in PATIENT}
        for item in items:
            if start := _listed_as_patient(item):
                patient[start].append(item)
            else:
                paced[f"the rest of {item.path}"].append(item)
        batches = patient.items() if self._name == "patient" else [*paced.items(), *reversed(patient.items())]
        for name, batch in batches:
            try:
                (self._ledger / f"claimed-{hashlib.sha256(name.encode()).hexdigest()}").touch(exist_ok=False)
            except FileExistsError:
                continue
            yield from batch


def _needs_every_core(item: pytest.Item) -> bool:
    return bool(item.get_closest_marker("slow")) and any(word in item.nodeid for word in NEEDS_EVERY_CORE)


def _listed_as_patient(item: pytest.Item) -> str | None:
    if not item.get_closest_marker("slow") or item.get_closest_marker(MARKER) or _needs_every_core(item):
        return None
    return next((start for start in PATIENT if item.nodeid.startswith(start)), None)
