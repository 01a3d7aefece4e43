"""Tracing a network's `forward` to an ONNX graph that takes the parameters as inputs, each named `network.NAME`.

So nothing is folded into them, which would take them out of float16, and one graph serves every set of weights.
"""

import logging
import warnings
from collections.abc import Sequence
from typing import Any

import onnx
import onnxscript.optimizer
import torch
from torch import Tensor, nn

from chess_gpt.core.encoding import INPUT_NAMES
from chess_gpt.core.prediction import OUTPUT_NAMES
from chess_gpt.network.network import AnyNetwork, Network
from chess_gpt.network.style import Hidden
from chess_gpt.style.traits import STYLE_INPUT_NAMES
from export.operators import CHEAPER_OPERATORS
from export.parity import sample_batches
from export.style import join_style

OPSET = 18
NEWEST_IR_VERSION = 10  # older runtimes refuse a newer one, and nothing here needs it
BY_MOVE = ("moves", "policy", "after", "move_states", "move_features")  # their second axis is the legal moves


class _Whole(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Any:
        return self.network(*inputs)


class _Unstyled(_Whole):
    def forward(self, *inputs: Tensor) -> Any:
        outputs, hidden = self.network.unstyled(*inputs)
        return (*outputs[: len(OUTPUT_NAMES)], *(hidden if self.network.style else ()))


class _StyleAlone(_Whole):
    def forward(self, *inputs: Tensor) -> Any:
        return self.network.style(*inputs[:4], Hidden(*inputs[4:-2]), *inputs[-2:])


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


def _trace(
    module: _Whole, inputs: dict[str, Tensor], second_axes: dict[str, Any], outputs: Sequence[str]
) -> onnx.ModelProto:
    """Every first axis is the batch. `second_axes` has those of the second that vary too."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists every optional package that is absent
    batch = torch.export.Dim("batch")
    shapes = tuple({0: batch, 1: second_axes[name]} if name in second_axes else {0: batch} for name in inputs)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=(shapes,),
            opset_version=OPSET,
            custom_translation_table=CHEAPER_OPERATORS,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    graph = program.model.graph
    for name, _ in module.named_parameters(remove_duplicate=False):
        if name in graph.initializers:
            graph.inputs.append(graph.initializers.pop(name))
            graph.inputs[-1].const_value = None
    onnxscript.optimizer.optimize_ir(program.model)
    model: onnx.ModelProto = program.model_proto
    model.ir_version = min(model.ir_version, NEWEST_IR_VERSION)
    return _strip(model)


def trace(network: AnyNetwork) -> onnx.ModelProto:
    """The graph takes any batch size, and any number of moves or tokens."""
    if not isinstance(network, Network):
        inputs = {"tokens": torch.zeros(3, 5, dtype=torch.int32), "last": torch.zeros(3, dtype=torch.int32)}
        length = torch.export.Dim("length", max=network.config.window)
        return _trace(_Whole(network), inputs, {"tokens": length}, ["logits"])
    sample = {name: torch.from_numpy(values) for name, values in next(sample_batches(network)).items()}
    inputs, legal = {name: sample[name] for name in INPUT_NAMES}, dict.fromkeys(BY_MOVE, torch.export.Dim("legal"))
    model = _trace(_Unstyled(network), inputs, legal, [*OUTPUT_NAMES, *(Hidden._fields if network.style else ())])
    if network.style:
        with torch.no_grad():
            outputs, hidden = network.unstyled(*inputs.values())
        taken = {"board": inputs["board"], "moves": inputs["moves"], "policy": outputs.policy, "after": outputs.after}
        taken |= hidden._asdict() | {name: sample[name] for name in STYLE_INPUT_NAMES}
        join_style(model, _trace(_StyleAlone(network), taken, legal, ["styled_policy"]), Hidden._fields)
    return model
