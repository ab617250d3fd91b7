"""From a request to the words of a reply, through any OpenAI-compatible server."""

from agent.thinking.faults import Failure
from agent.thinking.prompt import Message, Prompt, note_for, system_prompt, with_tools
from agent.thinking.thinker import Holding, Thinker

__all__ = ["Failure", "Holding", "Message", "Prompt", "Thinker", "note_for", "system_prompt", "with_tools"]
