"""Games as an Arrow table, a row for each, which is how they are kept on disk and in memory. G is games."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeAlias

import chess
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rust_pgn_reader_python_binding import PyChunkView

from chess_gpt.core.conditions import PUZZLE_ELO, SITES, UNKNOWN
from chess_gpt.core.ratings import to_lichess
from chess_gpt.games.batch import GameBatch, GameInfo
from chess_gpt.games.clocks import increments_s
from chess_gpt.games.names import name_key
from chess_gpt.games.tags import ended_off_the_board

Array = NDArray[Any]
Table: TypeAlias = pa.Table

RESULTS = ("1-0", "1/2-1/2", "0-1")
SIDES = ("white", "black")
# What is known of a game without its moves. A field with two values is two columns, such as white_elo and black_elo.
GAME = np.dtype(
    [
        ("first", "<i8"),  # the plies of the games before it in its table; this alone is not a column
        ("plies", "<i4"),
        ("key", "<u8"),  # equal for copies of one game
        ("player", "<u8", 2),  # `player_id`
        ("engine", "?", 2),
        ("gain_s", "<i4", 2),  # the increment that the side really had
        ("elo", "<i2", 2),  # on Lichess's scale; like the next five, -1 if unknown
        ("site", "i1"),  # an index into SITES
        ("base_s", "<i4"),
        ("increment_s", "<i4"),
        ("result", "i1"),  # an index into RESULTS
        ("date", "<i4"),  # yyyymmdd
        ("date_is_ambiguous", "?"),
        ("ended_off_the_board", "?"),
        ("from_start", "?"),
        ("black_first", "?"),
        ("puzzle", "?"),
        ("puzzle_chances", "<f4"),  # the solver's, or NaN
    ]
)
_PLACES = {
    column: (field, side)
    for field in (GAME.names or ())[1:]
    for column, side in (
        [(f"{name}_{field}", at) for at, name in enumerate(SIDES)] if GAME[field].shape else [(field, ...)]
    )
}
GAME_COLUMNS = list(_PLACES)
SCHEMA = pa.schema(
    {
        **dict.fromkeys((*SIDES, "fen", "moves"), pa.string()),
        **dict.fromkeys(("clocks", "scores"), pa.list_(pa.float32())),  # as in `GameBatch`; null if a game has none
        **{column: pa.from_numpy_dtype(GAME[field].base) for column, (field, _) in _PLACES.items()},
    }
)

# Lichess's puzzle themes say how much the solution wins: "advantage" is 200 to 600 centipawns, "crushing" more.
PUZZLE_CHANCES = {"mate": 1.0, "crushing": 0.85, "advantage": 0.6, "equality": 0.0}


def _hash(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little")


@lru_cache(maxsize=4096)
def player_id(name: str | None) -> int:
    """The same for each spelling of a name, and 0 for nobody in particular."""
    name = name_key(name or "")
    return 0 if name in ("", "?", "nn", "anonymous") else _hash(name.encode(errors="replace"))


def moves_of(chunk: PyChunkView) -> Array:  # (plies, 4) uint8
    """From White's side: source, target, type captured, promotion."""
    source, target = chunk.from_squares, chunk.to_squares
    squares, board = (
        chunk.boards.reshape(-1),
        64 * np.delete(np.arange(chunk.num_positions), chunk.position_offsets[1:] - 1),
    )
    piece, victim = squares[board + source], squares[board + target]
    pawn_takes = (piece % 6 == chess.PAWN) & (source % 8 != target % 8)
    captured = np.where(victim > 6, victim - 6, np.where(victim, victim, pawn_takes))
    return np.stack([source, target, captured, (chunk.promotions - 1).clip(0).astype(np.uint8)], axis=1)


def _puzzle_chances(game: GameInfo) -> float:
    themes = game.headers.get("Themes", "").split()
    return next((value for theme, value in PUZZLE_CHANCES.items() if theme in themes), np.nan)


