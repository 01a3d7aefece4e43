"""The training loop: the schedule, validation, checkpoints, and stopping cleanly."""

import itertools
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor, nn
from tqdm import tqdm

from chess_gpt.core.errors import UserError
from train import cluster
from train.checkpoints import load_checkpoint, misfit, save_checkpoint
from train.history import plot_histories, write_log
from train.machine import Machine
from train.options import DEFAULT_OPTIMISER
from train.progress import Progress
from train.runs import CHECKPOINT, LOSS_PLOT
from train.step import BatchSource, Loss, Stepper, batches_from
from train.tensorboard_log import tensorboard_log

WARM_UP_STEPS = 50
VALIDATIONS = 10  # in a run, or more if they would be further apart than this:
LONGEST_VALIDATION_GAP_S = 600
VALIDATION_SHARE = 0.1  # of a time limit: what validations before the last may add to it
CHECKPOINT_GAP_S = 30
STEPS_PER_CHECK = 20  # how often the loss is fetched from the device


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The run ends at `minutes` of training or at `positions`, whichever comes first."""

    minutes: float | None = None
    positions: int | None = None
    batch: int = 256
    rate: float = 0.004
    cooldown: float = 0.8  # the rate falls in a line to zero over this last share of the run
    weight_decay: float = 0.03
    optimiser: str = DEFAULT_OPTIMISER

    def __post_init__(self) -> None:
        if not (self.minutes or self.positions):
            raise ValueError("A schedule needs minutes or positions.")

    def share_done(self, progress: Progress) -> float:
        by_time = progress.seconds / 60 / self.minutes if self.minutes else 0
        return min(1, max(by_time, progress.positions / self.positions if self.positions else 0))

    def wants_validation(self, progress: Progress, done_before: float, spent_s: float) -> bool:
        """After a step. `spent_s` is what validations have taken so far."""
        since_s = progress.seconds - (progress.history[-1]["seconds"] if progress.history else 0)
        due = int(progress.done * VALIDATIONS) > int(done_before * VALIDATIONS) or since_s > LONGEST_VALIDATION_GAP_S
        affordable = not self.minutes or spent_s < VALIDATION_SHARE * self.minutes * 60
        return progress.done >= 1 or (due and affordable)

    def rate_at(self, progress: Progress) -> float:
        cooled = (1 - progress.done) / self.cooldown if self.cooldown else 1
        return self.rate * min(1, (progress.step + 1) / WARM_UP_STEPS, cooled)


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C or SIGTERM into a flag, so that the step in hand is finished and saved."""
    requested = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()

    def request(*_: object) -> None:
        requested.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = [signal.signal(number, request) for number in numbers]
    try:
        yield requested
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


def _describe(entry: dict[str, float]) -> str:
    figures = (f"{name.replace('_', ' ')} {entry[name]:.4f}" for name in entry if name not in ("positions", "seconds"))
    return f"{tqdm.format_interval(entry['seconds'])}, {entry['positions']:,.0f} positions: {', '.join(figures)}"


def fit(
    network: nn.Module,
    loss: Loss,
    batches: BatchSource,
    validate: Callable[[], dict[str, float]],
    schedule: Schedule,
    machine: Machine,
    folder: Path,
    *,
    before_step: Callable[[int], None] | None = None,
    stop_early: Callable[[Progress], bool] | None = None,
) -> Progress:
    """Train `network`, going on from the checkpoint in `folder` if there is one.

    `before_step` is given the number of each step, and may change the weights.
    `stop_early` is asked after each validation and before its checkpoint, so it may put back better weights.
    Raises KeyboardInterrupt, after saving, on Ctrl-C; and UserError, without saving, if the loss is not finite.
    """
    stepper, progress = Stepper(network, loss, machine, schedule.weight_decay, schedule.optimiser), Progress()
    if (folder / CHECKPOINT).exists():
        weights, optimiser_state, progress = load_checkpoint(folder)
        try:
            network.load_state_dict(weights)
            stepper.optimiser.load_state(optimiser_state)
        except RuntimeError as error:
            raise misfit(folder) from error
        progress.done = schedule.share_done(progress)
    if progress.done >= 1:
        return progress
    stream = batches_from(batches, progress.positions // schedule.batch, machine)
    first = next(stream)
    stepper.prepare(first)

    began = time.monotonic() - progress.seconds
    saved_s, validating_s = progress.seconds, 0.0  # time spent on validations does not count as training
    unchecked: list[Tensor] = []
    losses: list[float] = []
    layout = "{percentage:3.0f}%|{bar}| {remaining} left{postfix}"
    bar = tqdm(
        total=1, initial=progress.done, bar_format=layout, smoothing=0, leave=False, disable=not cluster.leads() or None
    )
    curves = tensorboard_log(folder, progress.positions) if cluster.leads() else nullcontext(lambda *_: None)
    with bar, curves as log, _stop_requests() as stop_requested:
        for batch in itertools.chain([first], stream):
            if before_step:
                before_step(progress.step)
            unchecked.append(stepper.step(batch, schedule.rate_at(progress)))
            before = progress.done
            progress.step, progress.positions = progress.step + 1, progress.positions + schedule.batch
            ours = [time.monotonic() - began - validating_s, validating_s, stop_requested.is_set()]
            progress.seconds, spent_s, stopping = cluster.agree(ours)
            progress.done = schedule.share_done(progress)
            validating = schedule.wants_validation(progress, before, spent_s)
            saving = stopping or validating or progress.seconds - saved_s > CHECKPOINT_GAP_S

            if saving or len(unchecked) >= STEPS_PER_CHECK:
                losses.append(torch.stack(unchecked).mean().item())
                unchecked.clear()
                finite = math.isfinite(losses[-1])
                finite = finite and (not saving or all(p.isfinite().all() for p in stepper.optimiser.parameters))
                if cluster.agree([not finite])[0]:
                    raise UserError(
                        f"The loss stopped being finite by step {progress.step}. The last good checkpoint, if there "
                        f"was one, is kept in {folder}. Try --resume with a lower --rate, or with --precision float32."
                    )
                log(progress.positions, {"train/loss": losses[-1], "train/rate": schedule.rate_at(progress)})
                bar.set_postfix_str(
                    f"loss {losses[-1]:.3f}, {progress.positions / progress.seconds:,.0f} positions/s", False
                )
            bar.update(progress.done - bar.n)
            paused = time.monotonic()
            if validating:
                entry = {"positions": progress.positions, "seconds": progress.seconds, "loss": fmean(losses)}
                progress.history.append(entry | (figures := validate()))
                log(progress.positions, {f"validation/{name}": value for name, value in figures.items()})
                losses = []
                if cluster.leads():
                    tqdm.write(_describe(progress.history[-1]), sys.stderr)
                if stop_early and stop_early(progress):
                    progress.done = 1
            if saving:
                saved_s = progress.seconds
                if cluster.leads():
                    save_checkpoint(folder, network, stepper.optimiser.state(), progress)
            if validating and cluster.leads():
                write_log(folder, progress.history)
                plot_histories({folder.resolve().name: progress.history}, folder / LOSS_PLOT)
            if validating:
                validating_s += time.monotonic() - paused
            if progress.done >= 1:
                break
            if stopping:
                if cluster.leads():
                    tqdm.write(f"Stopped and saved. To go on: chess-gpt train --out {folder} --resume", sys.stderr)
                raise KeyboardInterrupt
    return progress
