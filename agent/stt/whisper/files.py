"""Turns OpenAI's Whisper weights into an int8 folder for both runtimes, once, with no PyTorch."""

import json
import logging
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.numpy import load_file

from agent.stt.whisper.graphs import Weights, save_graphs
from roomtone import hub
from roomtone.errors import SetupError
from roomtone.settings import Settings

log = logging.getLogger(__name__)

_COPIED = ["tokenizer.json", "preprocessor_config.json"]
_DESCRIPTIONS = ["config.json", "generation_config.json", *_COPIED]
_SOURCE_FILES = ["model.safetensors", *_DESCRIPTIONS]


def whisper_folder(settings: Settings, model: str) -> Path:
    """`model` is a size such as `base`, a hub repository, or a folder in either format."""
    own = Path(model).expanduser()
    if not (model.startswith(("/", "~", ".")) or (own / "config.json").exists()):
        repo = model if "/" in model else f"openai/whisper-{model}"
        return _converted(settings, repo.replace("/", "--"), lambda: hub.fetch(settings, repo, _SOURCE_FILES))
    if (own / "model.bin").exists():
        return own
    weights = sorted(own.glob("*.safetensors"))
    missing = [name for name in _DESCRIPTIONS if not (own / name).exists()]
    if missing := missing + ([] if weights else ["model.safetensors"]):
        raise SetupError(
            f"ROOMTONE_STT names the folder {own}, which lacks {', '.join(missing)}. "
            "Name a folder that holds a Whisper model, or a size such as whisper:base."
        )
    # Weights that are trained again are converted again.
    stamp = zlib.crc32(f"{own.resolve()} {weights[0].stat().st_mtime_ns}".encode())
    return _converted(settings, f"{own.resolve().name}-{stamp:08x}", lambda: own)


def _converted(settings: Settings, name: str, find_source: Callable[[], Path]) -> Path:
    folder = settings.cache_dir / "whisper" / name
    if _is_up_to_date(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_up_to_date(folder):
                _convert_or_explain(find_source(), folder)
    except (SetupError, OSError) as error:
        if not (folder / "model.bin").exists():
            raise
        log.warning("Whisper reads more slowly until %s can be prepared again, at a start: %s", folder, error)
    return folder


def _is_up_to_date(folder: Path) -> bool:
    """Earlier releases made folders that only CTranslate2 can now use."""
    return (folder / "encoder.onnx").exists()


def _convert_or_explain(source: Path, folder: Path) -> None:
    try:
        _convert(source, folder)
    except (KeyError, ValueError, TypeError, SafetensorError) as error:
        raise SetupError(
            f"{source} does not hold a Whisper model that can be read ({error!r}). "
            "Name another in ROOMTONE_STT."
        ) from error


def _convert(source: Path, folder: Path) -> None:
    log.info(
        "Preparing %s for this machine: some seconds, and three quarters of its size on disk", folder.name
    )
    config = json.loads((source / "config.json").read_text())
    generation = json.loads((source / "generation_config.json").read_text())
    weights = {
        name.removeprefix("model."): tensor.astype(np.float32)
        for shard in source.glob("*.safetensors")
        for name, tensor in load_file(shard).items()
    }
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    spec.register_vocabulary(_vocabulary(source, config["vocab_size"]))
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads")
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()

    draft = folder.with_name(f"{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    save_graphs(weights, config, draft)
    spec.optimize(quantization="int8")  # Last, as it changes the weights in place.
    spec.save(str(draft))
    for name in _COPIED:
        shutil.copyfile(source / name, draft / name)
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def _vocabulary(source: Path, size: int) -> list[str]:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"] | {added["content"]: added["id"] for added in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]


def _fill_encoder(encoder: Any, weights: Weights) -> None:
    _fill(encoder.conv1, weights, "encoder.conv1")
    _fill(encoder.conv2, weights, "encoder.conv2")
    _fill_stack(encoder, weights, "encoder")


def _fill_decoder(decoder: Any, weights: Weights) -> None:
    decoder.embeddings.weight = decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    _fill_stack(decoder, weights, "decoder")
    for index, layer in enumerate(decoder.layer):
        name = f"decoder.layers.{index}.encoder_attn"
        _fill_attention(layer.attention, weights, name, fused=(["q"], ["k", "v"], ["out"]))


def _fill_stack(stack: Any, weights: Weights, side: str) -> None:
    stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, f"{side}.layer_norm")
    for index, layer in enumerate(stack.layer):
        name = f"{side}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", fused=(["q", "k", "v"], ["out"]))
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
        _fill(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill(layer.ffn.linear_1, weights, f"{name}.fc2")


def _fill_attention(attention: Any, weights: Weights, name: str, fused: tuple[list[str], ...]) -> None:
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    no_bias = np.zeros_like(weights[f"{name}.q_proj.bias"])  # Whisper's keys have none.
    for linear, parts in zip(attention.linear, fused, strict=True):
        linear.weight = np.concatenate([weights[f"{name}.{part}_proj.weight"] for part in parts])
        linear.bias = np.concatenate([weights.get(f"{name}.{part}_proj.bias", no_bias) for part in parts])


def _fill(layer: Any, weights: Weights, name: str) -> None:
    layer.weight, layer.bias = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
