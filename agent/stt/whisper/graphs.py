"""Builds Whisper as two int8 ONNX graphs.

On a CPU, CTranslate2 takes about three times as long for each token. It cannot be stopped, check a draft of
several tokens in one pass, or leave positions out. `encoder.onnx` turns sound into each decoder layer's keys
and values; `decoder.onnx` reads any number of new tokens after those already read.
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

    def convolution(self, x: str, name: str, stride: int) -> str:
        kernel, bias = (self.constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride])

    def attention(self, heads: int, *inputs: str, **options: Any) -> str:
        return self.op("MultiHeadAttention", *inputs, domain=_CONTRIB, num_heads=heads, **options)

    def linear(self, x: str, name: str) -> str:
        return self.linears(x, [name])[0]

    def linears(self, x: str, names: list[str]) -> list[str]:
        # The runtime quantises all rows alike, so one token with large values would blur the others.
        peak = self.op("ReduceMax", self.op("Abs", x), self.constant(np.array([-1])))
        level = self.op("Div", x, peak)
        return [self._product(level, peak, name) for name in names]

    def _product(self, level: str, peak: str, name: str) -> str:
        weight = self._weights[f"{name}.weight"].T
        # Seven bits: with eight, AVX2's 16-bit sums of two products overflow.
        scale = np.abs(weight).max(axis=0).clip(min=1e-9) / 63
        rounded = np.ascontiguousarray(np.round(weight / scale), dtype=np.int8)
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


def save_graphs(weights: Weights, config: dict[str, Any], folder: Path) -> None:
    """`config` is the model's config.json."""
    _save_encoder(_Graph(weights), config, folder / "encoder.onnx")
    _save_decoder(_Graph(weights), config, folder / "decoder.onnx")
    np.save(folder / "encoder_positions.npy", weights["encoder.embed_positions.weight"])
    np.save(folder / "tokens.npy", weights["decoder.embed_tokens.weight"].astype(np.float16))
    np.save(folder / "positions.npy", weights["decoder.embed_positions.weight"])


def _save_encoder(graph: _Graph, config: dict[str, Any], path: Path) -> None:
    x = graph.op("Gelu", graph.convolution("features", "encoder.conv1", stride=1))
    x = graph.op("Gelu", graph.convolution(x, "encoder.conv2", stride=2))
    x = graph.op("Add", _with_silence(graph, graph.op("Transpose", x, perm=[0, 2, 1])), "position_vectors")
    bias = _attention_bias(graph, x)
    for layer in range(config["encoder_layers"]):
        name = f"encoder.layers.{layer}"
        projected = graph.linears(graph.norm(x, f"{name}.self_attn_layer_norm"), _projections(name))
        attended = graph.attention(config["encoder_attention_heads"], *projected, "", "", bias)
        x = graph.op("Add", x, graph.linear(attended, f"{name}.self_attn.out_proj"))
        x = _fed_forward(graph, x, name)

    layers = config["decoder_layers"]
    names = [f"decoder.layers.{n}.encoder_attn.{part}_proj" for n in range(layers) for part in "kv"]
    by_head = graph.constant(np.array([0, 0, config["decoder_attention_heads"], -1]))
    outputs = _pairs("memory", layers)
    for out, projection in zip(
        outputs, graph.linears(graph.norm(x, "encoder.layer_norm"), names), strict=True
    ):
        graph.op("Transpose", graph.op("Reshape", projection, by_head), out=out, perm=[0, 2, 1, 3])
    graph.save(path, {"features": 3, "position_vectors": 2, "log_weights": 1}, outputs)


def _save_decoder(graph: _Graph, config: dict[str, Any], path: Path) -> None:
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    x = "embedded"
    bias = _attention_bias(graph, x)
    for layer in range(layers):
        name = f"decoder.layers.{layer}"
        attended = graph.attention(
            heads,
            *graph.linears(graph.norm(x, f"{name}.self_attn_layer_norm"), _projections(name)),
            *("", "", "", f"past_k{layer}", f"past_v{layer}"),
            also=(f"present_k{layer}", f"present_v{layer}"),
            unidirectional=1,
        )
        x = graph.op("Add", x, graph.linear(attended, f"{name}.self_attn.out_proj"))

        query = graph.linear(graph.norm(x, f"{name}.encoder_attn_layer_norm"), f"{name}.encoder_attn.q_proj")
        attended = graph.attention(heads, query, f"memory_k{layer}", f"memory_v{layer}", "", "", bias)
        x = graph.op("Add", x, graph.linear(attended, f"{name}.encoder_attn.out_proj"))
        x = _fed_forward(graph, x, name)
    graph.op(
        "Identity", graph.linear(graph.norm(x, "decoder.layer_norm"), "decoder.embed_tokens"), out="logits"
    )
    inputs = {"embedded": 3, "log_weights": 1} | _pairs("memory", layers) | _pairs("past", layers)
    graph.save(path, inputs, {"logits": 3} | _pairs("present", layers))


def _projections(layer: str) -> list[str]:
    return [f"{layer}.self_attn.{part}_proj" for part in "qkv"]


def _fed_forward(graph: _Graph, x: str, layer: str) -> str:
    hidden = graph.op("Gelu", graph.linear(graph.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
    return graph.op("Add", x, graph.linear(hidden, f"{layer}.fc2"))


def _with_silence(graph: _Graph, x: str) -> str:
    """A row for each position. The last but one is plain silence; the last has met the convolution's edge."""
    zero, one, two = (graph.constant(np.array(number)) for number in range(3))
    count = graph.op("Squeeze", graph.op("Shape", "log_weights"))
    silent = graph.op("Sub", graph.op("Shape", x, start=1, end=2), two)
    return graph.op("Gather", x, graph.op("Min", graph.op("Range", zero, count, one), silent), axis=1)


def _attention_bias(graph: _Graph, queries: str) -> str:
    """Makes a position count for as many as it stands for."""
    one, rows = graph.constant(np.array([1])), graph.op("Shape", queries, start=1, end=2)
    return graph.op("Expand", "log_weights", graph.op("Concat", one, one, rows, one, axis=0))
