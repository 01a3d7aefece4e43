import pytest
import torch

from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode, network_inputs
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.network import BoardBlock, Network
from train.kernels.network import FusedNetwork
from train.machine import Machine


def outputs_and_gradients(network, boards):
    inputs = network_inputs([encode(board, Conditions(mover_elo=1500)) for board in boards])
    outputs = network(*map(torch.from_numpy, inputs.values()))
    legal = torch.from_numpy(inputs["moves"][..., 0] != inputs["moves"][..., 1])
    heads = [outputs.policy[legal], outputs.after[legal], outputs.wdl, outputs.chances, outputs.think]
    torch.manual_seed(1)
    total = sum((head * torch.randn_like(head)).sum() for head in heads)
    names, parameters = zip(*network.named_parameters(), strict=True)
    gradients = dict(zip(names, torch.autograd.grad(total, parameters), strict=True))
    del gradients["pool_score.bias"]  # it cancels in a softmax, so its gradient is all rounding
    return dict(enumerate(heads)) | gradients


@pytest.mark.parametrize(
    ("threads", "precision", "tolerance"),
    [(1, "float32", 1e-3), (3, "float32", 1e-3), (1, "bfloat16", 0.15), (3, "int16", 0.15)],
)
def test_the_kernels_give_torchs_outputs_and_gradients(network, boards, threads, precision, tolerance):
    expected = outputs_and_gradients(network, boards)
    found = outputs_and_gradients(FusedNetwork(network, threads, precision), boards)
    errors = {name: ((found[name] - value).norm() / value.norm()).item() for name, value in expected.items()}
    assert {name: error for name, error in errors.items() if not error < tolerance} == {}


def test_a_shape_or_a_computer_that_they_do_not_suit_goes_without(network, monkeypatch):
    machine = Machine(device=torch.device("cpu"))
    assert machine.with_kernels(network).fused
    assert not machine.with_kernels(Network(NetworkConfig(width=40, heads=2))).fused
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CXX", raising=False)
    assert not machine.with_kernels(network).fused


def test_a_failing_compiler_is_reported_and_passed_over(monkeypatch, capsys):
    monkeypatch.setenv("CXX", "false")
    assert not Machine(device=torch.device("cpu")).with_kernels(Network(NetworkConfig(width=16, heads=1))).fused
    assert "did not build" in capsys.readouterr().err


@pytest.mark.parametrize(
    "edit",
    [
        lambda x, features: (x, features._replace(attack=0 * features.attack)),
        lambda x, features: (x.detach(), features),
    ],
    ids=["no attack messages", "no gradient to earlier layers"],
)
def test_an_edited_network_is_trained_in_torch_and_that_is_said(network, monkeypatch, capsys, edit):
    forward = BoardBlock.forward

    def edited(block, x, global_token, features):
        x, features = edit(x, features)
        return forward(block, x, global_token, features)

    monkeypatch.setattr(BoardBlock, "forward", edited)
    untrained = Network(network.config)
    assert not Machine(device=torch.device("cpu")).with_kernels(untrained).fused
    assert "disagree with the torch network" in capsys.readouterr().err
