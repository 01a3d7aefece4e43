"""Arguments that several measuring commands share."""

import argparse
import itertools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from chess_gpt.bundle import Bundle, bundle_folder
from chess_gpt.cli.arguments import MODEL_HELP, cores, positive_float, seed
from chess_gpt.evaluate.workers import available_cores, bundle_of
from chess_gpt.games.game import Game, games_of
from chess_gpt.games.pgn import input_files, read_games
from chess_gpt.games.report import Report


def minutes_as_seconds(text: str) -> float:
    return 60 * positive_float(text)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help=f"{MODEL_HELP} (default: the shipped one)")


def measured_bundle(model: str | None) -> Bundle:
    """Read afresh, since a script may have rewritten it after an earlier command."""
    bundle_of.cache_clear()
    return bundle_of(bundle_folder(model))


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=cores, default=available_cores(), help="processes (default: one a core)")


def add_work(parser: argparse.ArgumentParser, time_limit: str) -> None:
    add_workers(parser)
    parser.add_argument("--minutes", dest="seconds", metavar="M", type=minutes_as_seconds, help=time_limit)
    parser.add_argument("--seed", type=seed, default=0, help="for the games' random numbers (default: 0)")


def games_in(paths: Sequence[Path], limit: int | None = None, encoding: str | None = None) -> Iterator[Game]:
    """The files' games, and afterwards an account on stderr of any that were skipped, and of a guessed encoding."""
    report = Report()
    batches = (batch for path in input_files(paths) for batch in read_games(path, report, encoding))
    yield from itertools.islice((game for batch in batches for game in games_of(batch)), limit)
    batches.close()  # which adds the file in hand to the report
    if report.skipped or report.guessed:
        print(*report.lines(), sep="\n", file=sys.stderr)
