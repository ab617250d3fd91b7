"""Reads tool calls that a server passed on as text, in Gemma's markup or as JSON."""

import json
import re
from typing import Any

from agent.thinking.calls import Call, call_from

_GEMMA_CALL = re.compile(r"call:([\w.-]+)\s*(?=\{)")
_GEMMA_TOKEN = re.compile(
    r'(?:<\|"\|>|<escape>)(?P<text>.*?)(?:<\|"\|>|<escape>)|"(?:[^"\\]|\\.)*"|(?P<key>[\w-]+)(?=\s*:)|.', re.S
)
# What follows is the model's own guess at the result.
_RESULT = re.compile(r"<\|?(tool_|start_function_)response|<turn\||<\|im_end")
_DECODER = json.JSONDecoder(strict=False)


def leaked_calls(text: str) -> list[Call]:
    """The whole calls in `text`, up to the first that cannot be read."""
    text = _RESULT.split(text, maxsplit=1)[0]
    calls = []
    while (brace := text.find("{")) >= 0:
        named = _GEMMA_CALL.search(text, 0, brace + 1)
        found, text = _gemma_object(text[brace:]) if named else _json_object(text[brace:])
        if not isinstance(found, dict):
            break
        arguments: Any
        if named:
            name, arguments = named[1], found
        else:
            found = found["function"] if isinstance(found.get("function"), dict) else found
            name, arguments = found.get("name"), found.get("arguments", found.get("parameters"))
        if not isinstance(name, str):
            break
        calls.append(call_from(name, json.dumps(arguments)))
    return calls


def _json_object(text: str) -> tuple[Any, str]:
    """The object that the text starts with, and the rest."""
    try:
        value, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return None, ""
    return value, text[end:]


def _gemma_object(text: str) -> tuple[Any, str]:
    """Gemma's is JSON with bare keys, and a special token for the quote."""
    as_json, depth = "", 0
    for token in _GEMMA_TOKEN.finditer(text):
        as_json += json.dumps(token[token.lastgroup]) if token.lastgroup else token[0]
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return _json_object(as_json)[0], text[token.end() :]
    return None, ""
