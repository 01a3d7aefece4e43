"""`train --style`: teaching a finished model to follow a description. The rest of the network stays frozen."""

import dataclasses
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from chess_gpt.bundle import bundle_folder, read_manifest
from chess_gpt.bundle.style import read_style_table
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import write_atomically
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.network import Network
from chess_gpt.style.table import STYLE_FILE, StyleTable
from train import cluster
from train.checkpoints import check_resumable
from train.dataset.selection import HELD_OUT_GAMES, HELD_OUT_SHARE
from train.dataset.shards import Shard
from train.dataset.tables import Array
from train.inheritance import about_start, record_without_styles
from train.loop import fit
from train.losses import Tensors, board_inputs, to_device
from train.options import Options
from train.progress import Progress
from train.runs import Run
from train.style.attributes import FIRST_PLAYER, make_table
from train.style.batches import StyleBatches
from train.style.games import DescribedGames, extend_roster
from train.style.players import MIN_GAMES
from train.training import compiled_if_it_pays, machine_for, read_shards, say, schedule_for

RATE = 0.006
VALIDATION_BATCHES = 8


def styled_logits(network: Network, batch: Tensors) -> tuple[Tensor, Tensor]:  # each (B, M)
    """Without the attributes, and with them."""
    assert network.style is not None
    inputs = board_inputs(batch)
    with torch.no_grad():
        base, inner = network.unstyled(*inputs)
    change = network.style.change(inputs[0], inputs[-1], base.policy, base.after, inner, batch["style"])
    return base.move_logits, base.move_logits + change


def style_loss(network: Network, batch: Tensors) -> Tensor:
    """Every position is one where the described side is to move."""
    return F.cross_entropy(styled_logits(network, batch)[1], batch["played"].long())


@torch.no_grad()
def _validate(network: Network, batches: list[Tensors]) -> dict[str, float]:
    """`gain` is how far the attributes lower the cross-entropy, on draws like those of training."""
    plain, styled = map(torch.cat, zip(*(styled_logits(network, batch) for batch in batches), strict=True))
    played = torch.cat([batch["played"] for batch in batches]).long()
    named = torch.cat([batch["style"][:, 0] for batch in batches]) >= FIRST_PLAYER
    losses = F.cross_entropy(styled, played, reduction="none")
    gains = F.cross_entropy(plain, played, reduction="none") - losses
    figures = {
        "cross_entropy": losses.mean(),
        "top1": (styled.argmax(-1) == played).float().mean(),
        "gain": gains.mean(),
    }
    figures |= {"player_gain": gains[named].mean()} if named.any() else {}
    return {name: value.item() for name, value in figures.items()}


def with_attributes(base: Network, attributes: int) -> Network:
    """A copy in which only style can be trained: new layers, or, if it has them already, only the attributes' vectors.

    Layers that were trained on many games would forget their masters if they were trained again on a few.
    """
    network = Network(dataclasses.replace(base.config, style_attributes=attributes))
    assert network.style is not None
    weights = base.state_dict()
    if base.style:
        known = base.style.attributes.weight
        weights["style.attributes.weight"] = F.pad(known, (0, 0, 0, attributes + 1 - len(known)))
    network.load_state_dict(network.state_dict() | weights)
    network.requires_grad_(False)
    (network.style.attributes if base.style else network.style).requires_grad_(True)
    return network


def _keys(shards: list[Shard]) -> Array:
    return np.concatenate([table["key"].to_numpy() for shard in shards for table in shard.chunks(["key"])])


def _described_games(options: Options) -> tuple[DescribedGames, Array]:
    """The games, and which seats are held out."""
    valid = read_shards(options.valid, options)
    games = DescribedGames([*read_shards(options.games, options, options.filters), *valid], options.filters)
    if options.exclude:
        games.usable &= ~np.isin(games.keys, _keys(read_shards(options.exclude, options))).repeat(2)
    if valid:
        held = np.isin(games.keys, _keys(valid))
    else:
        held = games.keys / 2.0**64 < min(HELD_OUT_SHARE, HELD_OUT_GAMES / len(games.keys))
    if not (games.usable & ~held.repeat(2)).any():
        raise UserError("No game is left to learn style from. Give more games, or loosen the filters.")
    return games, held.repeat(2)


