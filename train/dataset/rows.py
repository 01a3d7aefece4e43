"""A batch of parsed games as the columns of a shard: `encoding`, done in bulk. N is the number of plies."""

import hashlib
from functools import cache, lru_cache
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core import geometry
from chess_gpt.core.conditions import PUZZLE_ELO, SITES, UNKNOWN
from chess_gpt.core.ratings import to_lichess
from chess_gpt.core.score import chances
from chess_gpt.core.vocab import TOKEN_ID
from chess_gpt.games.batch import GameBatch, GameInfo
from chess_gpt.games.clocks import think_times_s
from chess_gpt.games.names import name_key

Array = NDArray[Any]

RESULTS = ("1-0", "1/2-1/2", "0-1")
GAME = np.dtype(
    [
        ("first", "<i8"),  # the row of its first ply
        ("plies", "<i4"),
        ("key", "<u8"),  # equal for copies of one game
        ("player", "<u8", 2),  # `player_id` of White and Black
        ("engine", "?", 2),
        ("elo", "<i2", 2),  # on Lichess's scale; like the next five, -1 if unknown
        ("site", "i1"),
        ("base_s", "<i4"),
        ("increment_s", "<i4"),
        ("result", "i1"),  # an index into RESULTS
        ("date", "<i4"),  # yyyymmdd
        ("date_is_ambiguous", "?"),
        ("from_start", "?"),
        ("black_first", "?"),
        ("puzzle", "?"),
    ]
)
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
        ("think_s", "<f2"),
        ("chances", "<f2"),  # the mover's, before the move
        ("after", "<f2"),
    ]
)
COLUMNS: dict[str, np.dtype[Any]] = {
    "games": GAME,
    "plies": PLY,
    "boards": np.dtype(("u1", 64)),  # before each ply, from the mover's side
    "moves": np.dtype(("u1", 4)),  # each ply from White's side: source, target, type captured, promotion
    "legal": np.dtype("<u2"),  # from the mover's side: source | target << 6 | promotion << 12
    "tokens": np.dtype("<u2"),
}

# Lichess's puzzle themes say how much the solution wins: "advantage" is 200 to 600 centipawns, "crushing" more.
PUZZLE_CHANCES = {"mate": 1.0, "crushing": 0.85, "advantage": 0.6, "equality": 0.0}
_SWAP_COLOURS = bytes([0, *range(7, 13), *range(1, 7)]).ljust(256, b"\0")


