import torch

from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.network import Network
from train import revival
from train.checkpoints import network_of_run
from train.dataset.batches import Batches
from train.dataset.preparing import load_shards
from train.dataset.selection import Rules, select
from train.losses import to_device
from train.presets import PRESETS


def positions(games_file):
    mixture = select([load_shards([games_file])], Rules()).train
    return to_device(Batches(mixture, 512)[0], torch.device("cpu"))


def firing_shares(network, batch):
    """Of each unit: the share of positions in which it fires on any square or move."""
    outputs = [output for _, _, output in revival.relu_layers(network, batch)]
    return [(each > 0).view(len(each), -1, each.shape[-1]).any(1).float().mean(0) for each in outputs]


def test_dead_units_come_back_and_lively_ones_are_left_alone(games_file):
    torch.manual_seed(0)
    network, batch = Network(NetworkConfig(**PRESETS["smoke"].config)), positions(games_file)
    layer = network.head_input
    with torch.no_grad():
        layer.bias[:10], layer.bias[10:] = -2, 2
    before = layer.weight.clone()
    assert firing_shares(network, batch)[-1].tolist() == [0] * 10 + [1] * 38
    for _ in range(6):
        revival.revive(network, batch)
    assert torch.equal(layer.weight[10:], before[10:])
    assert all(shares.min() > 0.01 for shares in firing_shares(network, batch))


def test_a_run_leaves_no_layer_with_many_dead_units(tiny_run, games_file):
    layers = firing_shares(network_of_run(tiny_run), positions(games_file))
    assert len(layers) == 10  # the GPT's, the context's, two in each block, two for the moves, and two at the top
    assert all((shares == 0).float().mean() < 0.05 for shares in layers)
