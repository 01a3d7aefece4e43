"""Whether one side of a played game showed a trait, much as `train/style/facts.py` defines it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import chess

from chess_gpt.play.manners import material_lead
from chess_gpt.style.openings import OPENINGS, lines_of

FULL_GAME = 20  # moves; in fewer, what a side left undone says nothing
_FLANKS = chess.BB_B2 | chess.BB_G2 | chess.BB_B7 | chess.BB_G7


@dataclass(frozen=True, kw_only=True)
class Played:
    """One of a side's moves, and how things stood after it."""

    piece: chess.PieceType | None
    castled: str | None  # "kingside" or "queenside"
    check: bool
    took_piece: bool
    fianchetto: bool
    storming: bool
    queens: int
    lead: int  # in pawns


def _is_storming(board: chess.Board, move: chess.Move) -> bool:
    """A pawn goes to its fourth rank or beyond, on the wing where the enemy king stands."""
    file, king_file = move.to_square % 8, (board.king(not board.turn) or 0) % 8
    rank = move.to_square // 8 if board.turn else 7 - move.to_square // 8
    same_wing = (king_file >= 6 and file >= 5) or (king_file <= 2 and file <= 2)
    return board.piece_type_at(move.from_square) == chess.PAWN and rank >= 3 and same_wing


def moves_of(moves: Sequence[chess.Move], color: chess.Color) -> Iterator[Played]:
    board = chess.Board()
    for move in moves:
        piece, taken = board.piece_type_at(move.from_square), board.piece_type_at(move.to_square)
        wing = "queenside" if board.is_queenside_castling(move) else "kingside" if board.is_castling(move) else None
        storming = _is_storming(board, move)
        board.push(move)
        if board.turn != color:
            from_home = move.from_square // 8 in (0, 7) and abs(move.to_square - move.from_square) < 10
            yield Played(
                piece=piece,
                castled=wing,
                check=board.is_check(),
                took_piece=taken not in (None, chess.PAWN) and not wing,
                fianchetto=piece == chess.BISHOP and from_home and bool(chess.BB_SQUARES[move.to_square] & _FLANKS),
                storming=storming,
                queens=board.queens.bit_count(),
                lead=-material_lead(board),
            )


def _count(moves: Sequence[Played], piece: chess.PieceType) -> int:
    return sum(move.piece == piece for move in moves)


def _sacrificed(moves: Sequence[Played], lost: bool) -> bool:
    """It stayed two points down for three moves, and did not lose."""
    leads = [move.lead for move in moves[:33]]
    return not lost and any(max(leads[at : at + 3]) <= -2 for at in range(len(leads) - 2))


def _attacked(moves: Sequence[Played]) -> bool:
    return sum(move.check for move in moves[:40]) >= max(4, 0.14 * len(moves[:40]))


# Each is given the side's moves, and whether it lost.
HABITS: dict[str, Callable[[Sequence[Played], bool], bool]] = {
    "kingside": lambda moves, _: any(move.castled == "kingside" for move in moves),
    "queenside": lambda moves, _: any(move.castled == "queenside" for move in moves),
    "king_centre": lambda moves, _: (
        len(moves) >= 15 and not _count(moves[:12], chess.KING) and not any(move.castled for move in moves)
    ),
    "trade_queens": lambda moves, _: any(not move.queens for move in moves[:16]),
    "trade_pieces": lambda moves, _: sum(move.took_piece for move in moves[:FULL_GAME]) >= 5,
    "keep_pieces": lambda moves, _: len(moves) >= FULL_GAME and sum(move.took_piece for move in moves[:FULL_GAME]) <= 1,
    "push_pawns": lambda moves, _: len(moves) >= FULL_GAME and _count(moves, chess.PAWN) >= 0.35 * len(moves),
    "piece_play": lambda moves, _: len(moves) >= FULL_GAME and _count(moves, chess.PAWN) <= 0.19 * len(moves),
    "storm": lambda moves, _: sum(move.storming for move in moves[:30]) >= 4,
    "attack": lambda moves, _: _attacked(moves),
    "sacrifice": _sacrificed,
    "early_queen": lambda moves, _: _count(moves[:5], chess.QUEEN) > 0,
    "late_queen": lambda moves, _: len(moves) >= 15 and not _count(moves[:13], chess.QUEEN),
    "fianchetto": lambda moves, _: any(move.fianchetto for move in moves[:12]),
}


def kept_to(names: Sequence[str], moves: Sequence[chess.Move], color: chess.Color) -> bool | None:
    """Whether the side kept to one of these openings until it was complete or the opponent left it.

    None if the opponent's first move allowed none.
    """
    lines = [line for opening in OPENINGS if opening.name in names for line in lines_of(opening)]
    for ply, move in enumerate(moves):
        lines = [line for line in lines if line[ply].free or line[ply].move == move]
        if not lines:
            return False if (ply % 2 == 0) == color else True if ply else None
        if any(len(line) == ply + 1 for line in lines):
            break
    return True
