"""Writing an ONNX graph as expressions. The runtime works out those of constants alone once, as it loads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

Shape = Sequence[int | str]


class Value:
    """A tensor of the graph. Among operands, whole numbers stand for int64 constants and all else for float32."""

    __array_ufunc__ = None  # numpy leaves `array @ value` to us

    def __init__(self, graph: "Graph", name: str) -> None:
        self.graph, self.name = graph, name

    def op(self, kind: str, *operands: "Operand", **attributes: Any) -> "Value":
        return self.graph.node(kind, [self, *operands], 1, attributes)[0]

    def __add__(self, other: "Operand") -> "Value":
        return self.op("Add", other)

    def __sub__(self, other: "Operand") -> "Value":
        return self.op("Sub", other)

    def __mul__(self, other: "Operand") -> "Value":
        return self.op("Mul", other)

    def __matmul__(self, other: "Operand") -> "Value":
        return self.op("MatMul", other)

    def __rmatmul__(self, other: ArrayLike) -> "Value":
        return self.graph.constant(other) @ self

    def to_float(self) -> "Value":
        return self.op("Cast", to=TensorProto.FLOAT)

    def to_long(self) -> "Value":
        return self.op("Cast", to=TensorProto.INT64)

    def view(self, *shape: int) -> "Value":
        """Reshape. A size of 0 keeps that axis as it is."""
        return self.op("Reshape", shape)

    def permute(self, *axes: int) -> "Value":
        return self.op("Transpose", perm=axes)

    def take(self, indices: ArrayLike, axis: int) -> "Value":
        return self.op("Gather", indices, axis=axis)

    def split(self, axis: int, *sizes: int) -> list["Value"]:
        return self.graph.node("Split", [self, sizes], len(sizes), {"axis": axis})

    def join(self, *others: "Operand", axis: int = -1) -> "Value":
        return self.op("Concat", *others, axis=axis)

    def clamp(self, low: float, high: float) -> "Value":
        return self.op("Clip", float(low), float(high))

    def equals(self, other: "Operand") -> "Value":
        return self.op("Equal", other).to_float()

    def look_up(self, table: "Operand") -> "Value":
        """The rows of `table` that these indices name."""
        return self.graph.constant(table).op("Gather", self)

    def rows(self, index: "Value") -> "Value":  # (B, N, C), int64 (B, M, 1) -> (B, M, C)
        return self.op("GatherND", index, batch_dims=1)


Operand = Value | ArrayLike


class Graph:
    def __init__(self) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[tuple[str, tuple[int, ...], bytes], onnx.TensorProto] = {}

    def input(self, name: str, element: int, shape: Shape) -> Value:
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return Value(self, name)

    def constant(self, values: Operand) -> Value:
        if isinstance(values, Value):
            return values
        array = np.asarray(values)
        array = array.astype(array.dtype if array.dtype == np.int16 else np.int64 if array.dtype.kind == "i" else "f")
        key = (array.dtype.str, array.shape, array.tobytes())
        if key not in self._constants:
            self._constants[key] = numpy_helper.from_array(array, f"c{len(self._constants)}")
        return Value(self, self._constants[key].name)

    def node(self, kind: str, operands: Sequence[Operand], outputs: int, attributes: Mapping[str, Any]) -> list[Value]:
        names = [f"v{len(self._nodes)}.{index}" for index in range(outputs)]
        self._nodes.append(helper.make_node(kind, [self.constant(each).name for each in operands], names, **attributes))
        return [Value(self, name) for name in names]

    def finish(self, outputs: Mapping[str, tuple[Value, Shape]]) -> onnx.GraphProto:
        public = {value.name: name for name, (value, _) in outputs.items()}
        for node in self._nodes:
            for names in (node.input, node.output):
                names[:] = [public.get(name, name) for name in names]
        typed = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, (_, shape) in outputs.items()]
        return helper.make_graph(self._nodes, "network", self._inputs, typed, list(self._constants.values()))
