"""What can go wrong with a service, how each is recognised, and what people are told."""

import re
from typing import Literal

import aiohttp

from agent.lang.notices import notice
from agent.llm.faults import SpokenFault
from roomtone.backends import Row

Kind = Literal["key_refused", "rate_limited", "refused", "unreachable", "dropped", "timeout", "empty"]

MOST_DETAIL_CHARS = 300
# Gemini closes with 1007 for a wrong key and for a full context alike, so the wording decides.
_WORDINGS: dict[Kind, str] = {
    "key_refused": r"api.?key|HTTP 40[13]|unauthenticated|account_deactivated",
    "rate_limited": r"quota|rate.?limit|billing|credit|resource.has.been.exhausted|HTTP 4(02|29)",
}
_NOT_THERE = re.compile(r"HTTP 5\d\d|\b10(06|11|13)\b|closed unexpectedly")


class RealtimeError(Exception):
    """It ends a connection. `detail` is the service's own wording."""

    def __init__(self, kind: Kind, detail: str = "") -> None:
        super().__init__(f"{kind}: {detail}" if detail else kind)
        self.kind = kind
        self.detail = detail


def trouble_of(error: BaseException, *, was_open: bool) -> RealtimeError:
    while error.__cause__:
        error = error.__cause__
        if isinstance(error, OSError):  # A TimeoutError has the cancellation behind it.
            break
    detail = wording(error)
    for kind, pattern in _WORDINGS.items():
        if re.search(pattern, detail, re.I):
            # OpenAI quotes both ends of the key back.
            return RealtimeError(kind, "" if kind == "key_refused" else detail)
    if was_open:
        return RealtimeError("dropped", detail)
    is_absent = isinstance(error, OSError | aiohttp.ClientConnectionError) or _NOT_THERE.search(detail)
    return RealtimeError("unreachable" if is_absent else "refused", detail)


def wording(error: BaseException) -> str:
    if isinstance(error, aiohttp.ClientResponseError):
        return f"HTTP {error.status}"
    body = getattr(error, "body", None)
    parts = [getattr(body, name, None) for name in ("code", "message")]
    text = ": ".join(str(part) for part in parts if part) or str(error) or type(error).__name__
    return " ".join(text.split())[:MOST_DETAIL_CHARS]


def failure_of(last_error: RealtimeError, row: Row, language: str = "en") -> SpokenFault:
    name, key = row.label, row.needs[0]
    again = "If it happens again, list a fallback in ROOMTONE_BACKEND."
    cause, remedy = {
        "key_refused": (f"{name} refused its key", f"Set {key} to a working key, and restart."),
        "rate_limited": (f"{name} is over its quota", f"Check the plan and the balance of {key}'s account."),
        "refused": (
            f"{name} refused the request",
            f"Check {key}, the model and voice in ROOMTONE_BACKEND, and ROOMTONE_REALTIME_URL if it is set.",
        ),
        "unreachable": (
            f"{name} cannot be reached",
            "Check the internet connection, and ROOMTONE_REALTIME_URL if it is set.",
        ),
        "dropped": (f"The connection to {name} was lost", again),
        "timeout": (f"{name} did not answer in time", again),
        "empty": (f"{name} gave no answer", again),
    }[last_error.kind]
    message = f"{cause} ({last_error.detail.rstrip('.')})." if last_error.detail else f"{cause}."
    return SpokenFault(last_error.kind, _spoken(cause, language), message, remedy)


def unusable(row: Row, problem: str, language: str = "en") -> SpokenFault:
    """`problem` is a cause and a remedy, in a sentence each."""
    cause, _, remedy = problem.partition(". ")
    return SpokenFault("not_set_up", _spoken(f"{row.label} is not set up", language), f"{cause}.", remedy)


def _spoken(cause: str, language: str) -> str:
    general = notice("stalled", language)
    return f"Sorry. {cause}." if general == notice("stalled", "en") else general
