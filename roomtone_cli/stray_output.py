"""Turns whatever is written past the logger into JSON too: a plug-in's print, a native library, a crash.

A process of its own does that. A thread would die with the crash whose last words it should pass on.
"""

import io
import json
import logging
import os
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from typing import TextIO

from roomtone.logs import JsonFormatter

_LONGEST_LINE_BYTES = 1024 * 1024
_FIELDS = {"time", "level", "process", "message"}


def divert(process: str, secrets: Sequence[str]) -> TextIO:
    """Sends stdout and stderr through the relay, children's included. Returns the real stdout."""
    real = os.fdopen(os.dup(1), "w")
    read_end, write_end = os.pipe()
    # Out of reach of the signals that end us, it goes on until the last writer has closed the pipe.
    subprocess.Popen((sys.executable, "-P", "-m", __name__, process), stdin=read_end, start_new_session=True)
    os.close(read_end)
    with open(write_end, "w") as pipe:
        print(json.dumps(secrets), file=pipe, flush=True)  # Not as arguments, which `ps` shows.
        for descriptor in (1, 2):
            os.dup2(write_end, descriptor)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    return real


def _is_entry(line: str) -> bool:
    """The children of `roomtone up` write their own logs to the same pipe."""
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(entry, dict) and entry.keys() >= _FIELDS


def _relay(process: str) -> None:
    formatter = JsonFormatter(process, json.loads(sys.stdin.buffer.readline()))
    for raw in iter(partial(sys.stdin.buffer.readline, _LONGEST_LINE_BYTES), b""):
        if line := raw.decode(errors="replace").rstrip():
            if not _is_entry(line):
                line = formatter.format(logging.LogRecord("output", logging.WARNING, "", 0, line, None, None))
            sys.stdout.buffer.write(f"{line}\n".encode())
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _relay(sys.argv[1])
