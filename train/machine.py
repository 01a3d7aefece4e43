"""Where and how a run computes: the device, its precision, the compiler, and the other processes under torchrun."""

import ctypes
import dataclasses
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
import torch.distributed as distributed
from torch import nn

from chess_gpt.core.programs import COMPILER
from chess_gpt.network.network import AnyNetwork, Network
from train.devices import choose_device, device_name, gains_by_int16, has_bfloat16
from train.kernels.check import check_kernels
from train.kernels.library import KernelError, Precision, has_kernels, library_for
from train.kernels.network import FusedNetwork

Module = TypeVar("Module", bound=nn.Module)

_DEFAULT_THREADS = torch.get_num_threads()


@dataclass(frozen=True, kw_only=True)
class Machine:
    device: torch.device
    reason: str = "as asked"  # for the choice of device
    threads: int = 1
    bf16: bool = False
    int16: bool = False  # which only the fused kernels can use
    compiled: bool = False  # by torch.compile
    fused: bool = False  # by the kernels of `train.kernels`, in its place
    rank: int = 0
    ranks: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the process that reports and writes."""
        return self.rank == 0

    @property
    def precision(self) -> Precision:
        return "bfloat16" if self.bf16 else "int16" if self.int16 and self.fused else "float32"

    @property
    def autocasts(self) -> bool:
        """The fused kernels do their own rounding."""
        return self.bf16 and not self.fused

    def agree(self, values: list[float]) -> list[float]:
        """The greatest of each value among all processes, so that all take the same next step."""
        if self.ranks == 1:
            return values
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX)
        return shared.tolist()

    def with_kernels(self, network: AnyNetwork) -> "Machine":
        """This machine with the fused kernels, if they serve it and compute this very network."""
        if not (self.device.type == "cpu" and isinstance(network, Network) and has_kernels(network.config)):
            return self
        fused = dataclasses.replace(self, fused=True, compiled=False)
        try:
            library_for(network.config, fused.precision)
            check_kernels(network)
        except KernelError as error:
            print(f"The fused kernels {error}; training goes on in torch, more slowly.", file=sys.stderr)
            return self
        # The kernels' threads take positions as they come free, so other work never holds one up for another.
        # What is left to torch is too small to share.
        torch.set_num_threads(1)
        return fused

    def fastest(self, network: Module) -> Module | FusedNetwork:
        """A network with the very same parameters."""
        if self.fused and isinstance(network, Network):
            return FusedNetwork(network, self.threads, self.precision)
        return network

    def __str__(self) -> str:
        ways = [self.precision, *["compiled"] * self.compiled, *["fused"] * self.fused]
        return f"{device_name(self.device)} ({', '.join(ways + [f'{self.ranks} processes'] * (self.ranks > 1))})"


def _keep_freed_memory() -> None:
    """Stop glibc from handing large blocks back to the kernel, which would clear them again at every step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mappings = -1, -4  # the parameter numbers in malloc.h
        ctypes.CDLL(None).mallopt(trim_threshold, 2_000_000_000)
        ctypes.CDLL(None).mallopt(most_mappings, 0)


def can_compile(device: torch.device) -> bool:
    """torch.compile needs a C++ compiler, and on a GPU also Triton, which torch brings only on Linux."""
    if device.type != "cpu" and platform.system() != "Linux":
        return False
    return bool(COMPILER.find() or COMPILER.find("cl"))


def choose_machine(
    device: str | None = None, *, bf16: bool | None = None, compiled: bool = False, threads: int | None = None
) -> Machine:
    """None takes a GPU if one works, bfloat16 or int16 where it is faster, and a thread for each core."""
    chosen, reason = choose_device(device)
    if chosen.type == "cuda":
        torch.cuda.set_device(chosen)
    torch.set_num_threads(threads or _DEFAULT_THREADS)
    _keep_freed_memory()
    return Machine(
        device=chosen,
        reason=reason,
        threads=torch.get_num_threads(),
        bf16=has_bfloat16(chosen) if bf16 is None else bf16,
        int16=bf16 is None and gains_by_int16(chosen),
        compiled=compiled and can_compile(chosen),
        rank=int(os.environ.get("RANK", 0)),
        ranks=int(os.environ.get("WORLD_SIZE", 1)),
    )


@contextmanager
def process_group(machine: Machine) -> Iterator[None]:
    """Join the other processes, if torchrun started any."""
    if machine.ranks == 1:
        yield
        return
    # The others wait while one process reads the games, which can take hours.
    distributed.init_process_group("nccl" if machine.device.type == "cuda" else "gloo", timeout=timedelta(days=1))
    try:
        yield
    finally:
        distributed.destroy_process_group()
