"""What each side measurably did in each game, over many games at once. G is games, N plies and O openings."""

from functools import cached_property
from typing import NamedTuple

import chess
import numpy as np

from chess_gpt.core.conditions import SPEEDS, TimeControl
from chess_gpt.core.vocab import TOKEN_ID
from chess_gpt.style.openings import OPENINGS, lines_of
from chess_gpt.style.traits import RATING_FLOORS, TRAIT_KEYS
from train.dataset.rows import GAMES_AT_ONCE, Encoded, encode_games
from train.dataset.tables import Array, Table, records_of

NEVER = 10_000  # the ply of something that did not happen
REACHED = 127  # in place of the ply at which a game left an opening
_WORTH = np.array([0, 1, 3, 3, 5, 9, 0], np.int16)
_ENEMY_KING = 6 + chess.KING


class Facts(NamedTuple):
    traits: Array  # (G, 2, traits) bool, for White and Black
    left_at: Array  # (G, O) int8: the ply that left all of an opening's lines, or REACHED
    commits: Array  # (G, O) uint16: a bit for each ply that was a side's last move of one of its lines


class _Plies:
    """The plies of a run of games. Results by side are (G, 2); squares are as the mover sees them."""

    def __init__(self, encoded: Encoded) -> None:
        games = self.games = encoded.games
        self.boards, self.records = encoded.boards, encoded.plies
        self.game = np.repeat(np.arange(len(games), dtype=np.int32), games["plies"])
        self.ply = np.arange(len(self.game), dtype=np.int32) - games["first"].astype(np.int32)[self.game]
        self.seat = 2 * self.game + (self.ply & 1)
        source, target, self.captured, self.promotion = np.ascontiguousarray(encoded.moves.T)
        flip = (self.ply & 1).astype(np.uint8) * np.uint8(56)
        self.source, self.target = source ^ flip, target ^ flip
        self.piece = self.boards[np.arange(len(flip)), self.source]
        first_token = encoded.tokens[self.records["first_token"]]
        self.checks = (first_token == TOKEN_ID["+"]) | (first_token == TOKEN_ID["#"])

    def count(self, where: Array) -> Array:
        return np.bincount(self.seat[where], minlength=2 * len(self.games)).reshape(-1, 2)

    def first(self, where: Array) -> Array:
        plies = np.full(2 * len(self.games), NEVER, np.int32)
        np.minimum.at(plies, self.seat[where], self.ply[where])
        return plies.reshape(-1, 2)

    def later(self, values: Array, plies: int, past_end: int = 0) -> Array:
        """Each ply's value so many plies on."""
        return np.where(self.ply + plies < self.games["plies"][self.game], np.roll(values, -plies), past_end)

    @cached_property
    def lead(self) -> Array:  # (N,)
        """The mover's lead in material, in pawns, once the move is made."""
        sign = (1 - 2 * (self.ply & 1)).astype(np.int16)
        gains = (_WORTH[self.captured] + (self.promotion > 0) * (_WORTH[self.promotion + 1] - 1)) * sign
        total = np.cumsum(gains, dtype=np.int32)
        lead: Array = (total - (total - gains)[self.ply == 0][self.game]) * sign
        return lead


def _king_traits(plies: _Plies, length: Array) -> dict[str, Array]:
    king = plies.piece == chess.KING
    from_home = king & (plies.source == chess.E1)
    short, long = (plies.count(from_home & (plies.target == square)) > 0 for square in (chess.G1, chess.C1))
    return {
        "castle": short | long,
        "king_centre": ~short & ~long & (plies.first(king) >= 24) & (length >= 30),
        "kingside": short,
        "queenside": long,
        "opposite_sides": (short & long[:, ::-1]) | (long & short[:, ::-1]),
        "same_side": (short & short[:, ::-1]) | (long & long[:, ::-1]),
    }


