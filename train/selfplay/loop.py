"""The AlphaZero loop: the best network plays itself, a learner trains on the games, and a match may promote it.

The run's checkpoint holds the best network as its weights, so that it exports like any other. The learner, its
optimiser and the first network ride in the same file, which makes the end of a generation one atomic write.
"""

import dataclasses
import math
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from chess_gpt.core.encoding import Query
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import Prediction
from chess_gpt.evaluate.batching import batched, side_by_side
from chess_gpt.evaluate.intervals import Estimate, elo_of, proportion
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.migration import current_weights
from chess_gpt.network.network import Network, build_network
from train.checkpoints import load_checkpoint, network_of_run, save_checkpoint
from train.history import plot_histories, write_log
from train.inheritance import inherited, record_run
from train.losses import to_device
from train.machine import choose_machine
from train.presets import PRESETS
from train.progress import Progress
from train.runs import CHECKPOINT, STRENGTH_PLOT, Run
from train.selfplay.games import match_game, self_play_game
from train.selfplay.network import Frozen, search_loss
from train.selfplay.options import SelfPlayOptions
from train.selfplay.replay import Replay, arrays_of, games_path, save_games, vary_ratings
from train.step import Stepper

Result = TypeVar("Result")

GAMES_AT_ONCE = 128
PROMOTION_SCORE = 0.51
WARM_UP_STEPS = 10
_PLAYING, _TRAINING, _GATING, _CLOSING = range(4)  # each stage has its own random numbers


@dataclass(frozen=True, kw_only=True)
class Outcome:
    generations: int
    best: int  # the generation that the run now holds; 0 is the network that it began with
    score: Estimate | None  # of that generation against generation 0, in games that played no part in choosing it
    games: int


def is_promoted(score: Estimate) -> bool:
    return score.value > PROMOTION_SCORE


def _first_network(options: SelfPlayOptions) -> Network:
    torch.manual_seed(options.seed)
    config = NetworkConfig(**PRESETS[options.preset].config)
    network = network_of_bundle(options.start) if options.start else build_network(config)
    if not isinstance(network, Network):
        raise UserError(f"{options.start or options.preset} is a plain GPT, with no value head for a search to use.")
    return network


def _playouts_per_s(player: Frozen) -> float:
    """From the first moves of a few games."""
    playouts = 0

    def counting(queries: Sequence[Query]) -> list[Prediction]:
        nonlocal playouts
        playouts += len(queries)
        return player(queries)

    started = time.monotonic()
    side_by_side(partial(self_play_game, batched(counting), 4, 6), np.random.default_rng(0).spawn(64), GAMES_AT_ONCE)
    return playouts / (time.monotonic() - started)


def _play_all(play: Callable[[int], Result], games: int, title: str) -> list[Result]:
    with tqdm(desc=title, total=games, leave=False, disable=None, unit="game") as bar:

        def counted(number: int) -> Result:
            result = play(number)
            bar.update()
            return result

        return side_by_side(counted, range(games), GAMES_AT_ONCE)


def _part(state: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): value for name, value in state.items() if name.startswith(prefix)}


