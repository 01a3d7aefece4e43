"""Weighted games, and an endless shuffled order of their positions that any process can enter anywhere.

Games lie in groups, which are read whole. A lap visits each group of a source once, in a shuffled order of its own,
and takes every fourth move of each side; four laps make a pass, in which each position comes up once. So a game is
spread over training, and yet one read and one replay give many positions. Which positions a draw takes depends only
on its number, which is all that resuming, and sharing the work among processes, need.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from train.dataset.rows import Rows, rows_at
from train.dataset.shards import GROUP_GAMES, Shard
from train.dataset.tables import Array, Table, joined, records_of

LAPS = 4  # to a pass
SAMPLE_GROUPS = 64
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
WEIGHT = np.dtype(("<f2", 2))
# Openings repeat themselves, so each side's first moves count for less.
OPENING_MOVES, OPENING_WEIGHT = 4, 0.3


def _first_plies(games: Array) -> Array:  # (G, 2)
    """Where each side's moves begin. A puzzle's first move is the mistake that sets it up, and is not learned."""
    first = np.column_stack([games["black_first"], ~games["black_first"]]).astype(np.int64)
    return np.where(games["puzzle"][:, None] & (first == 0), 2, first)


def move_counts(games: Array) -> Array:  # (G, 2)
    counts: Array = (games["plies"][:, None] - _first_plies(games) + 1).clip(0) // 2
    return counts


def _opening_moves(games: Array) -> Array:  # (G, 2)
    counts: Array = np.minimum(move_counts(games), OPENING_MOVES) * games["from_start"][:, None]
    return counts


def lengths(games: Array) -> Array:  # (G, 2)
    """How many draws each side gets in a pass, at weight 1."""
    length: Array = move_counts(games) - (1 - OPENING_WEIGHT) * _opening_moves(games)
    return length


class Drawn(NamedTuple):
    """Positions, in the order of their games."""

    table: Table
    game: Array
    ply: Array

    def rows(self) -> Iterator[Rows]:
        return rows_at(*self)


@dataclass(frozen=True)
class Weighted:
    """Games in memory. Each side takes up a stretch of a line, as long as its `lengths` times its weight."""

    table: Table
    weights: Array  # (G, 2) for White and Black

    def at(self, fractions: Array) -> Drawn:
        """The positions at these ascending fractions of the line, which are under 1."""
        games = records_of(self.table)
        length, opening, count = (measure(games).ravel() for measure in (lengths, _opening_moves, move_counts))
        ends = np.concatenate([[0], np.cumsum(length * self.weights.ravel())])
        points = np.minimum(fractions * ends[-1], np.nextafter(ends[-1], 0))
        seat = np.searchsorted(ends, points, "right") - 1
        along = (points - ends[seat]) / (ends[seat + 1] - ends[seat]) * length[seat]
        move = np.minimum(along / OPENING_WEIGHT, along + (1 - OPENING_WEIGHT) * opening[seat]).astype(np.int64)
        return Drawn(self.table, seat // 2, _first_plies(games).ravel()[seat] + 2 * np.minimum(move, count[seat] - 1))

    def spread(self, count: int) -> Drawn:
        """At multiples of the golden ratio, which are as evenly spread as any points, and in step with nothing."""
        start = np.random.default_rng(0).integers(2**64, dtype=np.uint64)
        return self.at(np.sort((np.arange(count, dtype=np.uint64) * GOLDEN + start) >> np.uint64(12)) / 2**52)

    def thinned(self, luck: float) -> "Weighted":
        """As much weight on fewer games, since replaying a game costs the same however few positions it gives."""
        chance = (self.weights * (move_counts(records_of(self.table)) > 0)).max(1).astype(np.float64)
        chance *= max(1, 1.001 / chance.sum())
        kept = np.diff(np.floor(np.cumsum(chance.clip(max=1)) + luck), prepend=0) > 0
        return Weighted(
            self.table, self.weights * np.divide(kept, chance, out=np.zeros(len(kept)), where=kept)[:, None]
        )

    @property
    def masses(self) -> Array:
        mass = (lengths(records_of(self.table)) * self.weights).sum(1)
        return np.add.reduceat(mass, np.arange(0, len(mass), GROUP_GAMES))

    @property
    def positions(self) -> int:
        return int(move_counts(records_of(self.table))[self.weights > 0].sum())

    def group(self, number: int) -> "Weighted":
        at = slice(number * GROUP_GAMES, (number + 1) * GROUP_GAMES)
        return Weighted(self.table[at], self.weights[at])


class Source(Protocol):
    @property
    def masses(self) -> Array:
        """Each group's draws in a pass."""

    def group(self, number: int) -> Weighted: ...


