"""What the moves so far add to the board: one network, trained three times on the same positions in the same order.

    python benchmarks/history.py games.pgn.zst valid.pgn.zst [--positions 1000000] [--preset default] [--threads 1]

An input is taken away by giving it, in training and in measuring, the value that it has before any move is played.
The figures are by the method of `eval moves`, and each difference is paired by game.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from chess_gpt.core.encoding import NO_SQUARE, STATE_FIELDS
from chess_gpt.core.vocab import START_ID
from chess_gpt.evaluate.intervals import ratio
from chess_gpt.evaluate.moves import FIRST_PLY, PLY_STEP
from chess_gpt.evaluate.report import table
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.network import Network
from train.dataset.batches import Batch, Batches, measuring_batches
from train.dataset.filters import Filters
from train.dataset.mixture import Mixture, Rows
from train.dataset.rows import Array
from train.dataset.selection import select
from train.dataset.shards import Shard, load_shards
from train.loop import Schedule, fit
from train.losses import board_inputs, loss_of, to_device
from train.machine import choose_machine
from train.presets import PRESETS
from train.step import BatchSource

TAKEN_AWAY = {"Board, last plies and GPT": (), "Board and last plies": ("tokens",), "Board": ("tokens", "recent")}


def without(batch: Batch, inputs: tuple[str, ...]) -> Batch:
    if "tokens" in inputs:
        batch["tokens"][:] = START_ID
    if "recent" in inputs:
        batch["recent"][:] = (NO_SQUARE, NO_SQUARE, 0)
        batch["state"][:, STATE_FIELDS.index("repetitions")] = 0
    return batch


@dataclass(frozen=True)
class Blanked:
    batches: BatchSource
    inputs: tuple[str, ...]

    def __getitem__(self, step: int) -> Batch:
        return without(self.batches[step], self.inputs)


def counted_rows(shard: Shard) -> Rows:
    plies = [np.arange(FIRST_PLY, length, PLY_STEP) for length in shard.games["plies"]]
    return Rows(shard, np.repeat(np.arange(len(plies)), list(map(len, plies))), np.concatenate(plies))


def train_and_measure(mixture: Mixture, rows: Rows, inputs: tuple[str, ...], args: argparse.Namespace) -> Array:
    """(2, games): each game's hits, and its summed cross-entropy."""
    torch.manual_seed(args.seed)
    network = Network(NetworkConfig(**PRESETS[args.preset].config))
    machine = choose_machine(threads=args.threads).with_kernels(network)
    schedule = Schedule(positions=args.positions)
    with tempfile.TemporaryDirectory() as folder:
        batches = Blanked(Batches(mixture, schedule.batch, args.seed), inputs)
        fit(network, loss_of, batches, dict, schedule, machine, Path(folder))
    figures, fastest = [], machine.fastest(network)
    with torch.no_grad():
        for batch in (to_device(without(each, inputs), machine.device) for each in measuring_batches([rows], 256)):
            logits, played = fastest(*board_inputs(batch)).move_logits, batch["played"].long()
            losses = torch.nn.functional.cross_entropy(logits, played, reduction="none")
            figures.append(torch.stack([logits.argmax(-1) == played, losses]).cpu().numpy())
    return np.array([np.bincount(rows.game, values) for values in np.hstack(figures)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("valid", type=Path)
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--preset", default="default", choices=[name for name in PRESETS if "plain" not in name])
    parser.add_argument("--threads", type=int)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    games, valid = load_shards([args.games, args.valid])
    rows = counted_rows(valid)
    with tempfile.TemporaryDirectory() as scratch:
        mixture = select([[games]], Filters(), Path(scratch), player_cap=1000, hold_out=False).train
        sums = {name: train_and_measure(mixture, rows, inputs, args) for name, inputs in TAKEN_AWAY.items()}
    counts, (board_hits, board_losses) = np.bincount(rows.game), sums["Board"]
    lines = [
        (
            name,
            f"{ratio(hits, counts).value:.1%}",
            f"{ratio(losses, counts).value:.3f}",
            f"{ratio(100 * (hits - board_hits), counts):+.1f}",
            f"{ratio(losses - board_losses, counts):+.3f}",
        )
        for name, (hits, losses) in sums.items()
    ]
    print(
        *table(("Inputs", "Top-1", "Cross-entropy", "Points over the board", "Cross-entropy over it"), lines), sep="\n"
    )


if __name__ == "__main__":
    main()