class SelfPlay:
    """Starts a run in `folder`, or goes on with the one that is there."""

    def __init__(self, options: SelfPlayOptions, folder: Path) -> None:
        self.machine = machine = choose_machine(options.device, bf16=False, threads=options.threads)
        self.folder, resuming = folder, (folder / CHECKPOINT).is_file()
        network = network_of_run(folder) if resuming else _first_network(options)
        assert isinstance(network, Network)
        self.first, self.best = Frozen(network, machine), Frozen(network, machine)
        loss = partial(search_loss, anchor=self.first if options.start else None)
        self.learner, self.stepper = network, Stepper(network, loss, machine, options.regime.weight_decay)
        self.progress = Progress()
        if resuming:
            _, state, self.progress = load_checkpoint(folder)
            self.first.network.load_state_dict(current_weights(_part(state, "first.")))
            self.learner.load_state_dict(current_weights(_part(state, "learner.")))
            self.stepper.optimiser.load_state(_part(state, "optimiser."))
        sizes = (options.games, options.match_games, options.nodes)
        self.options = options = options if all(sizes) else options.fitted(_playouts_per_s(self.best))
        assert options.games and options.match_games and options.nodes
        self.games, self.match_games, self.nodes = options.games, options.match_games, options.nodes
        self._save()
        print(
            f"Self-play on {machine}, {machine.reason}. Each generation has {self.games} games "
            f"and a match of {self.match_games}, at {self.nodes} nodes a move.",
            file=sys.stderr,
        )

    def run(self) -> Outcome:
        history = self.progress.history
        while self._has_room():
            self._generation(len(history) + 1)
            self._save()
            write_log(self.folder, history)
            plot_histories({self.folder.resolve().name: history}, self.folder / STRENGTH_PLOT)
        best, games = self._best_generation(), 2 * self.match_games
        score = self._match(self.best, self.first, games, (len(history), _CLOSING)) if best else None
        return Outcome(generations=len(history), best=best, score=score, games=games)

    def _best_generation(self) -> int:
        return int(max((entry["generation"] for entry in self.progress.history if entry["promoted"]), default=0))

    def _has_room(self) -> bool:
        """Whether another generation fits, with time for the closing match, which takes under a third of one."""
        done, minutes, spent_s = len(self.progress.history), self.options.minutes, self.progress.seconds
        if self.options.generations is not None and done >= self.options.generations:
            return False
        return minutes is None or done == 0 or spent_s + 4 / 3 * spent_s / done <= minutes * 60

    def _generation(self, number: int) -> None:
        started, options, history = time.monotonic(), self.options, self.progress.history
        if not games_path(self.folder, number).is_file():
            rngs = np.random.default_rng([options.seed, number, _PLAYING]).spawn(self.games)
            play = partial(self_play_game, batched(self.best), self.nodes, options.max_plies)
            # Each is packed as soon as it ends, since thousands of games would not fit in memory as objects.
            games = _play_all(lambda game: arrays_of(play(rngs[game])), self.games, f"Generation {number}")
            save_games(self.folder, number, games)
        loss = self._train(Replay(self.folder, number), np.random.default_rng([options.seed, number, _TRAINING]))
        candidate = Frozen(self.learner, self.machine)
        score = self._match(candidate, self.best, self.match_games, (number, _GATING))
        promoted, best_elo = is_promoted(score), history[-1]["best_elo"] if history else 0.0
        # Half a game added to each side keeps a clean sweep finite.
        elo = score.map(lambda share: best_elo + elo_of((share * self.match_games + 0.5) / (self.match_games + 1)))
        if promoted:
            self.best = candidate
        entry = {"generation": number, "loss": loss, "promoted": int(promoted)}
        for name, figure in (("score", score), ("elo", elo)):
            entry |= {name: figure.value, f"{name}_low": figure.low, f"{name}_high": figure.high}
        history.append(entry | {"best_elo": elo.value if promoted else best_elo})
        self.progress.seconds += time.monotonic() - started
        verdict = "promoted" if promoted else "not promoted"
        print(f"Generation {number}: loss {loss:.3f}, scores {score:.1%} against the best: {verdict}.", file=sys.stderr)

    def _train(self, replay: Replay, rng: np.random.Generator) -> float:
        """The mean loss. The rate falls to nothing, so that the candidate is not caught in mid-swing."""
        regime, losses = self.options.regime, []
        rows = replay.shuffled(regime.draws, rng)
        steps, rate = math.ceil(len(rows) / regime.batch), self.options.rate or regime.rate
        for step, part in enumerate(tqdm(np.array_split(rows, steps), "Training", leave=False, disable=None)):
            batch = replay.batch(part)
            if not self.options.start:
                vary_ratings(batch, rng)
            share = min(1, (step + 1) / WARM_UP_STEPS, 1.5 * (1 - step / steps))
            losses.append(self.stepper.step(to_device(batch, self.machine.device), rate * share))
        loss = float(torch.stack(losses).mean())
        if not math.isfinite(loss):
            raise UserError(f"The loss became {loss}. The last generation is kept: --resume with a lower --rate.")
        self.progress.step += steps
        self.progress.positions += len(rows)
        return loss

    def _match(self, first: Frozen, second: Frozen, games: int, stage: tuple[int, int]) -> Estimate:
        seed, max_plies = (self.options.seed, *stage), self.options.max_plies
        play = partial(match_game, batched(first), batched(second), nodes=self.nodes, max_plies=max_plies, seed=seed)
        return proportion(sum(_play_all(play, games, "Match")), games)

    def _save(self) -> None:
        best, start = self._best_generation(), self.options.start
        kept, origin = inherited(self.folder, start), "a trained model" if start else "random weights"
        run = Run(
            name=kept.name,
            description=kept.description or f"Generation {best} of self-play, from {origin}.",
            config=dataclasses.asdict(self.learner.config),
            options={"selfplay": dataclasses.asdict(self.options)},
            trained_on={"selfplay_games": best * self.games},
            persona=kept.persona,
            levels=kept.levels,
        )
        record_run(self.folder, run, start)
        parts = {
            "first": self.first.network.state_dict(),
            "learner": self.learner.state_dict(),
            "optimiser": self.stepper.optimiser.state(),
        }
        state = {f"{part}.{name}": value for part, tensors in parts.items() for name, value in tensors.items()}
        save_checkpoint(self.folder, self.best.network, state, self.progress)
