"""Reads what OpenAI-compatible servers send, trusting no field to be there or to have its usual type."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class CallFragment:
    index: int | None
    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Delta:
    text: str = ""
    reasoning: bool = False
    tool_call: tuple[CallFragment, ...] = ()
    finished: bool = False
    hit_cap: bool = False


def parsed(data: bytes) -> Any:
    try:
        return json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value


def is_error(document: Any) -> bool:
    document = _first(document)
    kinds = (field(document, "object"), field(document, "type"))
    return bool(field(document, "error")) or "error" in kinds


def error_in(document: Any) -> tuple[int | None, str]:
    """The status that an error gives itself, and its wording: the message, then on a new line its labels."""
    document = _first(document)
    error = field(document, "error") or document
    if isinstance(error, str):
        return None, error
    message = field(error, "message") or field(error, "detail") or field(document, "message") or ""
    if isinstance(message, list):  # a validation error, which also quotes the request
        message = "; ".join(f"{field(item, 'loc')} {field(item, 'msg')}" for item in message)
    code = field(error, "code")
    labels = [
        label for label in (field(error, "type"), code, field(error, "param")) if isinstance(label, str)
    ]
    return (code if isinstance(code, int) and 400 <= code < 600 else None), f"{message}\n{' '.join(labels)}"


def _text(value: Any) -> str:
    # Half of a surrogate pair is valid JSON, and cannot be written to the journal.
    return value.encode(errors="ignore").decode() if isinstance(value, str) else ""


def _fragment(call: Any) -> CallFragment:
    function, index = field(call, "function") or call, field(call, "index")
    arguments = field(function, "arguments")
    return CallFragment(
        index if isinstance(index, int) else None,
        _text(field(call, "id")),
        _text(field(function, "name")),
        _text(arguments) if isinstance(arguments, str | None) else json.dumps(arguments),
    )


def delta_in(document: Any) -> Delta:
    """From a chunk of a stream, or from a whole completion."""
    choice = _first(field(document, "choices"))
    whole = field(choice, "message")
    delta = field(choice, "delta") or whole
    content = field(delta, "content") or field(delta, "refusal")
    parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
    texts = [field(part, "text") for part in parts if field(part, "type") == "text"]
    calls = field(delta, "tool_calls") or field(delta, "function_call") or []
    return Delta(
        text="".join(map(_text, texts)),
        reasoning=len(texts) < len(parts)
        or any(
            field(delta, name) for name in ("reasoning", "reasoning_content", "reasoning_details", "thinking")
        ),
        tool_call=tuple(map(_fragment, calls if isinstance(calls, list) else [calls])),
        finished=bool(field(choice, "finish_reason")) or (delta is whole and whole is not None),
        hit_cap=field(choice, "finish_reason") == "length",
    )
