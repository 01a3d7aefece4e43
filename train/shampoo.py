"""After KL-Shampoo (Lin and others, 2025): a matrix's momentum, divided by powers of its gradients' covariances.

A layer's inputs here are mostly one constant vector, with the board in a few small directions beside it. This takes
short steps along the first and long ones along the others, and so learns from fewer positions than Muon does.
"""

import torch
from torch import Tensor

MOMENTUM, COVARIANCE_DECAY = 0.9, 0.99
OUTPUT_POWER, INPUT_POWER = 0.5, 0.75  # Shampoo's are both 1/2, and the natural gradient's both 1
DAMPING = 1e-3  # added to each eigenvalue, whose mean is 1
STEPS_PER_REFRESH = 10
STEP_LENGTH = 2.7  # of a row's update, at which the rates that suit Muon suit this too


class _Axis:
    """What is known of the gradients along one axis of a matrix."""

    def __init__(self, size: int, power: float, device: torch.device) -> None:
        self.power, self.covariance = power, torch.zeros(size, size, device=device)
        self.whitener, self.preconditioner = torch.eye(size, device=device), torch.eye(size, device=device)

    def observe(self, gradient: Tensor) -> None:  # (size, N), whitened along the other axis
        self.covariance.addmm_(gradient, gradient.T, beta=COVARIANCE_DECAY, alpha=1 - COVARIANCE_DECAY)

    def refresh(self, damping: float) -> None:
        # A loss that is not finite is the training loop's to report.
        scaled = (self.covariance / (self.covariance.diagonal().mean() + 1e-30)).nan_to_num(0, 0, 0)
        scaled.diagonal().add_(damping)
        values, vectors = torch.linalg.eigh(scaled.cpu())  # which Apple's GPUs cannot do
        roots = {power: (vectors * values.clamp(min=damping) ** -power) @ vectors.T for power in {0.5, self.power}}
        self.whitener.copy_(roots[0.5])
        self.preconditioner.copy_(roots[self.power])


class _Matrix:
    def __init__(self, weight: Tensor) -> None:  # (outputs, inputs)
        self.weight, self.momentum = weight, torch.zeros_like(weight)
        self.outputs = _Axis(weight.shape[0], OUTPUT_POWER, weight.device)
        self.inputs = _Axis(weight.shape[1], INPUT_POWER, weight.device)

    def step(self, rate: float, decay: float, steps: int) -> None:
        gradient = torch.zeros_like(self.weight) if self.weight.grad is None else self.weight.grad
        self.momentum.lerp_(gradient, 1 - MOMENTUM)
        self.outputs.observe(gradient @ self.inputs.whitener)
        self.inputs.observe(gradient.T @ self.outputs.whitener)
        if steps < STEPS_PER_REFRESH or steps % STEPS_PER_REFRESH == 0:
            for axis in (self.outputs, self.inputs):
                axis.refresh(DAMPING + 0.1 / (1 + steps) ** 2)  # the first few gradients miss most directions
        update = self.outputs.preconditioner @ gradient.lerp(self.momentum, MOMENTUM) @ self.inputs.preconditioner
        update *= STEP_LENGTH * len(update) ** 0.5 / (update.norm() + 1e-7)
        self.weight.mul_(1 - rate * decay).sub_(update, alpha=rate)

    def state(self) -> dict[str, Tensor]:
        axes = {"outputs": self.outputs, "inputs": self.inputs}
        kept = ("covariance", "whitener", "preconditioner")
        return {"momentum": self.momentum} | {f"{at}.{name}": getattr(axes[at], name) for at in axes for name in kept}


class Shampoo:
    def __init__(self, matrices: list[Tensor]) -> None:
        self.matrices, self.steps = [_Matrix(matrix) for matrix in matrices], torch.tensor(0)

    def step(self, rate: float, decay: float) -> None:
        for matrix in self.matrices:
            matrix.step(rate, decay, int(self.steps))
        self.steps += 1

    def state(self) -> dict[str, Tensor]:
        states = enumerate(matrix.state() for matrix in self.matrices)
        by_matrix = {f"shampoo.{index}.{name}": state[name] for index, state in states for name in state}
        return by_matrix | {"shampoo.steps": self.steps}
