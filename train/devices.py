"""Choosing the device to train on, and saying why."""

import os
import shutil
from typing import NamedTuple

import torch

from chess_gpt.core.encoding import network_inputs
from chess_gpt.core.errors import UserError
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.network import Network
from chess_gpt.network.samples import sample_queries
from train.optimiser import Optimiser


class Choice(NamedTuple):
    device: torch.device
    reason: str


def _failure_on(device: torch.device) -> str | None:
    """Why a training step fails there, if it does. torch also lists cards too old for its build to run on."""
    inputs = network_inputs([next(sample_queries())]).values()
    try:
        with torch.random.fork_rng(devices=[]):
            network = Network(NetworkConfig()).to(device)
        loss = network(*(torch.from_numpy(values).to(device) for values in inputs)).policy.mean()
        loss.backward()
        Optimiser(network, 0).step(0)
        loss.item()  # a GPU reports its errors only once it is waited for
    except (AssertionError, RuntimeError, TypeError) as error:
        return str(error).strip().partition("\n")[0]
    return None


def _gpu() -> torch.device | None:
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    # Processes under torchrun cannot share gradients on Apple's GPUs.
    return torch.device("mps") if torch.backends.mps.is_available() and "RANK" not in os.environ else None


def _why_no_gpu() -> str:
    if torch.version.cuda is None and shutil.which("nvidia-smi"):
        return "this torch was built without CUDA, and the NVIDIA card needs a build from pytorch.org/get-started"
    return "torch finds no GPU"


def choose_device(asked: str | None) -> Choice:
    """The kind of device asked for, or else a GPU that works, or else the CPU."""
    cpu = torch.device("cpu")
    if asked == "cpu":
        return Choice(cpu, "as asked")
    gpu = _gpu()
    if gpu is None or asked not in (None, gpu.type):
        obstacle = f"the GPU here is {gpu.type}" if gpu else _why_no_gpu()
    elif failure := _failure_on(gpu):
        obstacle = f"this torch cannot train on the {gpu.type} device ({failure})"
    else:
        return Choice(gpu, "as asked" if asked else "as it is a GPU that works")
    if asked:
        raise UserError(f"--device {asked} cannot be used: {obstacle}. Leave out --device.")
    return Choice(cpu, f"as {obstacle}")


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return "Apple's GPU" if device.type == "mps" else "the CPU"


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in it, which is when it is faster."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
