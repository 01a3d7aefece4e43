"""Storing a graph's constants small. The runtime expands them once, as it loads, and computes in float32."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

SMALLEST = 256  # elements; below this the extra nodes cost more than they save


def on_byte_grid(values: np.ndarray) -> np.ndarray:
    """The nearest values that `shrink` can store in one byte each."""
    # The least power of two of which 127 reach every value. Its multiples are exact in float16 too.
    step = np.float32(2 ** np.ceil(np.log2(max(float(np.abs(values).max()) / 127, 2**-14))))
    rounded: np.ndarray = np.round(values / step) * step
    return rounded


def shrink(model: onnx.ModelProto) -> None:
    """Store each large constant as bits, as bytes that index its few values, or in 16 bits, if that loses nothing."""
    graph = model.graph
    bits_of_byte = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    constants: dict[str, np.ndarray] = {}
    nodes: list[onnx.NodeProto] = []

    def look_up(table: str, indices: np.ndarray, name: str) -> None:
        constants[f"{name}.bytes"] = indices.astype(np.uint8)
        nodes.append(helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.index"], to=TensorProto.INT32))
        nodes.append(helper.make_node("Gather", [table, f"{name}.index"], [name]))

    for tensor in list(graph.initializer):
        name, values = tensor.name, numpy_helper.to_array(tensor)
        if values.dtype not in (np.float32, np.int64) or values.size < SMALLEST:
            continue
        palette, indices = np.unique(values, return_inverse=True)
        small = values.astype(np.int16 if values.dtype == np.int64 else np.float16)
        if values.size % 8 == 0 and np.isin(palette, (0, 1)).all():
            constants["bits_of_byte"], constants[f"{name}.shape"] = bits_of_byte, np.array(values.shape, np.int64)
            look_up("bits_of_byte", np.packbits(values > 0), f"{name}.bits")
            nodes.append(helper.make_node("Reshape", [f"{name}.bits", f"{name}.shape"], [f"{name}.small"]))
            nodes.append(helper.make_node("Cast", [f"{name}.small"], [name], to=tensor.data_type))
        elif len(palette) <= min(256, values.size / 4):
            constants[f"{name}.palette"] = palette
            look_up(f"{name}.palette", indices.reshape(values.shape), name)
        elif np.array_equal(small, values):
            constants[f"{name}.small"] = small
            nodes.append(helper.make_node("Cast", [f"{name}.small"], [name], to=tensor.data_type))
        else:
            continue
        graph.initializer.remove(tensor)
    graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in constants.items())
    nodes += graph.node
    graph.ClearField("node")
    graph.node.extend(nodes)
