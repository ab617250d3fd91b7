"""A job's way to what the household keeps on the token server, and to its other rooms."""

import asyncio
import json
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

import aiohttp
from pydantic_core import to_jsonable_python
from yarl import URL

from agent.lang.errors import ToolError
from agent.lang.notices import notice
from roomtone.changes import Change
from roomtone.events import new_id
from roomtone.household import ListItem, Memory, Ringing, Timer
from roomtone.identity import BEHALF_HEADER, Behalf, link_token
from roomtone.rooms import RoomSettings, room_name

log = logging.getLogger(__name__)

# Shorter, and a slow disk makes it deny what it has done; longer, and a person waits in silence.
WAIT_S = 5.0
# A change that the token server died under is sent again for this long, which covers its restart.
RESEND_FOR_S = 8.0
_RESEND_EVERY_S = 0.2

Query = Sequence[tuple[str, str]]

_SPOKEN = {
    "forbidden": notice("not_for_guests", "en"),
    "too_long_for_guest": "I can set a timer for a day at most here.",
    "nothing_to_undo": "There's nothing to undo. I can undo a change for a minute.",
    "changed_since": "That has changed again since, so I left it as it is.",
    "no_such_room": "I don't know that room.",
    "no_such_timer": "That one is no longer running.",
    "no_such_item": "That isn't on the list any more.",
    "no_such_memory": "I had already forgotten that.",
    "time_past": "That time has already passed.",
    "time_too_far": "That's too far ahead for me. I can go up to two years.",
    "bad_repeat": "I can't repeat it like that.",
    "never_due": "That would never ring, so I haven't set it.",
    "not_that_day": "It isn't set to ring on that day.",
    "last_occurrence": "That's the last time it rings. Ask me to cancel it instead.",
    "too_many_skipped": "It skips too many days already. Pause it instead.",
    "too_many_timers": "I have too many timers already. Cancel one first.",
    "too_many_lists": "There are too many lists already. Delete one first.",
    "list_full": "That list is full. Take something off it first.",
    "too_many_memories": "My memory is full. Ask me to forget something first.",
    "bad_request": "I couldn't do that: part of it was empty, too long or out of range.",
    "too_large": "That's too long for me to keep.",
    "home_down": "I can't reach Home Assistant just now.",
    "home_refused": "Home Assistant refuses my token, so the owner has to give me a new one.",
    "home_slow": "Home Assistant didn't answer in time, so I don't know whether that worked.",
    "no_such_device": "Home Assistant no longer gives me that device.",
    "not_restored": "Home Assistant didn't put that back.",
    "no_location": "I only have the forecast for here, until the owner gives a place on the page.",
    "no_such_place": "I don't know that place. Try a larger town near it.",
    "weather_down": "I can't get the forecast just now.",
    "calendar_down": "I can't reach the calendar just now.",
    "calendar_refused": "The calendar didn't take that change.",
    "calendar_read_only": "I can only read that calendar, but I can set a reminder.",
    "media_down": "I can't reach that just now.",
    "library_unread": "I'm still reading the music folder. Ask me again in a minute.",
    "nothing_playing": "Nothing is playing.",
    "nothing_next": "Nothing comes after this one.",
    "room_empty": "Nobody is in this room to hear it.",
    "player_failed": "This room's media player didn't take that.",
    "no_such_station": "That station is no longer saved.",
    "no_recipient": "I can't reach that phone. Turn on notices in its settings.",
    "too_many_notices": "Too many messages are waiting to be sent already.",
    "disk_full": "I couldn't save that, because my disk is full.",
}
_FAILED = "I couldn't do that just now. Please try again in a moment."
_UNSURE = "I couldn't tell whether that worked. Please check in a moment."


class Refused(ToolError):
    def __init__(self, code: str) -> None:
        super().__init__(_SPOKEN.get(code, _FAILED))
        self.code = code


@dataclass(frozen=True)
class RoomView:
    name: str
    people: list[str]
    settings: RoomSettings


