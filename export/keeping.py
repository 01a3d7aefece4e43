"""What a bundle holds that other weights may keep."""

from pathlib import Path

import safetensors.torch
import torch

from chess_gpt.bundle.manifest import WEIGHTS, read_file, read_manifest
from chess_gpt.core.errors import UserError
from chess_gpt.network.carrying import CarriedStyles, styles_of_bundle
from chess_gpt.network.migration import current_weights
from chess_gpt.network.network import AnyNetwork
from export.quantize import on_byte_grid


def rounded_weights(network: AnyNetwork) -> dict[str, torch.Tensor]:
    """As a bundle stores them."""
    weights = {name: value.cpu().half().contiguous() for name, value in network.state_dict().items()}
    for name, value in weights.items():
        if name.startswith("style.") and value.ndim == 2:  # every first game downloads these, and few use them
            weights[name] = torch.from_numpy(on_byte_grid(value.float().numpy())).half()
    return weights


def holds_weights(folder: Path, network: AnyNetwork, *, with_style: bool = False) -> bool:
    """Compares tensors, since a file of an older format has other names for the same ones."""
    try:
        stored = current_weights(safetensors.torch.load(read_file(folder, read_manifest(folder), WEIGHTS)))
    except (UserError, safetensors.SafetensorError):
        return False
    held, given = (
        {name: value for name, value in weights.items() if with_style or not name.startswith("style.")}
        for weights in (stored, rounded_weights(network))
    )
    return held.keys() == given.keys() and all(torch.equal(held[name], given[name]) for name in held)


def held_styles(folder: Path) -> CarriedStyles | None:
    """None also if the folder holds no whole bundle, since exporting again is how one is mended."""
    try:
        return styles_of_bundle(folder)
    except UserError:
        return None
