"""Recognises the markup that models leak into their text, by its shape and its words, not from a list.

Each function looks at the start of some text that may be cut short, and can answer that it needs more.
"""

import re
from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    UNDECIDED = auto()
    THOUGHT_OPENS = auto()
    THOUGHT_CLOSES = auto()
    TOOL_OPENS = auto()
    TOOL_CLOSES = auto()
    TURN_OPENS = auto()
    TURN_CLOSES = auto()
    ANSWER_OPENS = auto()
    NOISE = auto()


class Marker(NamedTuple):
    kind: Kind
    length: int = 0


_UNDECIDED = Marker(Kind.UNDECIDED)

_THOUGHT = {"think", "thinking", "thought", "thoughts", "reason", "reasoning", "analysis", "scratchpad"}
_THOUGHT |= {"reflection", "monologue", "channel"}
_TOOL = {"tool", "tools", "toolcall", "function", "functions", "functioncall", "invoke"}
_TURN = {"turn", "im", "inst", "user", "assistant", "system", "utterance", "bos", "s"}
_END = {"eos", "eot", "eom", "endoftext"}
_ANSWER = {"answer", "response", "final", "solution"}
_KNOWN = _THOUGHT | _TOOL | _TURN | _END | _ANSWER | {"pad", "unk", "unused"}
# MedGemma's thoughts, and Llama's tool calls.
_BY_NAME = {"unused94": Kind.THOUGHT_OPENS, "unused95": Kind.THOUGHT_CLOSES, "|python_tag|": Kind.TOOL_OPENS}

_NAME = r"[|｜/A-Za-z][\w|｜/▁:=\"'.-]{0,60}"
_TAG = re.compile(rf"[<◁]({_NAME})(\s[^<>\n]{{0,200}})?([>▷])?")
_SQUARE_TAG = re.compile(r"\[(/?[A-Za-z_]{0,24})()(\])?")
# Words in square brackets are mostly text, so they count only in capitals, or if they are these.
_SQUARE_THOUGHTS = ("think", "thinking", "thought")
_PYTHON_CALL = re.compile(r"\[[A-Za-z_][\w.-]{0,63}(?:\((?:(\w{1,40}=|\)[],])|\)|\w{0,40}))?")
TAG_STARTS = "<◁["


def tag_at(text: str) -> Marker | None:
    """A marker such as <think>, <|im_end|>, <tool_call|>, <function=f> or [INST]."""
    match = (_SQUARE_TAG if text[0] == "[" else _TAG).match(text)
    if not match:
        return _UNDECIDED if len(text) == 1 else None
    name, attributes, end = match.groups()
    kind = _kind_of_tag(name)
    if text[0] == "[" and end:
        word = name.lstrip("/")
        if not (word.isupper() and len(word) > 2) and word.lower() not in _SQUARE_THOUGHTS:
            return None
    if attributes and not (kind and re.fullmatch(r"\s*([\w-]*(=.*)?|/)", attributes)):
        return None  # "if a<b and b>c"
    if not end:
        return _UNDECIDED if match.end() == len(text) else None
    if kind and (attributes or name).endswith("/"):
        kind = Kind.NOISE
    return Marker(kind, match.end()) if kind else None


# Special tokens that steer no reply, so that `tag_at` passes them over: <start_of_image>, [ARGS], [img-0].
_OTHER_TOKEN = re.compile(
    r"<(?:[|｜]|/?(?:\w*[_▁][\w▁]*|[A-Za-z]{2,}\d+|SYS|escape|mask|image|img|audio|video|[se]op|sep|cls)>)"
    r"|\[(?:/?[A-Z]+(?:_[A-Z]+)+\]|(?:ARGS|IMG|AUDIO|[gs]?MASK|PREFIX|MIDDLE|SUFFIX|CLS|SEP|img-\d+)\]|e~\[)"
    r"|\]~!?b"
)


def defused(text: str) -> str:
    """With nothing left that a tokenizer would take for a special token, such as the end of a result."""

    def bracket(found: re.Match[str]) -> str:
        rest = text[found.start() :]
        marker = tag_at(rest) if rest[0] in TAG_STARTS else None
        is_token = (marker and marker.kind is not Kind.UNDECIDED) or _OTHER_TOKEN.match(rest)
        return "(" if is_token else found[0]

    return re.sub(r"[<◁\[\]]", bracket, text)


def _kind_of_tag(name: str) -> Kind | None:
    name = name.replace("｜", "|").lower()
    if name in _BY_NAME:
        return _BY_NAME[name]
    words = set(re.findall("[a-z]+", name.partition("=")[0]))
    if "|" not in name and ("." in name.partition("=")[0] or not words & _KNOWN):
        return None  # HTML and addresses are text.
    closes = "/" in name[:2] or "end" in words or (name.endswith("|") and not name.startswith("|"))
    if words & {"sep", "argument", "header"}:
        return Kind.NOISE
    if words & _TOOL:
        return Kind.TOOL_CLOSES if closes else Kind.TOOL_OPENS
    if words & _THOUGHT:
        return Kind.THOUGHT_CLOSES if closes else Kind.THOUGHT_OPENS
    if words & _ANSWER:
        return Kind.NOISE if closes else Kind.ANSWER_OPENS
    if words & _END or words in ({"end"}, {"return"}) or (closes and words & {*_TURN, "text", "sentence"}):
        return Kind.TURN_CLOSES
    return Kind.TURN_OPENS if words & _TURN or words == {"start"} else Kind.NOISE


