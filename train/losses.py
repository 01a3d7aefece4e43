"""What training minimises, and the figures that validation reports."""

from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor

from chess_gpt.core.encoding import INPUT_NAMES
from chess_gpt.network.network import AnyNetwork, Network, Outputs
from train.dataset.buffers import Batch

Tensors = dict[str, Tensor]

# The move's cross-entropy has weight 1. Results are noisy and easy to memorise, so they count for little.
QUALITY_WEIGHT, VALUE_WEIGHT, RESULT_WEIGHT, THINK_WEIGHT, RANKING_WEIGHT = 0.4, 1.5, 0.2, 0.15, 0.15
LOG_SUM_WEIGHT = 1e-4  # holds the logits near zero, where bfloat16 can tell them apart
RANKING_SHARPNESS = 8  # a move that loses a third of the winning chances is then about 15 times less likely


def to_device(batch: Batch | Tensors, device: torch.device) -> Tensors:
    return {name: torch.as_tensor(values).to(device, non_blocking=True) for name, values in batch.items()}


def board_inputs(batch: Tensors) -> list[Tensor]:
    """The network's arguments, widened from the small types that batches travel in."""
    return [batch[name] if name == "conditions" else batch[name].int() for name in INPUT_NAMES]


def pick(values: Tensor, index: Tensor) -> Tensor:  # (B, N, ...), (B,) -> (B, ...)
    """`values[b, index[b]]`, or 0 where the index is -1. Unlike a gather, its gradient needs no scatter."""
    chosen = index[:, None] == torch.arange(values.shape[1], device=index.device)
    return (values * chosen.view(*chosen.shape, *[1] * (values.ndim - 2))).sum(1)


def squared_error(prediction: Tensor, target: Tensor) -> Tensor:
    """0 where the target is NaN."""
    return (prediction - target.nan_to_num()).square() * ~target.isnan()


def board_loss(outputs: Outputs, batch: Tensors) -> Tensor:
    played, log_sum = batch["played"], outputs.move_logits.logsumexp(-1)
    move = log_sum - pick(outputs.move_logits, played)
    quality = -pick(pick(outputs.policy, played).log_softmax(-1), batch["quality"])
    value = squared_error(outputs.chances, batch["chances"]) + squared_error(
        pick(outputs.after, played), batch["after"]
    )
    # In a puzzle, the position after the solution must rank above those after all other moves.
    padding = batch["moves"][..., 0] == batch["moves"][..., 1]
    ranks = (outputs.after * RANKING_SHARPNESS).masked_fill(padding, -1e4).log_softmax(-1)
    total = (
        move
        + QUALITY_WEIGHT * quality
        + VALUE_WEIGHT * value
        - RESULT_WEIGHT * pick(outputs.wdl, batch["outcome"])
        - THINK_WEIGHT * pick(outputs.think, batch["think"])
        - RANKING_WEIGHT * pick(ranks, played) * batch["solution"]
        + LOG_SUM_WEIGHT * log_sum.square()
    )
    return total.mean()


def _next_token_loss(logits: Tensor, batch: Tensors) -> Tensor:
    return F.cross_entropy(logits.flatten(0, 1).float(), batch["next"].flatten().long())


def loss_of(network: AnyNetwork, batch: Tensors) -> Tensor:
    if isinstance(network, Network):
        return board_loss(network(*board_inputs(batch)), batch)
    return _next_token_loss(network(batch["tokens"].int()), batch)


@torch.no_grad()
def validate(network: AnyNetwork, batches: Iterable[Batch]) -> dict[str, float]:
    """Cross-entropy and top-1 of the move (a plain GPT's token). No autocast: its ties would pass for hits."""
    device = next(network.parameters()).device
    count = loss = hits = valued = error = 0.0
    for batch in (to_device(batch, device) for batch in batches):
        if isinstance(network, Network):
            outputs: Outputs = network(*board_inputs(batch))
            logits, target = outputs.move_logits, batch["played"].long()
            error += squared_error(outputs.chances, batch["chances"]).sum().item()
            valued += (~batch["chances"].isnan()).sum().item()
        else:
            logits, target = network(batch["tokens"].int()).flatten(0, 1), batch["next"].flatten().long()
        count += len(target)
        loss += F.cross_entropy(logits, target, reduction="sum").item()
        hits += (logits.argmax(-1) == target).sum().item()
    figures = {"cross_entropy": loss / count, "top1": hits / count}
    return figures | ({"chances_error": (error / valued) ** 0.5} if valued else {})
