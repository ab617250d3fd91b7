"""Tool calls, put together from the fragments of a stream."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from agent.llm.chunks import CallFragment


def _new_id() -> str:
    return secrets.token_hex(5)[:9]  # Mistral's templates take nine letters and digits, and nothing else.


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    flaw: str | None = None  # why its arguments could not be read, in words for the model
    id: str = field(default_factory=_new_id, compare=False)


@dataclass(frozen=True)
class Round:
    """What the model said and called in one step of a turn, with the result of each call."""

    text: str
    results: tuple[tuple[ToolCall, str], ...] = ()


def call_from(name: str, arguments: str, *, hit_cap: bool = False, id: str = "") -> ToolCall:
    value = _decoded(arguments) if arguments.strip() or hit_cap else {}
    if isinstance(value, str):  # Some servers encode twice.
        value = _decoded(value)
    if isinstance(value, dict):
        return ToolCall(name, value, id=id or _new_id())
    flaw = "the call was cut off, as it was too long" if hit_cap else "its arguments are not a JSON object"
    return ToolCall(name, flaw=flaw, id=id or _new_id())


def _decoded(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)
        # NaN and half of a surrogate pair pass for JSON here, and nowhere that they would be sent.
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    return {} if value is None else value


def assembled(fragments: Iterable[CallFragment], *, hit_cap: bool) -> list[ToolCall]:
    """Servers number their calls, or give each an id, or send each whole under the same number."""
    groups: list[list[CallFragment]] = []
    for fragment in fragments:
        group = next((g for g in reversed(groups) if fragment.index in (None, g[0].index)), None)
        if group is None or _starts_another(fragment, group):
            groups.append([fragment])
        elif fragment.arguments.strip() and _ends_in_a_new_name(group):
            groups.append([group.pop(), fragment])
        else:
            group.append(fragment)
    calls: list[ToolCall] = []
    for group in groups:
        name = next((fragment.name for fragment in group if fragment.name), "")
        id = "" if group[0].id in [call.id for call in calls] else group[0].id
        calls.append(call_from(name, _arguments(group), hit_cap=hit_cap and group is groups[-1], id=id))
    return calls


def _arguments(group: list[CallFragment]) -> str:
    return "".join(fragment.arguments for fragment in group)


def _starts_another(fragment: CallFragment, group: list[CallFragment]) -> bool:
    if not (fragment.name and group[0].name):
        return False
    is_whole = bool(fragment.arguments.strip()) and isinstance(_decoded(_arguments(group)), dict)
    return is_whole or fragment.name != group[0].name or fragment.id not in ("", group[0].id)


def _ends_in_a_new_name(group: list[CallFragment]) -> bool:
    """A name after whole arguments may be a mere repeat. It begins a call only if more arguments follow."""
    last = group[-1]
    return bool(last.name and not last.arguments and isinstance(_decoded(_arguments(group)), dict))
