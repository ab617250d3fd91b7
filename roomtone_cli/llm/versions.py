"""What each version of Ollama can do, and what to tell somebody whose Ollama is too old."""

from roomtone import advice
from roomtone_cli.install.programs import OLLAMA_VERSION, version_numbers

# The `requires` of the gemma4 tags. An older Ollama gets HTTP 412 from the registry.
GEMMA_NEEDS = "0.30.9"
NO_CONVERSION_FROM = "0.34.1"

_DOWNLOADS = "https://ollama.com/download"


def is_before(version: str | None, other: str) -> bool:
    """False for a version that says nothing, such as the 0.0.0 of a build from source."""
    numbers = version_numbers(version or "")
    return any(numbers) and numbers < version_numbers(other)


def how_to_update(*, is_ours: bool) -> str:
    """`is_ours`: roomtone or its compose file started this Ollama."""
    if advice.under_compose():
        return (
            f"Give the ollama service the image ollama/ollama:{OLLAMA_VERSION} or a later one, and run "
            f"`{advice.compose('pull ollama')}` and `{advice.compose('up -d')}`."
        )
    if is_ours:
        return f"Install the current Ollama from {_DOWNLOADS}, and restart roomtone."
    return f"Update Ollama from {_DOWNLOADS}. roomtone notices that by itself."
