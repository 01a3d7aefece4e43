"""Streams puzzles from Lichess's CSV, with or without its header, or as a spreadsheet saved it."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import chess

from chess_gpt.core.errors import UserError
from chess_gpt.games.batch import GameBatch, GameInfo, Piece, Record, check_games
from chess_gpt.games.movetext import MAX_PLIES, MainLine
from chess_gpt.games.parquet import Table, columns_of, is_parquet, rows_of, tables_of
from chess_gpt.games.report import Report, SkipError, quoted
from chess_gpt.games.sources import check_is_text, explain_damage, open_texts
from chess_gpt.games.tags import parse_rating, start_fen

MAX_LINE_CHARS = 100_000
PIECE_LINES = 20_000

# Where each column stands in Lichess's file, counted from the FEN.
_OFFSETS = {"PuzzleId": -1, "FEN": 0, "Moves": 1, "Rating": 2, "Themes": 6}
_NAMES = {name.lower(): name for name in _OFFSETS} | {"id": "PuzzleId"}
_DELIMITERS = ",;\t|"
_LINES_TO_LOOK_AT = 50
_FEN = re.compile(r"(?:[pnbrqkPNBRQK1-8]{1,8}/){7}[pnbrqkPNBRQK1-8]{1,8}\s+[wb]\b")
_UCI = re.compile(r"[a-h][1-8][a-h][1-8][nbrq]?")
_SPREAD_OUT = str.maketrans({str(n): "." * n for n in range(1, 9)} | {"/": ""})
_INDEX = {chess.square_name(square): square ^ 56 for square in chess.SQUARES}
_CASTLES = {"e1g1": "h1f1", "e8g8": "h8f8", "e1c1": "a1d1", "e8c8": "a8d8"}


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    """A legal puzzle. The opponent plays the first move from `fen`, and the solver the second."""

    id: str
    fen: str
    moves: tuple[str, ...]  # UCI
    rating: int | None
    themes: tuple[str, ...]


@dataclass(frozen=True)
class _Layout:
    first_line: int
    delimiter: str
    columns: dict[str, int]


def is_puzzle_file(path: Path) -> bool:
    """Whether a file is a table of puzzles rather than PGN, by its name or else its first lines."""
    if is_parquet(path):
        return {"FEN", "Moves"} <= set(columns_of(path))
    if ".csv" in path.name.lower() and ".pgn" not in path.name.lower():
        return True
    with closing(open_texts(path)) as texts:
        name, text, _ = next(texts)
        with explain_damage(name):
            return _find_layout(list(islice(_lines(text), _LINES_TO_LOOK_AT))) is not None


def read_puzzles(path: Path, report: Report) -> Iterator[Puzzle]:
    """Yield a file's legal puzzles, and count the others in `report`."""
    for batch in read_puzzle_games(path, report):
        for game in batch.games:
            yield Puzzle(
                id=game.headers["PuzzleId"],
                fen=game.fen or chess.STARTING_FEN,
                moves=tuple(game.headers["Moves"].split()),
                rating=parse_rating(game.headers["Rating"]),
                themes=tuple(game.headers["Themes"].split()),
            )


def read_puzzle_games(path: Path, report: Report) -> Iterator[GameBatch]:
    """Yield each puzzle as a game from its FEN, with PuzzleId, Moves, Rating and Themes as tags."""
    with report.of_file(path, puzzles=True) as own:
        yield from check_games(chain.from_iterable(piece.records(own) for piece in puzzle_pieces(path)), own)


def _lines(text: TextIO) -> Iterator[str]:
    return iter(partial(text.readline, MAX_LINE_CHARS), "")


def _cells(line: str, delimiter: str) -> list[str]:
    # One line at a time, so that a stray quote costs one puzzle and not all that follow.
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]


def _find_layout(lines: Iterable[str]) -> _Layout | None:
    """Pass over any title, to the header or the first puzzle."""
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            names = [_NAMES.get(re.sub(r"[\W_]", "", cell.lower())) for cell in cells]
            if "FEN" in names and "Moves" in names:
                return _Layout(index + 1, delimiter, {n: names.index(n) for n in names if n})
            for at, cell in enumerate(cells[:-1]):
                if _FEN.match(cell) and _UCI.match(cells[at + 1]):
                    return _Layout(index, delimiter, {n: at + i for n, i in _OFFSETS.items()})
    return None


