"""Levels: the settings that make a model play like a rating. `site_src/js/play/levels.js` is the page's twin."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from chess_gpt.core.conditions import SITES, Conditions, Site, TimeControl
from chess_gpt.core.errors import UserError

Goal = Literal["win", "lose"]
DEFAULT_RATING = 1500


@dataclass(frozen=True, kw_only=True)
class Level:
    """The defaults sample the network's distribution as it stands."""

    rating: int | None = None  # the label, on Lichess's scale
    condition_elo: float | None = None  # the rating that the network is told
    site: Site | None = None
    time_control: str | None = None  # what the network is told in an untimed game
    temperature: float = 1.0  # applied to whole moves; 0 plays the likeliest
    opening_temperature: float = 1.0  # takes its place in the first moves, where people vary on purpose
    cutoff: float = 0.0  # moves below this share of the likeliest move's weight are never played
    nerf_scale: float = 1.0  # multiplies the weight of inaccuracies, mistakes and blunders
    oversight: float = 0.0  # the chance of missing a mate, a hanging piece or a threat, where there is one
    nodes: int = 0  # the search budget

    def __post_init__(self) -> None:
        for name in ("temperature", "opening_temperature", "cutoff", "nerf_scale", "oversight", "nodes"):
            if not 0 <= getattr(self, name) < math.inf:
                raise UserError(f"A level's {name} must be 0 or more, not {getattr(self, name)}.")
        for name in ("cutoff", "oversight"):
            if getattr(self, name) > 1:
                raise UserError(f"A level's {name} must be at most 1, not {getattr(self, name)}.")
        if self.site not in (None, *SITES):
            raise UserError(f"A level's site must be one of {', '.join(SITES)}, not {self.site!r}.")

    def with_temperature(self, temperature: float) -> "Level":
        """The same level at one temperature for the whole game."""
        return dataclasses.replace(self, temperature=temperature, opening_temperature=temperature)

    def conditions(
        self, opponent_elo: float | None = None, time_control: TimeControl | None = None, clock_s: float | None = None
    ) -> Conditions:
        """What the network is told in a game.

        A level that searches is told of an untimed game between equals: told of a rating gap, the value head would
        expect one side to win whatever is played.
        """
        if self.nodes:
            opponent_elo = time_control = clock_s = None
        return Conditions(
            mover_elo=self.condition_elo,
            opponent_elo=self.condition_elo if opponent_elo is None else opponent_elo,
            site=self.site,
            time_control=time_control or TimeControl.parse(self.time_control or ""),
            clock_s=clock_s,
        )


# For bundles that were never calibrated: cautious settings that need no search.
UNCALIBRATED = (
    Level(rating=800, condition_elo=800, temperature=0.9, cutoff=0.02),
    Level(rating=2000, condition_elo=2000, temperature=0.5, cutoff=0.02, nerf_scale=0.5),
)
_BLENDED = ("condition_elo", "temperature", "opening_temperature", "cutoff", "nerf_scale", "oversight")


def _read_level(stored: Mapping[str, Any]) -> Level:
    level = Level(**{field.name: stored[field.name] for field in dataclasses.fields(Level) if field.name in stored})
    return dataclasses.replace(level, rating=int(stored["rating"]), condition_elo=float(stored["condition_elo"]))


def read_levels(levels: Sequence[Mapping[str, Any]]) -> tuple[Level, ...]:
    """A manifest's `levels`, weakest first, or UNCALIBRATED if it has none."""
    try:
        ladder = list(map(_read_level, levels))
    except (TypeError, AttributeError, KeyError, ValueError) as error:
        raise UserError(f"The model's levels are damaged ({error!r}). Run `chess-gpt calibrate` on it.") from error
    return tuple(sorted(ladder, key=lambda level: level.rating or 0)) or UNCALIBRATED


def level_range(levels: Sequence[Mapping[str, Any]], persona: Mapping[str, Any] | None) -> tuple[int, int]:
    """The ratings that a bundle offers. A personal bot's reach as far as its owner's."""
    ratings = [level.rating or 0 for level in read_levels(levels)]
    if persona and persona.get("elo") is not None:
        ratings.append(_rounded(persona["elo"]))
    return min(ratings), max(ratings)


def level_for(levels: Sequence[Mapping[str, Any]], persona: Mapping[str, Any] | None, rating: float | None) -> Level:
    """The level nearest to `rating` that a bundle offers, given its manifest's `levels` and `persona`.

    With no rating, a personal bot plays at its owner's, which may be unknown.
    """
    if persona is None:
        return on_ladder(read_levels(levels), DEFAULT_RATING if rating is None else rating)
    low, high = level_range(levels, persona)
    elo = persona.get("elo") if rating is None else min(max(rating, low), high)
    return dataclasses.replace(
        on_ladder(read_levels(levels), DEFAULT_RATING if elo is None else elo),
        rating=None if elo is None else _rounded(elo),
        condition_elo=elo,
        site=persona.get("site"),
        time_control=persona.get("time_control"),
    )


def on_ladder(ladder: Sequence[Level], rating: float) -> Level:
    """The settings at `rating`, blended from the levels on either side of it."""
    if rating <= (ladder[0].rating or 0):
        return ladder[0]
    for below, above in itertools.pairwise(ladder):
        if rating < (above.rating or 0):
            return _blend(below, above, rating)
    return ladder[-1]


def _blend(below: Level, above: Level, rating: float) -> Level:
    low, high = below.rating or 0, above.rating or 0
    share = (rating - low) / (high - low)
    blended = {name: getattr(below, name) + share * (getattr(above, name) - getattr(below, name)) for name in _BLENDED}
    # Strength grows with the logarithm of the nodes searched.
    nodes = (below.nodes + 1) ** (1 - share) * (above.nodes + 1) ** share - 1
    nearer = below if share < 0.5 else above
    return dataclasses.replace(nearer, rating=_rounded(rating), nodes=_rounded(nodes), **blended)


def _rounded(value: float) -> int:
    """Halves go up, as in JavaScript."""
    return math.floor(value + 0.5)
