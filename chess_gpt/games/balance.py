"""Balancing games over ratings and speeds.

The rule is Maia-2's (Tang and others, 2024): of every 20,000 games, at most 20 for each pair of rating bands. Here each
speed is counted apart, and the bands go higher.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from chess_gpt.core.conditions import SPEEDS, TimeControl

Item = TypeVar("Item")

RUN_GAMES, STRATUM_GAMES = 20_000, 20
BAND_EDGES = range(1000, 2401, 100)
_BANDS = len(BAND_EDGES) + 2  # with one for no rating
STRATA = (len(SPEEDS) + 1) * _BANDS**2


def stratum_of(control: TimeControl | None, *elos: int | None) -> int:
    """A number under STRATA, for a game's speed and its two ratings in either order."""
    low, high = sorted(1 + bisect_right(BAND_EDGES, elo) if elo else 0 for elo in elos)
    return ((1 + SPEEDS.index(control.speed) if control else 0) * _BANDS + low) * _BANDS + high


def stratum_cap(games: int) -> float:
    """The most games of one stratum to take, out of so many in all."""
    return STRATUM_GAMES * max(1, games / RUN_GAMES)


def balanced(games: Iterable[tuple[int, Item]]) -> Iterator[Item]:
    """The games that the rule keeps, of a stream of strata and games."""
    counts: Counter[int] = Counter()
    for number, (stratum, game) in enumerate(games):
        if number % RUN_GAMES == 0:
            counts.clear()
        counts[stratum] += 1
        if counts[stratum] <= STRATUM_GAMES:
            yield game
