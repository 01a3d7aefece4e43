"""The share of puzzles that the model solves whole."""

import argparse
import itertools
import sys
from pathlib import Path

from chess_gpt.bundle import Bundle
from chess_gpt.cli.arguments import count, positive_int, rating
from chess_gpt.core.conditions import PUZZLE_ELO
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.puzzles import measure_puzzles
from chess_gpt.evaluate.report import Report
from chess_gpt.games import report
from chess_gpt.games.puzzles import read_puzzles
from chess_gpt.search.mcts import STRONGEST_ELO


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="puzzles in Lichess's CSV format")
    parser.add_argument("--puzzles", type=positive_int, metavar="N", help="only the first N")
    parser.add_argument("--nodes", type=count, default=0, help="search this many nodes a move (default: 0)")
    parser.add_argument(
        "--elo",
        type=rating,
        help=f"the rating to condition on (default: {PUZZLE_ELO}, as in training, or {STRONGEST_ELO} in a search)",
    )


def measure(args: argparse.Namespace, bundle: Bundle) -> Report:
    if args.nodes and bundle.manifest.kind != "board":
        raise UserError(f"{bundle.folder} is a plain GPT with no value head, so it cannot search. Leave out --nodes.")
    read = report.Report()
    puzzles = itertools.islice(read_puzzles(args.file, read), args.puzzles)
    measured = measure_puzzles(
        bundle.folder, puzzles, elo=args.elo, nodes=args.nodes, workers=args.workers, seconds=args.seconds
    )
    if read.skipped:
        print(*read.lines(), sep="\n", file=sys.stderr)
    return measured
