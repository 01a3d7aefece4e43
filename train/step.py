"""One step of training, as fast as the machine allows: precision, compiling, and gradients shared among processes."""

import itertools
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

from chess_gpt.core.errors import UserError
from train import cluster
from train.dataset.buffers import Batch
from train.losses import Tensors, to_device
from train.machine import Machine
from train.optimiser import Optimiser
from train.options import DEFAULT_OPTIMISER

GRADIENTS_WAIT = timedelta(hours=1)  # for a process that is still compiling
Loss = Callable[[Any, Tensors], Tensor]  # (network, batch)


class BatchSource(Protocol):
    def __getitem__(self, step: int, /) -> Batch: ...


def _ignore_ctrl_c(_worker: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def batches_from(source: BatchSource, step: int, machine: Machine) -> Iterator[Tensors]:
    if not machine.workers:
        return (to_device(source[at], machine.device) for at in itertools.count(step))
    loader: DataLoader[Tensors] = DataLoader(
        source,  # type: ignore[arg-type]
        batch_size=None,
        sampler=range(step, 2**62),
        num_workers=machine.workers,
        prefetch_factor=4,
        pin_memory=machine.device.type == "cuda",
        worker_init_fn=_ignore_ctrl_c,
    )
    return (to_device(batch, machine.device) for batch in loader)


@contextmanager
def _naming_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # Only on CUDA does torch have a class for it.
        if not re.search("out of memory|not enough memory|can't allocate memory", str(error)):
            raise
        raise UserError("A batch does not fit in memory. Lower --batch, or choose a smaller --preset.") from error


class _Objective(nn.Module):
    """The network with its loss, so that the two compile as one graph."""

    def __init__(self, network: nn.Module, loss: Loss, machine: Machine) -> None:
        super().__init__()
        self.network, self.loss, self.machine = network, loss, machine

    def forward(self, batch: Tensors) -> Tensor:
        with torch.autocast(self.machine.device.type, torch.bfloat16, enabled=self.machine.bf16):
            return self.loss(self.network, batch)


class Stepper:
    def __init__(
        self, network: nn.Module, loss: Loss, machine: Machine, weight_decay: float, method: str = DEFAULT_OPTIMISER
    ) -> None:
        self.network, self.machine = network.to(machine.device).train(), machine
        self.optimiser = Optimiser(network, weight_decay, torch.bfloat16 if machine.bf16 else torch.float32, method)
        self._plain = _Objective(network, loss, machine)
        self._objective: nn.Module = self._plain

    @_naming_lack_of_memory()
    def prepare(self, batch: Tensors) -> None:
        """Compile, on a batch of the shape that all will have, without changing the weights."""
        if self.machine.compiled:
            # A small network's kernels finish faster than Python launches them; CUDA graphs launch them all at once.
            graphs = self.machine.device.type == "cuda" and cluster.ranks() == 1
            compiled: Any = torch.compile(self._plain, dynamic=False, mode="reduce-overhead" if graphs else None)
            try:
                compiled(batch).backward()
                self._objective = compiled
            except torch._dynamo.exc.TorchDynamoException as error:
                cause = str(error).strip().splitlines()[0]
                print(f"Compiling failed ({cause}); training goes on without it, more slowly.", file=sys.stderr)
            self.network.zero_grad()
        if cluster.ranks() > 1:
            group = torch.distributed.new_group(
                None, GRADIENTS_WAIT, "nccl" if self.machine.device.type == "cuda" else "gloo"
            )
            self._objective = DistributedDataParallel(self._objective, process_group=group)

    @_naming_lack_of_memory()
    def step(self, batch: Tensors, rate: float) -> Tensor:
        """Returns the loss, still on the device: reading it would make the CPU wait for the GPU."""
        loss: Tensor = self._objective(batch)
        loss.backward()
        self.optimiser.step(rate)
        self.network.zero_grad()
        return loss.detach().clone()
