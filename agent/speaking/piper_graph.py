"""Cuts a Piper model in two, so that its sound can be made a piece at a time.

The first half plans the whole clause as frames. The second, which takes most of the time, turns frames
into sound, and each frame's sound depends only on its neighbours.
"""

from pathlib import Path

import onnx
from onnx import helper


def halves(path: Path) -> tuple[bytes, bytes] | None:
    """The planner and the vocoder, or None for a model of another shape, such as one with many speakers."""
    model = onnx.load(path)
    graph = model.graph
    entry = next((node for node in graph.node if "dec.conv_pre.weight" in node.input), None)
    if entry is None or any(given.name == "sid" for given in graph.input):
        return None
    frames = helper.make_tensor_value_info(entry.input[0], onnx.TensorProto.FLOAT, [1, None, None])
    return _part(model, list(graph.input), frames), _part(model, [frames], graph.output[0])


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
