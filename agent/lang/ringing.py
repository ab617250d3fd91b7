"""What is said when a timer, an alarm or a reminder comes due."""

from collections.abc import Sequence

from agent.lang.english.wording import length, turned_round
from agent.lang.translated.wording import wording_in
from roomtone.household import Timer
from roomtone.link import Due

# A ring that only waited for a reply to end is not worth an apology.
LATE_S = 60

_UNNAMED = {
    "timer": "Your timer is done.",
    "alarm": "It's time. This is your alarm.",
    "reminder": "Here's your reminder.",
}


def ring_announcement(due: Sequence[Due], language: str) -> str:
    """Equal ones are said once."""
    return " ".join(dict.fromkeys(_one(one.timer, one.late_s, language) for one in due))


def _one(timer: Timer, late_s: float, language: str) -> str:
    say = wording_in(language)
    what = say(_UNNAMED[timer.kind])
    if what == _UNNAMED[timer.kind]:
        what = _in_english(timer)
    elif timer.label:
        what = f"{what.rstrip('.')}: {timer.label}."
    late = say("This is late: it was due {ago}.", ago=say.ago(60 * round(late_s / 60)))
    return f"{what} {late}" if late_s >= LATE_S else what


def _in_english(timer: Timer) -> str:
    label = turned_round(timer.label).rstrip(".")
    if timer.kind == "reminder":
        return f"Here's your reminder: {label}." if label else _UNNAMED[timer.kind]
    if len(label.split()) > 2:
        return f"Your {timer.kind} is going off: {label}."
    if timer.kind == "alarm":
        return f"It's time. This is your {label} alarm." if label else _UNNAMED[timer.kind]
    name = label or (length(timer.seconds, before_noun=True) if timer.seconds else "")
    return f"Your {name} timer is done." if name else _UNNAMED[timer.kind]
