"""A position as the network's inputs. `site_src/js/bundle/encoding.js` is the twin, and training does it in bulk.

Everything on the board is seen from the mover's side: for Black, ranks are flipped (square ^ 56) and colours swapped.

| Input | Shape | Holds |
| --- | --- | --- |
| `board` | (B, 64) int32 | a1 to h8: 0 empty, 1-6 the mover's PNBRQK, 7-12 the opponent's |
| `recent` | (B, 8, 3) int32 | the last plies, latest first: source, target, type captured (0-5); (64, 64, 0) if none |
| `tokens` | (B, 24) int32 | the last tokens, oldest first, without nerf tokens, padded on the left with `START_ID` |
| `state` | (B, 8) int32 | `STATE_FIELDS` |
| `conditions` | (B, ?) float32 | columns of `conditions.COLUMNS`: all, or those that a bundle's manifest names |
| `moves` | (B, M, 3) int32 | the legal moves: source, target, promotion (0, or 1-4 for NBRQ); (0, 0, 0) pads |

Castling is the king's move of two squares. En passant needs no input: it shows in the legal moves.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.conditions import COLUMNS, UNKNOWN, Conditions, condition_row
from chess_gpt.core.errors import UserError
from chess_gpt.core.notation import bare_san, san_to_ids
from chess_gpt.core.vocab import START_ID

RECENT_PLIES = 8
TOKEN_WINDOW = 24
NO_SQUARE = 64
INPUT_NAMES = ("board", "recent", "tokens", "state", "conditions", "moves")
STATE_FIELDS = (
    "black_to_move",
    "mover_kingside",
    "mover_queenside",
    "opponent_kingside",
    "opponent_queenside",
    "halfmove_clock",
    "ply",  # plies played, or -1 if the game did not begin from the usual position
    "repetitions",  # how often the pieces stood like this before, with the same side to move
)

Placement = tuple[int, ...]


def _placement(board: chess.Board) -> Placement:
    """The side to move, then bitboards: its pieces, and each type of piece."""
    return (
        *(board.turn, board.occupied_co[board.turn]),
        *(board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
    )


_START = _placement(chess.Board())


def _ply(board: chess.Board, move: chess.Move) -> tuple[int, int, int]:
    captured = chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square) or 0
    return move.from_square, move.to_square, captured


@dataclass(frozen=True, slots=True)
class History:
    """How a position came about. Carrying one forward is much cheaper than replaying the game for each position."""

    recent: tuple[tuple[int, int, int], ...] = ()  # latest first, from White's side
    tokens: tuple[int, ...] = ()  # the whole game's, unless it was read with a window
    uci_moves: tuple[str, ...] = ()
    placements: tuple[Placement, ...] = ()  # earlier positions since the last capture or pawn move
    from_start: bool = False

    @classmethod
    def of(cls, board: chess.Board, window: int | None = None) -> "History":
        """Read the board's move stack, latest first. Raises UserError at a null or illegal move.

        Spelling moves is the costly part, so with a `window` it stops once it has that many tokens.
        """
        if not all(board.move_stack):
            raise UserError(f"The game that led to {board.fen()} has a null move. Use board.copy(stack=False).")
        reversible = min(board.halfmove_clock, len(board.move_stack))
        replay = board.copy(stack=True if window is None else max(window, RECENT_PLIES, reversible))
        recent: list[tuple[int, int, int]] = []
        tokens: tuple[int, ...] = ()
        placements: list[Placement] = []
        while replay.move_stack:
            spelling = window is None or len(tokens) < window or len(recent) < RECENT_PLIES
            if not spelling and len(placements) == reversible:
                break
            sign = "" if not replay.is_check() else "#" if replay.is_checkmate() else "+"
            into_check = replay.was_into_check()
            move = replay.pop()
            if len(placements) < reversible:
                placements.append(_placement(replay))
            if spelling:
                if into_check or (san := bare_san(replay, move)) is None:
                    raise UserError(f"The game has an illegal move: {move.uci()} in {replay.fen()}.")
                recent.append(_ply(replay, move))
                tokens = san_to_ids(san + sign) + tokens
        root = board.root()
        return cls(
            tuple(recent[:RECENT_PLIES]),
            tokens,
            tuple(move.uci() for move in board.move_stack),
            tuple(reversed(placements)),
            _placement(root) == _START and root.clean_castling_rights() == chess.BB_CORNERS,
        )

    def after(self, board: chess.Board, move: chess.Move) -> "History":
        """The history once `move`, one of `board.legal_moves`, is played. Call it before pushing the move."""
        return History(
            (_ply(board, move), *self.recent[: RECENT_PLIES - 1]),
            self.tokens + san_to_ids(board.san(move)),
            (*self.uci_moves, move.uci()),
            () if board.is_zeroing(move) else (*self.placements, _placement(board)),
            self.from_start,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """A snapshot of a position to ask a model about; the board that it came from may move on."""

    moves: list[chess.Move]  # the legal ones
    conditions: Conditions
    history: History
    placement: Placement
    state: tuple[int, ...]  # STATE_FIELDS


def encode(board: chess.Board, conditions: Conditions, history: History | None = None) -> Query:
    """Raises ValueError if there is no legal move. Without `history`, the history comes from the board's move stack."""
    moves = list(board.legal_moves)
    if not moves:
        raise ValueError(f"No legal move in {board.fen()}; check board.outcome() first.")
    history = history or History.of(board)
    placement, rights = _placement(board), board.clean_castling_rights()
    rooks = (chess.H1, chess.A1, chess.H8, chess.A8) if board.turn else (chess.H8, chess.A8, chess.H1, chess.A1)
    state = (
        int(not board.turn),
        *(rights >> rook & 1 for rook in rooks),
        min(board.halfmove_clock, 255),
        len(history.uci_moves) if history.from_start else UNKNOWN,
        history.placements.count(placement),
    )
    return Query(moves=moves, conditions=conditions, history=history, placement=placement, state=state)


