"""The `roomtone` command. Exits with 0 on success, 1 on a fault, 2 on a wrong call or setting."""

import io
import os
import pkgutil
import sys
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from cli.exits import FAULT, WRONG_CALL, report
from roomtone.errors import SetupError
from roomtone.local_names import resolve_local_names

# Only the module of the command that is called is imported, and all of them for `--help`.
COMMANDS = {
    "up": "cli.commands:up",
    "doctor": "cli.doctor:doctor",
    "pair": "cli.commands:pair",
    "invite": "cli.machines.invite:invite",
    "rooms": "cli.remote:rooms",
    "dispatch": "cli.remote:dispatch",
    "dismiss": "cli.remote:dismiss",
    "say": "cli.remote:say",
    "ask": "cli.remote:ask",
    "events": "cli.remote:events",
    "talk": "cli.talk:talk",
    "config": "cli.config:config",
    "backup": "cli.backup:backup",
    "restore": "cli.backup:restore",
    "health": "cli.commands:health",
    "serve": "cli.commands:serve",
    "agent": "cli.commands:agent",
    "livekit": "cli.commands:livekit",
}

INTERRUPTED = 130


def build_app(called: str | None = None) -> App:
    app = App(
        name="roomtone",
        help="A private voice assistant for the rooms of a home or an office. Start with `roomtone up`.",
        version=lambda: version("roomtone"),
        default_parameter=Parameter(negative=()),
        suppress_keyboard_interrupt=False,
    )
    for position, (name, function) in enumerate(COMMANDS.items()):
        if name == called or called not in COMMANDS:
            app.command(pkgutil.resolve_name(function), name=name, sort_key=position)
    return app


def run(arguments: list[str]) -> int:
    try:
        app = build_app(arguments[0] if arguments else None)
        result = app(arguments, exit_on_error=False, result_action="return_value")
        sys.stdout.flush()
    except CycloptsError:
        return WRONG_CALL  # It has printed what was wrong.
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
    resolve_local_names()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every locale can write a QR code or a room's name.
    sys.exit(run(sys.argv[1:]))
