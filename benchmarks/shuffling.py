"""What the loader's bounded buffer costs in validation loss, beside a full shuffle of the same games.

    python -m benchmarks.shuffling TRAIN VALID [--positions 1000000] [--seeds 0 1] [--only full buffer sorted]

full    draws positions evenly from all the games, and shuffles them all at once in memory
buffer  is the loader of `train`, on the games in the file's order
sorted  is that loader, with each game filed under whichever of its players has more games

For one seed, all start from the same weights. They are measured on the same positions.
"""

import argparse
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.network import build_network
from train.dataset.batches import Batches, measured_rows, measuring_batches
from train.dataset.buffers import Batch
from train.dataset.mixture import LAPS, Drawn, Mixture, Weighted
from train.dataset.preparing import load_shards
from train.dataset.selection import Rules, select
from train.dataset.tables import joined, records_of
from train.loop import Schedule, fit
from train.losses import loss_of, to_device, validate
from train.machine import choose_machine
from train.options import PLAYER_CAP
from train.presets import PRESETS

BATCH, VALIDATION_POSITIONS = 256, 20_000


class Everything(Mixture):
    def __init__(self, games: Weighted) -> None:
        super().__init__([games])
        self.games = games

    def draw(self, number: int, count: int, seed: int = 0, spacing: float = LAPS) -> Iterator[Drawn]:
        yield self.games.at((np.arange(count) + np.random.default_rng(seed).random(count)) / count)


def full_shuffle(games: Weighted, positions: int, seed: int) -> Batches:
    batches = Batches(Everything(games), BATCH, seed)
    batches.buffer_batches = -(-positions // BATCH)
    return batches


def by_player(games: Weighted) -> Weighted:
    _, player, counts = np.unique(records_of(games.table)["player"], return_inverse=True, return_counts=True)
    order = np.argsort(player[np.arange(len(player)), counts[player].argmax(1)], kind="stable")
    return Weighted(games.table.take(order), games.weights[order])


def trained(batches: Batches, valid: list[Batch], preset: str, positions: int, seed: int) -> dict[str, float]:
    torch.manual_seed(seed)
    machine, network = choose_machine(threads=1), build_network(NetworkConfig(**PRESETS[preset].config))
    with tempfile.TemporaryDirectory() as folder:
        glance = partial(validate, network, valid[:1])
        fit(network, loss_of, batches, glance, Schedule(positions=positions, batch=BATCH), machine, Path(folder))
    with torch.no_grad():
        losses = [loss_of(network, to_device(batch, machine.device)).item() for batch in valid]
    return validate(network, valid) | {"all_heads": fmean(losses, [len(batch["played"]) for batch in valid])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    orders = ["full", "buffer", "sorted"]
    parser.add_argument("train", type=Path)
    parser.add_argument("valid", type=Path)
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--preset", choices=PRESETS, default="smoke")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--only", nargs="+", choices=orders, default=orders)
    args = parser.parse_args()

    selection = select([load_shards([args.train])], Rules(player_cap=PLAYER_CAP), valid=load_shards([args.valid]))
    (source,) = selection.train.sources
    groups = [source.group(number) for number in range(len(source.masses))]
    games = Weighted(joined(group.table for group in groups), np.concatenate([group.weights for group in groups]))
    valid = measuring_batches(measured_rows(selection.held_out, VALIDATION_POSITIONS), BATCH)
    print(f"{len(games.table):,} games; validating on {sum(len(batch['played']) for batch in valid):,} positions")
    for seed in args.seeds:
        for order in args.only:
            if order == "full":
                batches = full_shuffle(games, args.positions, seed)
            else:
                batches = Batches(Mixture([by_player(games)]) if order == "sorted" else selection.train, BATCH, seed)
            figures = trained(batches, valid, args.preset, args.positions, seed)
            print(
                f"{order}, seed {seed}:",
                ", ".join(f"{name} {value:.4f}" for name, value in figures.items()),
                flush=True,
            )


if __name__ == "__main__":
    main()
