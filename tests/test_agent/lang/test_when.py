from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agent.lang.errors import ToolError
from agent.lang.readings import certain_reading
from agent.lang.ringing import ring_announcement
from agent.lang.when import Clock, instant, moved
from roomtone.household import Timer
from roomtone.link import Due

LONDON = ZoneInfo("Europe/London")  # In 2027 its clocks go forward on 28 March and back on 31 October.


def at(text: str) -> datetime:
    return datetime.fromisoformat(f"2027-{text}").replace(tzinfo=LONDON)


def due(said: str, now: datetime) -> datetime:
    found = certain_reading(said, "en")
    return instant(found.clock, found.day, now, "waking" if found.waking else found.kind)


@pytest.mark.parametrize(
    ("now", "said", "local"),
    [
        ("06-01 22:00", "Set an alarm for seven", "06-02 07:00"),
        ("06-01 15:00", "Set an alarm for seven", "06-01 19:00"),
        ("06-01 15:00", "Wake me at seven", "06-02 07:00"),
        ("06-01 15:00", "Wake me at four", "06-01 16:00"),
        ("06-01 00:30", "Wake me at seven tomorrow", "06-01 07:00"),
        ("06-01 16:00", "Remind me to call Ben at three", "06-02 15:00"),
        ("06-01 16:00", "Remind me tomorrow at five to call Ben", "06-02 17:00"),
        ("06-01 16:00", "Remind me tomorrow to call Ben", "06-02 09:00"),
        ("06-01 16:00", "Set an alarm for midnight tonight", "06-02 00:00"),
        ("06-01 16:00", "Set an alarm for one tonight", "06-02 01:00"),
        ("06-01 16:00", "Set an alarm for Tuesday at 9 am", "06-08 09:00"),
        ("03-27 16:00", "Remind me in two days to call Ben", "03-29 16:00"),
        ("03-27 22:00", "Set an alarm for 1.30 a.m.", "03-28 02:30"),
    ],
)
def test_which_moment_is_meant(now, said, local):
    assert f"{due(said, at(now)).astimezone(LONDON):%m-%d %H:%M}" == local


@pytest.mark.parametrize(("now", "hours"), [("03-27 23:00", 7), ("10-30 23:00", 9), ("06-01 23:00", 8)])
def test_seven_is_seven_across_a_clock_change(now, hours):
    assert due("Wake me at 7 a.m.", at(now)) - at(now).astimezone(UTC) == timedelta(hours=hours)


def test_a_time_in_the_repeated_hour_is_the_next_one_to_come():
    now = at("10-31 01:45")
    assert due("Set an alarm for 1.30 a.m.", now) - now.astimezone(UTC) == timedelta(minutes=45)


def test_a_moved_alarm_keeps_its_day_and_its_half_of_the_day():
    friday = at("06-04 07:00").astimezone(UTC)
    assert moved(friday, Clock(8, is_exact=False), at("06-01 15:00")) == at("06-04 08:00")


@pytest.mark.parametrize(
    ("said", "why"), [("9 a.m. today", "already passed"), ("9 a.m. on February 30th", "no such day")]
)
def test_a_time_that_cannot_be_is_refused(said, why):
    with pytest.raises(ToolError, match=why):
        due(f"Set an alarm for {said}", at("06-01 16:00"))


@pytest.mark.parametrize(
    ("language", "late_s", "said"),
    [
        ("en", 3, "Your pasta timer is done."),
        ("en", 310, "Your pasta timer is done. This is late: it was due 5 minutes ago."),
        ("fr", 0, "Le minuteur est terminé: pasta."),
        ("de", 3 * 86400, "Der Timer ist abgelaufen: pasta. Das war schon vor 3 Tagen fällig."),
        ("es", 60, "El temporizador ha terminado: pasta. Debía sonar hace un minuto."),
    ],
)
def test_a_ring_is_in_the_rooms_language_and_owns_up_to_being_late(language, late_s, said):
    timer = Timer(id="1", room="kitchen", label="pasta", due=at("06-01 12:00"))
    assert ring_announcement([Due(timer=timer, late_s=late_s)], language) == said
