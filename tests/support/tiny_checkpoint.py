"""A Hugging Face folder with SmolLM2's layout and a few kilobytes of random weights."""

import json
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, VOCABULARY = 64, 4, 8
SMOLLM_STEPS = [
    {"type": "Digits", "individual_digits": True},
    {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True},
]


def write_checkpoint(
    folder: Path, steps: list[dict] = SMOLLM_STEPS, **config: object
) -> dict[str, np.ndarray]:
    """Returns the weights."""
    shapes = {
        "model.embed_tokens.weight": (VOCABULARY, WIDTH),
        "model.norm.weight": (WIDTH,),
        "model.layers.0.self_attn.q_proj.weight": (WIDTH, WIDTH),
        "model.layers.0.self_attn.v_proj.weight": (WIDTH, WIDTH),
        "model.layers.0.mlp.down_proj.weight": (WIDTH, 40),  # whose rows are no whole blocks of q8_0
    }
    random = np.random.default_rng(0)
    weights = {
        name: random.uniform(-1, 1, shape).astype(ml_dtypes.bfloat16) for name, shape in shapes.items()
    }
    documents = {
        "config.json": {
            "model_type": "llama",
            "vocab_size": VOCABULARY,
            "hidden_size": WIDTH,
            "intermediate_size": 40,
            "num_hidden_layers": 1,
            "num_attention_heads": HEADS,
            "max_position_embeddings": 8192,
            "rms_norm_eps": 1e-5,
            "rope_theta": 100000,
            "eos_token_id": 4,
            **config,
        },
        "tokenizer.json": {
            "added_tokens": [
                {"id": 3, "content": "<tool_call>", "special": False},
                {"id": 4, "content": "<|im_end|>", "special": True},
            ],
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
            "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
        },
        "tokenizer_config.json": {"chat_template": "{{ messages }}<|im_start|>assistant\n"},
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document))
    save_file(weights, folder / "model.safetensors")
    return {name: values.astype(np.float32) for name, values in weights.items()}
