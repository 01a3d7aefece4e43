"""From shards to mixtures for training and validation: filters, duplicates, a cap on each player, and shares."""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from train.dataset.filters import Filters
from train.dataset.mixture import Mixture, lengths, move_counts
from train.dataset.rows import Array
from train.dataset.shards import Shard

PIECE = 100_000  # games handled at once, so that memory does not grow with the input
KEYS_AT_ONCE = 4_000_000
PLAYER_SLOTS = 1 << 23  # players are counted by hash; a rare collision only caps two of them a little early
HELD_OUT_SHARE, HELD_OUT_GAMES = 0.04, 2000


class Selection(NamedTuple):
    train: Mixture
    held_out: Mixture
    duplicates: int
    filtered: int
    engine_moves: int  # left out
    valid_copies: int  # left out of `valid`, as copies of its own games or of those learned from


def _pieces(shards: Sequence[Shard]) -> Iterator[tuple[int, Array, slice]]:
    """The shard's index, some of its games, and their places among all games."""
    done = 0
    for index, shard in enumerate(shards):
        for start in range(0, len(shard.games), PIECE):
            games = shard.games[start : start + PIECE]
            yield index, games, slice(done, done + len(games))
            done += len(games)


def _drop_duplicates(shards: Sequence[Shard], keep: Array, cut: int) -> tuple[int, int]:
    """Clear `keep` for each copy of an earlier game, and count those before `cut` and the rest.

    Keys are compared a class at a time, to bound memory.
    """
    classes, before, after = len(keep) // KEYS_AT_ONCE + 1, 0, 0
    for remainder in range(classes):
        keys, places = [], []
        for _, games, at in _pieces(shards):
            (chosen,) = np.nonzero((games["key"] % classes == remainder) & keep[at].any(1))
            keys.append(games["key"][chosen])
            places.append(at.start + chosen)
        copies = np.delete(np.concatenate(places), np.unique(np.concatenate(keys), return_index=True)[1])
        keep[copies] = 0
        before += int((copies < cut).sum())
        after += int((copies >= cut).sum())
    return before, after


def _cap_players(shards: Sequence[Shard], weights: Array, cap: int) -> None:
    counts = np.zeros(PLAYER_SLOTS, np.int32)
    for _, games, at in _pieces(shards):
        np.add.at(counts, games["player"][weights[at] > 0] % PLAYER_SLOTS, 1)
    counts[0] = 0  # nobody in particular
    for _, games, at in _pieces(shards):
        weights[at] *= cap / counts[games["player"] % PLAYER_SLOTS].clip(cap)


def select(
    sources: Sequence[Sequence[Shard]],
    filters: Filters,
    folder: Path,
    *,
    shares: Sequence[float] | None = None,
    player_cap: int | None = None,
    hold_out: bool = True,
    valid: Sequence[Shard] = (),
) -> Selection:
    """Each source gets its share of the draws; without `shares`, as much as its size gives it.

    A player with more than `player_cap` games weighs as much as one with that many. `folder` takes scratch files,
    and must outlive the mixtures. Games are held out by their content, so the same ones are in every run.
    With `valid`, none is: its games serve instead, except for copies of those that are learned from.
    """
    shards = [shard for source in sources for shard in source]
    source_of = [number for number, source in enumerate(sources) for _ in source]
    total = sum(len(shard.games) for shard in shards)
    with tempfile.TemporaryFile(dir=folder) as scratch:
        all_weights = np.memmap(scratch, np.float32, "w+", shape=(total + sum(len(shard.games) for shard in valid), 2))
        weights, valid_weights = all_weights[:total], all_weights[total:]
        texts, filtered, engine_moves = itertools.chain.from_iterable(shard.texts() for shard in shards), 0, 0
        for index, games, at in _pieces(shards):
            their_texts = list(itertools.islice(texts, len(games))) if filters.opening else []
            weights[at] = keep = filters.sides(shards[index], games, their_texts)
            filtered += int((~keep.any(1)).sum())
            engine_moves += int(move_counts(games)[filters.engine_sides(games)].sum())
        for index, games, at in _pieces(valid):
            valid_weights[at] = Filters(engines=filters.engines).sides(valid[index], games, [])
        duplicates, valid_copies = _drop_duplicates([*shards, *valid], all_weights, total)

        kept = total - filtered - duplicates
        held_share = min(HELD_OUT_SHARE, HELD_OUT_GAMES / max(kept, 1)) if hold_out and not valid and kept > 1 else 0

        def held(games: Array) -> Array:
            chosen: Array = ((games["key"] / 2.0**64 < held_share) & ~games["puzzle"])[:, None]
            return chosen

        if valid:
            held_out = Mixture(valid, (valid_weights[at] for _, _, at in _pieces(valid)), folder)
        else:
            held_out = Mixture(shards, (weights[at] * held(games) for _, games, at in _pieces(shards)), folder)
        if player_cap:
            _cap_players(shards, weights, player_cap)
        sizes = np.zeros(len(sources))
        for index, games, at in _pieces(shards):
            weights[at] *= ~held(games)
            sizes[source_of[index]] += (lengths(games) * weights[at]).sum()
        scales = np.array(shares) / sizes.clip(1e-9) if shares else np.ones(len(sources))
        train = Mixture(shards, (weights[at] * scales[source_of[index]] for index, _, at in _pieces(shards)), folder)
    return Selection(train, held_out, duplicates, filtered, engine_moves, valid_copies)
