"""Beginners' errors: what a new player may fail to see. `site_src/js/play/oversights.js` is the page's twin."""

from collections.abc import Sequence

import chess

from chess_gpt.play.manners import PIECE_VALUES
from chess_gpt.search.terminal import mates_in_one

WORTH_SEEING = 2  # in pawns: a piece for a pawn, or the exchange


def is_recapture(board: chess.Board, move: chess.Move) -> bool:
    if not board.move_stack or board.halfmove_clock or move.to_square != (last := board.peek()).to_square:
        return False
    pawn_push = board.piece_type_at(last.to_square) == chess.PAWN and last.from_square % 8 == last.to_square % 8
    return not pawn_push


def _wins_material(board: chess.Board, move: chess.Move) -> bool:
    """Whether it takes a piece that is undefended, or worth more than the one that takes."""
    victim, taker = (PIECE_VALUES.get(board.piece_type_at(at) or 0, 0) for at in (move.to_square, move.from_square))
    if victim < WORTH_SEEING or board.color_at(move.to_square) == board.turn:
        return False
    board.push(move)
    defended = board.is_attacked_by(board.turn, move.to_square)
    board.pop()
    return victim - taker * defended >= WORTH_SEEING


def _leaves_hanging(board: chess.Board, move: chess.Move, attacked: int) -> bool:
    board.push(move)
    hanging = any(_wins_material(board, reply) for reply in list(board.generate_legal_moves(to_mask=attacked)))
    board.pop()
    return hanging


def _noticing(board: chess.Board, moves: Sequence[chess.Move]) -> list[chess.Move]:
    """The moves that mate, or else take a hanging piece, or else meet a threat to one."""
    if mates := mates_in_one(board, list(moves)):
        return mates
    if any(is_recapture(board, move) for move in moves):  # nobody overlooks that a piece was just taken
        return []
    if captures := [move for move in moves if _wins_material(board, move)]:
        return captures
    pieces = chess.scan_forward(board.occupied_co[board.turn] & ~board.pawns & ~board.kings)
    attacked = sum(chess.BB_SQUARES[square] for square in pieces if board.is_attacked_by(not board.turn, square))
    safe = [move for move in moves if not _leaves_hanging(board, move, attacked)] if attacked else []
    return safe if 2 * len(safe) < len(moves) else []  # if most moves are safe, nothing is threatened


def overlooking(board: chess.Board, moves: Sequence[chess.Move]) -> list[bool] | None:
    """For each move, whether a player might make it who has missed the point. None if there is none to miss.

    A check is always seen, and the king stays where it is, since a wandering king looks like no one's mistake.
    """
    if board.is_check() or not (noticing := _noticing(board, moves)):
        return None
    king = board.king(board.turn)
    blind = [move not in noticing and (move.from_square != king or board.is_castling(move)) for move in moves]
    return blind if any(blind) else None