class Api:
    """Use it on one event loop."""

    def __init__(self, server_url: str, livekit_secret: str, identity: str = "") -> None:
        self.identity = identity
        self._url = URL(server_url) / "api"
        self._secret = livekit_secret
        self._http: aiohttp.ClientSession | None = None

    async def aclose(self) -> None:
        if self._http:
            await self._http.close()

    async def call(
        self, behalf: Behalf, method: str, path: tuple[str, ...], body: object, query: Query = ()
    ) -> Any:
        give_up_s = None
        while True:
            try:
                return await self._send(behalf, method, self._url.joinpath(*path).with_query(query), body)
            except (aiohttp.ClientError, TimeoutError, ValueError) as error:
                is_untouched = method == "GET" or isinstance(error, aiohttp.ClientConnectorError)
                if give_up_s is None and not (is_untouched or isinstance(error, TimeoutError)):
                    give_up_s = time.monotonic() + RESEND_FOR_S
                if give_up_s is None or time.monotonic() > give_up_s:
                    log.warning("The token server did not answer %s /api/%s: %r", method, path[0], error)
                    raise ToolError(_FAILED if is_untouched and not give_up_s else _UNSURE) from error
            await asyncio.sleep(_RESEND_EVERY_S)

    async def _send(self, behalf: Behalf, method: str, url: URL, body: object) -> Any:
        if self._http is None:
            # A kept connection to a token server that has since restarted would fail one request.
            self._http = aiohttp.ClientSession(
                timeout=aiohttp.ClientTimeout(WAIT_S), connector=aiohttp.TCPConnector(force_close=True)
            )
        headers = {
            "Authorization": f"Bearer {link_token(self._secret)}",
            BEHALF_HEADER: json.dumps(behalf.model_dump()),  # which keeps to ASCII
        }
        async with self._http.request(
            method, url, json=to_jsonable_python(body), headers=headers
        ) as response:
            answer = None if response.status == 204 else await response.json()
        if not response.ok:
            refusal = answer.get("error", {}) if isinstance(answer, dict) else {}
            log.info(
                "The token server refused %s /api/%s: %s",
                method,
                url.parts[url.parts.index("api") + 1],
                refusal.get("message"),
            )
            raise Refused(refusal.get("code", ""))
        return answer


