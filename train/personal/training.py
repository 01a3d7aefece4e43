"""Fine-tuning a bundle on one player's moves."""

import dataclasses
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

from chess_gpt.bundle import bundle_folder, read_manifest
from chess_gpt.bundle.public import PERSONAL_DESCRIPTION
from chess_gpt.bundle.repertoire import Repertoire, player_name
from chess_gpt.core.errors import UserError
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.network import Network
from chess_gpt.play.imitation import make_book, persona_of
from train import cluster
from train.checkpoints import check_resumable, load_checkpoint
from train.dataset.batches import Batches, measuring_batches
from train.dataset.buffers import Batch
from train.dataset.mixture import Mixture
from train.inheritance import inherited, record_run
from train.loop import Schedule, fit
from train.losses import validate
from train.options import Options
from train.personal.figures import BATCH, Gain, describe_gains, gains
from train.personal.loss import AnchoredLoss
from train.personal.players import find_player, split_games
from train.progress import Progress
from train.runs import CHECKPOINT, Run
from train.training import compiled_if_it_pays, machine_for, read_shards, say, starting_network

MINUTES = 9  # With reading and measuring, ten.
PASSES = 4
RATE = 0.001
PATIENCE = 3  # validations in a row with no new best
BLENDS = (0.0, 0.4, 0.7, 1.0)
# A player with this many moves on record is trusted as much as the starting model.
EVEN_TRUST_POSITIONS = 10_000


@dataclass(frozen=True)
class Tuned:
    run: Run
    progress: Progress
    held_back_games: int
    gains: dict[str, Gain]
    start_name: str

    @property
    def learned(self) -> bool:
        """Whether it predicts the held-back games better. After less than one pass, only a sure gain counts."""
        if self.progress.positions < self.run.trained_on["positions"]:
            return any(gain.rise.low > 0 for gain in self.gains.values())
        return sum(gain.moves * gain.rise.value for gain in self.gains.values()) > 0

    def lines(self) -> list[str]:
        return [
            f"How often the likeliest move was the player's, in their latest {self.held_back_games:,} games, "
            "which were held back:",
            *describe_gains(self.gains, self.start_name),
            *([] if self.learned else [self._shortfall()]),
        ]

    def _shortfall(self) -> str:
        seen, moves = self.progress.positions, self.run.trained_on["positions"]
        advice = f"It saw only {seen:,} of their {moves:,} moves: give it more --minutes."
        return (
            f"Beyond its book, the bot learned nothing that these games can show: "
            f"it predicts them no better than {self.start_name}. " + (advice if seen < moves else "Give it more games.")
        )


def is_personal(options: Options) -> bool:
    """Whether these options ask for a bot of one player. A plain GPT is only trained further on their games."""
    if not (options.start and options.filters.players):
        return False
    return read_manifest(bundle_folder(options.start)).kind == "board"


def fine_tune(options: Options, folder: Path) -> Tuned:
    """Learn the moves of `options.filters.players` in `folder`, going on from its checkpoint if it has one."""
    if options.valid or options.mix or options.exclude or options.balance:
        raise UserError(
            "A bot of one player learns from all their games, and is checked on the latest. "
            "Leave out --valid, --mix, --exclude and --balance."
        )
    if options.config:
        raise UserError("A bot of one player keeps the shape of --from. Leave out --preset and --set.")
    network, start = starting_network(options, folder), network_of_bundle(options.start)
    check_resumable(folder, start.config)
    assert isinstance(network, Network) and isinstance(start, Network)
    machine = machine_for(options)
    manifest = read_manifest(bundle_folder(options.start))
    player, games = find_player(partial(read_shards, options.games, options), options.filters)
    learning, stopping, held_back = split_games(games)
    weighted, own_games = learning.weighted(), games.own_games()
    positions = weighted.positions
    run = Run(
        name=options.name or f"{player} bot",
        description=options.description or PERSONAL_DESCRIPTION,
        config=dataclasses.asdict(network.config),
        options=options.to_json(),
        trained_on={"players": 1, "games": len(learning), "positions": positions},
        persona=persona_of(own_games),
        levels=inherited(folder, options.start).levels,
    )
    schedule = Schedule(
        minutes=options.minutes or (None if options.positions else MINUTES),
        positions=options.positions or PASSES * positions,
        batch=options.batch or (256 if positions > 100_000 else 64),
        rate=options.rate or RATE,
        cooldown=Schedule.cooldown if options.cooldown is None else options.cooldown,
        weight_decay=options.weight_decay or 0,
        optimiser=options.optimiser,
    )
    machine = compiled_if_it_pays(machine, options, schedule)
    if cluster.leads():
        record_run(folder, run, options.start, Repertoire(name=player_name(run.name), book=make_book(own_games)))
        say(
            f"Learning {positions:,} moves from {len(learning):,} games on {machine}, in {folder}. "
            f"The next {len(stopping):,} games say when to stop, and the latest {len(held_back):,} are held back."
        )
    move_pull = EVEN_TRUST_POSITIONS / positions
    network, start = network.to(machine.device), start.to(machine.device)
    loss = AnchoredLoss(start, move_pull=move_pull, share=1 if move_pull > 0.1 else 1 / 8)
    checks = measuring_batches(stopping.positions().rows(), BATCH)

    def finish(progress: Progress) -> bool:
        scores = [entry["cross_entropy"] for entry in progress.history]
        stale = len(scores) - 1 - scores.index(min(scores))
        # Until it has seen a position twice it cannot be overfitting, and a stall is only the high rate's noise.
        if progress.done < 1 and (stale < PATIENCE or progress.positions < positions):
            return False
        _blend_back(network, start, checks)
        return True

    batches = Batches(Mixture([weighted]), schedule.batch, options.seed, machine.loaders)
    progress = load_checkpoint(folder).progress if (folder / CHECKPOINT).exists() else Progress()
    if progress.done < 1:  # A run that stopped early is finished too.
        check = partial(validate, network, checks)
        progress = fit(network, loss, batches, check, schedule, machine, folder, stop_early=finish)
    return Tuned(run, progress, len(held_back), gains(start, network, held_back), manifest.name)


def _blend_back(network: Network, start: Network, checks: list[Batch]) -> None:
    """Move the weights back toward the start by as much as predicts `checks` best, which undoes any overfitting."""
    tuned = {name: weight.clone() for name, weight in network.state_dict().items()}

    def try_blend(share: float) -> float:
        network.load_state_dict({name: torch.lerp(old, tuned[name], share) for name, old in start.state_dict().items()})
        return validate(network, checks)["cross_entropy"]

    try_blend(min(BLENDS, key=try_blend))
