"""The network's side of self-play: answering the search from torch, and learning from what the search found."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor

from chess_gpt.core.encoding import Query, network_inputs
from chess_gpt.core.prediction import Prediction, split_batch
from chess_gpt.network.network import Network, Outputs
from chess_gpt.search.tree import SEARCH_CONFIG
from train.losses import LOG_SUM_WEIGHT, Tensors, board_inputs, pick, to_device
from train.machine import Machine

# The policy's logits learn ANCHOR_SHARE of the anchor's, plus AFTER_GAIN times `after`: about as sharp as before.
ANCHOR_SHARE, AFTER_GAIN = 0.6, 9
# Of squared errors: in a position's value, in each tried move's, and in the gaps between those, which choose the move.
VALUE_WEIGHT, AFTER_WEIGHT, GAP_WEIGHT = 8, 1.3, 7
UNTRIED_WEIGHT = 0.08  # holds `after` to the anchor's for the other moves
QUALITY_WEIGHT, WDL_WEIGHT = 0.2, 0.5
RESULT_SHARE = 0.5  # of the value's target, where there is no anchor


class Frozen:
    """A `Predict` function over a copy of the network as it is now."""

    def __init__(self, network: Network, machine: Machine) -> None:
        self.network, self._device = copy.deepcopy(network).to(machine.device).eval(), machine.device

    @torch.no_grad()
    def outputs(self, batch: Tensors) -> Outputs:
        outputs: Outputs = self.network(*board_inputs(batch))
        return outputs

    @torch.inference_mode()
    def __call__(self, queries: Sequence[Query]) -> list[Prediction]:
        outputs = self.outputs(to_device(dict(network_inputs(queries)), self._device))
        heads = ("policy", "after", "wdl", "chances")
        return split_batch(queries, {name: getattr(outputs, name).cpu().numpy() for name in heads})


def _value_loss(outputs: Outputs, batch: Tensors, value: Tensor) -> Tensor:  # value, and the result: (B,)
    """A search's values hold a share of `wdl`, which is taken out again so that `chances` stays on its own scale."""
    win, _, loss = outputs.wdl.exp().unbind(-1)
    shift = ((1 - SEARCH_CONFIG.chances_share) * (outputs.chances - (win - loss))).detach()
    tried = batch["policy"] > 0
    errors = tried * (outputs.after - (batch["after"] + shift[:, None]).clamp(-1, 1))  # (B, M)
    gaps = tried * (errors - errors.sum(-1, keepdim=True) / tried.sum(-1, keepdim=True))
    by_move = AFTER_WEIGHT * errors.square() + GAP_WEIGHT * gaps.square()
    return VALUE_WEIGHT * (outputs.chances - (value + shift).clamp(-1, 1)).square() + by_move.sum(-1)


def search_loss(network: Network, batch: Tensors, anchor: Frozen | None = None) -> Tensor:
    """The value heads learn the search's values, and the policy leans toward the moves that `after` then favours.

    A few visits are too noisy a target for the policy, as a few thousand results are for a trained value head. So with
    an `anchor`, the trained network that the run began with, all that the search does not improve on is held to that.
    """
    outputs: Outputs = network(*board_inputs(batch))
    legal, log_sum = batch["moves"][..., 0] != batch["moves"][..., 1], outputs.move_logits.logsumexp(-1)
    logits, qualities = (AFTER_GAIN * outputs.after.detach()).masked_fill(~legal, -1e4), outputs.policy.log_softmax(-1)
    if anchor:
        held, value = anchor.outputs(batch), batch["value"]
        logits = logits + ANCHOR_SHARE * held.move_logits
        quality = -(held.policy.softmax(-1) * qualities).sum(-1)
        untried = (legal & (batch["policy"] == 0)) * (outputs.after - held.after).square()
        rest = UNTRIED_WEIGHT * untried.sum(-1) - WDL_WEIGHT * (held.wdl.exp() * outputs.wdl).sum(-1)
    else:
        value = RESULT_SHARE * (1 - batch["outcome"]) + (1 - RESULT_SHARE) * batch["value"]
        quality = -qualities[..., 0]  # every move is a good one, so that the page marks none as a nerf
        rest = -WDL_WEIGHT * pick(outputs.wdl, batch["outcome"])
    move = log_sum + (logits.softmax(-1) * (QUALITY_WEIGHT * quality - outputs.move_logits)).sum(-1)
    return (move + _value_loss(outputs, batch, value) + rest + LOG_SUM_WEIGHT * log_sum.square()).mean()
