"""How much of a network does any work, on the positions that `chess-gpt eval moves` counts.

    python -m benchmarks.network_use GAMES [--model default]

A ReLU unit is dead if it fires for none of about 2,000 of them. What the GPT adds is what is lost when each position
gets another game's tokens.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.network import Network
from train.dataset.batches import measured_rows, measuring_batches
from train.dataset.buffers import Batch
from train.dataset.mixture import Weighted
from train.dataset.preparing import load_shards
from train.dataset.shards import take_games
from train.losses import to_device, validate
from train.revival import relu_layers

BATCH, FIRING_POSITIONS = 128, 2000


def fired(network: Network, batches: list[Batch]) -> dict[str, torch.Tensor]:
    """For each layer that a ReLU follows, whether each of its units ever fires."""
    names = {id(weight): name.removesuffix(".weight") for name, weight in network.named_parameters()}
    layers: dict[str, torch.Tensor] = {}
    for batch in batches:
        for _, weight, output in relu_layers(network, to_device(batch, torch.device("cpu"))):
            name = names[id(weight)]
            layers[name] = (output > 0).flatten(0, -2).any(0) | layers.get(name, False)
    return layers


def with_other_tokens(batches: list[Batch]) -> list[Batch]:
    """Positions come in the order of their games, so each gets the tokens of the one half the file away."""
    tokens = np.concatenate([batch["tokens"] for batch in batches])
    others = np.split(np.roll(tokens, len(tokens) // 2, 0), np.cumsum([len(batch["tokens"]) for batch in batches[:-1]]))
    return [batch | {"tokens": other} for batch, other in zip(batches, others, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("--model", default="default")
    args = parser.parse_args()

    network = network_of_bundle(args.model)
    if not isinstance(network, Network):
        parser.error("A plain GPT has nothing but its tokens to go by.")
    shards = load_shards([args.games])
    count = sum(shard.games for shard in shards)
    games = Weighted(take_games(shards, np.arange(count)), np.ones((count, 2)))

    few = measuring_batches(measured_rows(games, FIRING_POSITIONS), BATCH)
    print(f"Dead units, over {sum(len(batch['played']) for batch in few):,} positions")
    for name, units in fired(network, few).items():
        print(f"  {name}: {int((~units).sum())} of {len(units)}")

    every = measuring_batches(measured_rows(games, games.positions), BATCH)
    print(f"Predicting {sum(len(batch['played']) for batch in every):,} moves")
    for name, batches in (("its own tokens", every), ("another game's", with_other_tokens(every))):
        figures = validate(network, batches)
        print(f"  {name}: top-1 {figures['top1']:.1%}, cross-entropy {figures['cross_entropy']:.4f}")


if __name__ == "__main__":
    main()
