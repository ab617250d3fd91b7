"""`roomtone talk`: this machine's microphone and speaker as a member of a room."""

import json as jsonlib
import socket
from functools import partial

from roomtone.errors import SettingsError
from roomtone_cli.remote import named_room
from roomtone_cli.service import run_service
from roomtone_cli.talk.wishes import Wishes


def talk(
    room: str | None = None,
    *,
    input: str | None = None,
    output: str | None = None,
    list_devices: bool = False,
    json: bool = False,
    raw: bool = False,
    stay: bool = False,
    name: str | None = None,
    pair: str | None = None,
    server: str | None = None,
    fingerprint: str | None = None,
) -> None:
    if list_devices:
        from roomtone_cli.talk.devices import device_lines, find_devices

        devices = find_devices()
        found = {"devices": [vars(device) for device in devices]}
        print(jsonlib.dumps(found) if json else "\n".join(device_lines(devices)))
        return
    if json:
        raise SettingsError("--json goes with --list-devices. `roomtone events --json` prints what is said.")
    if fingerprint is not None and pair is None and server is None:
        raise SettingsError("--fingerprint goes with --pair or --server.")
    room = None if room is None else named_room(room)
    name = name or socket.gethostname().partition(".")[0][:32] or "Speaker"

    from roomtone_cli.talk.run import run_talk

    wishes = Wishes(room, name, input, output, raw, stay, pair, server, fingerprint)
    run_service("talk", partial(run_talk, wishes))
