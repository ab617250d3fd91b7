"""`roomtone events`: a room's journal."""

import asyncio
import json as jsonlib
import sys
from collections.abc import AsyncIterator

from roomtone.client import Client, Json, Unreachable
from roomtone.errors import SettingsError
from roomtone.settings_loader import load_settings
from roomtone_cli.event_formats import event_line, write_turns
from roomtone_cli.remote import named_room

_RECONNECT_S = 0.5


async def events(
    room: str,
    *,
    after: int = 0,
    follow: bool = False,
    json: bool = False,
    jsonl: bool = False,
    csv: bool = False,
) -> None:
    name = named_room(room)
    if after < 0:
        raise SettingsError(f"--after is {after}, but it must be an event's offset, or 0 for all.")
    if json + jsonl + csv > 1:
        raise SettingsError("Give only one of --json, --jsonl and --csv.")
    if csv and follow:
        raise SettingsError("--csv prints finished turns, so it cannot --follow. Use --jsonl to follow.")
    async with Client(load_settings()) as client:
        if json and not follow:
            print(jsonlib.dumps({"events": await client.events(name, after)}))
        elif csv:
            write_turns([event async for event in client.read(name, after, ("heard", "replied"))], sys.stdout)
        else:
            async for event in _follow(client, name, after) if follow else client.read(name, after):
                print(jsonlib.dumps(event) if json or jsonl else event_line(event), flush=follow)


async def _follow(client: Client, room: str, after: int) -> AsyncIterator[Json]:
    await client.health()  # A box that was never there is a mistake, and is not waited for.
    is_away = False
    while True:
        try:
            async for event in client.follow(room, after):
                after, is_away = event["offset"], False
                yield event
        except Unreachable:
            if not is_away:
                print("roomtone: it has stopped answering. Waiting for it to come back.", file=sys.stderr)
            is_away = True
        await asyncio.sleep(_RECONNECT_S)
