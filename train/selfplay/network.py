"""The network's side of self-play: answering the search from torch, and learning from what the search found."""

import copy
from collections.abc import Sequence

import torch

from chess_gpt.core.encoding import Query, network_inputs
from chess_gpt.core.prediction import Prediction, split_batch
from chess_gpt.network.network import Network, Outputs
from train.losses import LOG_SUM_WEIGHT, Tensors, board_inputs, pick, to_device

RESULT_SHARE = 0.5  # of the evaluation's target; the search's value, less noisy but biased, makes up the rest
QUALITY_WEIGHT = 0.1


class Frozen:
    """A `Predict` function over a copy of the network as it is now."""

    def __init__(self, network: Network, device: torch.device) -> None:
        self.network, self._device = copy.deepcopy(network).to(device).eval(), device

    @torch.inference_mode()
    def __call__(self, queries: Sequence[Query]) -> list[Prediction]:
        outputs: Outputs = self.network(*board_inputs(to_device(dict(network_inputs(queries)), self._device)))
        heads = ("policy", "after", "wdl", "chances")
        return split_batch(queries, {name: getattr(outputs, name).cpu().numpy() for name in heads})


def search_loss(network: Network, batch: Tensors) -> torch.Tensor:
    """The policy learns the visits, and the value heads the result and the search's values."""
    outputs: Outputs = network(*board_inputs(batch))
    visits, log_sum = batch["policy"], outputs.move_logits.logsumexp(-1)
    move = log_sum - (visits * outputs.move_logits).sum(-1)
    chances = RESULT_SHARE * (1 - batch["outcome"]) + (1 - RESULT_SHARE) * batch["value"]
    value = (outputs.chances - chances).square() + (visits * (outputs.after - batch["after"]).square()).sum(-1)
    # A move that the search chose is a good one, so that the page does not mark it as a nerf.
    quality = -(visits * outputs.policy.log_softmax(-1)[..., 0]).sum(-1)
    result = -pick(outputs.wdl, batch["outcome"])
    return (move + value + result / 2 + QUALITY_WEIGHT * quality + LOG_SUM_WEIGHT * log_sum.square()).mean()
