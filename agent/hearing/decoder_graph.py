"""Builds Whisper's decoder as two int8 ONNX graphs.

CTranslate2 takes about three times as long for each token on a CPU, and can neither be stopped nor
check a draft of several tokens in one pass. `memory.onnx` turns the encoder's output into each layer's
keys and values; `step.onnx` reads any number of new tokens after those already read.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Weights = dict[str, NDArray[Any]]
_CONTRIB = "com.microsoft"


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def op(
        self, kind: str, *inputs: str, also: tuple[str, ...] = (), out: str = "", **attributes: Any
    ) -> str:
        out = out or f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, list(inputs), [out, *also], **attributes))
        return out

    def norm(self, x: str, name: str) -> str:
        scale, shift = (self.constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, shift)

    def linear(self, x: str, name: str) -> str:
        weight = self._weights[f"{name}.weight"].T
        # Seven bits: with eight, AVX2's 16-bit sums of two products overflow.
        scale = np.abs(weight).max(axis=0).clip(min=1e-9) / 63
        rounded = np.ascontiguousarray(np.round(weight / scale), dtype=np.int8)
        # The runtime quantises all rows alike, so one token with large values would blur the others.
        peak = self.op("ReduceMax", self.op("Abs", x), self.constant(np.array([-1])))
        level = self.op("Div", x, peak)
        product = self.op(
            "DynamicQuantizeMatMul", level, self.constant(rounded), self.constant(scale), domain=_CONTRIB
        )
        y = self.op("Mul", product, peak)
        bias = self._weights.get(f"{name}.bias")
        return y if bias is None else self.op("Add", y, self.constant(bias))

    def save(self, path: Path, inputs: dict[str, int], outputs: dict[str, int]) -> None:
        def declared(ranks: dict[str, int]) -> list[onnx.ValueInfoProto]:
            return [
                helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None] * rank)
                for name, rank in ranks.items()
            ]

        graph = helper.make_graph(
            self._nodes, path.stem, declared(inputs), declared(outputs), self._constants
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=10), path)


def _pairs(kind: str, layers: int) -> dict[str, int]:
    return {f"{kind}_{part}{layer}": 4 for layer in range(layers) for part in "kv"}


def save_decoder(weights: Weights, layers: int, heads: int, folder: Path) -> None:
    _save_memory(_Graph(weights), layers, heads, folder / "memory.onnx")
    _save_step(_Graph(weights), layers, heads, folder / "step.onnx")
    np.save(folder / "tokens.npy", weights["decoder.embed_tokens.weight"].astype(np.float16))
    np.save(folder / "positions.npy", weights["decoder.embed_positions.weight"])


def _save_memory(graph: _Graph, layers: int, heads: int, path: Path) -> None:
    by_head = graph.constant(np.array([0, 0, heads, -1]))
    for layer in range(layers):
        for part in "kv":
            projected = graph.linear("encoded", f"decoder.layers.{layer}.encoder_attn.{part}_proj")
            split = graph.op("Reshape", projected, by_head)
            graph.op("Transpose", split, out=f"memory_{part}{layer}", perm=[0, 2, 1, 3])
    graph.save(path, {"encoded": 3}, _pairs("memory", layers))


def _save_step(graph: _Graph, layers: int, heads: int, path: Path) -> None:
    x = "embedded"
    for layer in range(layers):
        name = f"decoder.layers.{layer}"
        normed = graph.norm(x, f"{name}.self_attn_layer_norm")
        attended = graph.op(
            "MultiHeadAttention",
            *(graph.linear(normed, f"{name}.self_attn.{part}_proj") for part in "qkv"),
            *("", "", "", f"past_k{layer}", f"past_v{layer}"),
            also=(f"present_k{layer}", f"present_v{layer}"),
            domain=_CONTRIB,
            num_heads=heads,
            unidirectional=1,
        )
        x = graph.op("Add", x, graph.linear(attended, f"{name}.self_attn.out_proj"))

        query = graph.linear(graph.norm(x, f"{name}.encoder_attn_layer_norm"), f"{name}.encoder_attn.q_proj")
        attended = graph.op(
            "MultiHeadAttention",
            query,
            f"memory_k{layer}",
            f"memory_v{layer}",
            domain=_CONTRIB,
            num_heads=heads,
        )
        x = graph.op("Add", x, graph.linear(attended, f"{name}.encoder_attn.out_proj"))

        hidden = graph.op("Gelu", graph.linear(graph.norm(x, f"{name}.final_layer_norm"), f"{name}.fc1"))
        x = graph.op("Add", x, graph.linear(hidden, f"{name}.fc2"))
    graph.op(
        "Identity", graph.linear(graph.norm(x, "decoder.layer_norm"), "decoder.embed_tokens"), out="logits"
    )
    inputs = {"embedded": 3} | _pairs("memory", layers) | _pairs("past", layers)
    graph.save(path, inputs, {"logits": 3} | _pairs("present", layers))
