"""What a repeating alarm keeps when its days are changed."""

from datetime import date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from roomtone.household import Timer
from roomtone.recurrence import occurrences
from token_server.timing.rules import When, rescheduled

ZONE = ZoneInfo("Europe/Lisbon")
THURSDAY_NOON = datetime(2032, 12, 30, 12, tzinfo=ZONE)
WEEKDAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"


def rings_after(*changes: When) -> list[str]:
    friday = datetime(2032, 12, 31, 7, tzinfo=ZONE)
    timer = Timer(id="one", room="study", kind="alarm", label="", due=friday)
    for change in (When(due=friday, repeat=WEEKDAYS), *changes):
        timer = rescheduled(timer, change, THURSDAY_NOON, ZONE)
    later = occurrences(timer, ZONE, timer.occurrence + timedelta(seconds=1))
    return [f"{one.due.astimezone(ZONE):%a %H}" for one in (timer, *islice(later, 2))]


@pytest.mark.parametrize(
    "before, repeat, expected",
    [
        ([], "FREQ=DAILY", ["Fri 07", "Sat 07", "Sun 07"]),
        ([When(skip="next")], "FREQ=DAILY", ["Sat 07", "Sun 07", "Mon 07"]),
        ([When(skip="next")] * 2, "FREQ=WEEKLY;BYDAY=MO,TU,FR", ["Tue 07", "Fri 07", "Mon 07"]),
        ([When(skip=date(2033, 1, 3))], f"{WEEKDAYS},SA", ["Fri 07", "Sat 07", "Tue 07"]),
        ([When(add_seconds=-3600)], "FREQ=DAILY", ["Fri 06", "Sat 07", "Sun 07"]),
        ([When(add_seconds=-3600)], "FREQ=WEEKLY;BYDAY=SA,SU", ["Sat 07", "Sun 07", "Sat 07"]),
    ],
)
def test_days_that_were_skipped_or_moved_stay_so(before, repeat, expected):
    assert rings_after(*before, When(repeat=repeat)) == expected
