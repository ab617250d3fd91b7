"""The body of a chat request, in the dialect of its model."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from agent.thinking.dialect import Dialect
from agent.thinking.history import recent
from agent.thinking.prompt import Message, Prompt

Body = dict[str, Any]

# Each server obeys one of the two switches for thinking and ignores the other. With no temperature,
# Ollama samples at 1.0, where a small model rambles.
OPTIONS: Body = {
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
    "temperature": 0.3,
}
INTRODUCTION = "My name is"
_UNSEEN_PICTURE = "You cannot see pictures. Do not guess what one shows."


def past_sent(prompt: Prompt, dialect: Dialect) -> Sequence[Message]:
    return recent(
        [message for message in prompt.history[:-1] if message.text.strip()], dialect.history_tokens
    )


def request_body(prompt: Prompt, model: str, dialect: Dialect) -> Body:
    unseen = prompt.image and dialect.images is False
    note = " ".join(filter(None, [prompt.note, _UNSEEN_PICTURE if unseen else ""]))
    turns = [_turn(message) for message in past_sent(prompt, dialect)] + [_turn(prompt.history[-1], note)]
    messages = _in_plain_roles(prompt.system, turns) if dialect.plain_roles else _as_is(prompt.system, turns)
    if prompt.image and not unseen:
        messages[-1]["content"] = [
            {"type": "image_url", "image_url": {"url": prompt.image}},
            {"type": "text", "text": messages[-1]["content"]},
        ]

    options = OPTIONS | ({"skip_special_tokens": False} if dialect.keep_markers else {})
    # Ollama knows only the old name of the cap, and OpenAI's reasoning models only the new one.
    cap = "max_completion_tokens" if "max_tokens" in dialect.refused_options else "max_tokens"
    body = {"model": model, "messages": messages, "stream": True, cap: dialect.reply_tokens}
    body |= {name: value for name, value in options.items() if name not in dialect.refused_options}
    if prompt.tools and dialect.tools:
        body["tools"] = list(prompt.tools)
    return body


def _turn(message: Message, note: str = "") -> tuple[str, str]:
    # Chat templates ignore a message's `name` field, so the name goes in the text. "Ana: ..." is shorter, but
    # SmolLM2 takes it for a script and repeats the line. Warming reads this in advance, so it costs no time.
    name = f"{INTRODUCTION} {' '.join(message.speaker.split())}.\n\n" if message.speaker else ""
    # It also overlooks a note that comes after the question.
    return message.role, (name if message.role == "user" else "") + (
        f"({note})\n" if note else ""
    ) + message.text


def _as_is(system: str, turns: Sequence[tuple[str, str]]) -> list[Body]:
    return [{"role": role, "content": text} for role, text in [("system", system), *turns] if text]


def _in_plain_roles(system: str, turns: Sequence[tuple[str, str]]) -> list[Body]:
    opening = [("user", system or "Hello.")] if system or turns[0][0] != "user" else []
    runs = groupby([*opening, *turns], key=lambda turn: turn[0])
    return [{"role": role, "content": "\n\n".join(text for _, text in run)} for role, run in runs]