def _record(game: GameInfo, moves: Array, black_first: bool, puzzle: bool) -> tuple[object, ...]:
    players = (player_id(game.white), player_id(game.black))
    elos = [min(to_lichess(elo, game.site), 4000) if elo else UNKNOWN for elo in (game.white_elo, game.black_elo)]
    result = RESULTS.index(game.result) if game.result in RESULTS else UNKNOWN
    site, chances = SITES.index(game.site) if game.site else UNKNOWN, np.nan
    if puzzle:  # the solver moves second
        elos, site, chances = [PUZZLE_ELO] * 2, UNKNOWN, _puzzle_chances(game)
        result = (0 if black_first else 2) if chances > 0 else UNKNOWN
    from_start = game.fen is None or game.fen.split()[:3] == chess.STARTING_FEN.split()[:3]
    key = _hash(repr((players, game.date, game.fen)).encode() + moves.tobytes())
    sides = (players, (game.white_is_engine, game.black_is_engine), (0, 0), elos)
    setting = (site, *(game.time_control or (UNKNOWN, UNKNOWN)), result, game.date or UNKNOWN, game.date_is_ambiguous)
    return (
        0,
        len(moves),
        key,
        *sides,
        *setting,
        ended_off_the_board(game.headers),
        from_start,
        black_first,
        puzzle,
        chances,
    )


def _lists(values: Array, plies: Array) -> pa.Array:
    known = np.logical_or.reduceat(~np.isnan(values), np.cumsum(plies) - plies)
    offsets = np.concatenate([[0], np.cumsum(plies * known)]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, values[known.repeat(plies)], mask=pa.array(~known))


def table_of(batch: GameBatch, *, puzzles: bool = False) -> Table:
    chunk, moves = batch.chunk, moves_of(batch.chunk)
    offsets, black_first = chunk.move_offsets.tolist(), (~chunk.turn[chunk.position_offsets[:-1]]).tolist()
    spans = zip(batch.games, offsets, offsets[1:], black_first, strict=False)
    games = np.array([_record(game, moves[first:end], black, puzzles) for game, first, end, black in spans], GAME)
    games["gain_s"] = increments_s(batch)
    columns = {
        "white": [game.white or "?" for game in batch.games],
        "black": [game.black or "?" for game in batch.games],
        "fen": [game.fen for game in batch.games],
        "moves": batch.sans,
        "clocks": _lists(batch.clocks, games["plies"]),
        "scores": _lists(batch.scores, games["plies"]),
    }
    return pa.table(columns | {column: games[field][:, side] for column, (field, side) in _PLACES.items()}, SCHEMA)


def joined(tables: Iterable[Table]) -> Table:
    """In one piece of memory, from which rows are quick to take."""
    return pa.concat_tables([SCHEMA.empty_table(), *tables]).combine_chunks()


def records_of(table: Table) -> Array:  # (G,) of GAME
    games = np.empty(len(table), GAME)
    for column, (field, side) in _PLACES.items():
        games[field][:, side] = table[column].to_numpy()
    games["first"] = np.cumsum(games["plies"]) - games["plies"]
    return games


def by_ply(table: Table, column: str) -> Array:  # (plies,) float32
    """The clocks or the scores, with NaN for a game that has none."""
    known = table[column].is_valid().to_numpy().repeat(table["plies"].to_numpy())
    values = np.full(len(known), np.nan, np.float32)
    values[known] = pc.list_flatten(table[column]).to_numpy()
    return values


def names_of(table: Table) -> list[str]:
    """White's and Black's, game by game."""
    return [name for pair in zip(*(table[side].to_pylist() for side in SIDES), strict=True) for name in pair]


def cut_short(table: Table, plies: Array) -> Table:
    """The same games, with only so many of each one's plies."""
    whole = table["plies"].to_numpy()
    kept = np.arange(whole.sum()) < (np.cumsum(whole) - whole + plies).repeat(whole)
    sans = zip(table["moves"].to_pylist(), plies.tolist(), strict=True)
    changed = {column: _lists(by_ply(table, column)[kept], plies) for column in ("clocks", "scores")}
    changed |= {"moves": [" ".join(moves.split(" ", count)[:count]) for moves, count in sans], "plies": plies}
    return pa.table({column: changed.get(column, table[column]) for column in SCHEMA.names}, SCHEMA)
