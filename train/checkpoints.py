"""A run's checkpoint, as safetensors. Nothing is unpickled."""

import dataclasses
import json
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from torch import Tensor, nn

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import atomic_file
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.loading import network_of
from chess_gpt.network.migration import current_weights
from chess_gpt.network.network import AnyNetwork
from train.progress import Progress, open_checkpoint
from train.runs import CHECKPOINT, read_run


class Checkpoint(NamedTuple):
    weights: dict[str, Tensor]
    optimiser: dict[str, Tensor]
    progress: Progress


def save_checkpoint(folder: Path, network: nn.Module, optimiser_state: dict[str, Tensor], progress: Progress) -> None:
    """Replace the run's checkpoint in one step. If that fails, the one before is still there."""
    parts = {"weights": network.state_dict(), "optimiser": optimiser_state}
    tensors = {f"{part}/{name}": value.cpu().contiguous() for part in parts for name, value in parts[part].items()}
    try:
        with atomic_file(folder / CHECKPOINT) as partial:
            partial.write_bytes(safetensors.torch.save(tensors, {"progress": json.dumps(dataclasses.asdict(progress))}))
    except OSError as error:
        raise UserError(
            f"The checkpoint could not be written to {folder}: {error.strerror}. The last one is kept: "
            "make room, then run again with --resume."
        ) from error


def load_checkpoint(folder: Path) -> Checkpoint:
    if not (folder / CHECKPOINT).is_file():
        raise UserError(f"The run {folder} has no checkpoint yet. Train it further with `chess-gpt train --resume`.")
    parts: dict[str, dict[str, Tensor]] = {"weights": {}, "optimiser": {}}
    with open_checkpoint(folder, "pt") as (progress, file):
        for key in file.keys():  # noqa: SIM118 (it is not a dict)
            part, _, name = key.partition("/")
            parts[part][name] = file.get_tensor(key).clone()  # a copy frees the file, to be replaced
    return Checkpoint(current_weights(parts["weights"]), parts["optimiser"], progress)


def network_of_run(folder: Path) -> AnyNetwork:
    return network_of(read_run(folder).config, load_checkpoint(folder).weights, folder)


def misfit(folder: Path) -> UserError:
    return UserError(
        f"The checkpoint in {folder} does not fit, as the model or the games that it started from have changed. "
        "Resume with the same ones, or train afresh with another --out."
    )


def check_resumable(folder: Path, config: NetworkConfig) -> None:
    """Call it before rewriting a run's files, which would otherwise no longer describe its checkpoint."""
    if (folder / CHECKPOINT).exists() and NetworkConfig.from_json(read_run(folder).config) != config:
        raise misfit(folder)
