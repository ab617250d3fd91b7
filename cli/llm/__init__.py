"""Gets a language model running, and keeps it so."""

from cli.llm.record import running_choice

__all__ = ["running_choice"]
