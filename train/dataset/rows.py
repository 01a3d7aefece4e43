"""Every position of a table of games: `encoding`, done in bulk. N is the number of plies."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import chess
import numpy as np

from chess_gpt.core import geometry
from chess_gpt.core.score import chances
from chess_gpt.core.vocab import TOKEN_ID
from chess_gpt.games.batch import qualities, replay
from chess_gpt.games.clocks import think_times_s
from train.dataset.tables import Array, Table, by_ply, cut_short, moves_of, records_of

GAMES_AT_ONCE = 512  # whose positions still fit in a processor's cache
PLY = np.dtype(
    [
        ("first_legal", "<i8"),
        ("first_token", "<i8"),
        ("legal_count", "u1"),
        ("played", "u1"),  # an index into this ply's legal moves
        ("state", "u1", 6),  # the first six STATE_FIELDS
        ("repetitions", "u1"),
        ("quality", "i1"),  # -1 if unknown; the rest are NaN if unknown
        ("clock_s", "<f4"),  # the mover's, before the move
        ("think_s", "<f4"),
        ("chances", "<f4"),  # the mover's, before the move
        ("after", "<f4"),
    ],
    align=True,
)
_SWAP_COLOURS = bytes([0, *range(7, 13), *range(1, 7)]).ljust(256, b"\0")


class Encoded(NamedTuple):
    games: Array  # (G,) of GAME
    plies: Array  # (N,) of PLY
    boards: Array  # (N, 64) before each ply, from the mover's side
    moves: Array  # (N, 4) as `moves_of` gives them
    legal: tuple[Array, Array, Array]  # from White's side: sources, targets, and the types promoted to or -1
    tokens: Array


class Rows(NamedTuple):
    """Some of the positions."""

    encoded: Encoded
    game: Array  # (B,) indices into encoded.games
    ply: Array  # (B,) within the game


@cache
def _core_ids() -> Array:  # (piece type, source, target, form): plain, by file, by rank, by square
    table = np.zeros((7, 64, 64, 4), np.uint16)
    for source, a in enumerate(chess.SQUARE_NAMES):
        for target, b in enumerate(chess.SQUARE_NAMES):
            for piece, letter in enumerate(("", *"NBRQK"), chess.PAWN):
                table[piece, source, target] = [TOKEN_ID.get(letter + origin + b, 0) for origin in ("", *a, a)]
    for king in (chess.E1, chess.E8):
        table[chess.KING, king, king + 2], table[chess.KING, king, king - 2] = TOKEN_ID["O-O"], TOKEN_ID["O-O-O"]
    return table


@cache
def _threatened_from() -> Array:  # (64, 64)
    """For each square, those from which some piece could attack it."""
    return np.ascontiguousarray(geometry.reach().any(0).T)


def _in_check(boards: Array) -> Array:  # (N, 64) from the mover's side -> (N,)
    king = (boards == chess.KING).argmax(1)
    at = np.flatnonzero((boards > 6) & _threatened_from()[king])
    row, square = at >> 6, at & 63
    aimed = geometry.reach()[boards.reshape(-1)[at], square, king[row]]
    row, square = row[aimed], square[aimed]
    blocked = (geometry.between()[square, king[row]] & (boards[row] > 0)).any(1)
    return np.bincount(row[~blocked], minlength=len(boards)) > 0


def _repetitions(boards: Array, line: Array) -> Array:
    """How many earlier rows have the same board and the same `line`, which tells games and sides apart."""
    key = line.astype(np.uint64)
    for rank in boards.view(np.uint64).T:
        key = (key ^ key >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15) + rank
    order = np.argsort(key, kind="stable")
    position = np.arange(len(key))
    first_alike = np.maximum.accumulate(position * (key[order] != np.roll(key[order], 1)))
    counts = np.empty(len(key), np.uint8)
    counts[order] = np.minimum(position - first_alike, 255)
    return counts


def _disambiguation(boards: Array, source: Array, row: Array, other: Array) -> Array:
    """Which form of `_core_ids` SAN needs for each ply's move, if a piece makes it.

    In each `row`, a piece can also reach the move's target from the square `other`.
    """
    alike = boards[row, other] == boards[row, source[row]]
    row, other = row[alike], other[alike]
    needed, file_shared, rank_shared = (
        np.bincount(row[test], minlength=len(source)) > 0
        for test in (..., other % 8 == source[row] % 8, other // 8 == source[row] // 8)
    )
    return np.where(file_shared, 2 + rank_shared, needed)


def _fill_labels(plies: Array, table: Table, games: Array, game: Array, scores: Array) -> None:
    """Winning chances and time. `game` says whose each row is."""
    ply, black = np.arange(len(game)) - games["first"][game], plies["state"][:, 0]
    after = np.where(black, -1, 1) * chances(scores)
    plies["after"], plies["chances"] = after, np.where(ply > 0, -np.roll(after, 1), np.nan)
    if (solving := games["puzzle"][game]).any():
        solver = np.where(ply % 2, 1, -1) * games["puzzle_chances"][game]
        plies["chances"][solving] = plies["after"][solving] = solver[solving]
    clocks_s = by_ply(table, "clocks")
    plies["clock_s"] = np.where(ply >= 2, np.roll(clocks_s, 2), clocks_s)
    plies["think_s"] = think_times_s(clocks_s, ply, games["gain_s"][game, black])


def encode_games(table: Table) -> Encoded:
    """The table must have a game."""
    games, fens = records_of(table), table["fen"].to_pylist()
    chunk = replay(fens, table["moves"].to_pylist(), legal_moves=True)
    game = np.repeat(np.arange(len(games)), games["plies"])
    rows = np.arange(len(game))
    position = rows + game  # the replay also keeps each game's final position

    all_black = ~chunk.turn
    ranks = chunk.boards.reshape(-1, 64).view(np.uint64).copy()
    swapped = ranks[all_black].tobytes().translate(_SWAP_COLOURS)
    ranks[all_black] = np.frombuffer(swapped, np.uint64).reshape(-1, 8)[:, ::-1]
    all_boards = ranks.view(np.uint8)
    boards, black = all_boards.take(position, axis=0), all_black[position]
    moves, flip = moves_of(chunk), black * np.uint8(56)
    source, target, captured, promotion = np.ascontiguousarray(moves.T)

    legal = chunk.legal_move_from_squares, chunk.legal_move_to_squares, chunk.legal_move_promotions
    first_legal = chunk.legal_move_offsets.astype(np.int64)
    counts, all_targets = np.diff(first_legal), np.full(len(all_boards), 64, np.uint8)
    all_targets[position] = target
    # The legal moves that end where the one played does: that one, and any that SAN must tell it from.
    at = np.flatnonzero(legal[1] == all_targets.repeat(counts))
    row = np.searchsorted(first_legal[position], at, "right") - 1
    rival = legal[0][at] != source[row]
    played = at[~rival & (legal[2][at] == chunk.promotions[row])]

    piece = boards[rows, source ^ flip]
    form = _disambiguation(boards, source ^ flip, row[rival], legal[0][at[rival]] ^ flip[row[rival]])
    form = np.where(piece == chess.PAWN, captured > 0, form)
    spelling = np.zeros((len(rows), 4), np.int16)
    spelling[:, 0] = _in_check(all_boards)[position + 1] * np.where(counts[position + 1], TOKEN_ID["+"], TOKEN_ID["#"])
    spelling[:, 1] = (captured > 0) * TOKEN_ID["x"]
    spelling[:, 2] = np.array([0, *(TOKEN_ID[f"={letter}"] for letter in "NBRQ")])[promotion]
    spelling[:, 3] = _core_ids()[piece, source, target, form]
    spelled = spelling > 0
    spelled[:, 3] = True
    lengths = np.bitwise_count(spelled.view(np.uint32)[:, 0])

    plies, scores = np.zeros(len(rows), PLY), by_ply(table, "scores")
    plies["legal_count"], plies["first_legal"] = counts[position], first_legal[position]
    plies["played"] = played - plies["first_legal"]
    plies["first_token"] = np.cumsum(lengths) - lengths
    rights = chunk.castling.view(np.uint32)[position]  # four bytes: White's two, then Black's
    plies["state"][:, 0], plies["state"][:, 5] = black, chunk.halfmove_clock[position]
    plies["state"][:, 1:5] = np.where(black[:, None], rights << 16 | rights >> 16, rights).view(np.uint8)
    plies["repetitions"] = _repetitions(boards, 2 * game + black)
    plies["quality"] = qualities(chunk, scores, fens)
    _fill_labels(plies, table, games, game, scores)
    return Encoded(games, plies, boards, moves, legal, spelling[spelled])


def rows_at(table: Table, game: Array, ply: Array) -> Iterator[Rows]:
    """These positions, in order, of games in ascending order. No game is played further than it has to be."""
    games, first, place = np.unique(game, return_index=True, return_inverse=True)
    for start in range(0, len(games), GAMES_AT_ONCE):
        some = table.take(games[start : start + GAMES_AT_ONCE])
        at = slice(*np.searchsorted(place, [start, start + GAMES_AT_ONCE]))
        needed = np.maximum.reduceat(ply[at], first[start : start + GAMES_AT_ONCE] - at.start) + 1
        if needed.sum() < 0.75 * some["plies"].to_numpy().sum():  # or else cutting costs more than it saves
            some = cut_short(some, needed.astype(np.int32))
        yield Rows(encode_games(some), place[at] - start, ply[at])
