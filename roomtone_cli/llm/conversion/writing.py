"""Writes a checkpoint as GGUF at q8_0, holding one tensor in memory at a time."""

import logging
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, which most weights are)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from roomtone_cli.llm.conversion.checkpoint import Checkpoint, Unsupported

logging.getLogger("gguf").setLevel(logging.ERROR)  # It tells of its byte order and each file.

_F32, _F16, _Q8_0 = (gguf.GGMLQuantizationType[name] for name in ("F32", "F16", "Q8_0"))
# A vocabulary's matrix would take gigabytes as floats.
_ROWS_AT_ONCE = 4096


def write_gguf(checkpoint: Checkpoint, target: Path) -> None:
    """Raises as `Checkpoint` does."""
    writer = gguf.GGUFWriter(target, checkpoint.architecture)
    try:
        _describe(writer, checkpoint)
        add_vocabulary(
            writer, checkpoint.tokenizer, checkpoint.pre_tokenizer, checkpoint.config["vocab_size"]
        )
        gguf.SpecialVocab(checkpoint.folder, load_merges=True).add_to_gguf(writer, quiet=True)
        _write_tensors(writer, checkpoint)
    except SafetensorError as error:
        raise ValueError(error) from error
    finally:
        writer.close()


def _describe(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    config = checkpoint.config
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(checkpoint.head_size)
    writer.add_value_length(checkpoint.head_size)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(checkpoint.head_size)
    writer.add_rope_freq_base(float(checkpoint.rope["rope_theta"]))


def add_vocabulary(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], pre_tokenizer: str, size: int) -> None:
    # The weights often have more rows than there are tokens.
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    found = [(number, text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()]
    for added in tokenizer.get("added_tokens", []):
        kind = gguf.TokenType.CONTROL if added.get("special") else gguf.TokenType.USER_DEFINED
        found.append((added["id"], added["content"], kind))
    for number, text, kind in found:
        if number >= size:
            raise ValueError("its tokenizer has more tokens than its weights")
        tokens[number], kinds[number] = text, kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)


def _write_tensors(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    """The header lists every tensor, so the files are gone through twice."""
    architecture = gguf.MODEL_ARCH[checkpoint.architecture.upper()]
    names = gguf.get_tensor_name_map(architecture, checkpoint.config["num_hidden_layers"])
    planned = []
    for file in checkpoint.weights:
        with safe_open(file, "numpy") as tensors:
            for name in sorted(tensors.keys()):
                if name.endswith("rotary_emb.inv_freq"):  # which llama.cpp computes
                    continue
                described = tensors.get_slice(name)
                new_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
                if not new_name or described.get_dtype() not in ("F32", "F16", "BF16"):
                    raise Unsupported(f"it has a tensor of another kind, {name}")
                planned.append((file, name, _announce(writer, new_name, described.get_shape())))
    stretch = _llama3_stretch(checkpoint) if checkpoint.rope_type == "llama3" else None
    if stretch is not None:
        _announce(writer, "rope_freqs.weight", list(stretch.shape))

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for file, name, kind in planned:
        with safe_open(file, "numpy") as tensors:
            values = tensors.get_tensor(name)
        if checkpoint.architecture == "llama" and (".q_proj." in name or ".k_proj." in name):
            values = interleaved(values, checkpoint.head_size)
        pieces = (values[row : row + _ROWS_AT_ONCE] for row in range(0, len(values), _ROWS_AT_ONCE))
        writer.write_tensor_data(np.concatenate([gguf.quantize(p.astype(np.float32), kind) for p in pieces]))
    if stretch is not None:
        writer.write_tensor_data(stretch)


def _announce(writer: gguf.GGUFWriter, name: str, shape: list[int]) -> gguf.GGMLQuantizationType:
    block_length, _ = gguf.GGML_QUANT_SIZES[_Q8_0]
    kind = _F32 if len(shape) == 1 else _F16 if shape[-1] % block_length else _Q8_0
    in_bytes = gguf.quant_shape_to_byte_shape(shape, kind)
    writer.add_tensor_info(name, in_bytes, np.dtype(np.uint8), int(np.prod(in_bytes)), kind)
    return kind


def interleaved(values: NDArray[Any], head_size: int) -> NDArray[Any]:
    """For Llama, llama.cpp rotates neighbouring rows of a head; Transformers rotates its two halves."""
    return values.reshape(-1, 2, head_size // 2, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)


def _llama3_stretch(checkpoint: Checkpoint) -> NDArray[np.float32]:
    """What each rotary frequency is divided by: quick ones are kept, and slow ones are slowed further."""
    rope, size = checkpoint.rope, checkpoint.head_size
    wavelengths = 2 * np.pi * float(rope["rope_theta"]) ** (np.arange(0, size, 2) / size)
    turns = rope["original_max_position_embeddings"] / wavelengths
    kept = np.interp(turns, [rope["low_freq_factor"], rope["high_freq_factor"]], [0, 1])
    return np.asarray(1 / (kept + (1 - kept) / rope["factor"]), np.float32)
