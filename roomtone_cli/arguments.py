"""Every command and its arguments. Nothing of a command is imported until it is called."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

Argument = tuple[str, dict[str, Any]]


def _value(name: str, help: str, **more: Any) -> Argument:
    return name, {"help": help, **more}


def _flag(name: str, help: str) -> Argument:
    return _value(name, help, action="store_true")


def _text(what: str) -> Argument:
    return _value("text", f"{what}, in quotes, or - to read it from standard input.")


_JSON = _flag("--json", "Print the result as JSON.")
_ROOM = _value("room", "The room's name.")

# Each command's module, what it does, and the arguments of that module's function of the same name.
# fmt: off
COMMANDS: dict[str, tuple[str, str, list[Argument]]] = {
    "up": ("commands", "Install what is missing, start everything, and print the address and a QR code.", []),
    "doctor": ("doctor", "Try each part, and say how to mend what fails.", [_JSON]),
    "pair": ("commands", "Print a new single-use pairing code, as a link and a QR code.", [
        _value("--role", "By default the first is the owner, and later ones are members.",
               choices=("owner", "member")),
        _JSON,
    ]),
    "invite": ("machines.invite", "Print the command that adds another machine. It holds a secret.", [_JSON]),
    "rooms": ("remote", "List the rooms, who is in them, and where the assistant is.", [_JSON]),
    "dispatch": ("remote", "Keep the assistant in rooms until it is dismissed, also while they are empty.", [
        _value("rooms", "One that is new is created.", nargs="+", metavar="room"), _JSON,
    ]),
    "dismiss": ("remote", "Send the assistant out of a room.", [_ROOM, _JSON]),
    "say": ("remote", "Speak a text in a room.", [_ROOM, _text("What to say"), _JSON]),
    "ask": ("remote", "Ask the assistant as if in that room, which may be empty, and print its reply.", [
        _ROOM, _text("The question"),
        _value("--image", "A JPEG, PNG or WebP file to go with the question.", type=Path), _JSON,
    ]),
    "events": ("events", "Print what happened in a room, oldest first.", [
        _ROOM,
        _value("--after", "Only the events past this offset.", type=int, default=0),
        _flag("--follow", "Go on printing events as they happen, also after a restart of roomtone."),
        _flag("--json", "Print JSON: one document, or with --follow one event on each line."),
        _flag("--jsonl", "Print JSON, one event on each line."),
        _flag("--csv", "Print a table with one row for each turn, and how long each of its stages took."),
    ]),
    "talk": ("talk", "Talk to the assistant through this machine's microphone and speaker, or WAV files.", [
        _value("room", "By default the one that this machine was paired for, or the box's first.", nargs="?"),
        _value("--input", "A microphone's number or part of its name, or a WAV file to play and then leave."),
        _value("--output", "A speaker's number or part of its name, or a WAV file to write."),
        _flag("--list-devices", "List the microphones and speakers."),
        _flag("--json", "Print that list as JSON."),
        _flag("--raw", "Turn off echo cancelling and noise suppression, for a device that has its own."),
        _flag("--stay", "This device stays in the room, so the assistant answers there only when named."),
        _value("--name", "What the room calls this device. By default the machine's name."),
        _value("--pair", "On another machine, once: the link or the code that `roomtone pair` prints."),
        _value("--server", "The box's address, to go with a code, or when the address has changed."),
        _value("--fingerprint", "Pair only if the box's certificate has this SHA-256 fingerprint."),
    ]),
    "config": ("config", "Print the settings in force, by the names of their variables.", [
        _JSON, _flag("--show-secrets", "Print keys too, the generated ones included."),
    ]),
    "backup": ("backup", "Save all that the box keeps, with its keys. Safe while roomtone runs.", [
        _value("file", "A new file, or a folder to put it in. By default, a dated name in this folder.",
               nargs="?", type=Path),
        _JSON,
    ]),
    "restore": ("backup", "Install a backup on a stopped box. What was there is moved aside, not deleted.", [
        _value("file", "A file that `roomtone backup` made, or - for standard input.", type=Path), _JSON,
    ]),
    "health": ("commands", "Say which parts are running, and exit with 1 unless all are.", [
        _value("part", "Only this part decides.", nargs="?", choices=("server", "livekit", "agent", "llm")),
        _JSON,
    ]),
    "serve": ("commands", "Run only the token server: the page, the API and the store.", []),
    "agent": ("commands", "Run only an agent worker. With ROOMTONE_JOIN, for another box.", []),
    "livekit": ("commands", "Run only the LiveKit media server, after installing it.", []),
}
# fmt: on


class _Parser(ArgumentParser):
    def _parse_optional(self, word: str) -> Any:
        """ "-5 degrees outside" and "-hello" are text. Only -h is an option with one hyphen."""
        return super()._parse_optional(word) if word == "-h" or word.startswith("--") else None


def parser() -> ArgumentParser:
    root = _Parser(
        prog="roomtone",
        description="A private voice assistant for the rooms of a home or an office. "
        "Start with `roomtone up`.",
    )
    root.add_argument("--version", action="store_true", help="Print the version.")
    commands = root.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, (_, summary, arguments) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for flag, options in arguments:
            command.add_argument(flag, **options)
    return root
