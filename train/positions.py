"""The loader as torch's `IterableDataset`, which `chess_gpt.position_dataset` gives to researchers."""

from collections.abc import Iterator

import torch
import torch.distributed as distributed
from torch.utils.data import IterableDataset, get_worker_info

from chess_gpt.core.encoding import INPUT_NAMES
from train.dataset.batches import Batches
from train.dataset.buffers import Loaders
from train.dataset.mixture import Mixture
from train.losses import Tensors, board_inputs, to_device


class PositionDataset(IterableDataset[tuple[Tensors, Tensors]]):
    """Yields batches, as inputs and targets, for about one pass. Each rank and each worker reads its own games."""

    def __init__(self, mixture: Mixture, batch_size: int, seed: int, augment: bool) -> None:
        self.mixture, self.batch_size, self.seed, self.augment, self.epoch = mixture, batch_size, seed, augment, 0
        joined = distributed.is_available() and distributed.is_initialized()
        self.rank, self.ranks = (distributed.get_rank(), distributed.get_world_size()) if joined else (0, 1)

    def set_epoch(self, epoch: int) -> None:
        """As with `DistributedSampler`: each epoch has an order of its own."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[tuple[Tensors, Tensors]]:
        worker = get_worker_info()
        loaders = Loaders(self.rank, self.ranks, worker.num_workers if worker else 0)
        batches = Batches(self.mixture, self.batch_size * self.ranks, self.seed, loaders, augment=self.augment)
        steps = range(self.epoch * batches.pass_steps, (self.epoch + 1) * batches.pass_steps)
        for step in steps[worker.id :: worker.num_workers] if worker else steps:
            batch = to_device(batches[step], torch.device("cpu"))
            targets = {name: batch[name].long() for name in ("played", "quality", "outcome", "think")}
            targets |= {name: batch[name] for name in ("chances", "after")}
            yield dict(zip(INPUT_NAMES, board_inputs(batch), strict=True)), targets
