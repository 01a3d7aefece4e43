"""Streams games from PGN files as people have them, and from Lichess's Parquet."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from chess_gpt.games.batch import GameBatch, Piece, Record, check_games
from chess_gpt.games.movetext import MainLine, read_main_lines
from chess_gpt.games.parquet import Table, is_parquet, rows_of, tables_of
from chess_gpt.games.report import Report, SkipError
from chess_gpt.games.sections import MAX_GAME_CHARS, Section, rest_of_game, split_sections
from chess_gpt.games.sources import Text, check_is_text, explain_damage, input_files, open_texts
from chess_gpt.games.tags import game_info

__all__ = ["Report", "input_files", "read_games"]

BLOCK_CHARS = 1 << 20
PIECE_CHARS = 16 << 20  # about 7,000 games with clocks


def read_games(path: Path, report: Report, encoding: str | None = None) -> Iterator[GameBatch]:
    """Yield a file's legal games of standard chess, and count the others in `report`.

    `encoding` is for what is neither UTF-8 nor UTF-16.
    Raises UserError if the file is empty, damaged, not PGN, or has no usable game.
    """
    with report.of_file(path) as own:
        if is_parquet(path):
            records = chain.from_iterable(piece.records(own) for piece in game_pieces(path, own))
        else:
            texts = open_texts(path, encoding, own.guessed.setdefault)
            records = chain.from_iterable(_text_records(text.name, _blocks(path, text), own) for text in texts)
        yield from check_games(records, own)


def game_pieces(path: Path, report: Report, encoding: str | None = None) -> Iterator[Piece]:
    """The same games, in pieces that are the same each time. `report` hears only of guessed encodings."""
    if is_parquet(path):
        for table in tables_of(path, "movetext"):
            yield Piece(partial(_table_records, table), table.end)
        return
    for text in open_texts(path, encoding, report.guessed.setdefault):
        blocks, length, continues = list[str](), 0, False
        for block in _blocks(path, text):
            blocks.append(block)
            length += len(block)
            if length >= PIECE_CHARS:
                with explain_damage(text.name):
                    rest, start = rest_of_game(text.stream, block)
                yield Piece(partial(_text_records, text.name, [*blocks, rest]), text.position(), continues)
                blocks, length, continues = [start], 0, True
        yield Piece(partial(_text_records, text.name, blocks), text.position(), continues)


def _blocks(path: Path, text: Text) -> Iterator[str]:
    with explain_damage(text.name):
        start = text.stream.read(BLOCK_CHARS)
        if text.name == str(path) or start.strip():  # An archive may hold an empty file.
            check_is_text(text.name, start)
        yield from chain([start], iter(partial(text.stream.read, BLOCK_CHARS), ""))


def _text_records(name: str, blocks: Iterable[str], report: Report) -> Iterator[Record]:
    games = chain.from_iterable(map(_games, split_sections(filter(None, blocks))))
    return _records(f"{name}, game", enumerate(games, start=1), report)


def _table_records(table: Table, report: Report) -> Iterator[Record]:
    """Lichess's Parquet has a column for each tag."""
    games = ((number, game) for number, row in rows_of(table) for game in _games(Section(row, row.pop("movetext", ""))))
    return _records(f"{table.name}, row", games, report)


def _records(
    where: str, games: Iterable[tuple[int, tuple[dict[str, str], MainLine]]], report: Report
) -> Iterator[Record]:
    for number, (tags, line) in games:
        try:
            info = game_info(number, tags, line.result)
            if line.fault or not line.sans:
                raise line.fault or SkipError("no moves")
        except SkipError as skip:
            report.skip(skip, where, number)
        else:
            yield Record(where, info, line)


def _games(section: Section) -> Iterator[tuple[dict[str, str], MainLine]]:
    tags = section.tags
    if section.too_large:
        if tags:
            limit = f"the limit is {MAX_GAME_CHARS:,} characters"
            yield tags, MainLine(fault=SkipError("game too large", limit))
        return
    for line in read_main_lines(section.text, after_tags=bool(tags)):
        yield tags, line
        tags = {}
