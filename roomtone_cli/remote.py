"""The commands that make one call, or a few, to a running box."""

import base64
import json as jsonlib
import sys
from pathlib import Path

from roomtone.api_call import Json, call, room_path
from roomtone.errors import SettingsError
from roomtone.rooms import room_name
from roomtone.settings_loader import load_settings
from roomtone_cli.event_formats import one_line
from roomtone_cli.exits import FAULT

_IMAGE_TYPES = {".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png", ".webp": "webp"}


def rooms(*, json: bool = False) -> None:
    found = call(load_settings(), "GET", "/api/rooms")
    width = max(len(room["name"]) for room in [{"name": "ROOM"}, *found["rooms"]])
    lines = [f"{'ROOM':{width}}  {'ASSISTANT':9}  PEOPLE"] + [
        f"{room['name']:{width}}  {_presence(room):9}  {one_line(', '.join(room['people'])) or '-'}"
        for room in found["rooms"]
    ]
    print(jsonlib.dumps(found) if json else "\n".join(lines))


def dispatch(rooms: list[str], *, json: bool = False) -> None:
    names = {named_room(typed): typed for typed in rooms}
    settings, found = load_settings(), []
    for name, typed in names.items():
        found.append(call(settings, "POST", room_path(typed, "/agent")))
        if not json:
            waiting = f"The assistant will join {name} as soon as a worker is free."
            print(f"The assistant is in {name}." if found[-1]["agent"] else waiting)
    if json:
        print(jsonlib.dumps({"rooms": found}))


def dismiss(room: str, *, json: bool = False) -> None:
    name = named_room(room)
    found = call(load_settings(), "DELETE", room_path(name, "/agent"))
    print(jsonlib.dumps(found) if json else f"The assistant has left {name}.")


def say(room: str, text: str, *, json: bool = False) -> None:
    name, body = named_room(room), {"text": _text(text)}
    result = call(load_settings(), "POST", room_path(name, "/say"), body)
    outcome = f"Said in {name}." if result["heard"] else f"Nobody in {name} heard it."
    print(jsonlib.dumps(result) if json else outcome)


def ask(room: str, text: str, *, image: Path | None = None, json: bool = False) -> int:
    name, body = named_room(room), {"text": _text(text), "image": _data_url(image) if image else None}
    settings = load_settings()
    result = call(settings, "POST", room_path(room, "/ask"), body)
    latest = call(settings, "GET", room_path(name, "/events?last=50"))
    turn = [event for event in latest["events"] if event["turn_id"] == result["turn_id"]]
    print(jsonlib.dumps(result) if json else result["reply"])
    if result.get("new_room"):
        print(f"roomtone: there was no room called {name}, so it has been made.", file=sys.stderr)
    for event in turn:
        if event["type"] == "fault":
            print(f"roomtone: {event['message']} {event['remedy']}", file=sys.stderr)
    # A script must not take "I can't reach my language model" for the answer.
    failed = any(event.get("kind") == "notice" or event.get("code") == "busy" for event in turn)
    return FAULT if failed else 0


def _presence(room: Json) -> str:
    if room["dispatched"]:
        return "staying" if room["agent"] else "awaited"
    return "here" if room["agent"] else "-"


def named_room(typed: str) -> str:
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
    if not (kind := _IMAGE_TYPES.get(path.suffix.lower())):
        raise SettingsError(f"--image is {path}, but it must be a .jpg, .png or .webp file.")
    try:
        return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    except OSError as error:
        raise SettingsError(f"Cannot read the image {path}: {error.strerror}.") from error
