"""Muon: a matrix's momentum, made orthogonal."""

import math
from collections import defaultdict

import torch
from torch import Tensor

MOMENTUM = 0.95


def orthogonalise(x: Tensor) -> Tensor:  # (N, rows, columns), rows <= columns
    """Push every singular value toward 1 by Newton-Schulz steps, with Keller Jordan's coefficients."""
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


def _wide(matrix: Tensor) -> Tensor:
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix


class _Stack:
    """Matrices of nearly one shape. Zero padding does not change the result, and one call then updates them all."""

    def __init__(self, matrices: list[Tensor]) -> None:
        self.matrices = matrices
        shape = [max(_wide(matrix).shape[axis] for matrix in matrices) for axis in (0, 1)]
        self.momentum = matrices[0].new_zeros(len(matrices), *shape)
        self.work = torch.zeros_like(self.momentum)
        self.scales = self.work.new_tensor([max(1, m.shape[0] / m.shape[1]) ** 0.5 for m in matrices])[:, None, None]
        corners = [slot[: min(m.shape), : max(m.shape)] for slot, m in zip(self.work, matrices, strict=True)]
        self.slots = [slot if slot.shape == m.shape else slot.T for slot, m in zip(corners, matrices, strict=True)]

    def step(self, rate: float, decay: float, dtype: torch.dtype) -> None:
        torch._foreach_copy_(self.slots, [m.grad if m.grad is not None else torch.zeros_like(m) for m in self.matrices])
        self.momentum.lerp_(self.work, 1 - MOMENTUM)
        torch.mul(orthogonalise(self.work.lerp(self.momentum, MOMENTUM).to(dtype)), self.scales, out=self.work)
        torch._foreach_mul_(self.matrices, 1 - rate * decay)
        torch._foreach_add_(self.matrices, self.slots, alpha=-rate)


class Muon:
    def __init__(self, matrices: list[Tensor], dtype: torch.dtype) -> None:
        alike: defaultdict[tuple[int, ...], list[Tensor]] = defaultdict(list)
        for matrix in matrices:
            rows, columns = _wide(matrix).shape
            alike[math.ceil(rows / 16), math.ceil(columns / 128)].append(matrix)
        self.stacks, self.dtype = [_Stack(group) for group in alike.values()], dtype

    def step(self, rate: float, decay: float) -> None:
        for stack in self.stacks:
            stack.step(rate, decay, self.dtype)

    def state(self) -> dict[str, Tensor]:
        return {f"muon.{index}": stack.momentum for index, stack in enumerate(self.stacks)}
