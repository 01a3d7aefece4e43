"""Streams games from PGN files as people have them."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from chess_gpt.core.errors import UserError
from chess_gpt.games.batch import GameBatch, Record, check_games
from chess_gpt.games.movetext import MainLine, read_main_lines
from chess_gpt.games.report import Report, SkipError
from chess_gpt.games.sections import MAX_GAME_CHARS, Section, split_sections
from chess_gpt.games.sources import check_is_text, explain_damage, input_files, open_texts
from chess_gpt.games.tags import game_info

__all__ = ["Report", "input_files", "read_games"]

BLOCK_CHARS = 1 << 20


def read_games(path: Path, report: Report, encoding: str | None = None) -> Iterator[GameBatch]:
    """Yield a file's legal games of standard chess, and count the others in `report`.

    `encoding` is for what is neither UTF-8 nor UTF-16.
    Raises UserError if the file is empty, damaged, not PGN, or has no usable game.
    """
    with report.of_file(path) as own:
        yield from check_games(_records(path, own, encoding), own)
        if not own.read and not own.skipped:
            raise UserError(
                f'{path} is not PGN: it has no tags such as [White "..."] and no moves such as '
                "1. e4. Export the games as PGN."
            )


def _records(path: Path, report: Report, encoding: str | None) -> Iterator[Record]:
    for name, text in open_texts(path, encoding, report.guessed.setdefault):
        with explain_damage(name):
            start = text.read(BLOCK_CHARS)
            if name == str(path) or start.strip():  # An archive may hold an empty file.
                check_is_text(name, start)
            blocks = chain([start], iter(partial(text.read, BLOCK_CHARS), ""))
            games = chain.from_iterable(map(_games, split_sections(blocks)))
            for number, (tags, line) in enumerate(games, start=1):
                where = f"{name}, game {number}"
                try:
                    info = game_info(number, tags, line.result)
                    if line.fault or not line.sans:
                        raise line.fault or SkipError("no moves")
                except SkipError as skip:
                    report.skip(skip.reason, where, skip.detail)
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
