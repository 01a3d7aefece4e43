"""Batches for the board network: the inputs of `encoding`, and what to predict from them."""

from collections.abc import Iterable

import numpy as np

from chess_gpt.core.conditions import COLUMNS, UNKNOWN
from chess_gpt.core.encoding import NO_SQUARE, RECENT_PLIES, TOKEN_WINDOW
from chess_gpt.core.prediction import THINK_EDGES_S
from chess_gpt.core.vocab import START_ID
from train.dataset.buffers import ALONE, Batch, Buffered, Loaders
from train.dataset.mixture import Drawn, Mixture, Weighted
from train.dataset.rows import Rows
from train.dataset.tables import Array

# Training batches have one shape, so that the step compiles once. Under 1% of positions have more legal moves than
# this; they lose their last few, never the one played.
MOVE_SLOTS = 56
# How often the history is cut short, as it is in a game that starts from a FEN; and to how many plies.
CUT_SHARE, CUT_PLIES = 0.06, np.array([0, 0, 0, 1, 1, 1, 2, 3, 4, 6])
DICE = len(COLUMNS) + 2


def _history(rows: Rows, row: Array, known_plies: Array, flip: Array) -> tuple[Array, Array]:
    """`recent` and `tokens`, going back no further than `known_plies`."""
    encoded, back = rows.encoded, np.arange(1, RECENT_PLIES + 1)
    recent = encoded.moves.take(row[:, None] - back, axis=0, mode="clip")[..., :3]
    recent[..., :2] ^= flip[:, None, None]
    recent[back > known_plies[:, None]] = (NO_SQUARE, NO_SQUARE, 0)
    first_token = encoded.plies["first_token"]
    at = first_token[row][:, None] + np.arange(-TOKEN_WINDOW, 0)
    return recent, np.where(
        at >= first_token[row - known_plies][:, None], encoded.tokens.take(at, mode="clip"), START_ID
    )


def _legal_moves(rows: Rows, plies: Array, slots: int, flip: Array) -> tuple[Array, Array]:
    """`moves`, and the slot of the one played."""
    slot, played = np.arange(slots), np.minimum(plies["played"], slots - 1)
    at = plies["first_legal"][:, None] + slot
    at[np.arange(len(at)), played] = plies["first_legal"] + plies["played"]
    source, target, promotion = (column.take(at, mode="clip") for column in rows.encoded.legal)
    real, moves = slot < plies["legal_count"][:, None], np.empty((*at.shape, 3), np.uint8)
    for index, values in enumerate((source ^ flip[:, None], target ^ flip[:, None], (promotion - 1).clip(0))):
        moves[..., index] = values * real
    return moves, played


def _hidden(dice: Array) -> dict[str, Array]:
    hidden: dict[str, Array] = {}
    for (name, column), die in zip(COLUMNS.items(), dice.T, strict=False):
        hidden[name] = (die < column.hidden_share) | (hidden[column.needs] if column.needs else False)
    return hidden


