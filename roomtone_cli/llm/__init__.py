"""Gets a language model running, and keeps it so."""

from roomtone.model_record import running_choice

__all__ = ["running_choice"]
