"""Muon or Shampoo for the hidden matrices and AdamW for the rest, with state that can be saved without pickling."""

from collections import defaultdict

import torch
from torch import Tensor, nn

from train.muon import Muon
from train.options import DEFAULT_OPTIMISER
from train.shampoo import Shampoo

ADAM_RATE_RATIO = 1.25  # AdamW's rate, as a multiple of the matrices'


def _hidden_matrices(network: nn.Module) -> list[Tensor]:
    layers = (layer for name, layer in network.named_modules() if not name.endswith("head"))
    weights = (layer.weight for layer in layers if isinstance(layer, nn.Linear))
    return [weight for weight in weights if min(weight.shape) > 8 and weight.requires_grad]


class Optimiser:
    """Trains the parameters that require a gradient. `dtype` is that of Muon's products."""

    def __init__(
        self,
        network: nn.Module,
        weight_decay: float,
        dtype: torch.dtype = torch.float32,
        method: str = DEFAULT_OPTIMISER,
    ) -> None:
        self.weight_decay, self.method = weight_decay, method
        self.parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        matrices = _hidden_matrices(network)
        self.hidden = Shampoo(matrices) if method == "shampoo" else Muon(matrices, dtype)
        rest = [parameter for parameter in self.parameters if not any(parameter is matrix for matrix in matrices)]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=weight_decay, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        nn.utils.clip_grad_norm_(self.parameters, 1.0)
        self.hidden.step(rate, self.weight_decay)
        self.adam.param_groups[0]["lr"] = rate * ADAM_RATE_RATIO
        self.adam.step()

    def state(self) -> dict[str, Tensor]:
        adam = self.adam.state_dict()["state"]
        state = {f"adam.{index}.{name}": value for index in adam for name, value in adam[index].items()}
        return state | self.hidden.state()

    def load_state(self, state: dict[str, Tensor]) -> None:
        """Raises RuntimeError if it is for other matrices. With no state of its own, a method starts afresh."""
        own, saved = self.hidden.state(), {key for key in state if key.startswith(f"{self.method}.")}
        if saved and saved != own.keys():
            raise RuntimeError("The optimiser's state is for other matrices.")
        for key in saved:
            own[key].copy_(state[key])
        adam: defaultdict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, value in state.items():
            if key.startswith("adam."):
                _, index, name = key.split(".")
                adam[int(index)][name] = value
        self.adam.load_state_dict({**self.adam.state_dict(), "state": dict(adam)})
