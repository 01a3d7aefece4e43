"""Finding, by matches, the setting at which a bot leads a rival by a given margin."""

from collections.abc import Callable
from dataclasses import dataclass

from chess_gpt.evaluate.intervals import elo_of, performance
from chess_gpt.evaluate.rating import STEP
from chess_gpt.evaluate.workers import GROUP

STEP_SCORE = 0.85  # what a level scores against the one 400 points below, as people do
ELO_PER_POINT = elo_of(STEP_SCORE) / STEP
NEAR_ELO = 120  # games at a setting further off than this say little, since its worth in Elo is only roughly known
LONGEST_STRIDE_ELO = 250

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


def fit(trial: Trial, scale: Scale, guess: float, lead_elo: float, games: int, *, at_once: int = GROUP) -> Fit:
    """Plays a few games at a time, each lot at the best estimate so far, until `games` were played near that."""
    played: list[tuple[float, float]] = []
    setting = wanted = min(max(guess, scale.least), scale.most)
    stride, reach = LONGEST_STRIDE_ELO / scale.elo_per_unit, NEAR_ELO / scale.elo_per_unit
    for begun in range(0, 2 * games, at_once):
        played += [(setting, score) for score in trial(setting, min(at_once, games), begun)]
        near = [(tried, score) for tried, score in played if abs(tried - setting) <= reach]
        # A stronger setting is as good as a weaker rival.
        lead = performance([(setting - tried) * scale.elo_per_unit for tried, _ in near], [each for _, each in near])
        wanted = setting + min(max((lead_elo - lead.value) / scale.elo_per_unit, -stride), stride)
        tried, setting = setting, min(max(wanted, scale.least), scale.most)
        out_of_reach = tried == setting != wanted and not lead.low <= lead_elo <= lead.high
        if out_of_reach or len(near) >= games:
            break
    return Fit(setting=setting, shortfall_elo=(wanted - setting) * scale.elo_per_unit)