_TYPES = np.arange(1, 7, dtype=np.int32)


def _squares(placements: Sequence[Placement]) -> NDArray[np.int32]:  # (B, 64)
    ranks = np.array([placement[1:] for placement in placements], "<u8")
    black = [not placement[0] for placement in placements]
    ranks[black] = ranks[black].byteswap()
    bits = np.unpackbits(ranks.view(np.uint8), bitorder="little").reshape(-1, 7, 64)
    types = _TYPES @ bits[:, 1:]
    squares: NDArray[np.int32] = np.where(types * (1 - bits[:, 0]), types + 6, types)
    return squares


def network_inputs(
    queries: Sequence[Query], columns: Collection[str] = COLUMNS
) -> dict[str, NDArray[np.int32] | NDArray[np.float32]]:
    """One batch, by INPUT_NAMES. The moves of each query keep their order."""
    most = max(len(query.moves) for query in queries)
    moves: list[int] = []
    recent: list[int] = []
    for query in queries:
        flip = 56 * query.state[0]
        for move in query.moves:
            moves += (move.from_square ^ flip, move.to_square ^ flip, (move.promotion or 1) - 1)
        moves += (0, 0, 0) * (most - len(query.moves))
        for source, target, captured in query.history.recent:
            recent += (source ^ flip, target ^ flip, captured)
        recent += (NO_SQUARE, NO_SQUARE, 0) * (RECENT_PLIES - len(query.history.recent))
    padding = (START_ID,) * TOKEN_WINDOW
    return {
        "board": _squares([query.placement for query in queries]),
        "recent": np.array(recent, np.int32).reshape(-1, RECENT_PLIES, 3),
        "tokens": np.array([(padding + query.history.tokens)[-TOKEN_WINDOW:] for query in queries], np.int32),
        "state": np.array([query.state for query in queries], np.int32),
        "conditions": np.array([condition_row(query.conditions, columns) for query in queries], np.float32),
        "moves": np.array(moves, np.int32).reshape(-1, most, 3),
    }


def board_of(query: Query) -> chess.Board:
    """The query's position, without its history, for writing its legal moves in SAN."""
    turn, movers, *by_type = query.placement
    board = chess.Board(None)
    board.turn = bool(turn)
    for piece_type, squares in enumerate(by_type, chess.PAWN):
        for square in chess.scan_forward(squares):
            board.set_piece_at(square, chess.Piece(piece_type, board.turn == bool(movers >> square & 1)))
    board.castling_rights = chess.BB_CORNERS
    for move in query.moves:
        diagonal = chess.square_file(move.from_square) != chess.square_file(move.to_square)
        if diagonal and board.piece_type_at(move.from_square) == chess.PAWN and not board.piece_at(move.to_square):
            board.ep_square = move.to_square
    return board
