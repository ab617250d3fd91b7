import asyncio
import subprocess
import sys

import psutil
import pytest

from roomtone.errors import SettingsError, SetupError
from roomtone_cli import processes, supervisor
from roomtone_cli.processes import Command, run_to_end, running
from roomtone_cli.supervisor import keep_running, pause_before_restart
from tests.support.waiting import until

pytestmark = pytest.mark.slow

# Prints its own pid and its child's. Neither heeds SIGTERM.
STUBBORN = "trap '' TERM; sleep 100 & echo $$ $!; wait"


def gone(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def all_go(line: str) -> None:
    await until(lambda: all(gone(int(pid)) for pid in line.split()), f"{line} to end", 5)


async def test_a_child_that_will_not_stop_is_killed_with_its_own_child(monkeypatch):
    monkeypatch.setattr(processes, "STOP_GRACE_S", 0.1)
    lines = asyncio.Queue()
    async with running(Command(("sh", "-c", STUBBORN), on_line=lines.put_nowait)):
        pids = await lines.get()
    await all_go(pids)


async def test_nothing_outlives_a_parent_that_is_killed():
    script = f"""
import asyncio
from roomtone_cli.processes import Command, running
async def main():
    async with running(Command(("sh", "-c", {STUBBORN!r}))) as child:
        await child.wait()
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as parent:
        pids = parent.stdout.readline()
        assert not any(gone(int(pid)) for pid in pids.split())
        parent.kill()
    await all_go(pids)


async def test_a_dead_child_is_started_again_and_what_it_left_is_cleared():
    lines = asyncio.Queue()
    command = Command(("sh", "-c", "sleep 100 & echo $$ $!; exec sleep 100"), on_line=lines.put_nowait)
    dispatcher = asyncio.create_task(keep_running("child", command, has_worked=lambda: False))
    first = await lines.get()
    psutil.Process(int(first.split()[0])).kill()

    second = await asyncio.wait_for(lines.get(), 10)
    await all_go(first)
    dispatcher.cancel()
    await asyncio.wait([dispatcher])
    await all_go(second)


async def test_a_child_is_replaced_when_it_stops_responding_but_not_while_it_starts(monkeypatch):
    monkeypatch.setattr(supervisor, "PROBE_EVERY_S", 0.01)
    patience = supervisor.HUNG_AFTER_PROBES
    starting, stumbling, hung = [False] * 2 * patience, [False] * (patience - 1), [False] * patience
    answers = [*starting, True, *stumbling, None, *stumbling, True, *hung]
    left_at_each_start = asyncio.Queue()

    async def probe() -> bool | None:
        return answers.pop(0) if answers else True

    command = Command(
        ("sh", "-c", "echo up; exec sleep 100"), on_line=lambda _: left_at_each_start.put_nowait(len(answers))
    )
    dispatcher = asyncio.create_task(keep_running("child", command, lambda: True, probe))
    await left_at_each_start.get()
    left = await asyncio.wait_for(left_at_each_start.get(), 10)
    dispatcher.cancel()
    await asyncio.wait([dispatcher])
    assert left == 0


@pytest.mark.parametrize(("code", "error"), [(1, SetupError), (2, SettingsError)])
async def test_a_child_that_gives_up_at_the_start_ends_the_box(code, error):
    with pytest.raises(SetupError, match="agent") as raised:
        await keep_running("agent", Command(("sh", "-c", f"exit {code}")), has_worked=lambda: False)
    assert raised.type is error


def test_restarts_are_immediate_at_first_and_never_given_up():
    assert [pause_before_restart(deaths) for deaths in (1, 3, 1000)] == [0, 0.5, 5]


async def test_a_commands_last_words_are_kept_even_after_an_endless_line():
    code, output = await run_to_end(sys.executable, "-c", "print('x' * 200_000); exit('no room')")
    assert code == 1 and "no room" in output.splitlines()


async def test_a_program_that_cannot_run_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"Cannot run .*absent"):
        await run_to_end(str(tmp_path / "absent"))
