"""The commands that call the API of a running box."""

import asyncio
import base64
import json as jsonlib
import mimetypes
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from cli.event_formats import event_line, one_line, write_turns
from cli.exits import FAULT
from roomtone.errors import SettingsError
from roomtone.rooms import room_name
from roomtone.settings_loader import load_settings

if TYPE_CHECKING:
    from roomtone.client import Client

Json = dict[str, Any]
# "-5 degrees outside" is text, not an option.
Text = Annotated[str, Parameter(allow_leading_hyphen=True)]
_RECONNECT_S = 0.5


async def rooms(*, json: bool = False) -> None:
    """List the rooms, who is in them, and where the assistant is.

    Parameters
    ----------
    json
        Print the rooms with all their settings as JSON.
    """
    async with _client() as client:
        found = await client.rooms()
    if json:
        _print_json({"rooms": found})
        return
    width = max(len(room["name"]) for room in [{"name": "ROOM"}, *found])
    print(f"{'ROOM':{width}}  {'ASSISTANT':9}  PEOPLE")
    for room in found:
        print(f"{room['name']:{width}}  {_presence(room):9}  {one_line(', '.join(room['people'])) or '-'}")


async def dispatch(room: str, /, *more: str, json: bool = False) -> None:
    """Keep the assistant in rooms until it is dismissed, also while they are empty.

    Parameters
    ----------
    room
        It is created if it is new.
    more
        Further rooms.
    json
        Print the rooms as JSON.
    """
    names = {_room(typed): typed for typed in (room, *more)}
    async with _client() as client:
        found = []
        for name, typed in names.items():
            found.append(await client.dispatch(typed))
            if not json:
                waiting = f"The assistant will join {name} as soon as a worker is free."
                print(f"The assistant is in {name}." if found[-1]["agent"] else waiting)
    if json:
        _print_json({"rooms": found})


async def dismiss(room: str, /, *, json: bool = False) -> None:
    """Send the assistant out of a room.

    Parameters
    ----------
    room
        The room to leave.
    json
        Print the room as JSON.
    """
    name = _room(room)
    async with _client() as client:
        found = await client.dismiss(name)
    if json:
        _print_json(found)
    else:
        print(f"The assistant has left {name}.")


async def say(room: str, text: Text, /, *, json: bool = False) -> None:
    """Speak a text in a room.

    Parameters
    ----------
    room
        The room to speak in.
    text
        What to say, in quotes, or - to read it from standard input.
    json
        Print as JSON whether anybody was there to hear it.
    """
    name, words = _room(room), _text(text)
    async with _client() as client:
        result = await client.say(name, words)
    if json:
        _print_json(result)
    else:
        print(f"Said in {name}." if result["heard"] else f"Nobody in {name} heard it.")


async def ask(room: str, text: Text, /, *, image: Path | None = None, json: bool = False) -> int:
    """Ask the assistant as if in that room, and print its reply.

    Parameters
    ----------
    room
        The room whose conversation this joins. It may be empty.
    text
        The question, in quotes, or - to read it from standard input.
    image
        A JPEG, PNG or WebP file to go with the question.
    json
        Print the turn's id and the reply as JSON.
    """
    name, words = _room(room), _text(text)
    picture = _data_url(image) if image else None
    async with _client() as client:
        result = await client.ask(room, words, picture)
        latest = await client.call("GET", f"/api/rooms/{name}/events?last=50")
    turn = [event for event in latest["events"] if event["turn_id"] == result["turn_id"]]
    if json:
        _print_json(result)
    else:
        print(result["reply"])
    if result.get("new_room"):
        print(f"roomtone: there was no room called {name}, so it has been made.", file=sys.stderr)
    for event in turn:
        if event["type"] == "fault":
            print(f"roomtone: {event['message']} {event['remedy']}", file=sys.stderr)
    # A script must not take "I can't reach my language model" for the answer.
    failed = any(event.get("kind") == "notice" or event.get("code") == "busy" for event in turn)
    return FAULT if failed else 0


async def events(
    room: str,
    /,
    *,
    after: int = 0,
    follow: bool = False,
    json: bool = False,
    jsonl: bool = False,
    csv: bool = False,
) -> None:
    """Print what happened in a room, oldest first.

    Parameters
    ----------
    room
        The room whose journal to print.
    after
        Only the events past this offset.
    follow
        Go on printing events as they happen, also after a restart of roomtone.
    json
        Print JSON: one document, or with --follow one event on each line.
    jsonl
        Print JSON, one event on each line.
    csv
        Print a table with one row for each turn, and how long each of its stages took.
    """
    name = _room(room)
    if after < 0:
        raise SettingsError(f"--after is {after}, but it must be an event's offset, or 0 for all.")
    if json + jsonl + csv > 1:
        raise SettingsError("Give only one of --json, --jsonl and --csv.")
    if csv and follow:
        raise SettingsError("--csv prints finished turns, so it cannot --follow. Use --jsonl to follow.")
    async with _client() as client:
        if json and not follow:
            _print_json({"events": await client.events(name, after)})
        elif csv:
            write_turns([event async for event in client.read(name, after, ("heard", "replied"))], sys.stdout)
        else:
            async for event in _follow(client, name, after) if follow else client.read(name, after):
                print(jsonlib.dumps(event) if json or jsonl else event_line(event), flush=follow)


async def _follow(client: "Client", room: str, after: int) -> AsyncIterator[Json]:
    from roomtone.client import Unreachable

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


def _presence(room: Json) -> str:
    if room["dispatched"]:
        return "staying" if room["agent"] else "awaited"
    return "here" if room["agent"] else "-"


def _print_json(value: Json) -> None:
    print(jsonlib.dumps(value))


def _client() -> "Client":
    from roomtone.client import Client

    return Client(load_settings())


def _room(typed: str) -> str:
    try:
        return room_name(typed)
    except ValueError as error:
        raise SettingsError(f"That is not a room: {error}.") from None


def _text(typed: str) -> str:
    text = (sys.stdin.read() if typed == "-" else typed).strip()
    if not text:
        raise SettingsError('The text is empty. Put it in quotes after the room, as in: kitchen "Hello".')
    return text


def _data_url(path: Path) -> str:
    kind = "image/webp" if path.suffix.lower() == ".webp" else mimetypes.guess_type(path)[0]
    if kind not in ("image/jpeg", "image/png", "image/webp"):
        raise SettingsError(f"--image is {path}, but it must be a .jpg, .png or .webp file.")
    try:
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    except OSError as error:
        raise SettingsError(f"Cannot read the image {path}: {error.strerror}.") from error
