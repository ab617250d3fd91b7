"""All of the household's calendars as one."""

import asyncio
from datetime import UTC, date, datetime, time, timedelta, tzinfo

import aiohttp

from roomtone.agenda import Agenda, Appointment
from roomtone.changes import Booking
from roomtone.errors import SetupError
from roomtone.settings import Settings
from token_server.calendars.remote import ANSWER_S, Remote
from token_server.home.mirror import Home
from token_server.home.socket import CommandFailed, Json
from token_server.refusal import Refusal
from token_server.setup.live_settings import LiveSettings

_CAN_CREATE = 1


class Calendars:
    def __init__(self, live: LiveSettings, home: Home) -> None:
        self._live, self._home = live, home
        self._remotes: dict[str, Remote] = {}

    async def read(self, start: datetime, end: datetime, zone: tzinfo) -> Agenda:
        start, end = start.astimezone(zone), end.astimezone(zone)
        reads = [remote.read(start, end) for remote in self._current()]
        reads += [self._read_entity(entity, start, end) for entity in self._entities()]
        answers = await asyncio.gather(
            *(asyncio.wait_for(one, ANSWER_S) for one in reads), return_exceptions=True
        )
        read = [one for one in answers if isinstance(one, list)]
        if not read:
            raise Refusal(503, "calendar_down", "No calendar answers. Run `roomtone doctor`.")
        # One event may be in two calendars.
        events = {(one.title, _moment(one.start, zone)): one for some in read for one in some}
        in_order = [events[key] for key in sorted(events, key=lambda key: key[::-1])]
        return Agenda(events=in_order, unread=len(answers) - len(read))

    async def add(self, appointment: Appointment, uid: str) -> Booking:
        """To the first that can be written to."""
        try:
            for remote in self._current():
                if await remote.add(appointment, uid):
                    return Booking(event=appointment, uid=uid)
            for entity in self._entities():
                if self._home.states[entity]["attributes"].get("supported_features", 0) & _CAN_CREATE:
                    times = {"dtstart": appointment.start.isoformat(), "dtend": appointment.end.isoformat()}
                    await self._home.command(
                        "calendar/event/create",
                        entity_id=entity,
                        event={"summary": appointment.title, **times},
                    )
                    return Booking(event=appointment, entity=entity)
        except (SetupError, CommandFailed) as error:
            raise Refusal(503, "calendar_refused", f"The event was not added. {error}") from None
        raise Refusal(409, "calendar_read_only", "No calendar can be written to. Connect a CalDAV one.")

    async def remove(self, booking: Booking) -> None:
        try:
            if booking.entity:
                start = _moment(booking.event.start, UTC)
                near = await self._entity_events(booking.entity, start - timedelta(1), start + timedelta(1))
                for event in [
                    one
                    for one in near
                    if (one["summary"], _time_of(one["start"])) == (booking.event.title, booking.event.start)
                ][-1:]:
                    await self._home.command(
                        "calendar/event/delete", entity_id=booking.entity, uid=event["uid"]
                    )
                return None
            for remote in self._current():
                if await remote.collections():
                    return await remote.remove(booking.uid)
        except (SetupError, CommandFailed, aiohttp.ClientError, OSError):
            raise Refusal(
                503, "calendar_refused", "The event is still in the calendar. Delete it there."
            ) from None

    def _current(self) -> list[Remote]:
        addresses = [one.get_secret_value() for one in self._live.current.calendars]
        self._remotes = {address: self._remotes.get(address) or Remote(address) for address in addresses}
        return list(self._remotes.values())

    def _entities(self) -> list[str]:
        return [one for one in self._home.exposed if one.startswith("calendar.") and one in self._home.states]

    async def _read_entity(self, entity: str, start: datetime, end: datetime) -> list[Appointment]:
        return [
            Appointment(
                title=one["summary"],
                start=_time_of(one["start"]),
                end=_time_of(one["end"]),
                location=one.get("location") or "",
            )
            for one in await self._entity_events(entity, start, end)
        ]

    async def _entity_events(self, entity: str, start: datetime, end: datetime) -> list[Json]:
        """Only the REST API gives an event's id."""
        settings = self._live.current
        self._home.require()
        assert settings.ha_token
        async with aiohttp.request(
            "GET",
            f"{settings.ha_url}/api/calendars/{entity}",
            params={"start": start.isoformat(), "end": end.isoformat()},
            headers={"Authorization": f"Bearer {settings.ha_token.get_secret_value()}"},
            timeout=aiohttp.ClientTimeout(ANSWER_S),
            raise_for_status=True,
        ) as answer:
            return list(await answer.json())


def _time_of(given: Json) -> date:
    return (
        datetime.fromisoformat(given["dateTime"])
        if "dateTime" in given
        else date.fromisoformat(given["date"])
    )


def _moment(start: date, zone: tzinfo) -> datetime:
    return start if isinstance(start, datetime) else datetime.combine(start, time(), zone)


async def trial(settings: Settings) -> str:
    now, remotes = datetime.now(UTC), [Remote(one.get_secret_value()) for one in settings.calendars]
    events = [one for remote in remotes for one in await remote.read(now, now + timedelta(30))]
    can_add = any([await remote.collections() for remote in remotes])
    return (
        f"The next 30 days have {len(events)} events. New ones {'can' if can_add else 'cannot'} "
        "be added there."
    )
