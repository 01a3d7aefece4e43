"""Joining the style layers' graph to the network's, behind an `If`: without a style, none of it runs."""

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import TensorProto, compose, helper, numpy_helper

from chess_gpt.style.traits import STYLE_INPUT_NAMES

_PREFIX = "style."


def _branch(name: str, nodes: list[onnx.NodeProto], output: str) -> onnx.GraphProto:
    return helper.make_graph(nodes, name, [], [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)])


def join_style(model: onnx.ModelProto, style: onnx.ModelProto, hidden_names: Sequence[str]) -> None:
    """Make `model`'s policy that of `style` whenever a row has an attribute.

    `style` takes inputs and outputs of `model` by their names. Of those, `hidden_names` stop being outputs.
    """
    graph, layers = model.graph, compose.add_prefix_graph(style.graph, _PREFIX, rename_inputs=False, rename_nodes=False)
    outside = {_PREFIX + tensor.name: tensor.name for tensor in style.graph.input}
    for node in layers.node:
        node.input[:] = [outside.get(name, name) for name in node.input]
    for node in (*graph.node, *layers.node):
        for names in (node.input, node.output):
            names[:] = ["plain_policy" if name == "policy" else name for name in names]
    known = {tensor.name for tensor in (*graph.input, *graph.output)}
    graph.input.extend(tensor for tensor in style.graph.input if tensor.name not in known)
    graph.initializer.extend([*layers.initializer, numpy_helper.from_array(np.array(0, np.int32), "no_attribute")])
    for tensor in [tensor for tensor in graph.output if tensor.name in hidden_names]:
        graph.output.remove(tensor)
    branches = {
        "then_branch": _branch("styled", list(layers.node), layers.output[0].name),
        "else_branch": _branch("plain", [helper.make_node("Identity", ["plain_policy"], ["unchanged"])], "unchanged"),
    }
    graph.node.extend(
        [
            helper.make_node("ReduceMax", [STYLE_INPUT_NAMES[0]], ["highest_attribute"], keepdims=0),
            helper.make_node("Greater", ["highest_attribute", "no_attribute"], ["has_style"]),
            helper.make_node("If", ["has_style"], ["policy"], **branches),
        ]
    )
