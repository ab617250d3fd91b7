"""Reads the arguments that a model gives to a skill's tool."""

from typing import Any

from agent.lang.errors import ToolError
from agent.skills.skill import Arguments

TEXT = {"type": "string"}


def one_of(choices: dict[str, Any]) -> dict[str, Any]:
    return TEXT | {"enum": list(choices)}


def text_of(arguments: Arguments, name: str) -> str:
    value = arguments.get(name)
    return "" if value is None else str(value).strip()


def action_of(arguments: Arguments, actions: dict[str, str]) -> str:
    action = text_of(arguments, "action").lower()
    if action not in actions:
        raise ToolError("I didn't understand what to do. Please say it another way.")
    return actions[action]