def _starting_point(options: Options) -> tuple[Network, StyleTable | None]:
    base, folder = network_of_bundle(options.start, with_style=True), bundle_folder(options.start)
    if not isinstance(base, Network):
        raise UserError(f"{folder} is a plain GPT, which cannot take a style. Name another model with --from.")
    known = read_style_table(folder, read_manifest(folder)) if base.style else None
    ours = [attribute.key for attribute in make_table([]).attributes]
    if known and [attribute.key for attribute in known.attributes if attribute.kind != "player"] != ours:
        raise UserError(f"The styles of {folder} come from a chess-gpt with other traits or openings. Use that one.")
    return base, known


def _write_run(options: Options, folder: Path, network: Network, table: StyleTable, games: int) -> None:
    """Without a style the model plays as it did, so it keeps its levels and figures."""
    base = about_start(folder, options.start)
    run = Run(
        name=options.name or base.name,
        description=options.description or base.description,
        config=dataclasses.asdict(network.config),
        options=options.to_json(),
        trained_on=base.trained_on | {"style": {"games": games}},
        persona=base.persona,
        levels=base.levels,
        figures={name: figures for name, figures in base.figures.items() if name != "style"},
    )
    record_without_styles(folder, run, options.start)
    write_atomically(folder / STYLE_FILE, table.to_json())


def train_style(options: Options, folder: Path) -> Progress:
    """Train in `folder`, going on from its checkpoint if it has one. It ends with the weights that validated best."""
    base, known = _starting_point(options)
    machine = machine_for(options)
    if cluster.ranks() > 1 or options.mix or options.balance:
        raise UserError("--style chooses its own mix and runs as one process. Leave out --mix, --balance and torchrun.")
    games, held = _described_games(options)

    nameable = games.usable & (games.over_the_board.repeat(2) | (not options.masters_only))
    # A bot of one player may go by another name than theirs, which its table of styles must not give away.
    nameable &= read_manifest(bundle_folder(options.start)).persona is None
    roster = extend_roster(games.spellings(nameable), known.attributes[FIRST_PLAYER - 1 :] if known else ())
    table = make_table(roster.players)
    players = games.attribute_of_seat({name: FIRST_PLAYER + place for name, place in roster.place_of_spelling.items()})
    seats = games.usable & ~held
    count = int(seats.reshape(-1, 2).any(1).sum())
    found = [roster.players[place].key for place in dict.fromkeys(roster.place_of_spelling.values())]
    named = ", ".join(found[:5] + [f"{len(found) - 5} more"] * (len(found) > 5))
    say(f"Learning style from {count:,} games. Players with at least {MIN_GAMES} games: {named or 'none'}")

    torch.manual_seed(options.seed)
    network = with_attributes(base, len(table.attributes))
    check_resumable(folder, network.config)
    schedule = schedule_for(options, machine, int(games.plies.repeat(2)[seats].sum()) // 2)
    decay = options.weight_decay or (
        0 if known else schedule.weight_decay
    )  # it would fade attributes that never come up
    schedule = dataclasses.replace(schedule, rate=options.rate or RATE, weight_decay=decay)
    machine = compiled_if_it_pays(machine, options, schedule)
    _write_run(options, folder, network, table, count)
    batches = StyleBatches(games, seats, players, schedule.batch, options.seed)
    checks = StyleBatches(
        games, games.usable & held if (games.usable & held).any() else seats, players, schedule.batch, 0
    )
    held_out = [to_device(checks[step], machine.device) for step in range(VALIDATION_BATCHES)]
    best: dict[str, Tensor] = {}

    def keep_best(progress: Progress) -> bool:
        *earlier, last = progress.history
        if not best or all(last["cross_entropy"] <= entry["cross_entropy"] for entry in earlier):
            best.update({name: value.clone() for name, value in network.state_dict().items()})
        elif progress.done >= 1:
            network.load_state_dict(best)
            last.update(_validate(network, held_out))
        return False

    trained = sum(parameter.numel() for parameter in network.parameters() if parameter.requires_grad)
    say(f"Training {trained:,} parameters on {machine}, in {folder}")
    return fit(
        network,
        style_loss,
        batches,
        lambda: _validate(network, held_out),
        schedule,
        machine,
        folder,
        stop_early=keep_best,
    )
