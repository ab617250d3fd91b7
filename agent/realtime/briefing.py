"""What a service is told: its instructions and tools, and each turn as chat items."""

from collections.abc import Sequence

from livekit.agents import llm

from agent.llm.history import recent
from agent.llm.prompt import Message, Prompt, with_tools
from agent.realtime.connection import Setup
from agent.tools.tool import Tool

# A new connection is given this much of the conversation, and every turn pays for it again.
HISTORY_TOKENS = 4000
ASK_AGENT = "ask_agent"
_ASK_AGENT = {
    "name": ASK_AGENT,
    "description": "Passes a request to the agent, and gives its answer.",
    "parameters": {
        "type": "object",
        "properties": {"request": {"type": "string", "description": "The whole request, with its context"}},
        "required": ["request"],
    },
}
_ONLY_THE_VOICE = (
    f"You are only the voice of an agent. For every request, however small, first call {ASK_AGENT} and say "
    "nothing. Then say its answer. Never answer from your own knowledge."
)
_ASIDES = "Text in round brackets is from the system, not the person. Never read it out."
CANNOT_SEE = "You cannot see pictures. Do not guess what one shows."


def setup_for(prompt: Prompt, tools: Sequence[Tool], rate: float, *, only_voice: bool) -> Setup:
    system = with_tools(prompt.system) if tools or only_voice else prompt.system
    if only_voice:
        return Setup(f"{system} {_ASIDES} {_ONLY_THE_VOICE}", (_ASK_AGENT,), rate)
    schemas = tuple(
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters} for tool in tools
    )
    return Setup(f"{system} {_ASIDES}", schemas, rate)


def past_items(past: Sequence[Message]) -> list[llm.ChatItem]:
    return [
        llm.ChatMessage(role=message.role, content=[_aside(who_speaks(message.speaker)) + message.text])
        for message in recent([message for message in past if message.text.strip()], HISTORY_TOKENS)
    ]


def request_items(notes: Sequence[str], image: str | None, words: str) -> list[llm.ChatItem]:
    """`words` is empty when the sound itself follows."""
    text = (_aside(*notes) + words).strip()
    content: list[llm.ChatContent] = [llm.ImageContent(image=image)] if image else []
    content += [text] if text else []
    return [llm.ChatMessage(role="user", content=content)] if content else []


def who_speaks(speaker: str | None) -> str:
    return f"{' '.join(speaker.split())} is speaking." if speaker else ""


def already_run(name: str, result: str) -> str:
    return f"{name} has already been called for this request, so do not call it again. It gave: {result}"


def already_said(text: str) -> str:
    return f'You were cut off after saying "{text.strip()}". Go on from there, and repeat nothing.'


def _aside(*notes: str) -> str:
    text = " ".join(filter(None, notes))
    return f"({text})\n" if text else ""