class Stored:
    """Games on disk. The file `weights` has a WEIGHT for each, from its game number `first` on."""

    def __init__(self, shards: Sequence[Shard], masses: Array, weights: Path, first: int) -> None:
        self.shards, self.masses, self._weights = shards, masses, weights
        self._first_group = np.cumsum([0, *(len(shard.group_sizes) for shard in shards)])
        self._first_game = np.cumsum(np.concatenate([[first], *(shard.group_sizes for shard in shards)]))

    def group(self, number: int) -> Weighted:
        shard = int(np.searchsorted(self._first_group, number, "right")) - 1
        table = self.shards[shard].group(number - self._first_group[shard])
        offset = int(self._first_game[number]) * WEIGHT.itemsize
        return Weighted(table, np.fromfile(self._weights, WEIGHT, len(table), offset=offset).astype(np.float64))


def _draw(source: Source, masses: Array, first: int, count: int, spacing: float, seed: list[int]) -> Iterator[Drawn]:
    """The draws from number `first` on, group by group. A visit takes one in every `spacing` of a group's mass."""
    # A source that is small beside `count` is drawn from more densely, rather than being read many times over.
    spacing = min(spacing, round(each) if (each := masses.sum() / count) >= 1 else each)
    laps, visits = max(1, int(spacing)), np.ceil(masses / spacing).astype(np.int64)
    lap_draws = int(visits.sum())
    for lap in range(first // lap_draws, (first + count - 1) // lap_draws + 1):
        order = np.random.default_rng([*seed, 0, lap]).permutation(len(visits))
        ends = lap * lap_draws + np.cumsum(visits[order])
        starts = ends - visits[order]
        for at in np.flatnonzero((ends > first) & (starts < first + count) & (ends > starts)).tolist():
            group = int(order[at])
            offset, luck = np.random.default_rng([*seed, 1, lap // laps, group]).random(2)
            steps = np.arange(max(starts[at], first), min(ends[at], first + count)) - starts[at]
            games = source.group(group).thinned((luck + lap / laps) % 1)
            yield games.at((steps + (offset + lap / laps) % 1) / visits[group])


class Mixture:
    """Each source gets its share of the draws."""

    def __init__(self, sources: Sequence[Source], shares: Sequence[float] = (1,)) -> None:
        parts = [(source, source.masses, share) for source, share in zip(sources, shares, strict=True)]
        self.sources, self._parts = sources, [part for part in parts if part[1].any()]
        self.mass = float(sum(masses.sum() for _, masses, _ in self._parts))  # the draws in a pass

    def _counts(self, count: int) -> list[int]:
        ends = np.cumsum([share for _, _, share in self._parts], dtype=np.float64)
        return list(np.diff((ends / ends[-1] * count).round().astype(int), prepend=0).tolist())

    def draw(self, number: int, count: int, seed: int = 0, spacing: float = LAPS) -> Iterator[Drawn]:
        """With the order cut into runs of `count` draws, the run of this number."""
        for index, ((source, masses, _), own) in enumerate(zip(self._parts, self._counts(count), strict=True)):
            if own:
                yield from _draw(source, masses, number * own, own, spacing, [seed, index])

    def sample(self) -> Weighted:
        """Few enough games to hold in memory, which stand for all."""
        tables, weights = [], []
        for (source, masses, _), count in zip(self._parts, self._counts(SAMPLE_GROUPS), strict=True):
            chosen = np.searchsorted(np.cumsum(masses), (np.arange(count) + 0.5) / count * masses.sum())
            for number, times in zip(*np.unique(chosen, return_counts=True), strict=True):
                group = source.group(int(number))
                tables.append(group.table)
                weights.append(group.weights * times / masses[number])
        return Weighted(joined(tables), np.concatenate(weights))
