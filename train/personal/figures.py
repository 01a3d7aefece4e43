"""How much better a fine-tuned network predicts a player than the one that it began as."""

from typing import NamedTuple

import numpy as np
import torch

from chess_gpt.evaluate.intervals import Estimate, ratio
from chess_gpt.evaluate.report import table
from chess_gpt.network.network import Network
from train.dataset.batches import measuring_batches
from train.dataset.tables import Array
from train.losses import board_inputs, to_device
from train.personal.loss import OPENING_PLIES
from train.personal.players import PlayerGames

BATCH = 256


class Gain(NamedTuple):
    """The share of the player's moves that were the likeliest, and its rise."""

    moves: int
    before: float
    after: float
    rise: Estimate


@torch.no_grad()
def _hits(network: Network, games: PlayerGames) -> Array:
    device, hits = next(network.parameters()).device, []
    for batch in (to_device(batch, device) for batch in measuring_batches(games.positions().rows(), BATCH)):
        hits.append((network(*board_inputs(batch)).move_logits.argmax(-1) == batch["played"]).cpu().numpy())
    return np.concatenate(hits).astype(np.int64)


def gains(start: Network, tuned: Network, games: PlayerGames) -> dict[str, Gain]:
    """For the opening and for the rest, where each has any moves."""
    before, after, (_, game, ply) = _hits(start, games), _hits(tuned, games), games.positions()
    return {
        name: Gain(
            int(at.sum()),
            float(before[at].mean()),
            float(after[at].mean()),
            ratio(np.bincount(game, (after - before) * at), np.bincount(game, at)),
        )
        for name, at in (("First five moves", ply < OPENING_PLIES), ("Later moves", ply >= OPENING_PLIES))
        if at.any()
    }


def describe_gains(found: dict[str, Gain], start_name: str) -> list[str]:
    rows = [
        (part, f"{gain.moves:,}", f"{gain.before:.1%}", f"{gain.after:.1%}", f"{gain.rise.map(lambda x: 100 * x):+.1f}")
        for part, gain in found.items()
    ]
    return table(("", "Moves", start_name, "The bot", "Points gained [95% interval]"), rows)
