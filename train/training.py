"""A whole training run, from files of games to a checkpoint."""

import dataclasses
import math
import sys
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.workers import available_cores
from chess_gpt.games.pgn import input_files
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.network import AnyNetwork, Network, build_network
from train import cluster
from train.checkpoints import network_of_run
from train.dataset.batches import Batches, measured_rows, measuring_batches
from train.dataset.buffers import ALONE, Batch
from train.dataset.filters import ALL_GAMES, Filters
from train.dataset.mixture import Mixture, Weighted
from train.dataset.preparing import load_shards
from train.dataset.selection import Rules, Selection, select
from train.dataset.sequences import Sequences
from train.dataset.shards import Shard
from train.devices import device_name
from train.growth import grow
from train.inheritance import inherited, record_run
from train.loop import Schedule, fit
from train.losses import loss_of, validate
from train.machine import Machine, choose_machine
from train.options import Options
from train.presets import PRESETS
from train.progress import Progress
from train.revival import reviver
from train.runs import CHECKPOINT, Run
from train.step import BatchSource

PASSES = 3  # over the games, when neither a time nor a number of positions is given
RATE, FINE_TUNING_RATE = 0.004, 0.001
VALIDATION_POSITIONS = {"cpu": 2000, "mps": 2000, "cuda": 30_000}
WORTH_COMPILING = {"cpu": (15, 1_000_000), "mps": (15, 1_000_000), "cuda": (1, 5_000_000)}  # minutes, positions


def say(line: str) -> None:
    print(line, file=sys.stderr)


def report(line: str) -> None:
    if cluster.leads():
        say(line)


def read_sources(paths: Sequence[str], options: Options, filters: Filters) -> list[list[Shard]]:
    """The shards of each file or folder. Of processes that share a cache, one prepares them while the rest wait."""
    files = [input_files([Path(path)]) for path in paths]
    flat = [file for source in files for file in source]
    shards = load_shards(flat, filters=filters, workers=available_cores(), encoding=options.encoding)
    for file, shard in zip(flat, shards, strict=True):
        for line in shard.report.lines():
            report(f"{file.name}: {line}")
    remaining = iter(shards)
    return [[next(remaining) for _ in source] for source in files]


def read_shards(paths: Sequence[str], options: Options, filters: Filters = ALL_GAMES) -> list[Shard]:
    return [shard for source in read_sources(paths, options, filters) for shard in source]


def starting_network(options: Options, folder: Path) -> AnyNetwork:
    if (folder / CHECKPOINT).exists():
        return network_of_run(folder)
    start = network_of_bundle(options.start) if options.start else None
    torch.manual_seed(options.seed)
    try:
        shape = dataclasses.asdict(start.config) if start else PRESETS[options.preset].config
        config = NetworkConfig(**shape | options.config)
    except (TypeError, ValueError) as error:
        names = ", ".join(field.name for field in dataclasses.fields(NetworkConfig))
        raise UserError(f"--set does not describe a network: {error}. The settings are {names}.") from error
    if start is None:
        return build_network(config)
    try:
        return start if config == start.config else grow(start, config)
    except ValueError as error:
        raise UserError(f"{options.start} cannot grow into that network: {error}. Change --preset or --set.") from error


def machine_for(options: Options) -> Machine:
    bf16 = None if options.precision is None else options.precision == "bfloat16"
    machine = choose_machine(options.device, bf16=bf16, compiled=options.compile is not False, threads=options.threads)
    report(f"Using {device_name(machine.device)}, {machine.reason}.")
    return machine


def compiled_if_it_pays(machine: Machine, options: Options, schedule: Schedule) -> Machine:
    """torch.compile takes minutes, so by default short runs go without it."""
    minutes, positions = WORTH_COMPILING[machine.device.type]
    pays = (schedule.minutes or math.inf) >= minutes and (schedule.positions or math.inf) >= positions
    return machine if options.compile or pays else dataclasses.replace(machine, compiled=False)


