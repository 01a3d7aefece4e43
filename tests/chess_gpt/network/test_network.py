import chess
import pytest
import torch

from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode, network_inputs
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.features import FeatureExtractor
from chess_gpt.network.network import build_network
from train.presets import PRESETS


def inputs_of(boards):
    return [*map(torch.from_numpy, network_inputs([encode(board, Conditions()) for board in boards]).values())]


def test_the_attack_features_are_those_of_the_rules(boards):
    board, recent, _, state, conditions, moves = inputs_of(boards)
    for position, attack in zip(
        boards, FeatureExtractor(True)(board, recent, state, conditions, moves).attack, strict=True
    ):
        seen = position if position.turn else position.mirror()
        expected = [[source, target] for source in chess.SQUARES for target in sorted(seen.attacks(source))]
        assert attack[1].nonzero().tolist() == attack[0].T.nonzero().tolist() == expected


@torch.no_grad()
def test_a_position_is_judged_the_same_alone_and_padded_in_a_batch(network, boards):
    together = network(*inputs_of(boards))
    for row in range(0, len(boards), 9):
        alone, count = network(*inputs_of([boards[row]])), boards[row].legal_moves.count()
        torch.testing.assert_close(together.policy[row, :count], alone.policy[0], atol=1e-4, rtol=0)
        torch.testing.assert_close(together.wdl[row], alone.wdl[0], atol=1e-4, rtol=0)
        assert together.policy[row, :count].exp().sum().item() == pytest.approx(1, abs=1e-5)


def test_the_largest_preset_has_about_100m_parameters():
    network = build_network(NetworkConfig(**PRESETS["huge"].config))
    assert 80e6 < sum(parameter.numel() for parameter in network.parameters()) < 120e6
