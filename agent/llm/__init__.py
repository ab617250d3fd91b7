"""From a request to the words of a reply, through any OpenAI-compatible server."""

from agent.llm.client import Holding, Thinker
from agent.llm.faults import Failure
from agent.llm.prompt import Message, Prompt, note_for, system_prompt, with_tools

__all__ = ["Failure", "Holding", "Message", "Prompt", "Thinker", "note_for", "system_prompt", "with_tools"]