def _hash(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little")


@lru_cache(maxsize=4096)
def player_id(name: str | None) -> int:
    """The same for each spelling of a name, and 0 for nobody in particular."""
    name = name_key(name or "")
    return 0 if name in ("", "?", "nn", "anonymous") else _hash(name.encode(errors="replace"))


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


def _in_check(boards: Array) -> Array:  # (N, 64) from the mover's side -> (N,)
    king = (boards == chess.KING).argmax(1)
    row, square = np.nonzero(boards > 6)
    aimed = geometry.reach()[boards[row, square], square, king[row]]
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


def _disambiguation(boards: Array, legal: Array, owner: Array, move: Array) -> Array:
    """Which form of `_core_ids` SAN needs for each ply's move, if a piece makes it."""
    rivals = np.flatnonzero(((legal ^ move[owner]) & 0xFC0) == 0)
    row, other = owner[rivals], legal[rivals] & 63
    source = move[row] & 63
    alike = (other != source) & (boards[row, other] == boards[row, source])
    needed, file_shared, rank_shared = (
        np.bincount(row[alike & test], minlength=len(move)) > 0
        for test in (True, other % 8 == source % 8, other // 8 == source // 8)
    )
    return np.where(file_shared, 2 + rank_shared, needed)


def _puzzle_chances(game: GameInfo) -> float:
    themes = game.headers.get("Themes", "").split()
    return next((value for theme, value in PUZZLE_CHANCES.items() if theme in themes), np.nan)


def _game_records(batch: GameBatch, moves: Array, black_first: Array, puzzles: bool) -> Array:
    offsets = batch.chunk.move_offsets.tolist()
    records = []
    for game, first, end, black in zip(batch.games, offsets, offsets[1:], black_first, strict=False):
        players = (player_id(game.white), player_id(game.black))
        elos = [min(to_lichess(elo, game.site), 4000) if elo else UNKNOWN for elo in (game.white_elo, game.black_elo)]
        result = RESULTS.index(game.result) if game.result in RESULTS else UNKNOWN
        site = SITES.index(game.site) if game.site else UNKNOWN
        if puzzles:  # the solver moves second
            elos, site = [PUZZLE_ELO] * 2, UNKNOWN
            result = (0 if black else 2) if _puzzle_chances(game) > 0 else UNKNOWN
        from_start = game.fen is None or game.fen.split()[:3] == chess.STARTING_FEN.split()[:3]
        key = _hash(repr((players, game.date, game.fen)).encode() + moves[first:end].tobytes())
        clock = game.time_control or (UNKNOWN, UNKNOWN)
        facts = (site, *clock, result, game.date or UNKNOWN, game.date_is_ambiguous, from_start, black, puzzles)
        engines = (game.white_is_engine, game.black_is_engine)
        records.append((first, end - first, key, players, engines, elos, *facts))
    return np.array(records, GAME)


def _fill_labels(plies: Array, batch: GameBatch, games: Array, game: Array, ply: Array) -> None:
    """Winning chances, quality and time. `game` and `ply` say where each row stands."""
    sign = 1 - 2 * plies["state"][:, 0].astype(np.float32)
    white_after = chances(batch.scores)
    plies["after"] = sign * white_after
    plies["chances"] = np.where(ply > 0, sign * np.roll(white_after, 1), np.nan)
    if games["puzzle"].any():
        solver = np.array([_puzzle_chances(info) for info in batch.games])[game]
        plies["chances"] = plies["after"] = np.where(ply % 2, solver, -solver)
    plies["quality"] = batch.quality
    plies["clock_s"] = np.where(ply >= 2, np.roll(batch.clocks, 2), batch.clocks)
    plies["think_s"] = think_times_s(batch).clip(max=1e4)


def encode_games(batch: GameBatch, *, puzzles: bool = False) -> dict[str, Array]:
    """The COLUMNS of these games, with offsets counted from the batch's start."""
    chunk = batch.chunk
    offsets = chunk.move_offsets.astype(np.int64)
    game = np.repeat(np.arange(len(batch.games)), np.diff(offsets))
    rows = np.arange(len(game))
    position = rows + game  # the reader also keeps each game's final position

    all_black = ~chunk.turn
    all_boards = chunk.boards.copy()
    swapped = all_boards[all_black].tobytes().translate(_SWAP_COLOURS)
    all_boards[all_black] = np.frombuffer(swapped, np.uint8).reshape(-1, 8, 8)[:, ::-1]
    all_boards = all_boards.reshape(-1, 64)
    boards, black = all_boards[position], all_black[position]
    flip = black * np.uint16(56 | 56 << 6)

    def pack(source: Array, target: Array, promotion: Array) -> Array:
        packed: Array = source | target.astype(np.uint16) << 6 | (promotion - 1).clip(0).astype(np.uint16) << 12
        return packed

    all_counts: Array = np.diff(chunk.legal_move_offsets.astype(np.int64))
    counts, has_move = all_counts[position], np.zeros(len(all_counts), bool)
    has_move[position] = True
    owner = np.repeat(rows, counts)
    legal = pack(chunk.legal_move_from_squares, chunk.legal_move_to_squares, chunk.legal_move_promotions)
    legal = legal[np.repeat(has_move, all_counts)] ^ np.repeat(flip, counts)
    move = pack(chunk.from_squares, chunk.to_squares, chunk.promotions) ^ flip

    source, target, promotion = move & 63, move >> 6 & 63, move >> 12
    piece, victim = boards[rows, source], boards[rows, target]
    pawn_takes = (piece == chess.PAWN) & (source % 8 != target % 8)
    captured = np.where(victim > 0, victim - 6, pawn_takes)
    form = np.where(piece == chess.PAWN, pawn_takes, _disambiguation(boards, legal, owner, move))
    spelling = np.stack(
        [
            _in_check(all_boards)[position + 1] * np.where(all_counts[position + 1], TOKEN_ID["+"], TOKEN_ID["#"]),
            (captured > 0) * TOKEN_ID["x"],
            np.array([0, *(TOKEN_ID[f"={letter}"] for letter in "NBRQ")])[promotion],
            _core_ids()[piece, chunk.from_squares, chunk.to_squares, form],
        ],
        axis=1,
    )
    spelled = (spelling > 0) | (np.arange(4) == 3)
    moves = np.stack([chunk.from_squares, chunk.to_squares, captured, promotion], axis=1).astype(np.uint8)
    games = _game_records(batch, moves, all_black[chunk.position_offsets[:-1]], puzzles)

    plies = np.zeros(len(rows), PLY)
    plies["legal_count"], plies["first_legal"] = counts, np.cumsum(counts) - counts
    plies["played"] = np.flatnonzero(legal == np.repeat(move, counts)) - plies["first_legal"]
    plies["first_token"] = np.cumsum(spelled.sum(1)) - spelled.sum(1)
    castling = chunk.castling[position]
    castling = np.where(black[:, None], np.roll(castling, 2, axis=1), castling)
    plies["state"] = np.column_stack([black, castling, chunk.halfmove_clock[position]])
    plies["repetitions"] = _repetitions(boards, 2 * game + black)
    _fill_labels(plies, batch, games, game, rows - offsets[game])
    tokens = spelling[spelled].astype(np.uint16)
    return {"games": games, "plies": plies, "boards": boards, "moves": moves, "legal": legal, "tokens": tokens}
