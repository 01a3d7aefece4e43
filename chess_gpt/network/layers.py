"""Small pieces that the networks share.

A residual stream is read only through a norm. All that is added to one is centred, so there `rms_norm` equals
`layer_norm`, which takes three times as long in WebAssembly. An exported graph centres its weights once, as it loads.
"""

import torch.nn.functional as F
from torch import Tensor, nn

EPSILON = 1e-5


def layer_norm(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:], eps=EPSILON)


def rms_norm(x: Tensor) -> Tensor:
    return F.rms_norm(x, x.shape[-1:], eps=EPSILON)


def centred(x: Tensor, dim: int = -1) -> Tensor:
    return x - x.mean(dim, keepdim=True)


class CentredLinear(nn.Linear):
    """A layer that adds to a residual stream: its outputs have a mean of zero."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, centred(self.weight, 0), None if self.bias is None else centred(self.bias))


def zero_linear(inputs: int, outputs: int, kind: type[nn.Linear] = CentredLinear) -> nn.Linear:
    """A layer that starts at zero, so that each residual branch begins as the identity."""
    layer = kind(inputs, outputs, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


class MLP(nn.Module):
    """A residual branch: norm, widen, squared ReLU, narrow."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(width, hidden, bias=False), zero_linear(hidden, width)

    def forward(self, x: Tensor) -> Tensor:  # (..., C)
        h = F.relu(self.up(rms_norm(x)))
        out: Tensor = self.down(h * h)
        return out
