"""Training speed, plain and tuned, beside the machine's measured peak for matrix products.

    python -m benchmarks.training games.pgn.zst [--preset default] [--threads 1] [--seconds 15]

"plain" is the step as one would first write it: float32, uncompiled. Each rate includes the loader and the optimiser.
"""

import argparse
import dataclasses
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.headlines import headline
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.network import build_network
from train.dataset.preparing import load_shards
from train.dataset.selection import Rules, select
from train.losses import Tensors, loss_of
from train.machine import Machine, choose_machine
from train.options import Options
from train.presets import PRESETS
from train.step import Stepper, batches_from
from train.training import schedule_for, training_batches

ROUNDS = 3  # the versions take turns, so that a busy spell on the machine falls on them all


def now_s(machine: Machine) -> float:
    """On one thread of a CPU this is CPU time, which other work does not stretch."""
    return time.process_time() if (machine.device.type, machine.threads) == ("cpu", 1) else time.perf_counter()


def peak_flops(machine: Machine) -> float:
    """The best of several large matrix products in torch: in bfloat16 if the machine trains in it, or else float32."""
    size = 8192 if machine.device.type == "cuda" else 1024
    matrix = torch.randn(size, size, device=machine.device, dtype=torch.bfloat16 if machine.bf16 else torch.float32)
    times_s = []
    for _ in range(20):
        start_s = now_s(machine)
        (matrix @ matrix)[0, 0].item()
        times_s.append(now_s(machine) - start_s)
    return 2 * size**3 / min(times_s)


def steps_per_s(stepper: Stepper, stream: Iterator[Tensors], seconds: float) -> float:
    stepper.step(next(stream), 1e-4).item()
    start_s, steps = now_s(stepper.machine), 0
    while True:
        loss, steps = stepper.step(next(stream), 1e-4), steps + 1
        if now_s(stepper.machine) - start_s > seconds:
            loss.item()  # waits for a GPU to finish
            return steps / (now_s(stepper.machine) - start_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("--preset", choices=PRESETS, default="default")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--seconds", type=float, default=15, help="for each version")
    args = parser.parse_args()

    tuned, config = choose_machine(compiled=True, threads=args.threads), NetworkConfig(**PRESETS[args.preset].config)
    mixture, _, counts, _ = select([load_shards([args.games])], Rules())
    size = schedule_for(Options(games=[], preset=args.preset), tuned, counts.positions).batch
    stream = batches_from(training_batches(mixture, config, size, 0, tuned), 0, tuned)
    with FlopCounterMode(display=False) as counter:
        loss_of(build_network(config).to(tuned.device), next(stream)).backward()

    eager = dataclasses.replace(tuned, compiled=False)
    machines = [dataclasses.replace(eager, bf16=False), eager, tuned]
    steppers = {machine: Stepper(build_network(config), loss_of, machine, 0) for machine in machines}
    start_s = time.perf_counter()
    for stepper in steppers.values():
        stepper.prepare(next(stream))
    print(f"Compiling took {time.perf_counter() - start_s:.0f} s")
    rounds = [[steps_per_s(each, stream, args.seconds / ROUNDS) for each in steppers.values()] for _ in range(ROUNDS)]
    rates = np.median(rounds, axis=0)
    print(f"Batch {size}, {counter.get_total_flops() / size / 1e6:.0f} MFLOP a position")
    for machine, rate in zip(steppers, rates, strict=True):
        peak = peak_flops(machine)
        share = f"{rate * counter.get_total_flops() / peak:.0%} of a peak of {peak / 1e9:,.0f} GFLOP/s"
        headline(
            f"Training on {machine}", f"{rate * size:,.0f} positions/s", f"{rate / rates[0]:.2f} times plain, {share}"
        )


if __name__ == "__main__":
    main()
