"""`roomtone talk`: this machine's microphone and speaker as a member of a room."""

import json as jsonlib
import socket
from functools import partial

from cli.service import run_service
from cli.talk.wishes import Wishes
from roomtone.errors import SettingsError
from roomtone.rooms import room_name


def talk(
    room: str | None = None,
    /,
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
    """Talk to the assistant through this machine's microphone and speaker, or WAV files.

    Parameters
    ----------
    room
        The room to join. By default the one that this machine was paired for, or the box's first.
    input
        A microphone's number or part of its name, or a WAV file to play and then leave.
    output
        A speaker's number or part of its name, or a WAV file to write.
    list_devices
        List the microphones and speakers.
    json
        Print that list as JSON.
    raw
        Turn off echo cancelling and noise suppression, for a device that has its own.
    stay
        This device stays in the room, so the assistant answers there only when named.
    name
        What the room calls this device. By default the machine's name.
    pair
        On another machine than the box, once: the link or the code that `roomtone pair` prints.
    server
        The box's address, to go with a code, or when the address has changed.
    fingerprint
        Pair only if the box's certificate has this SHA-256 fingerprint.
    """
    if list_devices:
        from cli.talk.devices import device_lines, find_devices

        devices = find_devices()
        found = {"devices": [vars(device) for device in devices]}
        print(jsonlib.dumps(found) if json else "\n".join(device_lines(devices)))
        return
    if json:
        raise SettingsError("--json goes with --list-devices. `roomtone events --json` prints what is said.")
    if fingerprint is not None and pair is None and server is None:
        raise SettingsError("--fingerprint goes with --pair or --server.")
    try:
        room = None if room is None else room_name(room)
    except ValueError as error:
        raise SettingsError(f"That is not a room: {error}.") from None
    name = name or socket.gethostname().partition(".")[0][:32] or "Speaker"

    from cli.talk.run import run_talk

    wishes = Wishes(room, name, input, output, raw, stay, pair, server, fingerprint)
    run_service("talk", partial(run_talk, wishes))
