"""A repertoire: what one player's games add to a network. `site_src/js/bundle/repertoire.js` is the page's twin.

The *book* counts their moves by position. *Habits* weigh each move that they choose more or less often than the
network expects, in each of a few contexts. `chess_gpt/play/imitation.py` learns both.
"""

import dataclasses
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.bundle.manifest import Manifest, damaged, read_file
from chess_gpt.core.encoding import Query, board_of
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import Predict, Prediction

FORMAT = 1
REPERTOIRE_FILE = "repertoire.json"
HABIT_PLIES = 24
PRIOR_GAMES = 8  # in a position of the book, the network's opinion counts as this many games
FLOOR = 1e-12

Book = dict[str, dict[str, int]]  # book_key: UCI move: times played
Habits = dict[str, dict[str, float]]  # context: move_key: weight
Shares = NDArray[np.float64]  # (M,)


@dataclass(frozen=True, kw_only=True)
class Repertoire:
    name: str  # see `player_name`
    book: Book
    habits: Habits = field(default_factory=dict)

    def to_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **vars(self)}, separators=(",", ":")).encode()


def player_name(bot_name: str) -> str:
    """Whom a bot says that it plays like. A bot is called "NAME bot" unless it was given a name, which hides theirs."""
    return bot_name.removesuffix(" bot")


def read_repertoire(folder: Path, manifest: Manifest) -> Repertoire | None:
    if REPERTOIRE_FILE not in manifest.files:
        return None
    stored = read_file(folder, manifest, REPERTOIRE_FILE)
    try:
        fields = json.loads(stored)
        if fields.pop("format") <= FORMAT:
            return Repertoire(**fields)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder, f"{REPERTOIRE_FILE} cannot be read ({error})") from error
    raise UserError(f"{folder / REPERTOIRE_FILE} has a newer format than this chess-gpt reads. Upgrade chess-gpt.")


def squares_of(board: chess.Board) -> str:
    """A piece's letter or a dot for each square, from a1 to h8."""
    squares = ["."] * 64
    for color, letters in ((chess.WHITE, "PNBRQK"), (chess.BLACK, "pnbrqk")):
        for piece_type, letter in enumerate(letters, chess.PAWN):
            for square in chess.scan_reversed(board.pieces_mask(piece_type, color)):
                squares[square] = letter
    return "".join(squares)


def _only(squares: str, letters: str) -> str:
    """Those pieces, with each run of other squares as its length."""
    return re.sub(f"[^{letters}]+", lambda run: str(len(run[0])), squares)


def book_key(squares: str, turn: chess.Color) -> str:
    return f"{_only(squares, 'A-Za-z')} {'w' if turn else 'b'}"


def move_key(squares: str, move: chess.Move) -> str:
    return squares[move.from_square] + move.uci()[:4]


def contexts_of(squares: str, turn: chess.Color, played: Sequence[str]) -> list[str]:
    """From the narrowest to the widest. People keep to their own plans, much whatever the opponent does."""
    own_last, other_last = ("-", "-", *played[-2:])[-2:]
    pawn, pieces = ("P", "NBRQK") if turn else ("p", "nbrqk")
    ranks = [squares[start : start + 8] for start in range(0, 64, 8)]
    return [
        f"setup {_only(squares, pawn + pieces)}",
        f"pawns {_only(squares, pawn)}",
        f"after {own_last}",
        f"against {other_last}",
        f"pieces {_only(squares, pieces)}",
        f"middle {_only(''.join(rank[2:6] for rank in ranks), pawn)}",
        f"centre {_only(''.join(rank[3:5] for rank in ranks), 'Pp')}",
        f"stage {len(played) // 4}",
        "always",
    ]


def _lookup(repertoire: Repertoire, query: Query) -> tuple[Shares, Shares] | None:
    """Each legal move's times played and weight, or None where the repertoire has nothing to say."""
    board, history = board_of(query), query.history
    squares = squares_of(board)
    played = repertoire.book.get(book_key(squares, board.turn), {})
    early = history.from_start and len(history.uci_moves) < HABIT_PLIES
    contexts = contexts_of(squares, board.turn, history.uci_moves) if early else []
    tables = [repertoire.habits[context] for context in contexts if context in repertoire.habits]
    if not (played or tables):
        return None
    keys = [move_key(squares, move) for move in query.moves]
    weights = np.ones(len(keys))
    for table in tables:
        weights *= [table.get(key, 1) for key in keys]
    return np.array([played.get(move.uci(), 0) for move in query.moves], np.float64), weights


def _blended(times: Shares, weights: Shares, plain: Prediction, asked: Prediction) -> Prediction:
    """`asked` differs from `plain` by a style.

    A style turns the player from a move as often as it turns the network from it, and toward the same moves. So
    "play the Sicilian" is obeyed by someone who has never played it, and a mild style leaves their openings alone.
    """
    policy = asked.policy.astype(np.float64)
    policy[:, 0] += FLOOR
    usual, wished = plain.probabilities.astype(np.float64) + FLOOR, asked.probabilities.astype(np.float64) + FLOOR
    prior = usual * weights / (usual @ weights)
    kept = np.minimum(wished / usual, 1) / (times.sum() + PRIOR_GAMES)
    shares = kept * (times + PRIOR_GAMES * prior)
    favoured = np.maximum(wished - usual, 0)
    shares += max(1 - shares.sum(), 0) * favoured / (favoured.sum() + FLOOR)
    policy *= (shares / policy.sum(axis=1))[:, None]
    return dataclasses.replace(asked, policy=policy.astype(np.float32), book=kept * times)


def with_repertoire(predict: Predict, repertoire: Repertoire) -> Predict:
    def unstyled(query: Query) -> Query:
        return dataclasses.replace(query, conditions=dataclasses.replace(query.conditions, style=None))

    def personal(queries: Sequence[Query]) -> list[Prediction]:
        found = {row: entry for row, query in enumerate(queries) if (entry := _lookup(repertoire, query))}
        styled = [row for row in found if queries[row].conditions.style]
        predictions = predict([*queries, *(unstyled(queries[row]) for row in styled)])
        plain = dict(zip(styled, predictions[len(queries) :], strict=True))
        return [
            _blended(*found[row], plain.get(row, asked), asked) if row in found else asked
            for row, asked in enumerate(predictions[: len(queries)])
        ]

    return personal
