"""What is said when a timer, an alarm or a reminder comes due."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.lang.english.wording import length, rough_length, turned_round
from roomtone.household import Timer
from roomtone.link import Due

# A ring that only waited for a reply to end is not worth an apology.
LATE_S = 60


class _Phrases(NamedTuple):
    timer: str
    alarm: str
    reminder: str
    late: str
    units: tuple[tuple[str, str], ...]  # minute, hour and day, each as one and as many


_PHRASES = {
    "de": _Phrases(
        "Der Timer ist abgelaufen",
        "Der Wecker klingelt",
        "Erinnerung",
        "Das war schon vor {} fällig.",
        (("einer Minute", "Minuten"), ("einer Stunde", "Stunden"), ("einem Tag", "Tagen")),
    ),
    "es": _Phrases(
        "El temporizador ha terminado",
        "Suena la alarma",
        "Recordatorio",
        "Debía sonar hace {}.",
        (("un minuto", "minutos"), ("una hora", "horas"), ("un día", "días")),
    ),
    "fr": _Phrases(
        "Le minuteur est terminé",
        "C'est l'heure de votre alarme",
        "Rappel",
        "C'était prévu il y a {}.",
        (("une minute", "minutes"), ("une heure", "heures"), ("un jour", "jours")),
    ),
}


def ring_announcement(due: Sequence[Due], language: str) -> str:
    """Equal ones are said once."""
    return " ".join(dict.fromkeys(_one(one.timer, one.late_s, language) for one in due))


def _one(timer: Timer, late_s: float, language: str) -> str:
    """In English where the room's language has no phrases."""
    phrases = _PHRASES.get(language)
    if phrases is None:
        late = f" This is late: it was due {rough_length(60 * round(late_s / 60))} ago."
        return _in_english(timer) + (late if late_s >= LATE_S else "")
    what: str = getattr(phrases, timer.kind) + (f": {timer.label}." if timer.label else ".")
    if late_s < LATE_S:
        return what
    unit = 0 if late_s < 2 * 3600 else 1 if late_s < 2 * 86400 else 2
    number = round(late_s / (60, 3600, 86400)[unit])
    one, many = phrases.units[unit]
    return f"{what} {phrases.late.format(one if number == 1 else f'{number} {many}')}"


def _in_english(timer: Timer) -> str:
    label = turned_round(timer.label).rstrip(".")
    if timer.kind == "reminder":
        return f"Here's your reminder: {label}." if label else "Here's your reminder."
    if len(label.split()) > 2:
        return f"Your {timer.kind} is going off: {label}."
    if timer.kind == "alarm":
        return f"It's time. This is your {label} alarm." if label else "It's time. This is your alarm."
    name = label or (length(timer.seconds, before_noun=True) if timer.seconds else "")
    return f"Your {name} timer is done." if name else "Your timer is done."
