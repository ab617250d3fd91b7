"""Reads a request in another language: by its own patterns, then by Home Assistant's sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from agent.lang.request import Request
from agent.lang.requests.clock import ClockRequest
from agent.lang.requests.control import ControlRequest
from agent.lang.requests.lists import ListRequest
from agent.lang.requests.timers import KINDS, TimerRequest
from agent.lang.requests.unavailable import UnavailableRequest
from agent.lang.translated.data import data_of, locale_of
from agent.lang.translated.published_requests import PublishedRequests
from agent.lang.translated.time_words import TimeWords
from agent.lang.translated.times import Timed, timed
from agent.lang.translated.words import Word, as_said, joined, phrase, plain, unaccented, within, words_of
from agent.lang.when import Clock, When

_KINDS: dict[str, type[Request]] = {
    "timers": TimerRequest,
    "lists": ListRequest,
    "clock": ClockRequest,
    "control": ControlRequest,
}


class _Language:
    def __init__(self, code: str, times: TimeWords) -> None:
        self.times = times
        self.published = PublishedRequests(code)
        self._data = data = data_of(code).get("requests", {})
        self._courtesy = phrase(data.get("courtesy", "(?!)"))
        self._switch = phrase(data.get("switch", "(?!)"))
        self._denial = phrase(data.get("denial", "(?!)"))
        self._topics = {topic: phrase(words) for topic, words in data.get("unavailable", {}).items()}
        self._patterns = [
            (kind, action, self._compiled(pattern))
            for skill, kind in _KINDS.items()
            for action, patterns in data.get(skill, {}).items()
            for pattern in patterns
        ]

    def words(self, said: str) -> list[Word]:
        words = words_of(said, self._data.get("compounds", ()))
        spans = [found.span() for found in self._courtesy.finditer(joined(words))]
        polite = [word for span in spans for word in within(words, *span)]
        return [word for word in words if word not in polite]

    def requests(self, said: str) -> Iterator[Request]:
        words = self.words(said)
        without_times = {
            name: timed(
                said,
                words,
                self.times,
                prefer=int if name == "timer" else Clock,
                in_a_task=name == "reminder",
            )
            for name in KINDS
        }
        for kind, action, pattern in self._patterns:
            name, _, variant = action.partition(" ")
            times = without_times[variant or "alarm"] if kind is TimerRequest else Timed(words, When(), False)
            rest = times.rest
            if found := pattern.fullmatch(joined(rest)):
                slots = {
                    slot: list(within(rest, *found.span(slot)))
                    for slot, text in found.groupdict().items()
                    if text
                }
                if not self._denial.search(
                    joined([word for word in rest if word not in slots.get("task", ())])
                ):
                    yield self._filled(
                        kind(name, is_plain=kind is not ControlRequest), variant, slots, times, said
                    )

    def unavailable(self, said: str) -> Iterator[Request]:
        text = joined(self.words(said))
        return (UnavailableRequest(topic) for topic, words in self._topics.items() if words.search(text))

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        for name, part in reversed(self._data.get("parts", {}).items()):
            pattern = pattern.replace(f"<{name}>", f"(?:{part})")
        pattern = pattern.replace("{label}", r"(?P<label>\S+(?: \S+)??)").replace("{list}", r"(?P<list>\S+)")
        return re.compile(unaccented(re.sub(r"\{(task|items)\}", r"(?P<\1>.+?)", pattern)))

    def _filled(
        self, found: Request, variant: str, slots: dict[str, list[Word]], times: Timed, said: str
    ) -> Request:
        if isinstance(found, ListRequest):
            name = joined(slots.get("list", []))
            names = [
                own
                for own, words in self._data.get("list_names", {}).items()
                if phrase(words).fullmatch(name)
            ]
            return replace(
                found,
                list=next(iter(names), name or variant),
                items=self.items(as_said(slots.get("items", []), said)),
            )
        if not isinstance(found, TimerRequest):
            return found
        label = " ".join(as_said([word], said) for word in slots.get("label", []))
        found = replace(found, kind=KINDS.get(variant), label=_kept(slots.get("task", []), said) or label)
        when = times.when
        if found.action == "set":
            return replace(found, waking=variant == "alarm").at(when)
        if found.action == "cancel_timer":
            # A time that could not be read picks none, and not all.
            found = replace(found, label=said if times.is_unclear else found.label, repeat=when.repeat)
            found = replace(found, is_switch=bool(self._switch.search(joined(times.rest))))
        return replace(found, all="all" in slots, of_seconds=when.seconds, of_clock=when.clock, day=when.day)

    def items(self, text: str) -> tuple[str, ...]:
        parts = re.split(rf"(?i),(?!\d)| (?:{self._data.get('and', '(?!)')}) ", text)
        articles = rf"(?i)^(?:{self._data.get('articles', '(?!)')})(?=\w)"
        return tuple(item for part in parts if (item := re.sub(articles, "", part.strip())))


def _kept(words: list[Word], said: str) -> str:
    """As it was said, but for the times that stood among them."""
    text, end = "", words[0].start if words else 0
    for word in words:
        gap = said[end : word.start]
        text, end = text + (" " if plain(gap) else gap) + said[word.start : word.end], word.end
    return text


@cache
def _language(code: str) -> _Language | None:
    locale = locale_of(code)
    times: dict[str, Any] = data_of(code).get("times", {})
    return _Language(code, TimeWords(locale, times)) if locale else None


@lru_cache(maxsize=64)
def readings(said: str, code: str) -> tuple[Request, ...]:
    if not (language := _language(code)):
        return ()
    found = next(language.requests(said), None) or language.published.request(said, language.items)
    return (found,) if found else tuple(language.unavailable(said))


def only_time(said: str, code: str, *, is_length: bool) -> When | None:
    """If it is about a time and nothing else."""
    if not (language := _language(code)):
        return None
    words = language.words(said)
    digits = joined(language.times.in_digits(words))
    if digits.isdigit() and int(digits) < 1000:
        return (
            When(60 * int(digits)) if is_length else When(clock=Clock(int(digits) % 24, 0, int(digits) > 12))
        )
    rest, when, _ = timed(said, words, language.times, prefer=int if is_length else Clock, in_a_task=False)
    return None if rest else when
