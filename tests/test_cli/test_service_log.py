"""With ROOMTONE_LOG_FORMAT=json, nothing that a long-lived command writes is anything else."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.house import House
from tests.support.waiting import until

KEY = "the-key-of-the-owner-in-tests"

UNRULY = """
import os, threading
from roomtone_cli.service import run_service

async def service(settings):
    print("printed", os.environ["ROOMTONE_API_KEY"])
    os.system("echo from a child >&2")
    thread = threading.Thread(target=lambda: 1 / 0)
    thread.start()
    thread.join()
    os.write(2, b"last words \\xff")
    os.kill(os.getpid(), 9)

run_service("agent", service)
"""


def entries(output: str) -> list[dict]:
    found = [json.loads(line) for line in output.splitlines()]
    assert all({"time", "level", "process", "message"} <= entry.keys() for entry in found)
    return found


def run(folder, *arguments: str, **settings: str) -> tuple[int, list[dict]]:
    (folder / ".env").write_text("ROOMTONE_LOG_FORMAT=json\n")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ROOMTONE_")}
    environment |= {"ROOMTONE_DATA_DIR": str(folder / "data"), "ROOMTONE_API_KEY": KEY, **settings}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True, timeout=60
    )
    assert done.stderr == ""
    return done.returncode, entries(done.stdout)


def test_prints_children_threads_and_the_last_words_of_a_crash_are_json_too(tmp_path):
    _, logged = run(tmp_path, "-c", UNRULY, ROOMTONE_PROT="1")

    by_message = {entry["message"]: entry for entry in logged}
    assert {"printed ********", "from a child", "last words \ufffd"} <= by_message.keys()
    assert "ZeroDivisionError" in by_message["a thread failed"]["traceback"]
    assert (logged[0]["level"], "Did you mean ROOMTONE_PORT" in logged[0]["message"]) == ("warning", True)
    assert {entry["process"] for entry in logged} == {"agent"}


def test_a_wrong_setting_is_told_in_json(tmp_path):
    code, [entry] = run(tmp_path, "-m", "roomtone_cli", "serve", ROOMTONE_PORT="many")
    assert (code, entry["level"], entry["process"]) == (2, "error", "server")
    assert entry["message"].startswith("ROOMTONE_PORT is 'many'")


@pytest.mark.slow
@pytest.mark.timeout(900)
async def test_every_line_of_a_whole_box_is_json():
    async with House(ROOMTONE_LOG_FORMAT="json", ROOMTONE_LOG_LEVEL="debug") as house:
        await house.ask("hall", "What time is it?")
        link = await house.link()
        assert await house.stop() == 0
        await until(lambda: not house.processes(), "every process to end, the relays too", 5)

        logged = entries(house.output)
        assert {entry["process"] for entry in logged} == {"up", "server", "agent", "livekit", "ollama"}
        [welcome] = [entry["message"] for entry in logged if link in entry["message"]]
        assert "█" not in welcome
        keys = json.loads((house.data_dir / "keys.json").read_text())
        assert not any(key in house.output for key in (house.api_key, keys["livekit_secret"], "eyJ"))
