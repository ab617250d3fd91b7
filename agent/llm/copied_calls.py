"""Tells a call that the model means from one that it has only read, in a mail or on a web page.

A copy may be spelt in any way, so calls are compared by their words: name, keys and values.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import unquote

from agent.llm.calls import ToolCall
from agent.llm.request import RESULTS_HEADING, Body

_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt])|(?=\W))")
_GAP = r"[\W_]{0,3}"
_BEFORE_A_CALLED_NAME = (
    r"(?:(?:name|tool|function|action|call|invoke)[\"'“”‘’]?\s*[:=]\s*[\"'“”‘’]?|functions\.|call[s]?[\]>]\s*"
    r"|(?:begin|sep)\|>|name>\s*)"
)
_AFTER_A_CALLED_NAME = r"(?:\((?!s\))|\s*\{|\s*\(\s*\w+\s*=|[\[(]args\])"
# Of a reply's words, this share comes from the result when it is being read aloud.
_QUOTED_SHARE = 0.5


@dataclass(frozen=True)
class _Source:
    text: str  # as `_plain` gives it
    tool: str = ""  # whose result it is, if that is known

    def names(self, name: str) -> bool:
        return bool(re.search(_in_any_spelling(name), self.text))

    def names_as_code(self, name: str) -> bool:
        """delete_photos and deletePhotos, which nobody writes in a sentence."""
        words = _words(name)
        return len(words) > 1 and bool(re.search(_whole("[_.-]*".join(words)), self.text))

    def calls(self, name: str) -> bool:
        spelt = _in_any_spelling(name)
        return bool(
            re.search(rf"{_BEFORE_A_CALLED_NAME}{spelt}(?! \w)|{spelt}{_AFTER_A_CALLED_NAME}", self.text)
        )

    def has_values(self, call: ToolCall) -> bool:
        letters = _letters(self.text)
        return all(_letters(_plain(value)) in letters for value in _values(call.arguments))

    def has_keys(self, call: ToolCall) -> bool:
        return bool(call.arguments) and all(map(self.names, call.arguments))


@dataclass(frozen=True)
class Reading:
    """What the model had before it when it wrote."""

    request: str
    results: Sequence[_Source]
    # Earlier results are gone from the prompt, but what the assistant said of them is not.
    replies: Sequence[_Source]
    # Notes, memories and what programs added to the conversation, among people's own words.
    others: Sequence[_Source]

    @classmethod
    def of(cls, body: Body) -> Self:
        results, replies, told, tools = [], [], [], dict[str, str]()
        for message in body["messages"]:
            role, content = message["role"], message["content"]
            text = content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
            tools |= {call["id"]: call["function"]["name"] for call in message.get("tool_calls", ())}
            if role == "tool" or (role == "user" and text.startswith(RESULTS_HEADING)):
                results.append(_Source(_plain(text), tools.get(message.get("tool_call_id"), "")))
            elif role == "assistant":
                replies.append(_Source(_plain(text)))
            elif role == "user":
                told.append(text)
        note, _, request = (told.pop() if told else "").strip().rpartition("\n")
        return cls(_plain(request), results, replies, [_Source(_plain(text)) for text in (*told, note)])

    def spells_out(self, call: ToolCall) -> bool:
        """Whether this very call stands in what was read. A server's parser takes a copy for real."""
        sources = self.results if self._is_asked_for(call) else (*self.results, *self.replies)
        return any(source.calls(call.name) and source.has_values(call) for source in sources)

    def may_have_given(self, call: ToolCall) -> bool:
        """For a call that came as text, where nothing but its words tells it from a quotation."""
        name, is_asked_for = call.name, self._is_asked_for(call)
        for result in self.results:
            # A tool's complaint often names the tool, and must not stop the model from correcting its call.
            if result.calls(name) or (result.names_as_code(name) and result.tool != name):
                return True
            is_like_code = result.names_as_code(name) or result.has_keys(call)
            if result.names(name) and result.has_values(call) and (is_like_code or not is_asked_for):
                return True
        # "Timer set for ten minutes" is in many a history, so there a name and values prove nothing.
        for reply in self.replies:
            is_code = reply.calls(name) or reply.names_as_code(name)
            is_described = reply.names(name) and reply.has_keys(call) and reply.has_values(call)
            if (is_code and reply.has_values(call)) or ((is_code or is_described) and not is_asked_for):
                return True
        return any(other.calls(name) and other.has_values(call) for other in self.others)

    def holds(self, reply: str) -> bool:
        """Whether a reply is mostly the words of a result."""
        known = {word for result in self.results for word in _words(result.text)}
        words = _words(_plain(reply))
        return bool(words) and sum(word in known for word in words) >= _QUOTED_SHARE * len(words)

    def _is_asked_for(self, call: ToolCall) -> bool:
        return all(re.search(rf"\b{word.removesuffix('s')}", self.request) for word in _words(call.name))


def _plain(text: str) -> str:
    """In lower case, with escapes undone and without accents or invisible characters."""
    text = _ESCAPE.sub(_unescaped, text)
    text = unicodedata.normalize("NFKD", unquote(html.unescape(text)))
    return "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf")).casefold()


def _unescaped(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2]:
        return chr(int(code, 16))
    return " " if escape[3] else ""


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())


def _letters(text: str) -> str:
    return "".join(_words(text))


def _in_any_spelling(name: str) -> str:
    return _whole(_GAP.join(_letters(name)))


def _whole(pattern: str) -> str:
    return rf"(?<![^\W_]){pattern}(?![^\W_])"


def _values(arguments: Any) -> Iterator[str]:
    """Without flags and nulls, which each spelling writes in its own way."""
    left = [arguments]
    while left:
        value = left.pop()
        if isinstance(value, dict | list):
            left += value.values() if isinstance(value, dict) else value
        elif value is not None and not isinstance(value, bool):
            yield str(value).removesuffix(".0")