def _pawn_traits(plies: _Plies, length: Array, queen_taken: Array) -> dict[str, Array]:
    pawn = plies.piece == chess.PAWN
    share = plies.count(pawn) / np.maximum((length + np.array([1, 0])) // 2, 1)
    armed = plies.ply < np.minimum(queen_taken[:, ::-1], 60).ravel()[plies.seat]
    rows = np.flatnonzero(pawn & armed & (plies.target >= chess.A4))
    king_file, file = (plies.boards[rows] == _ENEMY_KING).argmax(1) % 8, plies.target[rows] % 8
    storming = plies.count(rows[((king_file >= 6) & (file >= 5)) | ((king_file <= 2) & (file <= 2))])
    return {
        "push_pawns": (share >= 0.35) & (length >= 40),
        "piece_play": (share <= 0.19) & (length >= 40),
        "storm": storming >= 4,
        "no_storm": (storming == 0) & (length >= 40),
    }


def _material_traits(plies: _Plies, length: Array, queen_taken: Array, lost: Array) -> dict[str, Array]:
    taken = plies.count((plies.captured > chess.PAWN) & (plies.ply < 40))
    early, soon, next_but_one = plies.ply < 60, plies.later(plies.lead, 2), plies.later(plies.lead, 4)
    behind = np.maximum.reduce([soon, *(plies.later(plies.lead, ahead, -NEVER) for ahead in (4, 6))])
    # Material that stays given up for three moves or to the end, by a move not known to be a mistake.
    offers = early & (plies.lead >= -1) & (behind <= -2) & (plies.records["quality"] < 2)
    last, first = queen_taken.max(1, keepdims=True), queen_taken.min(1, keepdims=True)
    return {
        "trade_queens": (last < 32) & (last - first <= 3),
        "keep_queens": (first >= 70) & (length >= 50),
        "trade_pieces": taken.min(1, keepdims=True) >= 4,
        "keep_pieces": (taken <= 1) & (length >= 40),
        "sacrifice": (plies.count(offers) > 0) & ~lost,
        "keep_material": (plies.count(early & (soon < 0) & (next_but_one < 0)) == 0) & (length >= 40),
    }


def _setting_traits(games: Array) -> dict[str, Array]:
    clocks, clock_of_game = np.unique(np.stack([games["base_s"], games["increment_s"]], 1), axis=0, return_inverse=True)
    speeds = np.array([TimeControl(*clock).speed if clock[0] >= 0 else "" for clock in clocks.tolist()])
    band = np.searchsorted(list(RATING_FLOORS.values()), games["elo"], side="right") - 1
    return {
        **{speed: (speeds == speed)[clock_of_game.reshape(-1, 1)] for speed in SPEEDS},
        **{key: band == index for index, key in enumerate(RATING_FLOORS)},
    }


def _traits(encoded: Encoded) -> Array:  # (G, 2, traits)
    games = encoded.games
    plies, length = _Plies(encoded), games["plies"][:, None]
    won, lost = games["result"][:, None] == np.array([0, 2]), games["result"][:, None] == np.array([2, 0])
    queen_taken, queen_moved = plies.first(plies.captured == chess.QUEEN), plies.first(plies.piece == chess.QUEEN)
    checks = plies.count(plies.checks & (plies.ply < 80))
    to_flank = (plies.source < 8) & ((plies.target == chess.B2) | (plies.target == chess.G2))
    fianchetto = plies.first((plies.piece == chess.BISHOP) & to_flank) < 24
    traits = {
        **_king_traits(plies, length),
        **_pawn_traits(plies, length, queen_taken),
        **_material_traits(plies, length, queen_taken, lost),
        **_setting_traits(games),
        "attack": (checks >= 4) & (checks >= 0.14 * np.minimum(length, 80) / 2),
        # Losers give few checks and have short games too, and neither trait should teach losing.
        "quiet": (checks == 0) & (length >= 40) & ~lost,
        "short_game": (length <= 50) & won,
        "long_game": length >= 110,
        "early_queen": queen_moved < 10,
        "late_queen": (queen_moved >= 26) & (length >= 30),
        "fianchetto": fianchetto,
        "no_fianchetto": ~fianchetto & (length >= 24),
    }
    return np.stack([np.broadcast_to(traits[key], (len(games), 2)) for key in TRAIT_KEYS], -1)


def _openings(games: Array, all_moves: Array) -> tuple[Array, Array]:
    steps = np.arange(max(len(line) for opening in OPENINGS for line in lines_of(opening)))[:, None]
    moves = all_moves[np.minimum(games["first"] + steps, len(all_moves) - 1)]  # (steps, G, 4)
    codes = np.where(steps < games["plies"], moves[..., 0] * np.int16(64) + moves[..., 1], -1)
    left_at, commits = np.zeros((len(OPENINGS), len(games)), np.int8), np.zeros((len(OPENINGS), len(games)), np.uint16)
    for index, opening in enumerate(OPENINGS):
        for line in lines_of(opening):
            following = np.arange(len(games))
            for ply, (move, free) in enumerate(line):
                played = codes[ply, following]
                following = following[played >= 0 if free else played == move.from_square * 64 + move.to_square]
                left_at[index, following] = np.maximum(left_at[index, following], ply + 1)
                if ply >= len(line) - 2 and not free:
                    commits[index, following] |= 1 << ply
            left_at[index, following] = REACHED
    return left_at.T, commits.T


def describable(games: Array) -> Array:  # (G,) bool
    """Facts mean something only for whole games from the usual start."""
    usable: Array = games["from_start"] & ~games["puzzle"] & (games["plies"] >= 10)
    return usable


def measure(table: Table) -> Facts:
    """The facts of every game of a table that has at least one."""
    traits, moves = [], []
    for start in range(0, len(table), GAMES_AT_ONCE):
        encoded = encode_games(table[start : start + GAMES_AT_ONCE])
        traits.append(_traits(encoded))
        moves.append(encoded.moves)
    return Facts(np.concatenate(traits), *_openings(records_of(table), np.concatenate(moves)))
