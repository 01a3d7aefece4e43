import random
from collections import Counter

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
from export import tracing
from export.graph import graph_of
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


def assert_same_outputs(network, inputs):
    model = graph_of(network)
    shrink(model)
    onnx.checker.check_model(model, full_check=True)
    found = onnxruntime.InferenceSession(model.SerializeToString()).run(OUTPUT_NAMES, inputs)
    outputs = network(*map(torch.from_numpy, inputs.values()))
    for name, values in zip(OUTPUT_NAMES, found, strict=True):
        np.testing.assert_allclose(values, getattr(outputs, name).numpy(), atol=3e-4, rtol=1e-5, err_msg=name)


@pytest.mark.parametrize("changes", [{}, {"attack_features": False, "depth": 1, "gpt_depth": 2, "gpt_heads": 4}])
def test_the_graph_computes_what_torch_does(changes, inputs):
    assert_same_outputs(noisy(**PRESETS["smoke"].config | changes), inputs)


def test_the_runtime_makes_one_operator_of_each_norm(tmp_path):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "optimised.onnx")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    onnxruntime.InferenceSession(graph_of(noisy(**PRESETS["smoke"].config)).SerializeToString(), options)
    operators = Counter(node.op_type for node in onnx.load(options.optimized_model_filepath).graph.node)
    # Three in the GPT, two in each block, one after the blocks and four for the moves; then the global token's.
    assert (operators["SimplifiedLayerNormalization"], operators["LayerNormalization"], operators["Pow"]) == (12, 3, 0)


def add_a_weight(network):
    network.extra = torch.nn.Parameter(torch.zeros(1))


def replace_a_layer(network):
    network.pooled_mlp = torch.nn.Identity()


def change_only_the_code(network):
    network.context[1] = torch.nn.Tanh()


def hook_a_layer_that_is_still_zero(network):
    network.pool_to_move.weight.zero_()
    network.pool_to_move.register_forward_hook(lambda _layer, _inputs, output: 2 * output)


@pytest.mark.parametrize(
    "change", [add_a_weight, replace_a_layer, change_only_the_code, hook_a_layer_that_is_still_zero]
)
def test_new_weights_need_no_new_trace_and_a_changed_network_does(change, inputs, monkeypatch):
    def trace(_network):
        raise NotImplementedError

    network = noisy(**PRESETS["smoke"].config)
    graph_of(network)
    monkeypatch.setattr(tracing, "trace", trace)  # which takes long; the examples' tests trace a changed network
    for parameter in network.parameters():
        parameter.add_(0.02 * torch.randn_like(parameter))
    assert_same_outputs(network, inputs)
    change(network)
    with pytest.raises(NotImplementedError):
        graph_of(network)
