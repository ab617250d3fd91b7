"""Reads and writes iCalendar text."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, tzinfo

from roomtone.agenda import Appointment


def appointments_in(text: bytes | str, start: datetime, end: datetime) -> Iterator[Appointment]:
    """A time with no zone is in that of `start`. Raises ValueError."""
    # Here and below, since they would slow the start of a box that has no calendar.
    import icalendar
    import recurring_ical_events

    calendar = icalendar.Calendar.from_ical(text)
    for event in recurring_ical_events.of(calendar, skip_bad_series=True).between(start, end):
        if event.get("STATUS") != "CANCELLED":
            yield Appointment(
                title=str(event.get("SUMMARY", "")).strip() or "an event with no title",
                start=_zoned(event["DTSTART"].dt, start.tzinfo),
                end=_zoned(event["DTEND"].dt, start.tzinfo),
                location=str(event.get("LOCATION", "")),
            )


def as_text(appointment: Appointment, uid: str) -> bytes:
    import icalendar

    calendar, event = icalendar.Calendar(version="2.0", prodid="-//roomtone//EN"), icalendar.Event(uid=uid)
    event.add("summary", appointment.title)
    event.add("dtstamp", datetime.now(UTC))
    for name, moment in (("dtstart", appointment.start), ("dtend", appointment.end)):
        event.add(name, moment.astimezone(UTC) if isinstance(moment, datetime) else moment)
    calendar.add_component(event)
    return bytes(calendar.to_ical())


def _zoned(moment: date, zone: tzinfo | None) -> date:
    return moment.replace(tzinfo=moment.tzinfo or zone) if isinstance(moment, datetime) else moment
