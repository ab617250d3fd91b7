"""Cuts a Piper model in two, so that its sound can be made a piece at a time.

The first half plans the whole clause as frames. The second, which takes most of the time, turns frames
into sound, and each frame's sound depends only on its neighbours.
"""

from pathlib import Path

import onnx
from onnx import helper

# The vocoder's further inputs: the first frame to make sound of, and the one after the last.
KEPT = ("kept_from", "kept_to")


def halves(path: Path) -> tuple[bytes, bytes] | None:
    """The planner and the vocoder, or None for a model of another shape, such as one with many speakers."""
    model = onnx.load(path)
    graph = model.graph
    entry = next((node for node in graph.node if "dec.conv_pre.weight" in node.input), None)
    stretchers = [node for node in graph.node if node.op_type == "ConvTranspose"]
    if entry is None or len(stretchers) < 2 or any(given.name == "sid" for given in graph.input):
        return None
    frames = helper.make_tensor_value_info(entry.input[0], onnx.TensorProto.FLOAT, [1, None, None])
    kept = [helper.make_tensor_value_info(name, onnx.TensorProto.INT64, [1]) for name in KEPT]
    _cut_between(graph, *stretchers[:2])
    return _part(model, list(graph.input), frames), _part(model, [frames, *kept], graph.output[0])


def _cut_between(graph: onnx.GraphProto, first: onnx.NodeProto, second: onnx.NodeProto) -> None:
    """The neighbours have had most of their say by then, and most of the work is still to come."""
    for name, value in ("kept_stride", helper.get_node_attr_value(first, "strides")), ("kept_axis", [2]):
        graph.initializer.append(helper.make_tensor(name, onnx.TensorProto.INT64, [1], value))
    steps = [f"{name}_step" for name in KEPT]
    nodes = [
        *(helper.make_node("Mul", [name, "kept_stride"], [f"{name}_step"]) for name in KEPT),
        helper.make_node("Slice", [second.input[0], *steps, "kept_axis"], ["kept"]),
    ]
    second.input[0] = "kept"
    place = list(graph.node).index(second)
    for node in reversed(nodes):
        graph.node.insert(place, node)


def _part(model: onnx.ModelProto, inputs: list[onnx.ValueInfoProto], output: onnx.ValueInfoProto) -> bytes:
    given, needed, nodes = {each.name for each in inputs}, {output.name}, []
    for node in reversed(model.graph.node):
        if not needed.isdisjoint(node.output):
            nodes.append(node)
            needed |= set(node.input) - given
    weights = [tensor for tensor in model.graph.initializer if tensor.name in needed]
    graph = helper.make_graph(nodes[::-1], output.name, inputs, [output], weights)
    part = helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    return bytes(part.SerializeToString())
