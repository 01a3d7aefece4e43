"""Manners: the few rules of thumb that keep play believable. `site_src/js/play/manners.js` is the page's twin.

A manner gives each legal move a factor for its weight, or None where it has nothing to say.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.play.bare_king import NO_MATE, moves_to_mate
from chess_gpt.search.terminal import mates_in_one

PIECE_VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
CLEAR_CHANCES = 0.3  # about a pawn and a half
DISCOURAGED = 0.05
STALLED_PLIES = 10  # with more than one piece, the model has this long to mate a bare king its own way
DRIFTING_PLIES = 40

Factors = list[float] | None


@dataclass(frozen=True)
class Situation:
    board: chess.Board  # with its history; manners try moves on it and take them back
    moves: Sequence[chess.Move]
    winning: bool
    losing: bool

    def each(self, judge: Callable[[chess.Board], float]) -> list[float]:
        """Judge the position after each move."""
        verdicts = []
        for move in self.moves:
            self.board.push(move)
            verdicts.append(judge(self.board))
            self.board.pop()
        return verdicts


def material_lead(board: chess.Board) -> int:
    """The mover's, in pawns."""
    return sum(
        value
        * (board.pieces_mask(piece, board.turn).bit_count() - board.pieces_mask(piece, not board.turn).bit_count())
        for piece, value in PIECE_VALUES.items()
    )


def _has_repeated(board: chess.Board) -> bool:
    """A quick test that may say yes wrongly, but never no."""
    past = board.copy(stack=board.halfmove_clock)
    seen = [(past.turn, past.occupied)]
    while past.move_stack:
        past.pop()
        seen.append((past.turn, past.occupied))
    return len(set(seen)) < len(seen)


def _repetition_counts(situation: Situation) -> list[float]:
    """For each move: 3 if it or a reply can repeat a position for the third time, 2 if it repeats one, else 1."""
    if situation.board.halfmove_clock < 3:
        return [1] * len(situation.moves)
    third_is_near = _has_repeated(situation.board)
    return situation.each(
        lambda after: 3 if third_is_near and after.can_claim_threefold_repetition() else 1 + after.is_repetition(2)
    )


def take_mate_in_one(situation: Situation) -> Factors:
    mates = mates_in_one(situation.board, list(situation.moves))
    return [move in mates for move in situation.moves] if mates else None


def convert_against_bare_king(situation: Situation) -> Factors:
    """Give nothing away, and keep to the shortest mates that a queen or a rook and the king can force."""
    board, winner = situation.board, situation.board.turn
    if board.occupied_co[not winner].bit_count() > 1 or not board.queens | board.rooks:
        return None

    def distance(after: chess.Board) -> float:
        replies = list(after.legal_moves)
        if not replies:
            return 10 * NO_MATE
        king, bare_king = (chess.lsb(after.kings & after.occupied_co[side]) for side in (winner, not winner))
        # The tables know nothing of the other pieces, which may stand in the way of a mate that they promise.
        moves = min(
            int(moves_to_mate(piece_type)[king, square, bare_king]) or NO_MATE
            for piece_type in (chess.ROOK, chess.QUEEN)
            for square in after.pieces(piece_type, winner)
        )
        return moves + 2 * NO_MATE * any(map(after.is_capture, replies))

    # Any mate that is still there beats a repetition, and a second occurrence beats giving the win away.
    penalties = [(0, 20, NO_MATE)[int(count) - 1] for count in _repetition_counts(situation)]
    costs = [moves + penalty for moves, penalty in zip(situation.each(distance), penalties, strict=True)]
    own_way = board.occupied.bit_count() > 3 and board.halfmove_clock < STALLED_PLIES
    most = max(min(costs), NO_MATE if own_way else 0)
    return [cost <= most for cost in costs]


def avoid_stalemate(situation: Situation) -> Factors:
    return situation.each(lambda after: not after.is_stalemate()) if situation.winning else None


def avoid_repetition(situation: Situation) -> Factors:
    if not situation.winning:
        return None
    return [(1, DISCOURAGED, 0)[int(count) - 1] for count in _repetition_counts(situation)]


def avoid_shuffling(situation: Situation) -> Factors:
    """Discourage sending the piece just moved straight back, unless it is attacked or it captures."""
    board = situation.board
    if situation.losing or len(board.move_stack) < 2 or board.is_check():
        return None
    last = board.move_stack[-2]
    if board.is_attacked_by(not board.turn, last.to_square) or board.piece_at(last.from_square):
        return None
    back = chess.Move(last.to_square, last.from_square)
    return [DISCOURAGED if move == back else 1 for move in situation.moves]


def make_progress(situation: Situation) -> Factors:
    """When winning and the fifty-move rule draws near, favour captures and pawn moves."""
    if not situation.winning or situation.board.halfmove_clock < DRIFTING_PLIES:
        return None
    return [1 if situation.board.is_zeroing(move) else DISCOURAGED for move in situation.moves]


# In order of precedence: a manner that would rule out every move left by those before it is passed over.
MANNERS: tuple[Callable[[Situation], Factors], ...] = (
    take_mate_in_one,
    convert_against_bare_king,
    avoid_stalemate,
    avoid_repetition,
    avoid_shuffling,
    make_progress,
)


def manner_factors(board: chess.Board, moves: Sequence[chess.Move], chances: float | None) -> NDArray[np.float64]:
    """A factor for each legal move, at least one of them positive. `chances` is the mover's, if the model has any."""
    lead = material_lead(board)
    if chances is None:
        chances = lead / 6
    # A rook up counts as winning unless the model objects, since one trained without evals says 0 everywhere.
    winning = chances > CLEAR_CHANCES or (lead >= PIECE_VALUES[chess.ROOK] and chances > -0.1)
    situation = Situation(board, moves, winning=winning, losing=chances < -CLEAR_CHANCES)
    factors = np.ones(len(moves))
    for manner in MANNERS:
        verdict = manner(situation)
        if verdict is not None and (factors * verdict).any():
            factors *= verdict
    return factors
