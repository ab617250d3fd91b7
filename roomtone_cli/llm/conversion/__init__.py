"""Turns a Hugging Face folder into a GGUF file, which every Ollama imports.

Ollama's own conversion gives SmolLM2 the wrong pre-tokenizer, and was removed in 0.34.1.
"""

from roomtone_cli.llm.conversion.checkpoint import Checkpoint, Unsupported
from roomtone_cli.llm.conversion.writing import write_gguf

__all__ = ["Checkpoint", "Unsupported", "write_gguf"]