class Household:
    """As one turn's asker. Every call may raise `ToolError`; a change is on the disk when it returns."""

    def __init__(self, api: Api, room: str, turn_id: str, asker: str, speaker: str = "") -> None:
        self._api = api
        self._behalf = Behalf(room=room, agent=api.identity, turn_id=turn_id, asker=asker, speaker=speaker)
        self.changes: list[str] = []  # the ids of those that it has made

    async def undo(self, *, change: str | None = None, turn_id: str | None = None) -> Change:
        """With neither, the asker's or the room's latest change."""
        return Change(**await self.call("POST", "undo", body=_given(change=change, turn_id=turn_id)))

    async def timers(self, room: str | None = None) -> list[Timer]:
        """That room's, or every room's, the soonest first."""
        path = ("rooms", _name(room), "timers") if room else ("timers",)
        return [Timer(**timer) for timer in (await self.call("GET", *path))["timers"]]

    async def ringing(self) -> list[Timer]:
        """What rings in the asker's room or has only just stopped, the latest first, as it was when due."""
        found = [Ringing(**one) for one in (await self.call("GET", "timers"))["ringing"]]
        return [one.timer for one in found if self._behalf.room in one.rooms]

    async def set_timer(
        self,
        room: str,
        *,
        kind: Literal["timer", "alarm", "reminder"] = "timer",
        label: str = "",
        seconds: int | None = None,
        due: datetime | None = None,
        repeat: str | None = None,
        station: str | None = None,
    ) -> Timer:
        """Give `seconds`, or `due` with its zone. A rule first rings then, or as soon after as fits."""
        body = _given(kind=kind, label=label, seconds=seconds, due=due, repeat=repeat, station=station)
        return Timer(**await self.call("POST", "rooms", _name(room), "timers", body=body))

    async def change_timer(
        self,
        timer: Timer,
        *,
        label: str | None = None,
        seconds: int | None = None,
        add_seconds: int | None = None,
        due: datetime | None = None,
        repeat: str | None = None,
        paused: bool | None = None,
        skip: date | Literal["next"] | None = None,
    ) -> Timer:
        """`seconds` starts it afresh with that length, and `add_seconds` may be negative.

        Both make a ringing one ring again, and move only the next occurrence of a repeating one, where `due`
        moves them all. An empty `repeat` makes the next occurrence the last.
        """
        body = _given(
            label=label,
            seconds=seconds,
            add_seconds=add_seconds,
            due=due,
            repeat=repeat,
            paused=paused,
            skip=skip,
        )
        return Timer(**await self.call("PATCH", "rooms", timer.room, "timers", timer.id, body=body))

    async def cancel_timer(self, timer: Timer) -> None:
        await self.call("DELETE", "rooms", timer.room, "timers", timer.id)

    async def lists(self, *, containing: Sequence[str] = ()) -> dict[str, list[ListItem]]:
        """Those that hold anything, with the items that hold all of these. Names are spelt as rooms' are."""
        return await self._lists([("containing", one) for one in containing])

    async def list_names(self) -> list[str]:
        return list(await self._lists([("list", "")]))

    async def items(self, list_name: str) -> list[ListItem]:
        return (await self._lists([("list", list_name)])).get(list_name, [])

    async def _lists(self, query: Query) -> dict[str, list[ListItem]]:
        found = (await self.call("GET", "lists", query=query))["lists"]
        return {name: [ListItem(**item) for item in items] for name, items in found.items()}

    async def add_item(self, list_name: str, text: str) -> ListItem:
        """An item that is there already is not doubled, but is no longer `done`."""
        return ListItem(**await self.call("POST", "lists", _name(list_name), body={"text": text}))

    async def change_item(
        self, list_name: str, item_id: str, *, text: str | None = None, done: bool | None = None
    ) -> ListItem:
        body = _given(text=text, done=done)
        return ListItem(**await self.call("PATCH", "lists", _name(list_name), item_id, body=body))

    async def remove_item(self, list_name: str, item_id: str) -> None:
        await self.call("DELETE", "lists", _name(list_name), item_id)

    async def clear_list(self, list_name: str) -> None:
        await self.call("DELETE", "lists", _name(list_name))

    async def memories(self) -> list[Memory]:
        """Oldest first."""
        return [Memory(**memory) for memory in (await self.call("GET", "memories"))["memories"]]

    async def remember(self, text: str, speaker: str = "") -> Memory:
        body = _given(text=text, speaker=speaker or None)
        return Memory(**await self.call("POST", "memories", body=body))

    async def forget(self, memory_id: str) -> None:
        await self.call("DELETE", "memories", memory_id)

    async def rooms(self) -> list[RoomView]:
        return [_view(room) for room in (await self.call("GET", "rooms"))["rooms"]]

    async def change_room(self, room: str, **settings: object) -> RoomSettings:
        """Only `volume` and `rate`."""
        return RoomSettings.model_validate(await self.call("PATCH", "rooms", _name(room), body=settings))

    async def announce(self, room: str | None, text: str, *, apart_from: str | None = None) -> list[str]:
        """Returns at once, with the rooms in which it will be said: never an empty one."""
        if room is not None:
            rooms = [_name(room)]
        else:
            rooms = [one.name for one in await self.rooms() if one.name != apart_from]
        return list((await self.call("POST", "say", body={"text": text, "rooms": rooms}))["rooms"])

    async def call(
        self,
        method: str,
        *path: str,
        body: dict[str, Any] | None = None,
        query: Query = (),
        is_change: bool = True,
    ) -> Any:
        """Any route under /api. All but a GET is a change, which is made once however often it is sent."""
        change_id = new_id() if is_change and method != "GET" else None
        answer = await self._api.call(
            self._behalf.model_copy(update={"change_id": change_id}), method, path, body, query
        )
        if change_id:
            self.changes.append(change_id)
        return answer


def _name(typed: str) -> str:
    try:
        return room_name(typed) and typed
    except ValueError:
        raise ToolError("I can't use that as a name. Try a shorter one, of plain words.") from None


def _given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _view(room: dict[str, Any]) -> RoomView:
    return RoomView(room["name"], room["people"], RoomSettings.model_validate(room))
