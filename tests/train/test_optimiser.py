import copy

import pytest
import torch
from torch import nn

from train.optimiser import Optimiser
from train.shampoo import STEP_LENGTH


def new_layer():
    torch.manual_seed(0)
    return nn.Linear(16, 12)


def fit(layer, optimiser, steps, rate=0.01):
    """The last loss, on inputs that are mostly one constant vector, as the network's are."""
    truth = torch.randn(16, 12, generator=torch.Generator().manual_seed(1))
    for step in steps:
        signal = torch.randn(64, 16, generator=torch.Generator().manual_seed(step)) * torch.logspace(0, -1.5, 16)
        loss = (layer(signal + 2) - signal @ truth).square().mean()
        loss.backward()
        optimiser.step(rate * (1 - step / 200))
        layer.zero_grad()
    return loss.item()


def test_shampoo_learns_faint_inputs_beside_a_constant_in_shorter_steps_than_muon():
    def loss(method, rate):
        layer = new_layer()
        return fit(layer, Optimiser(layer, 0, method=method), range(200), rate)

    assert loss("shampoo", 0.03) < loss("muon", 0.03 * STEP_LENGTH) / 1.5


@pytest.mark.parametrize("method", ["muon", "shampoo"])
def test_a_saved_state_goes_on_to_the_very_same_weights(method):
    layer = new_layer()
    optimiser = Optimiser(layer, 0.03, method=method)
    fit(layer, optimiser, range(23))
    resumed = copy.deepcopy(layer)
    second = Optimiser(resumed, 0.03, method=method)
    second.load_state(copy.deepcopy(optimiser.state()))
    fit(layer, optimiser, range(23, 45))
    fit(resumed, second, range(23, 45))
    torch.testing.assert_close(resumed.state_dict(), layer.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize(("first", "then"), [("muon", "shampoo"), ("shampoo", "muon")])
def test_one_method_goes_on_from_the_state_of_the_other(first, then):
    layer = new_layer()
    optimiser, second = Optimiser(layer, 0, method=first), Optimiser(layer, 0, method=then)
    before = fit(layer, optimiser, range(10))
    second.load_state(optimiser.state())
    assert fit(layer, second, range(10, 200)) < before / 2
    assert second.state()["adam.0.step"] == 200


@pytest.mark.parametrize("method", ["muon", "shampoo"])
def test_the_state_of_other_matrices_is_refused(method):
    one = Optimiser(new_layer(), 0, method=method)
    two = Optimiser(nn.Sequential(new_layer(), nn.Linear(200, 40)), 0, method=method)
    for saved, resumed in ((one, two), (two, one)):
        with pytest.raises(RuntimeError, match="other matrices"):
            resumed.load_state(saved.state())


def test_shampoo_leaves_a_matrix_with_no_gradient_alone_and_passes_on_one_that_is_not_finite():
    layer = new_layer()
    optimiser, before = Optimiser(layer, 0, method="shampoo"), layer.weight.clone()
    optimiser.step(0.1)
    assert torch.equal(layer.weight, before)
    layer.weight.grad = torch.full_like(before, torch.nan)
    optimiser.step(0.1)
    assert layer.weight.isnan().all()
