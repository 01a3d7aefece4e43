"""Batches for the board network: the inputs of `encoding`, and what to predict from them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from chess_gpt.core.conditions import COLUMNS, UNKNOWN
from chess_gpt.core.encoding import NO_SQUARE, RECENT_PLIES, TOKEN_WINDOW
from chess_gpt.core.prediction import THINK_EDGES_S
from chess_gpt.core.vocab import START_ID
from train.dataset.mixture import Mixture, Rows, draw_fractions
from train.dataset.rows import Array

Batch = dict[str, Array]

# Training batches have one shape, so that the step compiles once. Under 1% of positions have more legal moves than
# this; they lose their last few, never the one played.
MOVE_SLOTS = 56
# How often the history is cut short, as it is in a game that starts from a FEN; and to how many plies.
CUT_SHARE, CUT_PLIES = 0.06, np.array([0, 0, 0, 1, 1, 1, 2, 3, 4, 6])
DICE = len(COLUMNS) + 2


def _history(rows: Rows, row: Array, known_plies: Array, flip: Array) -> tuple[Array, Array]:
    """`recent` and `tokens`, going back no further than `known_plies`."""
    shard, back = rows.shard, np.arange(1, RECENT_PLIES + 1)
    recent = shard.moves.take(row[:, None] - back, axis=0, mode="clip")[..., :3]
    recent[..., :2] ^= flip[:, None, None]
    recent[back > known_plies[:, None]] = (NO_SQUARE, NO_SQUARE, 0)
    first_token = shard.plies["first_token"]
    at = first_token[row][:, None] + np.arange(-TOKEN_WINDOW, 0)
    return recent, np.where(at >= first_token[row - known_plies][:, None], shard.tokens.take(at, mode="clip"), START_ID)


def _legal_moves(rows: Rows, plies: Array, slots: int) -> tuple[Array, Array]:
    """`moves`, and the slot of the one played."""
    slot, played = np.arange(slots), np.minimum(plies["played"], slots - 1)
    at = plies["first_legal"][:, None] + slot
    at[np.arange(len(at)), played] = plies["first_legal"] + plies["played"]
    packed = rows.shard.legal.take(at, mode="clip") * (slot < plies["legal_count"][:, None])
    return np.stack([packed & 63, packed >> 6 & 63, packed >> 12], -1).astype(np.uint8), played


def _hidden(dice: Array) -> dict[str, Array]:
    hidden: dict[str, Array] = {}
    for (name, column), die in zip(COLUMNS.items(), dice.T, strict=False):
        hidden[name] = (die < column.hidden_share) | (hidden[column.needs] if column.needs else False)
    return hidden


def _examples(rows: Rows, slots: int, dice: Array | None) -> Batch:
    games = rows.shard.games[rows.game]
    row = games["first"] + rows.ply
    plies = rows.shard.plies[row]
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
    recent, tokens = _history(rows, row, known_plies, black * np.uint8(56))
    moves, played = _legal_moves(rows, plies, slots)
    ply = np.where(games["from_start"] & ~cut, rows.ply, UNKNOWN)
    # Values are not learned where the answer is given away: by the winner, or in a puzzle by whose turn the history
    # makes it, since the solver always wins.
    valued = (told["winner"] == UNKNOWN) & (cut | ~puzzle)
    think_s = plies["think_s"].astype(np.float32)
    think = np.where(np.isnan(think_s), UNKNOWN, np.searchsorted(THINK_EDGES_S[1:-1], think_s, "right"))
    return {
        "board": rows.shard.boards[row],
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
        slots = max(int(r.shard.plies["legal_count"][r.shard.games["first"][r.game] + r.ply].max()) for r in parts)
    ends = np.cumsum([len(rows.game) for rows in parts])
    their_dice = [None] * len(parts) if dice is None else np.split(dice, ends[:-1])
    pieces = [_examples(rows, slots, own) for rows, own in zip(parts, their_dice, strict=True)]
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


@dataclass(frozen=True)
class Batches:
    """`batches[step]` is this rank's share of that step's batch, which is the same however many ranks share it."""

    mixture: Mixture
    size: int
    seed: int = 0
    rank: int = 0
    ranks: int = 1

    def __getitem__(self, step: int) -> Batch:
        fractions = np.sort(draw_fractions(step * self.size + np.arange(self.size), self.seed))
        dice = np.random.default_rng([self.seed, step]).random((self.size, DICE))
        mine = slice(self.rank, None, self.ranks)
        return make_batch(self.mixture.at(fractions[mine]), dice[mine])


def measured_rows(mixture: Mixture, count: int) -> list[Rows]:
    """About `count` of the positions that move matching counts: every fifth ply from ply 10, or all in short games."""
    drawn = []
    for rows in mixture.draw(np.arange(min(6 * count, 2 * mixture.positions))):
        game, ply = np.unique(np.stack([rows.game, rows.ply]), axis=1)
        drawn.append(Rows(rows.shard, game, ply))
    counted = [
        Rows(r.shard, r.game[keep], r.ply[keep]) for r in drawn if (keep := (r.ply >= 10) & (r.ply % 5 == 0)).any()
    ]
    return counted or drawn


def measuring_batches(parts: Iterable[Rows], size: int) -> list[Batch]:
    return [
        make_batch([Rows(rows.shard, rows.game[at : at + size], rows.ply[at : at + size])])
        for rows in parts
        for at in range(0, len(rows.game), size)
    ]
