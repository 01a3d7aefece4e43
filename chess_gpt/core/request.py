"""Checking a request for a prediction, as the command line, a JSON line or the Python API gives it."""

import dataclasses
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import chess
import numpy as np

from chess_gpt.core.conditions import SITES, Conditions, TimeControl
from chess_gpt.core.encoding import TOKEN_WINDOW, History, Query, encode
from chess_gpt.core.errors import UserError
from chess_gpt.core.positions import read_fen
from chess_gpt.core.ratings import to_lichess

MAX_ELO = 4000
MAX_CLOCK_S = 10**7

Value = TypeVar("Value")
Each: TypeAlias = Value | Iterable[Value | None] | None  # one value for all boards, or one for each


def is_number(value: object) -> bool:
    """NumPy's integers and floats count; True and False do not."""
    return isinstance(value, Real) and not isinstance(value, bool)


def _number_field(request: Mapping[str, Any], name: str, most: float) -> float | None:
    value = request.get(name)
    if value is None:
        return None
    if not is_number(value) or not 0 <= value <= most:
        raise UserError(f"{name} must be a number from 0 to {most}, not {reprlib.repr(value)}.")
    return float(value)


def text_field(request: Mapping[str, Any], name: str) -> str | None:
    value = request.get(name)
    if not isinstance(value, str | None):
        raise UserError(f"{name} must be text, not {reprlib.repr(value)}.")
    return (value or "").strip() or None


def read_conditions(request: Mapping[str, Any], persona: Mapping[str, Any]) -> Conditions:
    """What the request leaves out is unknown, except that a personal bot is its owner."""
    written_site, written_control = text_field(request, "site"), text_field(request, "time_control")
    site = next((site for site in SITES if site == (written_site or "").lower()), None)
    if written_site and site is None:
        raise UserError(f"site must be one of {', '.join(SITES)}, not {written_site!r}.")
    time_control = TimeControl.parse(written_control or "")
    if time_control is None and written_control not in (None, "-", "?"):
        raise UserError(f"time_control must be seconds and increment, such as 600+5, not {written_control!r}.")
    mover, opponent = (_number_field(request, name, MAX_ELO) for name in ("elo", "opponent_elo"))
    return Conditions(
        mover_elo=to_lichess(mover, site) if mover else persona.get("elo"),
        opponent_elo=to_lichess(opponent, site) if opponent else None,
        site=site or persona.get("site"),
        time_control=time_control,
        clock_s=_number_field(request, "clock_s", MAX_CLOCK_S),
        style=text_field(request, "style"),
    )


def check_playable(board: object) -> None:
    if not isinstance(board, chess.Board):
        raise UserError(f"Give a chess.Board, such as chess.Board(fen), not {reprlib.repr(board)}.")
    if board.chess960 or board.uci_variant != "chess":
        raise UserError("Only standard chess is supported.")
    if not board.is_valid():
        read_fen(board.fen())  # which forgives what does no harm, and names the rest
    if not any(board.generate_legal_moves()):
        ending = "checkmate" if board.is_check() else "stalemate"
        raise UserError(f"There is no legal move in {board.fen()}: it is {ending}.")


def read_query(board: chess.Board, conditions: Conditions, kind: str) -> Query:
    """A caller's board, encoded for that kind of network. Raises UserError if such a network cannot read it."""
    check_playable(board)
    history = History.of(board, TOKEN_WINDOW if kind == "board" else None)
    if kind != "board" and not history.from_start:
        raise UserError("The model is a plain GPT: it reads only the moves, so it cannot start from a FEN.")
    return encode(board, conditions, history)


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_missing(value: object) -> bool:
    """As NumPy and pandas write it in a column. Only a program that has imported pandas can hold its NA."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is getattr(sys.modules.get("pandas"), "NA", None)


def _column(name: str, values: Any, length: int) -> list[Any]:
    """A value for each board."""
    if hasattr(values, "__array__"):
        values = np.asanyarray(values).tolist()  # A masked array gives None for what it masks.
    if not _is_many(values):
        return [values] * length
    column = [None if _is_missing(value) else value for value in values]
    if len(column) != length:
        raise UserError(f"{name} has {len(column):,} values for {length:,} boards. Give one value, or one for each.")
    return column


def read_queries(
    boards: Iterable[chess.Board], columns: Mapping[str, Any], persona: Mapping[str, Any], kind: str
) -> list[Query]:
    """`columns` has a request's fields, as `Each`. A generator may yield one board again and again as it moves on."""
    if not _is_many(boards):
        raise UserError(f"Give a list of chess.Board, not {reprlib.repr(boards)}.")
    queries, unknown = [], Conditions()
    for index, board in enumerate(boards):
        with _naming_board(index):
            queries.append(read_query(board, unknown, kind))
    rows = zip(*(_column(name, values, len(queries)) for name, values in columns.items()), strict=True)
    for index, row in enumerate(rows):
        with _naming_board(index):
            conditions = read_conditions(dict(zip(columns, row, strict=True)), persona)
        queries[index] = dataclasses.replace(queries[index], conditions=conditions)
    return queries


@contextmanager
def _naming_board(index: int) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"At index {index}: {error}") from error
