"""From shards to games for training and validation: copies, a cap on each player, balance, and shares.

Each side of each game gets a weight. They are worked out on disk, a piece at a time, and kept in the cache.
"""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from chess_gpt.core.conditions import TimeControl
from chess_gpt.core.files import atomic_folder, locked, write_json
from chess_gpt.games.balance import STRATA, stratum_cap, stratum_of
from train.dataset.filters import Filters
from train.dataset.mixture import WEIGHT, Mixture, Stored, Weighted, lengths, move_counts
from train.dataset.preparing import VERSION
from train.dataset.shards import Shard, take_games
from train.dataset.tables import GAME, GAME_COLUMNS, Array, records_of

PIECE = 500_000  # games handled at once
KEYS_AT_ONCE = 4_000_000
PLAYER_SLOTS = 1 << 24  # players are counted by hash; a rare collision only caps two of them a little early
HELD_OUT_SHARE, HELD_OUT_GAMES, MOST_VALID_GAMES = 0.04, 2000, 10_000
_COPIED = ["key", "plies", "from_start", "black_first", "puzzle"]
_ENTRY = np.dtype(
    [*((name, GAME[name]) for name in _COPIED), ("slot", "<u4", 2), ("stratum", "<u2"), ("weight", WEIGHT)]
)


@dataclass(frozen=True, kw_only=True)
class Rules:
    filters: Filters = field(default_factory=Filters)
    player_cap: int | None = None  # a player with more games weighs as much as one with that many
    balance: bool = False
    hold_out: bool = True  # by their content, so that the same games are in every run


class Counts(NamedTuple):
    games: int  # that are learned from
    positions: int
    duplicates: int
    filtered: int
    excluded: int
    engine_moves: int  # left out
    valid_copies: int  # left out of `valid`, as copies of its own games or of those learned from


class Selection(NamedTuple):
    train: Mixture
    held_out: Weighted
    counts: Counts
    name: str  # equal wherever the games and the rules are


def _pieces(entries: Array) -> Iterator[Array]:
    return (entries[start : start + PIECE] for start in range(0, len(entries), PIECE))


def _kept(entries: Array) -> Array:
    return np.asarray(entries["weight"].view(np.uint16).any(1))  # NumPy is slow with half precision


def _strata(games: Array) -> list[int]:
    settings = zip(games["base_s"].tolist(), games["increment_s"].tolist(), games["elo"].clip(0).tolist(), strict=True)
    return [stratum_of(TimeControl(base, gain) if base >= 0 else None, *elos) for base, gain, elos in settings]


def _enter(entries: Array, shards: Sequence[Shard], rules: Rules, excluded_keys: Array) -> tuple[int, int, int]:
    """Fill in the entries. Returns how many games were filtered and excluded, and engines' moves left out."""
    done = filtered = excluded = engine_moves = 0
    with tqdm(total=len(entries), desc="Weighing", unit=" games", delay=2, leave=False, disable=None) as bar:
        for games in (records_of(table) for shard in shards for table in shard.chunks(GAME_COLUMNS)):
            own, sides = entries[done : done + len(games)], rules.filters.sides(games)
            barred = np.isin(games["key"], excluded_keys) & sides.any(1)
            own[_COPIED], own["slot"] = games[_COPIED], games["player"] % PLAYER_SLOTS
            own["weight"], own["stratum"] = sides & ~barred[:, None], _strata(games) if rules.balance else 0
            filtered, excluded = filtered + int((~sides.any(1)).sum()), excluded + int(barred.sum())
            engine_moves += int(move_counts(games)[rules.filters.engine_sides(games)].sum())
            done += len(games)
            bar.update(len(games))
    return filtered + sum(shard.filtered for shard in shards), excluded, engine_moves


