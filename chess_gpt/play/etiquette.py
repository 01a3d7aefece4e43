"""The manners that are not moves: resigning, draws and think time. `site_src/js/play/etiquette.js` is the twin.

They judge by the bot's predictions at its own turns. A model without value heads never resigns or agrees a draw.
"""

import math
from collections.abc import Callable, Sequence

import chess
import numpy as np

from chess_gpt.core.prediction import THINK_EDGES_S, Prediction
from chess_gpt.play.oversights import is_recapture

PATIENCE = 3  # turns that a verdict must last, so that the middle of an exchange does not decide it
HOPELESS_CHANCES = -0.85  # about seven pawns down
HOPELESS_LOSS = 0.85
LEVEL_CHANCES = 0.15
DRAWISH = 0.5
EARLIEST_DRAW_PLY = 60
# The think-time head hardly knows an obvious move, so its time is squeezed under these. See benchmarks/think_time.py.
FORCED_S, RECAPTURE_S = 4, 10


def _lasts(predictions: Sequence[Prediction], verdict: Callable[[Prediction], bool]) -> bool:
    return len(predictions) >= PATIENCE and all(map(verdict, predictions[-PATIENCE:]))


def _hopeless(prediction: Prediction) -> bool:
    if prediction.wdl is None or prediction.chances is None:
        return False
    return prediction.chances <= HOPELESS_CHANCES and bool(prediction.wdl[2] >= HOPELESS_LOSS)


def _dead_level(prediction: Prediction) -> bool:
    if prediction.wdl is None or prediction.chances is None:
        return False
    return abs(prediction.chances) <= LEVEL_CHANCES and bool(prediction.wdl[1] >= DRAWISH)


def resigns(predictions: Sequence[Prediction]) -> bool:
    """Whether the game is lost both on the board and against this opponent. `predictions` is oldest first."""
    return _lasts(predictions, _hopeless)


def offers_draw(predictions: Sequence[Prediction], ply: int) -> bool:
    """True once, when a long game has settled into a draw."""
    offered_before = ply - 2 >= EARLIEST_DRAW_PLY and _lasts(predictions[:-1], _dead_level)
    return ply >= EARLIEST_DRAW_PLY and _lasts(predictions, _dead_level) and not offered_before


def accepts_draw(prediction: Prediction, ply: int) -> bool:
    """Yes when clearly worse, and in a long game also when no better."""
    if prediction.chances is None:
        return False
    return prediction.chances <= (LEVEL_CHANCES if ply >= EARLIEST_DRAW_PLY else -2 * LEVEL_CHANCES)


def think_s(board: chess.Board, move: chess.Move, prediction: Prediction, random: Callable[[], float]) -> float:
    """How long a person might take over this move: a draw from the think-time head, or less for an obvious one."""
    if prediction.think is None:
        return 0.0
    cumulative = np.cumsum([0, *prediction.think], dtype=np.float64)
    drawn_s = float(np.interp(random() * cumulative[-1], cumulative, THINK_EDGES_S))
    longest_s = FORCED_S if board.legal_moves.count() == 1 else RECAPTURE_S if is_recapture(board, move) else math.inf
    return drawn_s / (1 + drawn_s / longest_s)
