"""The reader as an ONNX graph with four bits a weight. The graph itself unpacks them."""

import warnings
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from train.style.reader.network import ReaderNetwork

BLOCK = 128  # weights that share a scale
# The 16 values that stand best for a normal distribution (Lloyd and Max).
_HALF = torch.tensor([0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733])
LEVELS = torch.cat([-_HALF.flip(0), _HALF])


class Packed(NamedTuple):
    codes: Tensor  # (blocks, BLOCK), indices of LEVELS
    scales: Tensor  # (blocks, 1), float16


@torch.no_grad()
def quantise(weight: Tensor) -> Packed:
    """Round `weight` in place to what can be stored, and train it no further."""
    blocks = weight.reshape(-1, BLOCK)
    typical, largest = blocks.square().mean(1, keepdim=True).sqrt(), blocks.abs().amax(1, keepdim=True) / LEVELS[-1]
    scales = torch.stack([typical.lerp(largest, share) for share in (0, 0.4, 0.8)]).clamp(1e-6).half()
    codes = torch.bucketize(blocks / scales, (LEVELS[1:] + LEVELS[:-1]) / 2)  # (3, blocks, BLOCK)
    best = (LEVELS[codes] * scales - blocks).square().sum(2).argmin(0), torch.arange(len(blocks))
    weight.copy_((LEVELS[codes[best]] * scales[best]).reshape(weight.shape)).requires_grad_(False)
    return Packed(codes[best], scales[best])


class _Probabilities(nn.Module):
    def __init__(self, network: ReaderNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        wishes, roles = self.network(tokens, marks)
        return wishes.sigmoid(), roles.softmax(dim=2)


def reader_graph(network: ReaderNetwork, packed: Mapping[str, Packed]) -> onnx.ModelProto:
    """`packed` has what `quantise` gave, by the name of each weight."""
    length = {1: torch.export.Dim("length", max=len(network.places.weight))}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _Probabilities(network).eval(),
            (torch.zeros(1, 9, dtype=torch.int32), torch.zeros(1, 9, dtype=torch.int32)),
            input_names=["tokens", "marks"],
            output_names=["wishes", "roles"],
            dynamic_shapes=(length, length),
            opset_version=18,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    graph, nodes = model.graph, []
    constants = {"pair_of_byte": torch.cartesian_prod(LEVELS, LEVELS).numpy(), "blocks": np.array([-1, BLOCK])}
    for name, (codes, scales) in packed.items():
        tensor = next(each for each in graph.initializer if each.name == f"network.{name}")
        constants[f"{name}.bytes"] = (16 * codes[:, ::2] + codes[:, 1::2]).byte().numpy()
        constants[f"{name}.halves"], constants[f"{name}.shape"] = scales.numpy(), np.array(tensor.dims)
        nodes += [
            helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.index"], to=TensorProto.INT32),
            helper.make_node("Gather", ["pair_of_byte", f"{name}.index"], [f"{name}.pairs"]),
            helper.make_node("Reshape", [f"{name}.pairs", "blocks"], [f"{name}.levels"]),
            helper.make_node("Cast", [f"{name}.halves"], [f"{name}.scales"], to=TensorProto.FLOAT),
            helper.make_node("Mul", [f"{name}.levels", f"{name}.scales"], [f"{name}.blocks"]),
            helper.make_node("Reshape", [f"{name}.blocks", f"{name}.shape"], [tensor.name]),
        ]
        graph.initializer.remove(tensor)
    for node in graph.node:  # which say the path of the file from which each was traced
        node.ClearField("metadata_props")
        node.ClearField("name")
    nodes += graph.node
    for field in ("node", "value_info", "metadata_props"):
        graph.ClearField(field)
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in constants.items())
    return model
