"""How replies are worded. As with gettext, the English sentence is the key to its translations."""

from collections.abc import Sequence
from datetime import date, datetime

from agent.lang.english import wording as english
from agent.lang.english.numbers import ordinal
from agent.lang.when import SMALL_HOURS_END, WEEKDAYS, Repeat

_UNIT_OF = {"MINUTELY": "minute", "HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month"}
_NEAR_DAYS = 330  # Any further, and a date needs its year.


class Wording:
    """English. `translated/wording.py` has every other language."""

    def __call__(self, text: str, /, **values: object) -> str:
        """A sentence or a part of one. Only `text` is a format: people's words go in `values`."""
        return self.translated(text).format(**values)

    def translated(self, text: str) -> str:
        return text

    def series(self, things: Sequence[str], joint: str = "and") -> str:
        return english.series(things, joint)

    def counted(self, number: int, noun: str) -> str:
        return english.counted(number, noun)

    def length(self, seconds: int, *, before_noun: bool = False) -> str:
        return english.length(seconds, before_noun=before_noun)

    def rough_length(self, seconds: float) -> str:
        """Nobody wants the seconds of an hour's wait."""
        return self.length(max(1, round(seconds)) if seconds < 600 else 60 * round(seconds / 60))

    def ago(self, seconds: float) -> str:
        return f"{self.rough_length(seconds)} ago"

    def time_of_day(self, moment: datetime) -> str:
        return english.time_of_day(moment)

    def weekday(self, number: int) -> str:
        return WEEKDAYS[number].title()

    def calendar_day(self, day: date, *, with_year: bool = False) -> str:
        return english.calendar_day(day) + (f", {day.year}" if with_year else "")

    def turned_round(self, text: str) -> str:
        return english.turned_round(text)

    def in_a_sentence(self, name: str) -> str:
        """ "Front Door" is the front door, but a TV stays one."""
        return " ".join(word.lower() if word.istitle() and "'" not in word else word for word in name.split())

    def day(self, day: date, now: datetime) -> str:
        ahead = (day - now.date()).days
        if ahead == 1 and now.hour < SMALL_HOURS_END:
            return f"{self('tomorrow')}, {self.weekday(day.weekday())}"
        if ahead in (0, 1):
            return self("tomorrow") if ahead else self("today")
        far = self.calendar_day(day, with_year=abs(ahead) > _NEAR_DAYS)
        return self("on {day}", day=self.weekday(day.weekday()) if 0 < ahead < 7 else far)

    def time_and_day(self, moment: datetime, now: datetime) -> str:
        local = moment.astimezone(now.tzinfo)
        return self("{time} {day}", time=self.time_of_day(local), day=self.day(local.date(), now))

    def repeat(self, rule: str, now: datetime) -> str:
        found = Repeat.of(rule)
        if not found:
            return self("repeating")
        every = self._every(found)
        if found.hours:
            hours = (found.hours[0], (found.hours[-1] + (found.frequency == "MINUTELY")) % 24)
            first, last = (self.time_of_day(now.replace(hour=hour, minute=0)) for hour in hours)
            every = self("{every} from {first} to {last}", every=every, first=first, last=last)
        if found.count > 1:
            return self("{every}, {count} times", every=every, count=found.count)
        if not found.until:
            return every
        end = datetime.fromisoformat(found.until)
        end = end if end.tzinfo else end.replace(tzinfo=now.tzinfo)
        if "T" in found.until:
            return self("{every} until {time}", every=every, time=self.time_and_day(end, now))
        is_far = (end - now).days > _NEAR_DAYS
        return self("{every} until {day}", every=every, day=self.calendar_day(end.date(), with_year=is_far))

    def _every(self, found: Repeat) -> str:
        unit = _UNIT_OF.get(found.frequency, "year")
        days = self.series([self.weekday(day) for day in found.weekdays])
        if (found.frequency, found.interval) == ("WEEKLY", 1) and days:
            sets = {(0, 1, 2, 3, 4): self("every weekday"), (5, 6): self("every weekend")}
            return sets.get(found.weekdays) or self("every {days}", days=days)
        every = self("every {span}", span=self.counted(found.interval, unit))
        if found.interval == 1:
            every = self(f"every {unit}")
        if place := found.nth or found.day:
            days = self.day_of_month(place, days)
        return self("{every} on {days}", every=every, days=days) if days and not found.month else every

    def day_of_month(self, place: int, weekday: str) -> str:
        last = "last" if weekday else "last day"
        return f"the {ordinal(place) if place > 0 else last} {weekday}".strip()
