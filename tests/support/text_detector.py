"""A stand-in for the text turn detector's model, which the real plug-in loads and runs."""

import json
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

from agent.stt.turn_detector.text_files import MODEL_FILE, REPO, REVISIONS

# It takes a sentence for finished unless it ends on this word.
UNFINISHED_WORD = "window"


def fill_hub_cache(cache: Path) -> dict[str, str]:
    """Gives the environment in which the plug-in finds it."""
    repo = cache / f"models--{REPO.replace('/', '--')}"
    commit = "0" * 40
    folder = repo / "snapshots" / commit
    (folder / MODEL_FILE).parent.mkdir(parents=True)
    (repo / "refs").mkdir()
    for revision in REVISIONS:
        (repo / "refs" / revision).write_text(commit)

    tokenizer = Tokenizer(models.WordLevel({"?": 0, UNFINISHED_WORD: 1}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    template = "{% for message in messages %}{{ message.content }}<|im_end|>{% endfor %}"
    described = {
        "tokenizer_config.json": {"tokenizer_class": "PreTrainedTokenizerFast", "chat_template": template},
        "config.json": {"model_type": "llama"},
        "languages.json": {"en": {"threshold": 0.011}},
    }
    for name, content in described.items():
        (folder / name).write_text(json.dumps(content))

    graph = helper.make_graph(
        [helper.make_node("Gather", ["by_token", "input_ids"], ["prob"])],
        "by the last word",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("prob", onnx.TensorProto.FLOAT, [1, None])],
        [numpy_helper.from_array(np.array([0.3, 1e-9], np.float32), "by_token")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / MODEL_FILE)
    return {"HF_HUB_CACHE": str(cache)}
