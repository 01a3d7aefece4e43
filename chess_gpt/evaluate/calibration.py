"""Tuning each level until it blunders as often as people of its rating, and beats the level below."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from chess_gpt.core.conditions import Site
from chess_gpt.evaluate.batching import LANES
from chess_gpt.evaluate.contestants import Bot, Contestant, nearest_stockfish
from chess_gpt.evaluate.faults import fault_figures, judge_level
from chess_gpt.evaluate.intervals import Estimate, elo_of, proportion
from chess_gpt.evaluate.matches import play_match
from chess_gpt.evaluate.rating import SCALE_GAP, STEP, Budget
from chess_gpt.evaluate.workers import Model
from chess_gpt.play.levels import Level, on_ladder
from chess_gpt.search.mcts import STRONGEST

# Calibration searches one number, the strength: a place among these settings, from the weakest to the strongest.
# Sampling is tightened first, then nerfs are thinned, and search comes last.
# Each step takes about a quarter off the blunder rate.
STRENGTH_STEPS = tuple(
    Level(
        rating=100 * strength,
        condition_elo=0,
        temperature=temperature,
        cutoff=cutoff,
        nerf_scale=nerf_scale,
        nodes=nodes,
    )
    for strength, (temperature, cutoff, nerf_scale, nodes) in enumerate(
        (
            (1.3, 0.005, 1.0, 0),
            (1.0, 0.02, 1.0, 0),
            (0.7, 0.05, 1.0, 0),
            (0.5, 0.05, 0.6, 0),
            (0.4, 0.05, 0.3, 0),
            (0.38, 0.05, 0.3, 2),
            (0.35, 0.05, 0.3, 8),
            (0.3, 0.05, 0.3, 32),
            (0.2, 0.05, 0.3, 110),
            (0.0, 0.05, 0.3, 360),
        )
    )
)
MAX_STRENGTH = len(STRENGTH_STEPS) - 1
MAX_STRENGTH_WITHOUT_SEARCH = max(strength for strength, step in enumerate(STRENGTH_STEPS) if not step.nodes)
LOG_RATE_PER_STEP = -math.log(0.75)
ROUNDS = 3
TOLERANCE = 1 / 3  # how far a level's blunder rate may be from people's
MAX_RAISE = -math.log(1 - TOLERANCE) / LOG_RATE_PER_STEP  # in strength, for the ladder's sake
STEP_SCORE = 0.75  # what a level must score against one 400 points below
# A few nodes cure blunders sooner than they bring strength, so a level that searches may have half of people's.
MAX_SEARCHING_RAISE = math.log(2) / LOG_RATE_PER_STEP
TOP_STEPS = (200, 100)  # from the last level to the labels that full strength may earn, the higher first
TOP_NODES = 800  # full strength; the page searches these in under 2 s on two cores
CHEAP_NODES = 12  # a trial that searches more has fewer games


def level_at_strength(rating: int, strength: float, site: Site | None = None, time_control: str | None = None) -> Level:
    step = on_ladder(STRENGTH_STEPS, 100 * strength)
    settings = {name: round(getattr(step, name), 3) for name in ("temperature", "cutoff", "nerf_scale")}
    return dataclasses.replace(
        step, rating=rating, condition_elo=rating, site=site, time_control=time_control, **settings
    )


def top_ratings(last: Level, nodes: int = TOP_NODES) -> list[int]:
    """The labels open to full strength above a ladder's last level; none if that searches nearly as much already."""
    return [(last.rating or 0) + step for step in TOP_STEPS] if 3 * last.nodes <= nodes else []


def find_strength(
    blunder_rate: Callable[[float], float], target: float, guess: float, most: float
) -> tuple[float, float]:
    """The strength that should give the target rate, and the rate to expect there, which differs at the scale's ends.

    Each round's noisy rate gives an estimate of it, and the next round tries the mean of the estimates so far.
    """
    strength, estimates = min(guess, most), []
    for _ in range(ROUNDS):
        estimates.append(strength + math.log(max(blunder_rate(strength), target / 4) / target) / LOG_RATE_PER_STEP)
        wanted = sum(estimates) / len(estimates)
        strength = max(0, min(wanted, most))
    return strength, target * math.exp((wanted - strength) * LOG_RATE_PER_STEP)


