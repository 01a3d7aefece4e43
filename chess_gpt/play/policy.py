"""From what the network predicts to what the bot plays from. `site_src/js/play/policy.js` is the page's twin."""

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.prediction import Prediction
from chess_gpt.play.levels import Level
from chess_gpt.play.manners import manner_factors
from chess_gpt.play.oversights import overlooking
from chess_gpt.search.mcts import SearchReport
from chess_gpt.search.tree import SEARCH_CONFIG

OPENING_MOVES = 4
OPENING_PIECES = 28  # a pasted FEN often says move 1, whatever is on the board
OPENING_PRIOR = 100  # visits that the policy is worth there; a few visits alone would keep only two or three moves
FLOOR = 1e-12  # so that a move which manners insist on has weight, and can be played with the nerfs off
GOAL_GUIDANCE = 5  # how many more times a goal's change to the policy is applied in play
GOAL_LIMIT = 1.5  # on that change, lest a move that nobody plays be lifted from nowhere
STYLE_LIMIT = 20  # on what a style counts for after a search, so that it cannot outweigh the loss of a piece
STYLE_NODES = 30  # at these, half of a style is put back after the search


def goal_policy(neutral: NDArray[np.float32], aiming: NDArray[np.float32]) -> NDArray[np.float32]:  # each (M, 4)
    """Winners' and losers' moves differ too little to decide a game, so the difference is magnified."""
    change = np.clip(aiming.astype(np.float64) / np.maximum(neutral, FLOOR), 1 / GOAL_LIMIT, GOAL_LIMIT)
    policy = aiming * change**GOAL_GUIDANCE
    return np.asarray(policy / policy.sum(), np.float32)


def _is_opening(board: chess.Board) -> bool:
    return board.fullmove_number <= OPENING_MOVES and board.occupied.bit_count() >= OPENING_PIECES


def temperature_in(board: chess.Board, level: Level) -> float:
    return level.opening_temperature if _is_opening(board) else level.temperature


def _searched(
    moves: list[chess.Move], prior: NDArray[np.float64], search: SearchReport, varied: bool
) -> NDArray[np.float64]:
    """Visits, weighted by value as the search ranks them, with the prior to order the unvisited moves.

    The prior also keeps an opening varied. Moves proved to lose keep next to nothing.
    """
    found = {searched.move: searched for searched in search.moves}
    lost = np.array([(found[move].mate or 0) < 0 for move in moves])
    visits = [SEARCH_CONFIG.weight_of(found[move].visits, found[move].value - search.moves[0].value) for move in moves]
    weights = np.where(lost, FLOOR, prior * (OPENING_PRIOR if varied else 1) + visits)
    best = moves.index(search.moves[0].move)
    if not varied and weights.argmax() != best:
        weights[best] = weights.max() + 1
    return weights


def _style_factors(styled: Prediction, unstyled: Prediction, nodes: int) -> NDArray[np.float64]:
    """A search forgets its prior as it grows, and the style with it. These put back the style's change to each move."""
    change = (styled.probabilities.astype(np.float64) + FLOOR) / (unstyled.probabilities.astype(np.float64) + FLOOR)
    factors: NDArray[np.float64] = change.clip(1 / STYLE_LIMIT, STYLE_LIMIT) ** (nodes / (nodes + STYLE_NODES))
    return factors


def _sharpened(weights: NDArray[np.float64], temperature: float, cutoff: float) -> NDArray[np.float64]:
    relative = weights / weights.max()
    if temperature == 0:
        return np.where(np.arange(len(weights)) == weights.argmax(), 1.0, 0.0)
    kept: NDArray[np.float64] = np.where(relative >= cutoff, relative ** (1 / temperature), 0)
    kept /= kept.sum()
    return kept


def playing_policy(
    board: chess.Board,
    prediction: Prediction,
    search: SearchReport | None,
    level: Level,
    manners: bool,
    unstyled: Prediction | None = None,
) -> NDArray[np.float64]:  # (M, 4), like Prediction.policy
    """Scale the nerfs, hand over to the search if there was one, apply manners, then the cut-off and temperature.

    A player's book keeps its share at every level: the level shapes only the rest. A search with a style needs the
    `unstyled` prediction too.
    """
    policy = prediction.policy.astype(np.float64) * [1, *[level.nerf_scale] * 3]
    policy[:, 0] += FLOOR
    weights = policy.sum(axis=1)
    qualities: NDArray[np.float64] = policy / weights[:, None]
    book = np.zeros(len(weights)) if prediction.book is None else prediction.book
    weights *= np.maximum(1 - book / (prediction.probabilities + FLOOR), FLOOR)
    if search is not None and search.mate is not None:
        return qualities * [[move == search.moves[0].move] for move in prediction.moves]
    if search is not None:
        varied = _is_opening(board) and level.opening_temperature > 0
        weights = _searched(prediction.moves, weights / weights.sum(), search, varied)
        if unstyled is not None:
            weights *= _style_factors(prediction, unstyled, level.nodes)
    blind = overlooking(board, prediction.moves) if level.oversight else None
    oblivious = None if blind is None else weights * blind
    if manners:
        factors = manner_factors(board, prediction.moves, prediction.chances)
        weights, book = weights * factors, book * factors
    temperature = temperature_in(board, level)
    chosen = _sharpened(weights, temperature, level.cutoff)
    if oblivious is not None:
        chosen += level.oversight * (_sharpened(oblivious, temperature, level.cutoff) - chosen)
    shares = book + (1 - book.sum()) * chosen
    return qualities * (shares if temperature else _sharpened(shares, 0, 0))[:, None]
