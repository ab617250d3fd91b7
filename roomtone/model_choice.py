"""Which language model a worker talks to."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ModelChoice:
    url: str  # an OpenAI-compatible base, such as http://127.0.0.1:11434/v1
    model: str | None  # None: the first that the server lists
    key: str | None = field(default=None, repr=False)
    # Set when this is not the model that was wanted: why, and how to switch.
    notice: str | None = None
