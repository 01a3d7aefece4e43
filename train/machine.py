"""Where and how a run computes: the device, its precision, the compiler, and the other processes under torchrun."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

import torch
import torch.distributed as distributed

from chess_gpt.core.programs import COMPILER
from train.devices import choose_device, device_name, has_bfloat16

_DEFAULT_THREADS = torch.get_num_threads()


@dataclass(frozen=True, kw_only=True)
class Machine:
    device: torch.device
    reason: str = "as asked"  # for the choice of device
    threads: int = 1
    bf16: bool = False
    compiled: bool = False  # by torch.compile
    rank: int = 0
    ranks: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the process that reports and writes."""
        return self.rank == 0

    def agree(self, values: list[float]) -> list[float]:
        """The greatest of each value among all processes, so that all take the same next step."""
        if self.ranks == 1:
            return values
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX)
        return shared.tolist()

    def __str__(self) -> str:
        ways = ["bfloat16" if self.bf16 else "float32", *["compiled"] * self.compiled]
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
    """None takes a GPU if one works, bfloat16 where it is faster, and a thread for each core."""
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
