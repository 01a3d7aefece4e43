"""Batches for the style layers: positions, each with attributes that are true of the side to move.

A draw picks an attribute first, then a seat that it is true of, then a ply at which it matters. So rare attributes
are seen no less than common ones, while the moves that go with any set of them stay those that such players made.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chess_gpt.core.conditions import COLUMNS, SITES, UNKNOWN, column_indices
from chess_gpt.style.openings import OPENINGS, lines_of
from chess_gpt.style.traits import MAX_ATTRIBUTES, TRAITS
from train.dataset.batches import DICE, make_batch
from train.dataset.buffers import Batch
from train.dataset.tables import Array
from train.style.attributes import FIRST_AVOID, FIRST_OPENING, FIRST_PLAYER
from train.style.games import DescribedGames

SHARES = {"trait": 0.54, "opening": 0.07, "avoid": 0.02, "player": 0.37}
# The first moves, within which most draws of a trait fall. The rest, and other traits, are from the whole game.
MOVES_THAT_MATTER = {"castles": 16, "king": 18, "wings": 18, "queens": 18, "queen": 7, "bishops": 10, "trades": 22}
WHOLE_GAME_MOVES, REPERTOIRE_MOVES = 50, 12
# These shift any one move only a little, so they take more draws to learn.
FAINT_TRAITS = {"attack": 6, "trade_queens": 5, "sacrifice": 2, "storm": 2, "trade_pieces": 2, "push_pawns": 2}
ONLINE_SHARE = 0.75  # of a trait's draws: levels play under the conditions of online games
FULL_POOL, LARGEST_POOL = 3000, 200_000  # seats; a smaller pool is drawn from less often, lest it be memorised
EXTRA_SHARES = np.array([0, 0, 0, 0, 0.1, 0.1, 0.25, 0.9, 0.9, 0.9])  # the chance of each other true trait being added
MOOT_SHARE = 0.12  # of draws that get an attribute which can no longer come true, so that it learns to have no effect
REPLACED_SHARE = 0.6  # of the draws that name a rating or a speed, and half as many of a player's first moves


class _Pool(NamedTuple):
    attribute: int
    seats: Array
    first_move: int
    moves: int
    weight: float


def _numbers(*groups: str) -> Array:
    return np.array([number for number, trait in enumerate(TRAITS, 1) if trait.group in groups])


def _trait_pools(games: DescribedGames, seats: Array, _: Array) -> Iterator[_Pool]:
    traits = np.ascontiguousarray(games.facts.traits.reshape(len(seats), -1).T)
    over_the_board = games.over_the_board.repeat(2)
    for number, trait in enumerate(TRAITS, 1):
        for where, share in ((~over_the_board, ONLINE_SHARE), (over_the_board, 1 - ONLINE_SHARE)):
            true = np.flatnonzero(traits[number - 1] & seats & where)
            weight = share * FAINT_TRAITS.get(trait.key, 1) * min(1, len(true) / FULL_POOL) ** 0.5
            yield _Pool(number, true, 0, MOVES_THAT_MATTER.get(trait.group, WHOLE_GAME_MOVES), 0.8 * weight)
            yield _Pool(number, true, 0, WHOLE_GAME_MOVES, 0.2 * weight)


def _opening_pools(games: DescribedGames, seats: Array, _: Array) -> Iterator[_Pool]:
    for index, opening in enumerate(OPENINGS):
        left_at = games.facts.left_at[:, index].copy()
        for ply in range(max(map(len, lines_of(opening)))):
            true = 2 * np.flatnonzero((left_at > ply) & seats[ply % 2 :: 2]) + ply % 2
            yield _Pool(FIRST_OPENING + index, true, ply // 2, 1, min(1, len(true) / 30))


def _avoid_pools(games: DescribedGames, seats: Array, _: Array) -> Iterator[_Pool]:
    for index, opening in enumerate(OPENINGS):
        left_at = games.facts.left_at[:, index].copy()
        for ply in {ply for line in lines_of(opening) for ply in range(len(line))[-2:]}:
            true = 2 * np.flatnonzero((left_at == ply) & seats[ply % 2 :: 2]) + ply % 2
            yield _Pool(FIRST_AVOID + index, true, ply // 2, 1, min(1, len(true) / 30))


def _player_pools(_: DescribedGames, seats: Array, players: Array) -> Iterator[_Pool]:
    named = np.flatnonzero(seats & (players > 0))
    for attribute in np.unique(players[named]).tolist():
        true = named[players[named] == attribute]
        for moves in (REPERTOIRE_MOVES, WHOLE_GAME_MOVES):
            yield _Pool(attribute, true, 0, moves, len(true) ** 0.8)


class StyleBatches:
    """`batches[step]` is a training batch with `style`, (B, MAX_ATTRIBUTES). Only the step and the seed decide it."""

    def __init__(self, games: DescribedGames, seats: Array, players: Array, size: int, seed: int) -> None:
        """`seats` marks those to draw from, and `players` has each seat's attribute or 0."""
        self.games, self.size, self.seed = games, size, seed
        rng, pools = np.random.default_rng(seed), []
        for share, make in zip(
            SHARES.values(), (_trait_pools, _opening_pools, _avoid_pools, _player_pools), strict=True
        ):
            made = [pool for pool in make(games, seats, players) if len(pool.seats)]
            total = sum(pool.weight for pool in made)
            for pool in made:
                most = FULL_POOL if pool.moves == 1 else LARGEST_POOL
                kept = pool.seats if len(pool.seats) <= most else rng.choice(pool.seats, most)
                pools.append(pool._replace(seats=kept.astype(np.int32), weight=share * pool.weight / total))
        attributes, by_pool, first_moves, moves, weights = zip(*pools, strict=True)
        self._attribute, self._first_move, self._moves = map(np.array, (attributes, first_moves, moves))
        self._seats, self._sizes = np.concatenate(by_pool), np.array([len(seats) for seats in by_pool])
        self._offsets, self._weights = np.cumsum(self._sizes) - self._sizes, np.array(weights) / sum(weights)

    def _draw(self, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """Attributes, seats and plies, by seat. Past a game's end all is drawn afresh, lest short games weigh more."""
        drawn = np.empty((3, 0), np.int64)
        while drawn.shape[1] < self.size:
            pool = rng.choice(len(self._weights), self.size * 3 // 2 + 1, p=self._weights)
            seat = self._seats[self._offsets[pool] + rng.integers(self._sizes[pool])]
            ply = 2 * (self._first_move[pool] + rng.integers(self._moves[pool])) + seat % 2
            drawn = np.hstack(
                [drawn, np.stack([self._attribute[pool], seat, ply])[:, ply < self.games.plies[seat // 2]]]
            )
        attribute, seat, ply = drawn[:, np.argsort(drawn[1, : self.size])]
        return attribute, seat, ply

    def _extra_attributes(self, rng: np.random.Generator, lead: Array, seat: Array, ply: Array, state: Array) -> Array:
        """(B, traits + 2): further attributes that the move agrees with, or 0."""
        size, game, facts, numbers = len(lead), seat // 2, self.games.facts, np.arange(1, len(TRAITS) + 1)
        share = rng.choice(EXTRA_SHARES, size) * ((lead < FIRST_PLAYER) | (rng.random(size) < 0.2))
        traits = facts.traits[game, seat % 2] & (rng.random((size, len(TRAITS))) < share[:, None])

        index, avoid = rng.integers(len(OPENINGS), size=size), rng.random(size) < 0.25
        commits = (facts.commits[game, index] >> np.minimum(ply, 15)) & 1
        agrees = np.where(avoid, commits == 0, facts.left_at[game, index] != ply) & (rng.random(size) < MOOT_SHARE)
        opening = (np.where(avoid, FIRST_AVOID, FIRST_OPENING) + index) * agrees

        too_late = ~state[:, 1:3].any(1) & (rng.random(size) < MOOT_SHARE)
        castling = rng.choice(_numbers("castles", "king", "wings"), size) * too_late
        extras = np.column_stack([traits * numbers, opening, castling])
        extras[:, -1] *= ~(extras[:, :-1] == castling[:, None]).any(1)
        return np.where(extras == lead[:, None], 0, extras)

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.seed, step])
        lead, seat, ply = self._draw(rng)
        dice = rng.random((self.size, DICE))
        dice[:, column_indices("winner")] = 0  # always hidden
        batch = make_batch(self.games.rows(seat // 2, ply), dice)
        extras = self._extra_attributes(rng, lead, seat, ply, batch["state"])
        order = np.argsort(-rng.random(extras.shape) * (extras > 0), axis=1)[:, : MAX_ATTRIBUTES - 1]
        batch["style"] = np.column_stack([lead, np.take_along_axis(extras, order, 1)]).astype(np.int32)
        _replace_conditions(rng, batch, ply)
        return batch


def _replace_conditions(rng: np.random.Generator, batch: Batch, ply: Array) -> None:
    """Give conditions like a level's in place of the true ones, so that the attribute must make the difference."""
    style, conditions, size = batch["style"], dict(zip(COLUMNS, batch["conditions"].T, strict=True)), len(ply)
    chance = rng.random(size) / REPLACED_SHARE
    rated = np.isin(style, _numbers("rating")).any(1) & (chance < 1)
    rated |= (style[:, 0] >= FIRST_PLAYER) & (ply < 2 * REPERTOIRE_MOVES) & (chance < 0.5)
    timed = rated | (np.isin(style, _numbers("speed")).any(1) & (chance < 1))
    elo = np.where(rng.random(size) < 0.1, UNKNOWN, rng.uniform(800, 2400, size))
    opponent = np.where(rng.random(size) < 0.2, UNKNOWN, elo)
    site = np.where(rng.random(size) < 0.3, UNKNOWN, SITES.index("lichess"))
    clocks = np.array([[UNKNOWN, UNKNOWN], [600, 0], [300, 3], [900, 10]])[rng.choice(4, size, p=[0.4, 0.4, 0.1, 0.1])]
    for name, values in {"mover_elo": elo, "opponent_elo": opponent, "site": site}.items():
        np.copyto(conditions[name], values, where=rated)
    for name, values in {"base_s": clocks[:, 0], "increment_s": clocks[:, 1], "clock_s": np.array(UNKNOWN)}.items():
        np.copyto(conditions[name], values, where=timed)
