"""Reads tool calls that a server passed on as text: as JSON, XML or Python, or in a model's own markup."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

from agent.llm.calls import ToolCall, call_from

# The calls that some text starts with, and the rest. None if it cannot be read.
Read = tuple[list[ToolCall], str] | None

_NAME = r"(?:(?:functions|default_api|tools)\.)?(?P<name>[A-Za-z_][\w.-]{0,63})"
_GEMMA_TOKEN = re.compile(
    r'(?:<\|"\|>|<escape>)(?P<text>.*?)(?:<\|"\|>|<escape>)|"(?:[^"\\]|\\.)*"|(?P<key>[\w-]+)(?=\s*:)|.', re.S
)
_XML_ARGUMENT = re.compile(
    r"""\s*(?:<parameter(?:=|\s+name=)["']?([^"'<>]+)["']?[^<>]*>(.*?)</parameter>"""
    r"|<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>)",
    re.S,
)
_XML_END = re.compile(r"\s*</(?:function|invoke|tool_call)>")
# What follows is the model's own guess at the result.
_RESULT = re.compile(r"<\|?(tool_|start_function_)response|<turn\||<\|im_end|\[TOOL_RESULTS|<｜tool▁output")
_DECODER = json.JSONDecoder(strict=False)
_NAME_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "input", "tool_input", "action_input")
_WRAPPER_KEYS = ("function", "function_call", "tool_call", "tool_calls")
_JSON_CONSTANTS = {"true": True, "false": False, "null": None}


def leaked_calls(text: str) -> list[ToolCall]:
    """The whole calls in `text`, up to the first that cannot be read."""
    return _read(text)[0]


def words_after_calls(text: str) -> str:
    return _read(text)[1].lstrip("])` \n")


def is_marked(text: str) -> bool:
    """Whether a call begins with a sign that models keep for calls. Bare JSON or Python has none."""
    return bool(re.match(r"[<◁]|\[TOOL|```(tool|function)|call:|tool_c|functools", text))


def _read(text: str) -> tuple[list[ToolCall], str]:
    text = _RESULT.split(text, maxsplit=1)[0]
    calls: list[ToolCall] = []
    while starts := [(found, reader) for start, reader in _SPELLINGS if (found := start.search(text))]:
        found, reader = min(starts, key=lambda start: start[0].start())
        if not (read := reader(found.groupdict().get("name", ""), text[found.end() :])):
            return calls, ""
        calls, text = calls + read[0], read[1]
    return calls, text


def _call(name: str, arguments: Any) -> ToolCall:
    return call_from(name, json.dumps(arguments, default=list))


def _whole_json(_: str, text: str) -> Read:
    found, rest = _object(text)
    return (calls, rest) if (calls := _calls_in(found)) else None


def _calls_in(found: Any) -> list[ToolCall]:
    if isinstance(found, list):
        return [call for item in found for call in _calls_in(item)]
    if not isinstance(found, dict):
        return []
    if inner := next((found[key] for key in _WRAPPER_KEYS if isinstance(found.get(key), dict | list)), None):
        return _calls_in(inner)
    name_key = next((key for key in _NAME_KEYS if isinstance(found.get(key), str)), None)
    if not name_key:
        return []
    beside = {key: value for key, value in found.items() if key not in (name_key, "type", "id")}
    return [_call(found[name_key], next((found[key] for key in _ARGUMENT_KEYS if key in found), beside))]


def _json_arguments(name: str, text: str) -> Read:
    found, rest = _object(text)
    return ([_call(name, found)], rest) if isinstance(found, dict) else None


def _gemma_arguments(name: str, text: str) -> Read:
    """Gemma's is JSON with bare keys, and a special token for the quote."""
    as_json, depth = "", 0
    for token in _GEMMA_TOKEN.finditer(text):
        as_json += json.dumps(token[token.lastgroup]) if token.lastgroup else token[0]
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return _json_arguments(name, as_json + text[token.end() :])
    return None


def _xml_arguments(name: str, text: str) -> Read:
    """The values stay text, since only the tool's schema tells 42 from "42"."""
    if text.lstrip().startswith("{"):
        return _json_arguments(name, text.lstrip())
    arguments = {}
    while found := _XML_ARGUMENT.match(text):
        value = found[2] or found[4] or ""
        arguments[(found[1] or found[3]).strip()] = value.removeprefix("\n").removesuffix("\n")
        text = text[found.end() :]
    return ([_call(name, arguments)], text[end.end() :]) if (end := _XML_END.match(text)) else None


def _python_arguments(name: str, text: str) -> Read:
    node, rest = _expression(f"f{text}", ")")
    if not isinstance(node, ast.Call):
        return None
    try:
        if node.args:
            return [ToolCall(name, flaw="its arguments have no names")], rest
        return [_call(name, {keyword.arg: _literal(keyword.value) for keyword in node.keywords})], rest
    except (ValueError, TypeError):
        return [ToolCall(name, flaw="its arguments are not plain values")], rest


def _object(text: str) -> tuple[Any, str]:
    """The object that the text starts with, in JSON or with Python's quotes, and the rest."""
    try:
        value, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        node, rest = _expression(text, "}")
        try:
            return (json.loads(json.dumps(_literal(node))), rest) if node else (None, "")
        except (ValueError, TypeError):
            return None, ""
    return value, text[end:]


def _expression(text: str, closer: str) -> tuple[ast.expr | None, str]:
    """The shortest Python expression that the text starts with. It is parsed, and never run."""
    ends = [found.end() for found in re.finditer(re.escape(closer), text)]
    with warnings.catch_warnings(action="ignore"):  # of a backslash that escapes nothing
        for end in ends[:100]:
            try:
                return ast.parse(text[:end], mode="eval").body, text[end:]
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return None, ""


class _JsonConstants(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_JSON_CONSTANTS[node.id]) if node.id in _JSON_CONSTANTS else node


def _literal(node: ast.expr) -> Any:
    return ast.literal_eval(_JsonConstants().visit(node))


_SPELLINGS: list[tuple[re.Pattern[str], Callable[[str, str], Read]]] = [
    (re.compile(start), reader)
    for start, reader in (
        (rf"call:{_NAME}\s*(?=\{{)", _gemma_arguments),
        # Llama and Qwen Coder; MiniMax and others; GLM
        (rf"""<(?:function|invoke)(?:=|\s+name=)["']?{_NAME}["']?>""", _xml_arguments),
        (rf"<tool_call>\s*{_NAME}\s*(?=<arg_key>|</tool_call>|\{{)", _xml_arguments),
        # Mistral; DeepSeek and Kimi
        (rf"\[TOOL_CALLS\]\s*{_NAME}(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?\s*(?=\{{)", _json_arguments),
        (
            rf"tool.call.begin[|｜]>\s*(?:function<[^<>]+>)?{_NAME}(?::\d+)?\s*(?:<[^<>]+>|```json)\s*(?=\{{)",
            _json_arguments,
        ),
        (rf"(?<![\w.-])(?!print\(){_NAME}(?=\()", _python_arguments),
        (r"(?=\{)", _whole_json),
    )
]