def schedule_for(options: Options, machine: Machine, positions: int) -> Schedule:
    preset = PRESETS[options.preset]
    cpu_batch = 2048 if preset.config.get("kind") else 256
    batch = options.batch or (preset.gpu_batch * cluster.ranks() if machine.device.type == "cuda" else cpu_batch)
    if batch % cluster.ranks():
        raise UserError(f"A batch of {batch} cannot be shared evenly by {cluster.ranks()} processes. Change --batch.")
    chosen = options.minutes or options.positions
    return Schedule(
        minutes=options.minutes if chosen else preset.minutes,
        positions=options.positions if chosen else PASSES * positions,
        batch=batch,
        rate=options.rate or (FINE_TUNING_RATE if options.start else RATE),
        cooldown=Schedule.cooldown if options.cooldown is None else options.cooldown,
        weight_decay=Schedule.weight_decay if options.weight_decay is None else options.weight_decay,
        optimiser=options.optimiser,
    )


def training_batches(mixture: Mixture, config: NetworkConfig, size: int, seed: int, machine: Machine) -> BatchSource:
    if config.kind == "board":
        return Batches(mixture, size, seed, machine.loaders)
    return Sequences(mixture, config.kind, config.window, size, seed, machine.loaders)


def validation_batches(games: Weighted, config: NetworkConfig, machine: Machine) -> list[Batch]:
    count = VALIDATION_POSITIONS[machine.device.type]
    if config.kind == "board":
        return measuring_batches(measured_rows(games, count), count // 8)
    batches = Sequences(Mixture([games]), config.kind, config.window, count, 0, ALONE)
    return [batches[step] for step in range(4)]


def _select(options: Options) -> Selection:
    games = read_sources(options.games, options, options.filters)
    valid, exclude = (read_shards(paths, options) for paths in (options.valid, options.exclude))
    cap = None if options.filters.players else options.player_cap
    rules = Rules(filters=options.filters, player_cap=cap, balance=options.balance)
    selection = select(games, rules, shares=options.mix, valid=valid, exclude=exclude)
    counts, held_games = selection.counts, len(selection.held_out.table)
    if len(set(cluster.gather([zlib.crc32(selection.name.encode())])[0])) > 1:
        raise UserError("The processes of this run have different games or filters. Give each computer the same ones.")
    if counts.engine_moves:
        report(f"{counts.engine_moves:,} moves of engines, such as BOT accounts, are left out; --engines keeps them")
    if counts.excluded:
        report(f"{counts.excluded:,} games are in --exclude, and are left out")
    if not counts.positions:
        raise UserError(f"No game is left to learn from: the filters dropped {counts.filtered:,}. Loosen them.")
    if counts.valid_copies:
        report(f"{counts.valid_copies:,} games of --valid are copies, and are left out of it")
    if valid and not held_games:
        raise UserError("--valid holds no game of people that is not among those to learn from. Name other games.")
    report(
        f"Learning from {counts.positions:,} positions in {counts.games:,} games "
        f"({counts.filtered:,} filtered out, {counts.duplicates:,} duplicates); "
        f"validating on {held_games:,} other games"
    )
    if not (held_games and selection.held_out.positions):
        report("There are too few games to hold any out, so the validation figures are on the training games.")
        return selection._replace(held_out=selection.train.sample())
    return selection


def train(options: Options, folder: Path) -> Progress:
    """Train in `folder`, going on from its checkpoint if it has one."""
    network = starting_network(options, folder)
    machine = machine_for(options)
    selection = _select(options)
    schedule = schedule_for(options, machine, selection.counts.positions)
    machine = compiled_if_it_pays(machine, options, schedule)
    if cluster.leads():
        kept = inherited(folder, options.start)
        run = Run(
            name=options.name or kept.name,
            description=options.description or kept.description,
            config=dataclasses.asdict(network.config),
            options=options.to_json(),
            trained_on={"games": selection.counts.games, "positions": selection.counts.positions},
            persona=kept.persona,
            levels=kept.levels,
        )
        record_run(folder, run, options.start)
    report(f"Training {sum(p.numel() for p in network.parameters()):,} parameters on {machine}, in {folder}")
    batches = training_batches(selection.train, network.config, schedule.batch, options.seed, machine)
    check = partial(validate, network, validation_batches(selection.held_out, network.config, machine))
    reviving = reviver(network, selection.train, machine.device) if isinstance(network, Network) else None
    return fit(network, loss_of, batches, check, schedule, machine, folder, before_step=reviving)
