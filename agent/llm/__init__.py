"""From a request to the words of a reply, through any OpenAI-compatible server."""

from agent.llm.client import LlmClient, WaitPhrase
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Message, Prompt, note_for, system_prompt, with_tools

__all__ = [
    "LlmClient",
    "Message",
    "Prompt",
    "SpokenFault",
    "WaitPhrase",
    "note_for",
    "system_prompt",
    "with_tools",
]
