"""Looking one ply ahead: the network judges a position better than its `after` head foresees it."""

import dataclasses

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.encoding import Query, encode
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import Predict, Prediction

CANDIDATES, LEAST_PROBABILITY = 3, 0.05
WEIGHT = 2.0  # on a logit, of the value found less that foreseen; the best on validation games


def looked_ahead(predict: Predict, board: chess.Board, query: Query, prediction: Prediction) -> NDArray[np.float64]:
    """The moves' probabilities, once the positions after the likeliest have been judged."""
    if prediction.after is None:
        raise UserError("This model cannot look ahead: a plain GPT has no value head. Leave out --lookahead.")
    weights, own = prediction.probabilities.astype(np.float64), query.conditions
    theirs = dataclasses.replace(own, mover_elo=own.opponent_elo, opponent_elo=own.mover_elo)
    found: dict[int, float] = {}
    asked: dict[int, Query] = {}
    for index in np.argsort(-weights)[:CANDIDATES].tolist():
        if weights[index] > LEAST_PROBABILITY:
            after, move = board.copy(stack=False), prediction.moves[index]
            history = query.history.after(after, move)
            after.push(move)
            if after.is_game_over():
                found[index] = after.is_checkmate()
            else:
                asked[index] = encode(after, theirs, history)
    for index, reply in zip(asked, predict(list(asked.values())), strict=True):
        found[index] = -(reply.chances or 0)
    for index, value in found.items():
        weights[index] *= np.exp(WEIGHT * (value - prediction.after[index]))
    return np.asarray(weights / weights.sum())
