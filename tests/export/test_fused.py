import random

import chess
import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from chess_gpt.core.conditions import Conditions, TimeControl
from chess_gpt.core.encoding import encode, network_inputs
from chess_gpt.core.prediction import OUTPUT_NAMES
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.network import Network
from chess_gpt.network.samples import sample_queries
from chess_gpt.network.style import Hidden
from export import bundling
from export.fused.network import fused_graph
from export.graph import NEWEST_IR_VERSION, OPSET
from export.quantize import shrink
from tests.sample_games import random_game
from train.presets import PRESETS


def noisy(**config):
    """No layer is left at zero, where a fault could hide."""
    torch.manual_seed(0)
    network = Network(NetworkConfig(**config)).eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter.add_(0.05 * torch.randn_like(parameter))
    return network


@pytest.fixture(scope="module")
def inputs():
    """Wild positions, under conditions that are unknown, usual and past every limit."""
    rng, queries = random.Random(5), list(sample_queries())[:-1]
    for _ in range(4):
        board = chess.Board()
        for move in random_game(rng, 260).move_stack:
            conditions = Conditions(
                mover_elo=rng.choice([None, 1, 400, 1234, 2500, 3900]),
                opponent_elo=rng.choice([None, 300, 1500, 3300]),
                site=rng.choice([None, "lichess", "chess.com", "fide"]),
                time_control=rng.choice([None, TimeControl(60, 0), TimeControl(86_400, 30)]),
                clock_s=rng.choice([None, 0, 0.4, 53, 1e9]),
                winner=rng.choice([None, "mover", "draw", "opponent"]),
            )
            if rng.random() < 0.2:
                queries.append(encode(board, conditions))
            board.push(move)
    return network_inputs(queries)


@pytest.mark.parametrize(
    "config",
    [
        {},
        PRESETS["medium"].config,
        PRESETS["smoke"].config | {"attack_features": False, "gpt_depth": 3, "gpt_heads": 4, "expansion": 3},
    ],
)
def test_the_fused_graph_computes_what_torch_does(config, inputs):
    network, names = noisy(**config), [*OUTPUT_NAMES, *Hidden._fields]
    opsets = [onnx.helper.make_opsetid("", OPSET)]
    model = onnx.helper.make_model(fused_graph(network, names), opset_imports=opsets, ir_version=NEWEST_IR_VERSION)
    shrink(model)
    onnx.checker.check_model(model, full_check=True)
    found = onnxruntime.InferenceSession(model.SerializeToString()).run(names, inputs)
    outputs, hidden = network.unstyled(*map(torch.from_numpy, inputs.values()))
    hidden = hidden._replace(move_states=hidden.move_states - hidden.move_states.mean(-1, keepdim=True))
    for name, values in zip(names, found, strict=True):
        expected = getattr(outputs if name in OUTPUT_NAMES else hidden, name).numpy()
        np.testing.assert_allclose(values, expected, atol=2e-5 if "features" in name else 3e-4, rtol=1e-5, err_msg=name)


def add_a_weight(network):
    network.extra = torch.nn.Parameter(torch.zeros(1))


def replace_a_layer(network):
    network.pooled_mlp = torch.nn.Identity()


def change_only_the_code(network):
    network.context[1] = torch.nn.Tanh()


@pytest.mark.parametrize("change", [add_a_weight, replace_a_layer, change_only_the_code])
def test_only_a_network_that_was_changed_is_traced(change, monkeypatch):
    def traced(_network):
        raise NotImplementedError

    monkeypatch.setattr(bundling, "traced", traced)  # which takes long; the examples' tests run it
    network = noisy(**PRESETS["smoke"].config)
    assert bundling.checked_graph(network)[1] < 1e-4
    change(network)
    with pytest.raises(NotImplementedError):
        bundling.checked_graph(network)
