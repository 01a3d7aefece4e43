"""Finding, by matches, the setting at which a bot leads a rival by a given margin."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from chess_gpt.evaluate.intervals import elo_of, proportion
from chess_gpt.evaluate.rating import STEP
from chess_gpt.evaluate.workers import GROUP

STEP_SCORE = 0.85  # what a level scores against the one 400 points below, as people do
ELO_PER_POINT = elo_of(STEP_SCORE) / STEP
SCOUTING_LOTS = 5  # the most that are spent on getting near
LONGEST_STRIDE_ELO = 300

# Given a setting, a number of games and a seed, the bot's score in each game.
Trial = Callable[[float, int, int], list[float]]


@dataclass(frozen=True, kw_only=True)
class Scale:
    """A number that makes a bot stronger as it rises."""

    least: float
    most: float
    elo_per_unit: float


@dataclass(frozen=True, kw_only=True)
class Fit:
    setting: float
    shortfall_elo: float  # at an end of the scale, how much too weak it still is; negative if too strong


def fit(trial: Trial, scale: Scale, guess: float, lead_elo: float, games: int) -> Fit:
    """Stochastic approximation (Robbins and Monro): after each lot of games, the setting moves against the surprise.

    Once a lot could have had the lead that is wanted, the moves shrink, and the next `games` are in effect averaged.
    """
    aim = 1 / (1 + 10 ** (-lead_elo / 400))
    elo_per_score = 400 / math.log(10) / (aim * (1 - aim))
    setting = wanted = min(max(guess, scale.least), scale.most)
    lots, counted = math.ceil(games / GROUP), 0
    for lot in range(lots + SCOUTING_LOTS):
        scores = trial(setting, math.ceil(games / lots), lot)
        score = proportion(sum(scores), len(scores))
        counted += counted > 0 or score.low <= aim <= score.high
        stride_elo = min(max((aim - score.value) * elo_per_score, -LONGEST_STRIDE_ELO), LONGEST_STRIDE_ELO)
        # Past an end of the scale, `wanted` goes on to the mean of what the lots played there ask for.
        wanted += (setting + stride_elo / scale.elo_per_unit - wanted) / max(counted, 1)
        tried, setting = setting, min(max(wanted, scale.least), scale.most)
        if counted == lots or (not counted and setting == tried):
            break
    return Fit(setting=setting, shortfall_elo=(wanted - setting) * scale.elo_per_unit)
