"""Keeping ReLU units alive.

Where a layer sees one vector for each position, most of that vector is the same for all positions. A unit that drifts
along it stops firing for them all at once, and then has no gradient to come back by.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from chess_gpt.network.network import Network
from train.dataset.batches import DICE, make_batch
from train.dataset.mixture import Mixture
from train.losses import Tensors, board_inputs, to_device

LEAST_FIRING_SHARE = 0.02  # of positions; more would disturb the rare features of a trained network
MARGIN = 0.25  # in a unit's standard deviations, so that a raised unit does not sit at the very edge
STEPS_PER_REVIVAL, REVIVAL_POSITIONS, REVIVAL_BATCHES = 25, 256, 32


class _ReluLayers(TorchFunctionMode):
    """Finds each linear layer that a ReLU follows, wherever the network has one."""

    def __init__(self) -> None:
        self.found: list[tuple[Tensor, Tensor, Tensor]] = []  # the input, the weight and the output
        self._latest: tuple[Tensor, Tensor, Tensor] | None = None

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        if func is F.linear:
            self._latest = args[0], args[1], result
        elif func is F.relu and self._latest and args[0] is self._latest[2]:
            self.found.append(self._latest)
        return result


@torch.no_grad()
def relu_layers(network: Network, batch: Tensors) -> list[tuple[Tensor, Tensor, Tensor]]:
    """The input (B, ..., inputs), weight and output (B, ..., units) of each layer that a ReLU follows."""
    layers = _ReluLayers()
    with layers:
        network(*board_inputs(batch))
    return layers.found


@torch.no_grad()
def revive(network: Network, batch: Tensors) -> None:
    """Raise each unit that fires for too few of these positions, by moving its weights along the mean input."""
    for x, weight, output in relu_layers(network, batch):
        if weight.requires_grad and x[0].numel() == x.shape[-1]:
            x, output = x.flatten(1), output.flatten(1)
            shortfall = -output.quantile(1 - LEAST_FIRING_SHARE, 0)
            lift = (shortfall >= 0) * (shortfall + MARGIN * output.std(0))
            weight += lift[:, None] * x.mean(0) / x.square().sum(1).mean()


def reviver(network: Network, mixture: Mixture, device: torch.device) -> Callable[[int], None]:
    """What to call before each step. Every process draws the same positions, so all make the same change."""

    @cache
    def pool() -> Tensors:
        count = REVIVAL_BATCHES * REVIVAL_POSITIONS
        dice = np.random.default_rng(0).random((count, DICE))
        return to_device(make_batch(mixture.sample().spread(count).rows(), dice), device)

    def before_step(step: int) -> None:
        revivals, since = divmod(step + 1, STEPS_PER_REVIVAL)
        if since == 0:
            revive(
                network, {name: rows[revivals % REVIVAL_BATCHES :: REVIVAL_BATCHES] for name, rows in pool().items()}
            )

    return before_step
