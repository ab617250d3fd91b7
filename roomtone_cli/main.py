"""The `roomtone` command. Exits with 0 on success, 1 on a fault, 2 on a wrong call or setting."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Coroutine
from typing import Any

from roomtone_cli.arguments import COMMANDS, parser

INTERRUPTED = 130


def run(arguments: list[str]) -> int:
    reader = parser()
    try:
        given = vars(reader.parse_args(arguments))
    except SystemExit as ending:  # It has printed the help, or what was wrong.
        return int(ending.code or 0)
    if given.pop("version"):
        print(importlib.import_module("importlib.metadata").version("roomtone"))
    elif name := given.pop("command"):
        return _call(name, given)
    else:
        reader.print_help()
    return 0


def _call(name: str, given: dict[str, Any]) -> int:
    from roomtone.errors import SetupError
    from roomtone_cli.exits import FAULT, report

    if (module := COMMANDS[name][0]) != "remote":  # Those call only loopback, and are spared asyncio.
        from roomtone.local_names import resolve_local_names

        resolve_local_names()
    try:
        result = getattr(importlib.import_module(f"roomtone_cli.{module}"), name)(**given)
        if isinstance(result, Coroutine):
            import asyncio

            result = asyncio.run(result)
        sys.stdout.flush()
    except SetupError as error:
        return report(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # As in `roomtone events home | head`. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAULT
    return result if isinstance(result, int) else 0


def main() -> None:
    # ONNX Runtime reports to Microsoft as it loads, before its own switch can be called.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every locale can write a QR code or a room's name.
    status = run(sys.argv[1:])
    gc.freeze()  # The last collection would take a tenth of a short command's time.
    sys.exit(status)