def puzzle_pieces(path: Path) -> Iterator[Piece]:
    """The puzzles in pieces that are the same each time."""
    if is_parquet(path):
        for table in tables_of(path, "Moves"):
            yield Piece(partial(_table_records, table), table.end)
        return
    for name, text, position in open_texts(path):
        with explain_damage(name):
            start = list(islice(_lines(text), _LINES_TO_LOOK_AT))
            check_is_text(name, "".join(start))
            layout = _find_layout(start)
            if layout is None:
                raise UserError(
                    f"{name} is not a puzzle file: it has no FEN and Moves columns. "
                    "Get one with `chess-gpt fetch puzzles`."
                )
            lines = islice(enumerate(chain(start, _lines(text)), start=1), layout.first_line, None)
            while some := list(islice(lines, PIECE_LINES)):
                yield Piece(partial(_line_records, name, layout, some), position())


def _line_records(name: str, layout: _Layout, lines: list[tuple[int, str]], report: Report) -> Iterator[Record]:
    for number, line in lines:
        cells = _cells(line, layout.delimiter)
        row = {column: cells[at] for column, at in layout.columns.items() if 0 <= at < len(cells)}
        if any(cells) and row.get("FEN", "").upper() != "FEN":  # Files joined end to end.
            yield from _if_usable(f"{name}, line", number, row, report)


def _table_records(table: Table, report: Report) -> Iterator[Record]:
    for number, row in rows_of(table):
        yield from _if_usable(f"{table.name}, row", number, row, report)


def _if_usable(where: str, number: int, row: dict[str, str], report: Report) -> Iterator[Record]:
    try:
        yield _record(where, number, {column: row.get(column, "") for column in _OFFSETS})
    except SkipError as skip:
        report.skip(skip, where, number)


def _record(where: str, number: int, row: dict[str, str]) -> Record:
    if not _FEN.match(row["FEN"]):
        raise SkipError("bad FEN", quoted(row["FEN"]))
    moves = row["Moves"].lower().split()
    if not 2 <= len(moves) <= MAX_PLIES or not all(map(_UCI.fullmatch, moves)):
        raise SkipError("no solution in UCI moves", quoted(row["Moves"]))
    rating = parse_rating(row["Rating"])
    info = GameInfo(
        number=number,
        white="?",
        black="?",
        white_elo=None,
        black_elo=None,
        site=None,
        result=None,
        fen=start_fen(row["FEN"]),
        time_control=None,
        date=None,
        headers=row | {"Moves": " ".join(moves), "Rating": str(rating or "")},
    )
    unknown = [math.nan] * len(moves)
    return Record(where, info, MainLine(_spell_out(row["FEN"], moves), unknown, unknown))


def _spell_out(fen: str, moves: list[str]) -> list[str]:
    """Turn `g1f3` into `Ng1f3` for the fast parser, which needs the piece and checks the rest."""
    pieces = list(fen.split()[0].upper().translate(_SPREAD_OUT))  # From a8 to h1.
    if len(pieces) != 64:
        raise SkipError("bad FEN", quoted(fen))
    sans = []
    for move in moves:
        source, target, promotion = move[:2], move[2:4], move[4:].upper()
        piece, taken = pieces[_INDEX[source]], pieces[_INDEX[target]]
        if piece == "K" and move in _CASTLES:
            rook = _CASTLES[move]
            pieces[_INDEX[rook[:2]]], pieces[_INDEX[rook[2:]]] = ".", "R"
            sans.append("O-O" if target[0] == "g" else "O-O-O")
        elif piece == "P":
            captures = source[0] != target[0]
            if captures and taken == ".":
                pieces[_INDEX[target[0] + source[1]]] = "."
            sans.append(source + "x" * captures + target + (promotion and f"={promotion}"))
        else:
            sans.append(piece.strip(".") + source + "x" * (taken != ".") + target + promotion)
        pieces[_INDEX[source]], pieces[_INDEX[target]] = ".", promotion or piece
    return sans
