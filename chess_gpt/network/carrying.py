"""Moving style layers to other weights. They read the network's inner states, so they work until those drift too far.

B is the sample positions, M their legal moves, and A the traits that are tried.
"""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from chess_gpt.bundle import read_manifest
from chess_gpt.bundle.style import read_style_table
from chess_gpt.core.encoding import network_inputs
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.network import AnyNetwork, Network
from chess_gpt.network.samples import sample_queries
from chess_gpt.style.table import StyleTable
from chess_gpt.style.traits import TRAITS

LEAST_FIDELITY = 0.6
_POSITIONS, _TRIED = 48, range(1, len(TRAITS) + 1, 3)


@torch.no_grad()
def _sampled(network: Network) -> tuple[Tensor, Tensor]:
    """The moves' logits, (B, M), and what each trait adds to them, (A, B, M)."""
    assert network.style is not None
    device = next(network.parameters()).device
    arrays = network_inputs(list(sample_queries())[:_POSITIONS])
    inputs = {name: torch.from_numpy(values).to(device) for name, values in arrays.items()}
    plain, hidden = network.unstyled(**inputs)
    asked = (torch.full((_POSITIONS, 1), trait, device=device) for trait in _TRIED)
    changes = [
        network.style.change(inputs["board"], inputs["moves"], plain.policy, plain.after, hidden, style)
        for style in asked
    ]
    return plain.move_logits.cpu(), torch.stack(changes).cpu()


@dataclass(frozen=True)
class CarriedStyles:
    table: StyleTable
    layers: dict[str, Tensor]  # by their names in a network
    changes: Tensor | None  # (A, B, M), on the weights that they came from; None in an older run, which is trusted

    @classmethod
    def of(cls, network: Network, table: StyleTable) -> "CarriedStyles":
        layers = {name: weight for name, weight in network.state_dict().items() if name.startswith("style.")}
        return cls(table, layers, _sampled(network)[1])

    def fidelity(self, network: Network) -> float:
        """The share of these styles' effect that the network's have: 1 for the same, 0 for none, less for another."""
        if self.changes is None:
            return 1
        logits, changes = _sampled(network)
        if changes.shape != self.changes.shape:  # sampled by a release with other traits or positions
            return 0
        # Squared differences between roots of probabilities, which is Hellinger's distance.
        plain, wanted, found = ((logits + change).softmax(-1).sqrt() for change in (0, self.changes, changes))
        error, effect = ((other - wanted).square().sum((1, 2)) for other in (found, plain))
        return float(1 - (error / (effect + 1e-9)).mean())

    def put_on(self, network: AnyNetwork) -> Network | None:
        """A copy of a standard network with these layers, or None if they do not fit it or no longer work on it."""
        if not isinstance(network, Network):
            return None
        styled = Network(dataclasses.replace(network.config, style_attributes=len(self.table.attributes))).eval()
        try:
            styled.load_state_dict(network.state_dict() | self.layers)
        except RuntimeError:  # another shape
            return None
        return styled if self.fidelity(styled) >= LEAST_FIDELITY else None


def styles_of_bundle(folder: Path) -> CarriedStyles | None:
    manifest = read_manifest(folder)
    if manifest.style is None:
        return None
    network = network_of_bundle(folder, with_style=True)
    assert isinstance(network, Network)
    return CarriedStyles.of(network, read_style_table(folder, manifest))