# What is left when a server deletes special tokens, and tool calls written as JSON or in a code fence.
_JSON_CALLS = [
    f'{{"{key}'
    for key in (
        *('name"', "tool", "function", 'action"', 'arguments"', 'parameters"', 'args"'),
        *('type":"function', 'type":"tool', 'id":"call'),
    )
]
_BARE_CALLS = (
    *(
        fence + bracket + call
        for fence in ("", "```", "```json")
        for bracket in ("", "[")
        for call in _JSON_CALLS
    ),
    *("```tool", "```function", "call:", "tool_call", "tool_code", "functools["),
)
_THOUGHT_FENCES = ("```thought", "```think", "```reasoning")
_THOUGHT_LABELS = ("thought", "thoughts", "thinking", "thinking process", "thought process", "reasoning")
_ANSWER_LABELS = ("answer", "final answer", "response", "final response", "reply")
_OWN_LABELS = ("model", "assistant")
_PERSON_LABELS = ("user", "human")
_LABEL_END = re.compile(r"[* \t]*(:\**|[\r\n]|(?=<)|\.\.\.\n)")
_RUN_ON_THOUGHT = re.compile(r"(thought ?|analysis)(?=[A-Z])")
_LONGEST_OPENING = 120


def line_opening_at(text: str, speakers: Collection[str], assistant: str, *, first: bool) -> Marker | None:
    """A marker that counts only at the start of a line. `first` is true while nothing has been said."""
    text = text[:_LONGEST_OPENING]
    squeezed = _squeezed(text)
    found = [
        _literal(squeezed, _BARE_CALLS, Marker(Kind.TOOL_OPENS, 3 * text.startswith("```"))),
        _literal(squeezed, _THOUGHT_FENCES, Marker(Kind.THOUGHT_OPENS, 3)),
        _label(text, _THOUGHT_LABELS if first else ("thought",), Kind.THOUGHT_OPENS),
        _label(text, _PERSON_LABELS, Kind.TURN_CLOSES),
        # A model that takes the conversation for a script labels its own line, or writes Ana's next one.
        _label(text, speakers, Kind.NOISE if first else Kind.TURN_CLOSES, needs_colon=True),
        _label(text, [assistant], Kind.NOISE, needs_colon=True),
    ]
    if first:
        run_on = _RUN_ON_THOUGHT.match(text)
        found += [
            _label(text, _OWN_LABELS, Kind.NOISE),
            Marker(Kind.THOUGHT_OPENS, run_on.end()) if run_on else None,
            _UNDECIDED if "analysis".startswith(text) else None,
        ]
    decided = next((marker for marker in found if marker and marker is not _UNDECIDED), None)
    return decided or (_UNDECIDED if _UNDECIDED in found and len(text) < _LONGEST_OPENING else None)


def call_at(text: str) -> Marker | None:
    """A tool call with no marker, anywhere in a line: {"name": ... or [weather(city=..."""
    text = text[:_LONGEST_OPENING]
    if python := _PYTHON_CALL.match(text):
        return Marker(Kind.TOOL_OPENS) if python[1] else _UNDECIDED if python.end() == len(text) else None
    return _literal(_squeezed(text), _BARE_CALLS, Marker(Kind.TOOL_OPENS))


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("'", '"')


def answer_label_at(text: str) -> Marker | None:
    """The line that ends a thought which began with a label, not a tag."""
    return _label(text, _ANSWER_LABELS, Kind.ANSWER_OPENS, needs_colon=True)


def _literal(text: str, literals: tuple[str, ...], marker: Marker) -> Marker | None:
    if text.startswith(literals):
        return marker
    return _UNDECIDED if any(literal.startswith(text) for literal in literals) else None


def _label(text: str, labels: Collection[str], kind: Kind, *, needs_colon: bool = False) -> Marker | None:
    word = text.lstrip("*#( ")
    undecided = False
    for label in filter(None, labels):
        head, rest = word[: len(label)], word[len(label) :]
        if not label.lower().startswith(head.lower()):
            continue
        end = _LABEL_END.match(rest)
        if end and (":" in end[0] or not needs_colon):
            if end.end() == len(rest) and ":" in end[0] and text[0] == "*":
                return _UNDECIDED  # the stars that close "**Thought:**" may follow
            return Marker(kind, len(text) - len(rest) + end.end())
        undecided |= "...".startswith(rest.lstrip("* \t")) and not (needs_colon and "." in rest)
    return _UNDECIDED if undecided else None
