from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from agent.lang.english.times.reader import times_in, when_in, without_times
from agent.lang.holidays import HOLIDAYS, holiday_date
from agent.lang.when import Clock, Day, Repeat, When

SATURDAY = datetime(2027, 1, 2, 13, 45, tzinfo=UTC)


@pytest.mark.parametrize(
    ("said", "seconds"),
    [
        ("an hour and a half", 5400),
        ("3 hours and 10 minutes", 11400),
        ("two and a half minutes", 150),
        ("three quarters of an hour", 2700),
        ("an hour and a quarter", 4500),
        ("1 hour 20", 4800),
        ("half a minute", 30),
        ("a hundred and five seconds", 105),
        (".25 hours", 900),
        ("point five minutes", 30),
        ("one point two five hours", 4500),
        ("in 2 days and 3 hours", 183600),
    ],
)
def test_lengths(said, seconds):
    assert when_in(f"Wait {said}.") == When(seconds)


@pytest.mark.parametrize(
    ("said", "clock", "day"),
    [
        ("7.30 a.m.", Clock(7, 30), None),
        ("half past six tomorrow", Clock(6, 30, is_exact=False), Day(1)),
        ("quarter to midnight", Clock(23, 45), None),
        ("12 a.m.", Clock(0), None),
        ("eighteen hundred hours", Clock(18), None),
        ("ten to one in the afternoon", Clock(0, 50, is_exact=False), Day(part="afternoon")),
        ("9 p.m. on March 3rd", Clock(21), Day(month=3, day=3)),
        ("the twenty-first of May at 18:05", Clock(18, 5), Day(month=5, day=21)),
        ("tomorrow at seven in the evening", Clock(7, is_exact=False), Day(1, part="evening")),
        ("9 am Pacific Standard Time", Clock(9, zone="America/Los_Angeles"), None),
        ("9 am CET", Clock(9, zone="Europe/Berlin"), None),
        ("9 am tomorrow, Hong Kong time", Clock(9, zone="Asia/Hong_Kong"), Day(1)),
    ],
)
def test_times_of_day(said, clock, day):
    assert when_in(f"It is at {said}") == When(clock=clock, day=day)


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("the day after tomorrow", "2027-01-04"),
        ("the day before yesterday", "2026-12-31"),
        ("last night", "2027-01-01"),
        ("last Tuesday", "2026-12-29"),
        ("ten days ago", "2026-12-23"),
        ("next Saturday", "2027-01-09"),
        ("on Tuesday the 19th", "2027-01-19"),
        ("on the twenty-second", "2027-01-22"),
        ("on Sept. 4", "2027-09-04"),
        ("on 26 March", "2027-03-26"),
        ("on July 4th, 1976", "1976-07-04"),
        ("on the first of June twenty twenty-eight", "2028-06-01"),
        ("on June 1st two thousand and nine", "2009-06-01"),
        ("on February 29", "2028-02-29"),
        ("2027-11-05", "2027-11-05"),
        ("a week on Tuesday", "2027-01-12"),
        ("Tuesday week", "2027-01-12"),
        ("a week tomorrow", "2027-01-10"),
        ("two weeks from today", "2027-01-16"),
        ("in a fortnight", "2027-01-16"),
        ("in three months", "2027-04-02"),
        ("on Sunday next week", "2027-01-10"),
        ("next week at noon on Sunday", "2027-01-10"),
        ("on the 3rd of next month", "2027-02-03"),
        ("at the end of the month", "2027-01-31"),
        ("on the last Friday of March", "2027-03-26"),
        ("on the second Sunday in May", "2027-05-09"),
        ("at Easter", "2027-03-28"),
        ("on New Year's Eve", "2027-12-31"),
        ("last Christmas", "2026-12-25"),
        ("Thanksgiving 2030", "2030-11-28"),
        ("Easter next year", "2028-04-16"),
        ("three days before Halloween", "2027-10-28"),
        ("this weekend", "2027-01-02 2027-01-03"),
        ("next weekend", "2027-01-09 2027-01-10"),
        ("next week", "2027-01-04 2027-01-10"),
        ("last month", "2026-12-01 2026-12-31"),
        ("in March", "2027-03-01 2027-03-31"),
        ("over the next three days", "2027-01-02 2027-01-04"),
    ],
)
def test_days(said, days):
    first, last = when_in(f"What about {said}?").day.span(SATURDAY)
    assert " ".join(dict.fromkeys((str(first), str(last)))) == days


@pytest.mark.parametrize(
    ("said", "rule"),
    [
        ("every day", "FREQ=DAILY"),
        ("every other day", "FREQ=DAILY;INTERVAL=2"),
        ("each evening", "FREQ=DAILY"),
        ("seven days a week", "FREQ=DAILY"),
        ("on weekdays", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("Monday through Thursday", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH"),
        ("on Tuesdays and Thursdays", "FREQ=WEEKLY;BYDAY=TU,TH"),
        ("every Monday, Wednesday and Friday", "FREQ=WEEKLY;BYDAY=MO,WE,FR"),
        ("every day except at weekends", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every other Sunday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU"),
        ("every three weeks on Mondays", "FREQ=WEEKLY;INTERVAL=3;BYDAY=MO"),
        ("fortnightly", "FREQ=WEEKLY;INTERVAL=2"),
        ("on the first of the month", "FREQ=MONTHLY;BYMONTHDAY=1"),
        ("on the 21st of every other month", "FREQ=MONTHLY;INTERVAL=2;BYMONTHDAY=21"),
        ("on the last day of each month", "FREQ=MONTHLY;BYMONTHDAY=-1"),
        ("every second Tuesday of the month", "FREQ=MONTHLY;BYDAY=2TU"),
        ("every four hours", "FREQ=HOURLY;INTERVAL=4"),
        ("every half hour", "FREQ=MINUTELY;INTERVAL=30"),
        ("every hour on weekends", "FREQ=HOURLY;BYDAY=SA,SU"),
        ("once a year", "FREQ=YEARLY"),
    ],
)
def test_repeats(said, rule):
    when = when_in(f"Water the ferns {said}.")
    assert (when.repeat.rule, when.day, when.seconds) == (rule, None, None)
    assert Repeat.of(rule).rule == rule


def test_a_length_may_be_counted_from_another_time():
    assert when_in("Half an hour before the train at 6 pm") == When(clock=Clock(18), offset=-1800)


@pytest.mark.parametrize(
    "said", ["May I have the first one?", "Read the Christmas card list.", "It seats 4.", "March on!"]
)
def test_other_words_are_no_time(said):
    assert not when_in(said)


def test_each_phrase_has_its_place_in_what_was_said():
    said = "Lunch at half past one on Friday the 15th with Zoë."
    assert [said[one.start : one.end] for one in times_in(said)] == ["half past one", "on Friday the 15th"]
    assert without_times(said) == "Lunch with Zoë"


@pytest.mark.parametrize(
    ("name", "zone", "day"),
    [
        ("mother's day", "America/Chicago", "05-09"),
        ("mother's day", "Europe/London", "03-07"),
        ("thanksgiving", "America/Toronto", "10-11"),
        ("thanksgiving", "Europe/Paris", "11-25"),
        ("independence day", "Asia/Kolkata", "08-15"),
    ],
)
def test_a_holiday_is_on_the_households_day(name, zone, day):
    assert f"{holiday_date(name, 2027, ZoneInfo(zone)):%m-%d}" == day


def test_the_package_knows_every_holiday_by_the_name_that_we_give():
    assert [name for name in HOLIDAYS if not holiday_date(name, 2027, UTC)] == []
