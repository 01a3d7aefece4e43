"""Building the kernels for one shape of network on this processor, and calling them from autograd."""

import ctypes
import hashlib
import os
import platform
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor

from chess_gpt.core.paths import cache_folder
from chess_gpt.core.programs import COMPILER
from chess_gpt.network.config import NetworkConfig

Precision = Literal["float32", "bfloat16", "int16"]  # of the factors in products of matrices

MAX_MOVES = 64  # slots in a batch
MAX_WIDTH = 128  # the kernels keep a position on the stack
# Not -ffast-math, which would change how the whole process rounds.
_MATH = ["-fno-math-errno", "-fno-trapping-math", "-fno-signed-zeros", "-fassociative-math", "-ffinite-math-only"]
_FLAGS = ["-std=gnu++17", "-O3", "-shared", "-fPIC", "-fno-strict-aliasing", "-ffp-contract=fast", *_MATH]
_PROCESSOR = ["-march=native", "-mprefer-vector-width=512"] if platform.machine() == "x86_64" else []


class KernelError(Exception):
    """Why the kernels cannot be used. The message follows "The fused kernels"."""


def find_compiler() -> str | None:
    """The kernels are not built on Windows."""
    return None if os.name == "nt" else COMPILER.find()


def has_kernels(config: NetworkConfig) -> bool:
    """Whether the kernels can be built here for this shape."""
    widths = (config.width, config.width // config.heads, config.move_width)
    fits = all(width % 16 == 0 and width <= MAX_WIDTH for width in widths) and config.expansion <= 4
    return config.kind == "board" and config.attack_features and fits and find_compiler() is not None


def library_for(config: NetworkConfig, precision: Precision = "float32") -> ctypes.CDLL:
    """Built in a few seconds, and then kept in the user's cache. Raises KernelError."""
    return _build(config.width, config.heads, config.expansion * config.width, config.move_width, precision)


def _compile(*arguments: str) -> str:
    command = [find_compiler() or "g++", *_FLAGS, *_PROCESSOR, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def _build(width: int, heads: int, hidden: int, move_width: int, precision: Precision) -> ctypes.CDLL:
    shape = [f"-DC={width}", f"-DHEADS={heads}", f"-DHIDDEN={hidden}", f"-DD={move_width}", f"-D{precision.upper()}"]
    source = str(Path(__file__).with_name("kernels.cpp"))
    try:
        # With its macros, the preprocessed source also tells compilers and processors apart.
        recipe = _compile(*shape, "-E", "-dD", "-P", source) + repr(_FLAGS)
        path = cache_folder("kernels") / f"{hashlib.sha256(recipe.encode()).hexdigest()[:24]}.so"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as own:  # other processes may be building it too
                _compile(*shape, source, "-o", f"{own}/{path.name}")
                Path(own, path.name).replace(path)
        return ctypes.CDLL(str(path))
    except subprocess.CalledProcessError as error:
        complaint = error.stderr.strip().partition("\n")[0]
        raise KernelError(f"did not build ({complaint})") from error
    except OSError as error:
        raise KernelError(f"did not build ({error})") from error


class _Argument(ctypes.Structure):
    _fields_ = (*((name, ctypes.c_void_p) for name in ("value", "gradient", "transposed")), ("stride", ctypes.c_int64))


class _Call(ctypes.Structure):
    _fields_ = (
        ("positions", ctypes.c_void_p),
        ("count", ctypes.c_int),
        ("next", ctypes.POINTER(ctypes.c_int)),
        ("arguments", ctypes.POINTER(_Argument)),
    )


class Operand(NamedTuple):
    """Contiguous tensors. A weight's gradient has a first axis for the threads, which each add to their own."""

    value: Tensor
    gradient: Tensor | None = None
    transposed: Tensor | None = None
    batched: bool = True

    def for_thread(self, thread: int) -> _Argument:
        gradient = self.gradient if self.batched or self.gradient is None else self.gradient[thread]
        pointers = (None if tensor is None else tensor.data_ptr() for tensor in (self.value, gradient, self.transposed))
        return _Argument(*pointers, self.value[0].numel() if self.batched else 0)


@cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count())


class Kernels:
    """The kernels, bound to the positions of one batch."""

    def __init__(self, library: ctypes.CDLL, size: int, threads: int) -> None:
        self._library, self.size, self.threads = library, size, threads
        self._positions = torch.empty(size, self._constant("position_bytes"), dtype=torch.uint8)

    def _constant(self, name: str) -> int:
        return ctypes.c_int.in_dll(self._library, name).value

    def memory(self, name: str) -> Tensor:
        """Room for what a layer keeps for its backward pass."""
        return torch.empty(self.size, self._constant(f"kept_by_{name}"))

    def call(self, name: str, operands: Sequence[Operand]) -> None:
        kernel, taken = getattr(self._library, name), ctypes.c_int(0)

        def work(thread: int) -> None:
            arguments = (_Argument * len(operands))(*(operand.for_thread(thread) for operand in operands))
            kernel(ctypes.byref(_Call(self._positions.data_ptr(), self.size, ctypes.pointer(taken), arguments)))

        helping = [_helpers().submit(work, thread) for thread in range(1, self.threads)]
        try:
            work(0)
        finally:
            for helper in helping:
                if not helper.cancel():
                    helper.result()

    def layer(
        self, name: str, inputs: Sequence[Tensor], weights: Sequence[Tensor], outputs: Sequence[Tensor]
    ) -> tuple[Tensor, ...]:
        """Fill `outputs`, and return them joined to autograd's graph. The order is that of the layer in layers.hpp."""
        given = (tensor.contiguous() for tensor in (*inputs, *weights))
        filled: tuple[Tensor, ...] = _Layer.apply(self, name, len(inputs), list(outputs), *given)  # type: ignore[no-untyped-call]
        return filled


class _Layer(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, kernels: Kernels, name: str, inputs: int, outputs: list[Tensor], *given: Tensor) -> Any:
        operands = [Operand(tensor, batched=place < inputs) for place, tensor in enumerate(given)]
        kernels.call(f"{name}_forward", [*operands, *map(Operand, outputs)])
        ctx.kernels, ctx.name, ctx.inputs = kernels, name, inputs
        ctx.save_for_backward(*given, *outputs)
        ctx.set_materialize_grads(False)
        return tuple(outputs)

    @staticmethod
    def backward(ctx: Any, *d_outputs: Tensor | None) -> Any:
        saved, first_output = ctx.saved_tensors, -len(d_outputs)
        inputs = [Operand(tensor, torch.empty_like(tensor)) for tensor in saved[: ctx.inputs]]
        weights = [
            Operand(weight, weight.new_zeros(ctx.kernels.threads, *weight.shape), weight.mT.contiguous(), batched=False)
            for weight in saved[ctx.inputs : first_output]
        ]
        outputs = [
            Operand(tensor, None if gradient is None else gradient.contiguous())
            for tensor, gradient in zip(saved[first_output:], d_outputs, strict=True)
        ]
        ctx.kernels.call(f"{ctx.name}_backward", [*inputs, *weights, *outputs])
        d_weights = (weight.gradient.sum(0) for weight in weights if weight.gradient is not None)
        return None, None, None, None, *(operand.gradient for operand in inputs), *d_weights
