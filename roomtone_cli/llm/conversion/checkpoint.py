"""Reads what a Hugging Face folder says about its model, and whether that can be converted here."""

import json
from pathlib import Path
from typing import Any

# Hugging Face's `model_type`, and llama.cpp's name for it.
_ARCHITECTURES = {"llama": "llama", "mistral": "llama", "qwen2": "qwen2", "qwen3": "qwen3"}

# llama.cpp does not run a tokenizer's own steps. It knows them by name, and an unknown one is no safe guess:
# with its default, SmolLM2 writes "don' t". The keys are the steps as `_step` describes them.
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)
_PRE_TOKENIZERS = {
    ("words and bytes",): "gpt-2",
    ("each digit", "words and bytes"): "smollm",
    (_WORDS.replace("DIGITS", r"\p{N}{1,3}"), "bytes"): "llama-bpe",
    (_WORDS.replace("DIGITS", r"\p{N}"), "bytes"): "qwen2",
}


class Unsupported(Exception):
    """The model is of a kind that is not converted here. The message says what it has."""


class Checkpoint:
    """Raises Unsupported, or for damaged files OSError, ValueError, KeyError or TypeError."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = _read(folder / "config.json")
        if (kind := self.config.get("model_type")) not in _ARCHITECTURES:
            raise Unsupported(f"its architecture is {kind}")
        self.architecture = _ARCHITECTURES[kind]
        if self.config.get("quantization_config") or self.config.get("quantization"):
            raise Unsupported("its weights are quantised already")
        # Transformers 5 keeps all of this in `rope_parameters`.
        self.rope: dict[str, Any] = {
            "rope_theta": self.config.get("rope_theta", 10000),
            **(self.config.get("rope_scaling") or self.config.get("rope_parameters") or {}),
        }
        self.rope_type = self.rope.get("rope_type") or self.rope.get("type") or "default"
        if self.rope_type != "default" and (self.rope_type, self.architecture) != ("llama3", "llama"):
            raise Unsupported(f"its positions are scaled by {self.rope_type}")
        if not (folder / "tokenizer.json").is_file():
            raise Unsupported("it has no tokenizer.json")
        self.tokenizer = _read(folder / "tokenizer.json")
        self.pre_tokenizer = _pre_tokenizer(self.tokenizer)

    @property
    def weights(self) -> list[Path]:
        index = self.folder / "model.safetensors.index.json"
        if index.is_file():
            return sorted({self.folder / Path(name).name for name in _read(index)["weight_map"].values()})
        # Mistral's folders hold the same weights a second time, as consolidated.safetensors.
        return sorted(self.folder.glob("model*.safetensors")) or sorted(self.folder.glob("*.safetensors"))

    @property
    def head_size(self) -> int:
        usual = self.config["hidden_size"] // self.config["num_attention_heads"]
        return int(self.config.get("head_dim") or usual)


def _read(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes()))


def _pre_tokenizer(tokenizer: dict[str, Any]) -> str:
    described = tokenizer.get("pre_tokenizer") or {}
    name = _PRE_TOKENIZERS.get(tuple(map(_step, described.get("pretokenizers", [described]))))
    if not name or tokenizer["model"].get("type", "BPE") != "BPE":
        raise Unsupported("its tokenizer is of another kind")
    return name


def _step(step: dict[str, Any]) -> str:
    match step.get("type"):
        case "Split":
            return str(step["pattern"].get("Regex"))
        case "Digits" if step.get("individual_digits"):
            return "each digit"
        case "ByteLevel" if not step.get("add_prefix_space"):
            return "words and bytes" if step.get("use_regex", True) else "bytes"
    return "unknown"
