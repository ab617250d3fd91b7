"""What one check found."""

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str
    remedy: str | None = None


def ok(name: str, detail: str) -> Finding:
    return Finding(name, "ok", detail)


def skipped(name: str, why: str) -> Finding:
    return Finding(name, "skipped", why)


def warning(name: str, detail: str, remedy: str) -> Finding:
    """A conversation can be had, but something is missing from it or will go wrong soon."""
    return Finding(name, "warning", detail, remedy)


def failed(name: str, detail: str, remedy: str) -> Finding:
    return Finding(name, "failed", detail, remedy)


def failed_with(name: str, problem: object, remedy: str = "See the log of `roomtone up`.") -> Finding:
    """From one of roomtone's own messages, which give the cause in a sentence and then the remedy."""
    cause, *own_remedy = re.split(r"(?<=\.) (?=[A-Z`])", str(problem), maxsplit=1)
    return failed(name, cause, own_remedy[0] if own_remedy else remedy)
