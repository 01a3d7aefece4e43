"""The forms of torch's operations that onnxruntime runs fastest. Nothing here knows of any one network."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from onnxscript import ir, opset18

op: Any = opset18  # its annotations leave out the plain numbers that it takes


def _relu(x: Any) -> Any:
    """In WebAssembly Relu branches on each element, and is several times slower. After a Gemm it is fused with that."""
    return op.Relu(x) if len(x.shape) <= 2 else op.Max(x, op.CastLike(0, x))


def _rms_norm(x: Any, shape: Sequence[int], weight: Any = None, eps: float | None = None) -> Any:
    """The runtime makes one operator of just this pattern."""
    mean_square = op.ReduceMean(op.Pow(x, 2.0), list(range(-len(shape), 0)))
    spread = op.Sqrt(op.Add(mean_square, torch.finfo().eps if eps is None else eps))
    scale = op.Constant(value=ir.tensor(np.ones(shape, np.float32))) if weight is None else weight
    return op.Mul(op.Div(x, spread), scale)


CHEAPER_OPERATORS: dict[Any, Callable[..., Any]] = {
    torch.ops.aten.relu.default: _relu,
    torch.ops.aten.rms_norm.default: _rms_norm,
}