def _examples(rows: Rows, slots: int, dice: Array | None) -> Batch:
    games = rows.encoded.games.take(rows.game)
    row = games["first"] + rows.ply
    plies = rows.encoded.plies.take(row)
    black, puzzle = plies["state"][:, 0], games["puzzle"]
    outcome = np.where(games["result"] < 0, UNKNOWN, np.where(black, 2 - games["result"], games["result"]))
    elos = np.where(black[:, None], games["elo"][:, ::-1], games["elo"])
    told = {name: games[name] for name in ("site", "base_s", "increment_s")}
    told |= {"mover_elo": elos[:, 0], "opponent_elo": elos[:, 1], "winner": outcome}
    told |= {"clock_s": np.nan_to_num(plies["clock_s"], nan=UNKNOWN)}

    known_plies, cut = rows.ply, np.zeros(len(row), bool)
    if dice is None:
        hidden = {name: np.full(len(row), name in ("clock_s", "winner")) for name in COLUMNS}
    else:
        hidden = _hidden(dice)
        hidden["mover_elo"][puzzle], hidden["winner"][puzzle] = False, True
        cut = dice[:, -2] < np.where(puzzle, 0.6, CUT_SHARE)
        kept = np.where(puzzle, dice[:, -1] < 0.7, CUT_PLIES[(dice[:, -1] * len(CUT_PLIES)).astype(int)])
        known_plies = np.where(cut, np.minimum(kept, rows.ply), rows.ply)
    told = {name: np.where(hidden[name], UNKNOWN, told[name]) for name in COLUMNS}
    flip = black * np.uint8(56)
    recent, tokens = _history(rows, row, known_plies, flip)
    moves, played = _legal_moves(rows, plies, slots, flip)
    ply = np.where(games["from_start"] & ~cut, rows.ply, UNKNOWN)
    # Values are not learned where the answer is given away: by the winner, or in a puzzle by whose turn the history
    # makes it, since the solver always wins.
    valued = (told["winner"] == UNKNOWN) & (cut | ~puzzle)
    think_s = plies["think_s"].round(2)  # the clocks' tenths are not exact in binary
    think = np.where(np.isnan(think_s), UNKNOWN, np.searchsorted(THINK_EDGES_S[1:-1], think_s, "right"))
    return {
        "board": rows.encoded.boards.take(row, axis=0),
        "recent": recent,
        "tokens": tokens.astype(np.int16),
        "state": np.column_stack([plies["state"], ply, plies["repetitions"] * ~cut]).astype(np.int16),
        "conditions": np.column_stack([*told.values()]).astype(np.float32),
        "moves": moves,
        "played": played,
        "quality": plies["quality"].copy(),  # like the next two, -1 if unknown
        "outcome": np.where(valued, outcome, UNKNOWN).astype(np.int8),
        "think": think.astype(np.int8),
        "chances": np.where(valued, plies["chances"], np.nan).astype(np.float32),
        "after": np.where(valued, plies["after"], np.nan).astype(np.float32),
        "solution": puzzle & (rows.ply % 2 == 1),
    }


def make_batch(parts: Iterable[Rows], dice: Array | None = None) -> Batch:
    """Integers come small, to be widened on the device.

    With `dice` (B, DICE), uniform in [0, 1), it is a training batch. Without, it is for measuring: every legal move
    and the whole history, with the ratings, site and time control, but not the clock or the winner.
    """
    parts = list(parts)
    slots = MOVE_SLOTS
    if dice is None:
        slots = max(int(r.encoded.plies["legal_count"][r.encoded.games["first"][r.game] + r.ply].max()) for r in parts)
    ends = np.cumsum([len(rows.game) for rows in parts])
    their_dice = [None] * len(parts) if dice is None else np.split(dice, ends[:-1])
    pieces = [_examples(rows, slots, own) for rows, own in zip(parts, their_dice, strict=True)]
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


class Batches(Buffered):
    """With `augment`, conditions are hidden and histories cut at random. Without, they are as for measuring."""

    def __init__(self, mixture: Mixture, size: int, seed: int = 0, loaders: Loaders = ALONE, *, augment: bool = True):
        super().__init__(mixture, size, seed, loaders)
        self.augment = augment

    def _fill(self, number: int) -> Batch:
        count, rng = self.buffer_batches * self.size, np.random.default_rng([self.seed, number])
        places, buffer = rng.permutation(count), Batch()
        for rows in (rows for drawn in self.mixture.draw(number, count, self.seed) for rows in drawn.rows()):
            own, places = np.split(places, [len(rows.game)])
            dice = rng.random((len(own), DICE)) if self.augment else None
            for name, values in _examples(rows, MOVE_SLOTS, dice).items():
                if name not in buffer:
                    buffer[name] = np.empty((count, *values.shape[1:]), values.dtype)
                buffer[name][own] = values
        return buffer


def measured_rows(games: Weighted, count: int) -> Iterable[Rows]:
    """About `count` of the positions that move matching counts: every fifth ply from ply 10, or all in short games."""
    drawn = games.spread(min(6 * count, 2 * games.positions))
    game, ply = np.unique(np.stack([drawn.game, drawn.ply]), axis=1)
    counted = (ply >= 10) & (ply % 5 == 0)
    counted |= ~counted.any()
    return Drawn(games.table, game[counted], ply[counted]).rows()


def measuring_batches(parts: Iterable[Rows], size: int) -> list[Batch]:
    return [
        make_batch([Rows(rows.encoded, rows.game[at : at + size], rows.ply[at : at + size])])
        for rows in parts
        for at in range(0, len(rows.game), size)
    ]