@dataclass(frozen=True, kw_only=True)
class Calibration:
    model: Model
    budget: Budget  # for each trial
    site: Site | None  # what the levels are conditioned on, besides their ratings
    time_control: str | None
    max_strength: float = MAX_STRENGTH
    say: Callable[[str], None]

    def levels(self, people_rates: Mapping[int, float]) -> list[Level]:
        """A level for each rating that the model can play, given people's blunder rate at each."""
        levels: list[Level] = []
        strength = 0.5
        for rating, target in sorted(people_rates.items()):
            trial = partial(self._blunder_rate, rating, Random(f"{self.budget.seed} {rating}"))
            strength, expected = find_strength(trial, target, strength + 0.7, self.max_strength)
            if abs(expected / target - 1) > TOLERANCE:
                self.say(f"{rating}: not offered, as no setting blunders within a third of people's {target:.1%}")
                if expected > target:
                    break
                continue
            matched = strength + math.log(expected / target) / LOG_RATE_PER_STEP
            if levels:
                below, lead = levels[-1], (rating - (levels[-1].rating or 0)) / STEP * elo_of(STEP_SCORE)
                strength, beats = self._raised(rating, strength, matched + MAX_RAISE, Bot(self.model, below), lead)
                if not beats:
                    self.say(
                        f"{rating}: not offered, as no setting that blunders like its people beats the level below"
                    )
                    break
            if self._bot(rating, strength).settings.nodes:
                peer = nearest_stockfish(rating - SCALE_GAP)
                strength, _ = self._raised(rating, strength, matched + MAX_SEARCHING_RAISE, peer, 0)
            levels.append(self._bot(rating, strength).settings)
        return levels

    def top_level(self, people: Mapping[int, Mapping[str, Any]], nodes: int = TOP_NODES) -> Level | None:
        """Full strength, under the highest rating whose people it keeps up with in blunders and mean loss."""
        if not people:
            return None
        strongest = dataclasses.replace(
            level_at_strength(0, MAX_STRENGTH), condition_elo=STRONGEST.mover_elo, site=STRONGEST.site, nodes=nodes
        )
        figures = self._faults(Bot(self.model, strongest), self.budget.seed)
        self.say(
            f"Full strength blunders in {figures['blunder_rate']:.1%} of moves, and loses {figures['loss']:.0f} cp"
        )
        for rating, theirs in sorted(people.items(), reverse=True):
            if all(figures[name].value <= (1 + TOLERANCE) * theirs[name].value for name in ("blunder_rate", "loss")):
                return dataclasses.replace(strongest, rating=rating)
            self.say(
                f"{rating}: not offered, as its people have {theirs['blunder_rate']:.1%} and {theirs['loss']:.0f} cp"
            )
        return None

    def _bot(self, rating: int, strength: float) -> Bot:
        return Bot(self.model, level_at_strength(rating, strength, self.site, self.time_control))

    def _games(self, bot: Bot) -> int:
        return math.ceil(self.budget.games * math.pow(CHEAP_NODES / max(bot.settings.nodes, CHEAP_NODES), 0.25))

    def _faults(self, bot: Bot, seed: int) -> dict[str, Any]:
        workers, seconds = self.budget.workers, self.budget.seconds
        return fault_figures(judge_level(bot, self._games(bot), seed=seed, workers=workers, seconds=seconds))

    def _blunder_rate(self, rating: int, seeds: Random, strength: float) -> float:
        rate = self._faults(self._bot(rating, strength), seeds.getrandbits(32))["blunder_rate"]
        self.say(f"{rating}: strength {strength:.2f} blunders in {rate:.1%} of moves")
        return float(rate.value)

    def _raised(self, rating: int, strength: float, most: float, rival: Contestant, aim: float) -> tuple[float, bool]:
        """The least strength up to `most` that leads the rival by `aim` Elo, and whether there is one."""
        most = min(most, self.max_strength)
        name = f"level {rival.settings.rating}" if isinstance(rival, Bot) else f"Stockfish at {rival.elo}"
        while True:
            score = self._score(self._bot(rating, strength), rival, aim)
            self.say(f"{rating}: strength {strength:.2f} scores {score:.0%} against {name}")
            if (reached := elo_of(score.value) >= aim) or strength >= most:
                return strength, reached
            strength = min(strength + 0.5, most)

    def _score(self, bot: Bot, rival: Contestant, aim: float) -> Estimate:
        """Plays a few games at a time, until it is clear whether the bot leads by `aim` Elo, or the games are spent."""
        points, games, most = 0.0, 0, 2 * self._games(bot)
        sides = [dataclasses.replace(side, resigning=True) if isinstance(side, Bot) else side for side in (bot, rival)]
        for begun in range(0, most, 2 * LANES):
            match = play_match(
                sides[0],
                sides[1],
                min(2 * LANES, most - begun),
                seed=self.budget.seed + (bot.settings.rating or 0) + begun,
                workers=self.budget.workers,
                seconds=self.budget.seconds and self.budget.seconds * min(1, 2 * LANES / most),
                title="Match",
            )
            points, games = points + sum(game.score for game in match.games), games + len(match.games)
            gap = proportion(points, games).map(elo_of)
            if not gap.low <= aim <= gap.high:
                break
        return proportion(points, games)
