"""Tuning each level by matches: one to the strength of the shipped model's, and the rest spread from that."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from chess_gpt.bundle.manifest import MODEL
from chess_gpt.core.conditions import Site
from chess_gpt.evaluate.contestants import Bot
from chess_gpt.evaluate.faults import fault_figures, judge_level
from chess_gpt.evaluate.fitting import ELO_PER_POINT, Scale, fit
from chess_gpt.evaluate.rating import Budget, duel
from chess_gpt.evaluate.workers import Model, bundle_of
from chess_gpt.play.levels import Level, on_ladder
from chess_gpt.search.mcts import STRONGEST, STRONGEST_ELO

RATINGS = (400, 800, 1200, 1600, 2000, 2400)
ANCHOR = 1600  # the shipped level that has been checked against bots whose ratings were earned against people
LEAST_CONDITION_ELO = 800  # there are too few games below this for the network to know them
TOP_NODES = 1100  # full strength; the page searches these in under 2 s on two cores

# Calibration searches one number, the strength: a place among these settings, from the weakest to the strongest.
# Beginners' oversights go first, then sampling is tightened and nerfs are thinned, and search comes last.
_SETTINGS = ("temperature", "cutoff", "nerf_scale", "oversight", "nodes")
STRENGTH_STEPS = tuple(
    Level(rating=100 * strength, condition_elo=0, temperature=t, cutoff=c, nerf_scale=n, oversight=o, nodes=nodes)
    for strength, (t, c, n, o, nodes) in enumerate(
        (
            (1.15, 0.01, 2.9, 0.65, 0),
            (1.12, 0.01, 2.65, 0.55, 0),
            (1.1, 0.01, 2.4, 0.44, 0),
            (1.1, 0.012, 2.1, 0.31, 0),
            (1.08, 0.015, 1.8, 0.16, 0),
            (1.05, 0.02, 1.5, 0, 0),
            (0.92, 0.03, 1.15, 0, 0),
            (0.75, 0.045, 1.0, 0, 0),
            (0.55, 0.05, 0.65, 0, 0),
            (0.4, 0.05, 0.3, 0, 0),
            *((0.38 - 0.02 * step, 0.05, 0.3, 0, nodes) for step, nodes in enumerate((1, 2, 4, 7, 12, 22, 45, 100))),
        )
    )
)
MAX_STRENGTH = len(STRENGTH_STEPS) - 1
MAX_STRENGTH_WITHOUT_SEARCH = max(strength for strength, step in enumerate(STRENGTH_STEPS) if not step.nodes)
ELO_PER_STRENGTH = 100
USUAL_STRENGTHS = (2, 4.6, 5.2, 7, 10.5, 13)  # at RATINGS; where each search begins
TOLERANCE_ELO = 75  # a rating is not offered if an end of the scale leaves it further off
BLUNDER_BAND = (0.5, 1.5)  # as multiples of people's rate
BLUNDER_NUDGE = 0.4  # in strength; any more would put the score against the next level in doubt
JUDGED_SHARE = 1 / 8  # of a level's games; Stockfish makes these dear


def level_at_strength(rating: int, strength: float, site: Site | None = None, time_control: str | None = None) -> Level:
    step = on_ladder(STRENGTH_STEPS, 100 * strength)
    settings = {name: round(getattr(step, name), 3) for name in _SETTINGS}
    told = max(rating, LEAST_CONDITION_ELO)
    return Level(rating=rating, condition_elo=told, site=site, time_control=time_control, **settings)


def top_level(last: Level, nodes: int = TOP_NODES) -> Level | None:
    """Full strength, above a whole ladder. Three times the nodes are worth the 200 points between them."""
    if last.rating != RATINGS[-1] or 3 * last.nodes > nodes:
        return None
    return dataclasses.replace(level_at_strength(STRONGEST_ELO, MAX_STRENGTH, STRONGEST.site), nodes=nodes)


@dataclass(frozen=True, kw_only=True)
class Calibration:
    model: Model
    budget: Budget  # for each level
    people_rates: Mapping[int, float]  # how often people blunder, at the ratings where that is known
    site: Site | None  # what the levels are conditioned on, besides their ratings
    time_control: str | None
    max_strength: float = MAX_STRENGTH
    say: Callable[[str], None]

    def ladder(self) -> list[Level]:
        """The anchor, or else the highest level under it that the model can play, and all that it can on each side."""
        candidates = (self.like_shipped(rating) for rating in reversed(RATINGS) if rating <= ANCHOR)
        if (anchor := next(filter(None, candidates), None)) is None:
            return []
        at = RATINGS.index(anchor.rating)
        below = list(self._spread(anchor, RATINGS[:at][::-1]))
        return [*reversed(below), anchor, *self._spread(anchor, RATINGS[at + 1 :] if anchor.rating == ANCHOR else ())]

    def like_shipped(self, rating: int) -> Level | None:
        """The level that holds the shipped model at this rating."""
        shipped = Bot(None, rating)
        if shipped.settings.rating != rating:
            self.say(f"{rating}: not offered, as the shipped model has no such level to match")
            return None
        if rating == ANCHOR and self._plays_as(shipped):
            return shipped.settings  # a match could only add its luck
        return self._level(rating, shipped)

    def _plays_as(self, shipped: Bot) -> bool:
        if callable(self.model):
            return False
        own, theirs, level = bundle_of(self.model).manifest, bundle_of(None).manifest, shipped.settings
        same_network = own.files[MODEL] == theirs.files[MODEL] and own.persona is None
        return same_network and (self.site, self.time_control) == (level.site, level.time_control)

    def _spread(self, anchor: Level, ratings: Sequence[int]) -> Iterator[Level]:
        level: Level | None = anchor
        for rating in ratings:
            if (level := self._level(rating, Bot(self.model, level))) is None:
                return
            yield level

    def _bot(self, rating: int, strength: float) -> Bot:
        return Bot(self.model, level_at_strength(rating, strength, self.site, self.time_control))

    def _level(self, rating: int, rival: Bot) -> Level | None:
        budget = self.budget

        def trial(strength: float, games: int, number: int) -> list[float]:
            lot = budget.part(games, seed=f"{rating} {number}")
            scores = duel(self._bot(rating, strength), rival, lot).scores
            self.say(f"{rating}: strength {strength:.2f} scores {np.mean(scores):.0%} against {rival.settings.rating}")
            return scores

        scale = Scale(least=0, most=self.max_strength, elo_per_unit=ELO_PER_STRENGTH)
        guess = float(np.interp(rating, RATINGS, USUAL_STRENGTHS))
        lead_elo = (rating - (rival.settings.rating or 0)) * ELO_PER_POINT
        found = fit(trial, scale, guess, lead_elo, budget.games)
        if abs(found.shortfall_elo) > TOLERANCE_ELO:
            self.say(
                f"{rating}: not offered, as every setting is too {'weak' if found.shortfall_elo > 0 else 'strong'}"
            )
            return None
        strength = found.setting + self._nudge(rating, found.setting)
        return self._bot(rating, min(max(strength, 0), self.max_strength)).settings

    def _nudge(self, rating: int, strength: float) -> float:
        """Strength comes first, so a level that blunders unlike people is moved only a little."""
        if rating not in self.people_rates:
            return 0
        budget, theirs = self.budget.part(JUDGED_SHARE * self.budget.games, seed=str(rating)), self.people_rates[rating]
        bot = self._bot(rating, strength)
        judged = judge_level(bot, budget.games, seed=budget.seed, workers=budget.workers, seconds=budget.seconds)
        rate = fault_figures(judged)["blunder_rate"]
        self.say(f"{rating}: strength {strength:.2f} blunders in {rate:.1%} of moves, and people in {theirs:.1%}")
        least, most = (share * theirs for share in BLUNDER_BAND)
        return BLUNDER_NUDGE if rate.value > most else -BLUNDER_NUDGE if rate.value < least else 0
