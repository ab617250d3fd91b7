"""GGUF as it is written here. The real small model runs in tests/test_agent/llm/test_real_servers.py."""

import gguf
import numpy as np
import pytest

from roomtone_cli.llm.conversion import Checkpoint, Unsupported, write_gguf
from tests.support.tiny_checkpoint import HEADS, WIDTH, write_checkpoint

LLAMA3_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def split_by(pattern):
    return [{"type": "Split", "pattern": {"Regex": pattern}}, {"type": "ByteLevel", "use_regex": False}]


def converted(folder):
    write_gguf(Checkpoint(folder), folder / "model.gguf")
    reader = gguf.GGUFReader(folder / "model.gguf")
    tensors = {tensor.name: gguf.dequantize(tensor.data, tensor.tensor_type) for tensor in reader.tensors}
    return {name: field.contents() for name, field in reader.fields.items()}, tensors


@pytest.mark.parametrize("kind", ["llama", "mistral", "qwen2", "qwen3"])
def test_the_weights_survive_and_only_llamas_queries_are_reordered(tmp_path, kind):
    weights = write_checkpoint(tmp_path, model_type=kind)
    _, tensors = converted(tmp_path)

    size = WIDTH // HEADS
    pairs = [
        head + row + half
        for head in range(0, WIDTH, size)
        for row in range(size // 2)
        for half in (0, size // 2)
    ]
    queries = weights["model.layers.0.self_attn.q_proj.weight"]
    expected = {
        "token_embd.weight": weights["model.embed_tokens.weight"],
        "output_norm.weight": weights["model.norm.weight"],
        "blk.0.attn_q.weight": queries if kind.startswith("qwen") else queries[pairs],
        "blk.0.attn_v.weight": weights["model.layers.0.self_attn.v_proj.weight"],
        "blk.0.ffn_down.weight": weights["model.layers.0.mlp.down_proj.weight"],
    }
    assert tensors.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_allclose(tensors[name], values, atol=1 / 127)


def test_the_vocabulary_fills_the_weights_and_keeps_tool_markers_visible(tmp_path):
    write_checkpoint(tmp_path)
    fields, _ = converted(tmp_path)
    assert fields["tokenizer.ggml.tokens"][:6] == ["a", "b", "ab", "<tool_call>", "<|im_end|>", "[PAD5]"]
    kinds = [gguf.TokenType(kind).name for kind in fields["tokenizer.ggml.token_type"]]
    assert kinds[2:] == ["NORMAL", "USER_DEFINED", "CONTROL", "UNUSED", "UNUSED", "UNUSED"]
    assert (fields["tokenizer.ggml.merges"], fields["tokenizer.ggml.eos_token_id"]) == (["a b"], 4)
    assert fields["tokenizer.ggml.pre"] == "smollm" and "assistant" in fields["tokenizer.chat_template"]


@pytest.mark.parametrize(
    ("steps", "name"),
    [
        (split_by(LLAMA3_PATTERN), "llama-bpe"),
        (split_by(LLAMA3_PATTERN.replace("{1,3}", "")), "qwen2"),
        ([{"type": "ByteLevel", "add_prefix_space": False}], "gpt-2"),
    ],
)
def test_a_pre_tokenizer_is_known_by_its_steps(tmp_path, steps, name):
    write_checkpoint(tmp_path, steps)
    assert Checkpoint(tmp_path).pre_tokenizer == name


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"steps": split_by(r"\w+")}, "tokenizer"),
        ({"steps": [{"type": "Metaspace"}]}, "tokenizer"),
        ({"model_type": "gemma3"}, "gemma3"),
        ({"quantization_config": {"bits": 4}}, "quantised"),
        ({"rope_scaling": {"type": "yarn", "factor": 4}}, "yarn"),
    ],
)
def test_what_would_need_a_guess_is_refused(tmp_path, changes, reason):
    write_checkpoint(tmp_path, **changes)
    with pytest.raises(Unsupported, match=reason):
        Checkpoint(tmp_path)


def test_llama_3_keeps_its_quick_rotations_and_slows_the_slow_ones(tmp_path):
    rope = {
        "rope_type": "llama3",
        "rope_theta": 500000,
        "factor": 8,
        "original_max_position_embeddings": 8192,
    }
    write_checkpoint(tmp_path, rope_parameters=rope | {"low_freq_factor": 1, "high_freq_factor": 4})
    fields, tensors = converted(tmp_path)
    # The fifth has a wavelength of 4443, between the bounds of 2048 and 8192.
    assert tensors["rope_freqs.weight"] == pytest.approx([1, 1, 1, 1, 2.694, 8, 8, 8], abs=0.01)
    assert fields["llama.rope.freq_base"] == 500000
