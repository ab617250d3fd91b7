"""A tool, with which the model rolls dice and the page shows them, and a skill that needs no model."""

import random
from typing import Annotated

from pydantic import Field

from roomtone.plugins import Plugin, Turn

plugin = Plugin()


@plugin.tool
def roll_dice(turn: Turn, count: Annotated[int, Field(ge=1, le=20)] = 1) -> str:
    """Roll six-sided dice."""
    rolls = [random.randint(1, 6) for _ in range(count)]
    turn.show("Dice", data={"rolls": rolls, "total": sum(rolls)})
    return f"The dice show {sum(rolls)} in all."


@plugin.skill("Flip a coin", "Heads or tails?", "Toss for it")
def coin(turn: Turn, request: str) -> str:
    return random.choice(["Heads.", "Tails."])
