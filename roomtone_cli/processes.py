"""Child processes that cannot outlive this one, nor leave children of their own behind."""

import asyncio
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from roomtone.errors import SetupError

# Children get 2 s to clean up, and all must be gone 5 s after the signal.
STOP_GRACE_S = 2.5
# Two signals sent at once may arrive as one.
_BETWEEN_SIGNALS_S = 0.1
_LINES_KEPT = 8

# Leads the child's process group and reads a pipe that only we hold. The kernel closes the pipe however we
# end, kill -9 included. Linux's PR_SET_PDEATHSIG would miss grandchildren, and macOS has nothing like it.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict, repr=False)  # on top of ours
    on_line: Callable[[str], None] | None = None  # None: it writes to our stdout itself
    stop_signals: int = 1
    inherits_env: bool = True


@asynccontextmanager
async def running(command: Command) -> AsyncIterator[Process]:
    """Runs the command in a process group of its own. On leaving, the whole group is gone."""
    guard = await asyncio.create_subprocess_exec(
        *_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0
    )
    # Our own pipe, since asyncio reports no exit while a grandchild still holds one of its pipes.
    read_end, write_end = os.pipe() if command.on_line else (None, None)
    relay = asyncio.create_task(_relay(read_end, command.on_line)) if read_end and command.on_line else None
    try:
        child = await _start(command, guard.pid, write_end)
        try:
            yield child
        finally:
            await _ask_to_stop(child, command.stop_signals)
    finally:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses to signal a group of zombies.
            os.killpg(guard.pid, signal.SIGKILL)
        await guard.communicate(b"")
        if relay:
            await asyncio.wait([relay], timeout=0.5)  # Its last words say why it died.
            relay.cancel()


async def _start(command: Command, group: int, output: int | None) -> Process:
    try:
        return await asyncio.create_subprocess_exec(
            *command.argv,
            env={**os.environ, **command.env} if command.inherits_env else command.env,
            stdin=DEVNULL,
            stdout=output,
            stderr=STDOUT if output else None,
            process_group=group,
        )
    except OSError as error:
        raise SetupError(
            f"Cannot run {command.argv[0]}: {error.strerror}. Remove or repair it, and start again."
        ) from error
    finally:
        if output:
            os.close(output)


async def _ask_to_stop(child: Process, signals: int) -> None:
    for patience_s in [_BETWEEN_SIGNALS_S] * (signals - 1) + [STOP_GRACE_S]:
        if child.returncode is None:
            with suppress(ProcessLookupError, TimeoutError):
                os.kill(child.pid, signal.SIGTERM)
                await asyncio.wait_for(child.wait(), patience_s)
    if child.returncode is None:
        with suppress(ProcessLookupError):
            os.kill(child.pid, signal.SIGKILL)
        await child.wait()


async def _relay(descriptor: int, on_line: Callable[[str], None]) -> None:
    reader = asyncio.StreamReader()
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(descriptor, "rb", buffering=0)
    )
    try:
        while not reader.at_eof():
            with suppress(ValueError):  # a line past the reader's limit, which it has dropped
                if line := (await reader.readline()).decode(errors="replace").strip():
                    on_line(line)
    finally:
        transport.close()


async def run_to_end(*argv: str, env: Mapping[str, str] | None = None) -> tuple[int, str]:
    """The exit code of a command, and the last lines that it wrote."""
    lines: deque[str] = deque(maxlen=_LINES_KEPT)
    async with running(Command(argv, env or {}, lines.append)) as child:
        code = await child.wait()
    return code, "\n".join(lines)
