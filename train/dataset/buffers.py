"""Batches by their step's number, cut from buffers that are each filled and shuffled at once.

Each process that loads, on each rank, fills buffers of its own, and so reads only its own groups of games. A buffer
depends only on its number. After a stop, the one in hand is filled again and entered at the same batch.
"""

import math
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from train.dataset.mixture import Mixture
from train.dataset.tables import Array

Batch = dict[str, Array]

BUFFER_POSITIONS = 1 << 19  # about 170 MB, from 30,000 games in 120 places


class Loaders(NamedTuple):
    """Who shares the work. Workers take the steps in turn, as those of torch's DataLoader do."""

    rank: int = 0
    ranks: int = 1
    workers: int = 0  # for each rank; with none, the process that trains also loads


ALONE = Loaders()


class Buffered(ABC):
    """`batches[step]` is this rank's share of that step's batch of `size` positions."""

    def __init__(self, mixture: Mixture, size: int, seed: int, loaders: Loaders) -> None:
        self.mixture, self.size, self.seed, self.loaders = mixture, size // loaders.ranks, seed, loaders
        self._turns = max(1, loaders.workers)
        each = mixture.mass / (loaders.ranks * self._turns)  # of a pass, which is cut into whole buffers
        self.buffer_batches = math.ceil(each / math.ceil(each / BUFFER_POSITIONS) / self.size)
        self.pass_steps = math.ceil(each / (self.buffer_batches * self.size) - 1e-9) * self.buffer_batches * self._turns
        self._held: tuple[int, Batch] | None = None
        self._coming: dict[int, Future[Batch]] = {}

    @abstractmethod
    def _fill(self, number: int) -> Batch:
        """`buffer_batches` batches, end to end."""

    def __getitem__(self, step: int) -> Batch:
        turn, worker = divmod(step, self._turns)
        filling, index = divmod(turn, self.buffer_batches)
        number = (filling * self._turns + worker) * self.loaders.ranks + self.loaders.rank
        if self._held is None or self._held[0] != number:
            self._held = None  # freed first
            self._held = number, self._coming.pop(number).result() if number in self._coming else self._fill(number)
            if self.loaders.workers:  # lest all workers stop to fill at once, and the GPU wait for them
                following, thread = number + self._turns * self.loaders.ranks, ThreadPoolExecutor(1)
                self._coming = {following: thread.submit(self._fill, following)}
                thread.shutdown(wait=False)
        buffer = self._held[1].items()
        return {name: rows.reshape(self.buffer_batches, -1, *rows.shape[1:])[index].copy() for name, rows in buffer}
