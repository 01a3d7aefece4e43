import pytest
import torch

from chess_gpt.network.features import SQUARE_FEATURES
from train.kernels.library import Kernels, library_for
from train.machine import choose_machine


def product(features, weight, network):
    """Of (B, 64, SQUARE_FEATURES) and (SQUARE_FEATURES, C), by the layer that adds nothing else to it here."""
    size, width = len(features), network.config.width
    kernels = Kernels(library_for(network.config, "int16"), size, 1)
    kernels._positions.zero_()
    inputs, weights = [features, torch.zeros(size, width)], [torch.zeros(13 * 64, width), weight]
    return kernels.layer("embed", inputs, weights, [torch.empty(size, 64, width)])[0]


def test_numbers_far_below_the_unit_count_in_full_on_average(network):
    torch.manual_seed(0)
    features = torch.full((1000, 64, SQUARE_FEATURES), 5e-5)
    features[:, 0, 0] = 1 + torch.rand(1000)
    found = product(features, torch.ones(SQUARE_FEATURES, network.config.width), network)
    assert found[:, 1:].mean().item() == pytest.approx(5e-5 * SQUARE_FEATURES, rel=0.1)


@pytest.mark.parametrize("value", [0, 1e-12, -1, 3e15])
def test_a_sum_of_the_largest_products_does_not_overflow(network, value):
    features = torch.full((1, 64, SQUARE_FEATURES), float(value))
    weight = torch.full((SQUARE_FEATURES, network.config.width), 7.0)
    torch.testing.assert_close(product(features, weight, network), features @ weight, rtol=1e-3, atol=0)


def test_a_weight_that_is_not_finite_is_not_hidden(network):
    weight = torch.ones(SQUARE_FEATURES, network.config.width)
    weight[3, 5] = torch.nan
    assert product(torch.ones(1, 64, SQUARE_FEATURES), weight, network)[..., 5].isnan().all()


@pytest.mark.parametrize(
    ("has", "bf16", "precision"),
    [
        (["avx2"], None, "int16"),
        (["avx2"], False, "float32"),
        (["avx2", "avx512_f"], None, "float32"),
        (["avx2", "avx512_f", "avx512_bf16"], None, "bfloat16"),
        ([], None, "float32"),
    ],
)
def test_it_is_chosen_where_it_is_fastest_unless_a_precision_is_named(network, monkeypatch, has, bf16, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(has, True))
    machine = choose_machine("cpu", bf16=bf16)
    assert machine.precision != "int16"
    assert machine.with_kernels(network).precision == precision
