"""A torch network as an ONNX graph: fused if it is the standard board network, and otherwise traced."""

import logging
import warnings
from collections.abc import Sequence
from typing import Any

import chess
import onnx
import torch
from torch import Tensor, nn

from chess_gpt.bundle.style import style_inputs
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import INPUT_NAMES, encode, network_inputs
from chess_gpt.core.prediction import OUTPUT_NAMES
from chess_gpt.network.network import AnyNetwork, Network
from chess_gpt.network.style import Hidden, StyleLayers
from chess_gpt.style.parsing import NO_STYLE
from export.fused.network import fused_graph
from export.style import join_style

OPSET = 18
NEWEST_IR_VERSION = 10  # older runtimes refuse a newer one, and nothing here needs it
BY_MOVE = ("moves", "policy", "after", "move_states", "move_features")  # their second axis is the legal moves


class _PublicOutputs(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs, hidden = self.network.unstyled(*inputs)
        return (*outputs[: len(OUTPUT_NAMES)], *(hidden if self.network.style else ()))


class _StyleAlone(nn.Module):
    def __init__(self, layers: StyleLayers) -> None:
        super().__init__()
        self.layers = layers

    def forward(self, *inputs: Tensor) -> Tensor:
        policy: Tensor = self.layers(*inputs[:4], Hidden(*inputs[4:-2]), *inputs[-2:])
        return policy


def _trace(module: nn.Module, inputs: dict[str, Tensor], shapes: object, outputs: Sequence[str]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists every optional package that is absent
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=shapes,  # type: ignore[arg-type]
            opset_version=OPSET,
            dynamo=True,
            external_data=False,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    model.ir_version = min(model.ir_version, NEWEST_IR_VERSION)
    return model


def _strip(model: onnx.ModelProto) -> onnx.ModelProto:
    """Drop what the runtime does not need: the exporter's notes, which hold local paths, and names of nodes."""
    graph = model.graph
    graph.ClearField("value_info")
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    for node in graph.node:
        node.ClearField("name")
    return model


def _board_graph(module: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str]) -> onnx.ModelProto:
    batch, legal = torch.export.Dim("batch"), torch.export.Dim("legal")
    shapes = tuple({0: batch, 1: legal} if name in BY_MOVE else {0: batch} for name in inputs)
    return _strip(_trace(module, inputs, (shapes,), outputs))


def _example_inputs() -> dict[str, Tensor]:
    example = network_inputs([encode(chess.Board(), Conditions())] * 3)
    return {name: torch.from_numpy(example[name]) for name in INPUT_NAMES}


def _output_names(network: Network) -> list[str]:
    return [*OUTPUT_NAMES, *(Hidden._fields if network.style else ())]


def _with_style(model: onnx.ModelProto, network: Network) -> onnx.ModelProto:
    if not network.style:
        return model
    inputs = _example_inputs()
    with torch.no_grad():
        outputs, hidden = network.unstyled(*inputs.values())
    style = style_inputs([NO_STYLE] * len(outputs.policy), [False] * len(outputs.policy))
    taken = {"board": inputs["board"], "moves": inputs["moves"], "policy": outputs.policy, "after": outputs.after}
    taken |= hidden._asdict() | {name: torch.from_numpy(values) for name, values in style.items()}
    join_style(model, _board_graph(_StyleAlone(network.style), taken, ["styled_policy"]), Hidden._fields)
    return model


def fused(network: Network) -> onnx.ModelProto:
    """What the standard network computes with these weights. Only the style layers are traced."""
    graph, opsets = fused_graph(network, _output_names(network)), [onnx.helper.make_opsetid("", OPSET)]
    return _with_style(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=NEWEST_IR_VERSION), network)


def traced(network: AnyNetwork) -> onnx.ModelProto:
    """The same `forward` that trains, with any batch size and any number of moves or tokens."""
    if isinstance(network, Network):
        return _with_style(_board_graph(_PublicOutputs(network), _example_inputs(), _output_names(network)), network)
    batch = torch.export.Dim("batch")
    inputs = {"tokens": torch.zeros(3, 5, dtype=torch.int32), "last": torch.zeros(3, dtype=torch.int32)}
    length = torch.export.Dim("length", max=network.config.window)
    return _strip(_trace(network, inputs, ({0: batch, 1: length}, {0: batch}), ["logits"]))
