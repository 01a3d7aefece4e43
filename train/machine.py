"""Where and how a run computes: the device, its precision, the compiler, and the processes that load for it."""

import ctypes
import platform
from dataclasses import dataclass

import torch

from chess_gpt.core.errors import UserError
from chess_gpt.core.programs import COMPILER
from chess_gpt.evaluate.workers import available_cores
from train import cluster
from train.dataset.buffers import Loaders
from train.devices import choose_device, device_name, has_bfloat16

MOST_WORKERS = 4
_DEFAULT_THREADS = torch.get_num_threads()


@dataclass(frozen=True, kw_only=True)
class Machine:
    device: torch.device
    reason: str = "as asked"  # for the choice of device
    threads: int = 1
    bf16: bool = False
    compiled: bool = False  # by torch.compile
    workers: int = 0  # processes that load batches for this one

    @property
    def loaders(self) -> Loaders:
        return Loaders(cluster.rank(), cluster.ranks(), self.workers)

    def __str__(self) -> str:
        ways = ["bfloat16" if self.bf16 else "float32", *["compiled"] * self.compiled]
        ways += [f"{cluster.ranks()} processes"] * (cluster.ranks() > 1)
        return f"{device_name(self.device)} ({', '.join(ways)})"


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
    cuda = chosen.type == "cuda"
    if cuda:
        torch.cuda.set_device(chosen)
    torch.set_num_threads(threads or _DEFAULT_THREADS)
    _keep_freed_memory()
    # On a CPU a batch costs under 1% of its step. With CUDA, several processes must work ahead.
    workers = max(1, min(MOST_WORKERS, available_cores() // torch.cuda.device_count() - 1)) if cuda else 0
    # Under torchrun all must compute alike, or their weights would drift apart.
    on_gpu, in_bf16, loading = cluster.gather([cuda, has_bfloat16(chosen) if bf16 is None else bf16, workers])
    if any(on_gpu) and not all(on_gpu):
        whose = (
            f"Process {on_gpu.index(0)} would train on the CPU" if cuda else f"This process would use the CPU, {reason}"
        )
        raise UserError(f"{whose}, while others have GPUs. Start one process for each GPU, or give all --device cpu.")
    return Machine(
        device=chosen,
        reason=reason,
        threads=torch.get_num_threads(),
        bf16=all(in_bf16),
        compiled=compiled and can_compile(chosen),
        workers=int(min(loading)),
    )