def _drop_copies(entries: Array, cut: int) -> tuple[int, int]:
    """Clear the weight of each copy of an earlier game, and count those before `cut` and the rest.

    Keys are compared a class at a time, to bound memory.
    """
    bits, before, after = (len(entries) // KEYS_AT_ONCE).bit_length(), 0, 0
    for remainder in range(1 << bits):
        places = []
        for number, piece in enumerate(_pieces(entries)):
            chosen = np.flatnonzero(piece["key"] & (1 << bits) - 1 == remainder)
            places.append(number * PIECE + chosen[_kept(piece[chosen])])
        place = np.concatenate(places)
        copies = np.delete(place, np.unique(entries["key"][place], return_index=True)[1])
        entries["weight"][copies] = 0
        before, after = before + int((copies < cut).sum()), after + int((copies >= cut).sum())
    return before, after


def _cap_players(entries: Array, cap: int) -> None:
    counts = np.zeros(PLAYER_SLOTS, np.int32)
    for piece in _pieces(entries):
        np.add.at(counts, piece["slot"][piece["weight"] > 0], np.int32(1))
    counts[0] = 0  # nobody in particular
    for piece in _pieces(entries):
        piece["weight"] *= cap / counts[piece["slot"]].clip(cap)


def _balance(entries: Array) -> None:
    counts = np.zeros(STRATA, np.int64)
    for piece in _pieces(entries):
        counts += np.bincount(piece["stratum"][_kept(piece) & ~piece["puzzle"]], minlength=STRATA)
    cap = stratum_cap(int(counts.sum()))
    for piece in _pieces(entries):
        piece["weight"] *= np.where(piece["puzzle"], 1, cap / counts[piece["stratum"]].clip(cap))[:, None]


def _held_out(entries: Array, share: float) -> Array:
    places = [
        number * PIECE + np.flatnonzero((piece["key"] / 2.0**64 < share) & ~piece["puzzle"] & _kept(piece))
        for number, piece in enumerate(_pieces(entries))
    ]
    return np.concatenate([np.zeros(0, np.int64), *places])


def _weigh(
    folder: Path, shards: Sequence[Shard], rules: Rules, valid: Sequence[Shard], exclude: Sequence[Shard]
) -> None:
    total, valid_total = (sum(shard.games for shard in some) for some in (shards, valid))
    keys = [table["key"].to_numpy() for shard in exclude for table in shard.chunks(["key"])]
    with tempfile.TemporaryFile(dir=folder) as scratch:
        everything = np.asarray(np.memmap(scratch, _ENTRY, "w+", shape=total + valid_total + 1))
        entries, no_keys = everything[:total], np.zeros(0, np.uint64)
        filtered, excluded, engine_moves = _enter(entries, shards, rules, np.concatenate([no_keys, *keys]))
        _enter(everything[total:], valid, Rules(filters=Filters(engines=rules.filters.engines)), no_keys)
        duplicates, valid_copies = _drop_copies(everything, total)

        kept = sum(int(_kept(piece).sum()) for piece in _pieces(entries))
        if valid:
            held = total + np.flatnonzero(_kept(everything[total:]))
            held = held[:: len(held) // MOST_VALID_GAMES + 1]
        else:
            held = _held_out(entries, min(HELD_OUT_SHARE, HELD_OUT_GAMES / kept) if rules.hold_out and kept > 1 else 0)
        held_weights = everything["weight"][held]
        if rules.player_cap:
            _cap_players(entries, rules.player_cap)
        if rules.balance:
            _balance(entries)
        everything["weight"][held] = 0

        ends = np.cumsum(np.concatenate([shard.group_sizes for shard in shards]))
        masses, games, positions = np.zeros(len(ends)), 0, 0
        with (folder / "weights").open("wb") as file:
            for number, piece in enumerate(_pieces(entries)):
                file.write(piece["weight"].tobytes())
                group = np.searchsorted(ends, number * PIECE + np.arange(len(piece)), "right")
                masses += np.bincount(group, (lengths(piece) * piece["weight"]).sum(1), len(ends))
                used = move_counts(piece) * (piece["weight"] > 0)
                games, positions = games + int(used.any(1).sum()), positions + int(used.sum())
    np.savez(folder / "arrays.npz", masses=masses, held=held, held_weights=held_weights)
    write_json(folder / "counts.json", [games, positions, duplicates, filtered, excluded, engine_moves, valid_copies])


def select(
    sources: Sequence[Sequence[Shard]],
    rules: Rules,
    *,
    shares: Sequence[float] | None = None,
    valid: Sequence[Shard] = (),
    exclude: Sequence[Shard] = (),
) -> Selection:
    """Each source gets its share of the draws; without `shares`, as much as its size gives it.

    With `valid`, no game is held out: its games serve instead, except for copies of those that are learned from.
    Copies of the games of `exclude` are not learned from.
    """
    shards = [shard for source in sources for shard in source]
    recipe = repr(([[shard.folder.name for shard in some] for some in (shards, valid, exclude)], rules))
    folder = shards[0].folder.with_name(f"v{VERSION}-{hashlib.sha256(recipe.encode()).hexdigest()[:24]}-weights")
    with locked(folder):
        if not folder.exists():
            with atomic_folder(folder) as unfinished:
                _weigh(unfinished, shards, rules, valid, exclude)
    with np.load(folder / "arrays.npz") as arrays:
        masses, held, held_weights = arrays["masses"], arrays["held"], arrays["held_weights"]

    stored, game = [], 0
    for source in sources if shares else [shards]:
        own, masses = np.split(masses, [sum(len(shard.group_sizes) for shard in source)])
        stored.append(Stored(source, own, folder / "weights", game))
        game += sum(shard.games for shard in source)
    table = take_games([*shards, *valid], held)
    counts = Counts(*json.loads((folder / "counts.json").read_bytes()))
    return Selection(Mixture(stored, shares or [1]), Weighted(table, held_weights.astype(float)), counts, folder.name)
