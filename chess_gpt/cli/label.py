"""Add Stockfish's evals to games that have none, so that they can teach which moves are mistakes."""

import argparse
import os
import sys
from pathlib import Path

from chess_gpt.cli.arguments import add_encoding, cores, positive_int
from chess_gpt.core.programs import find_stockfish
from chess_gpt.games.labelling import label_games
from chess_gpt.games.report import Report
from chess_gpt.games.sources import input_files

NODES = 50_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAMES", help="PGN files, packed or not, or folders")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the labelled copy: .pgn or .pgn.zst")
    parser.add_argument("--nodes", type=positive_int, default=NODES, help="for each position (default: %(default)s)")
    parser.add_argument("--workers", type=cores, default=os.cpu_count() or 1, help="default: one for each core")
    parser.add_argument("--engine", metavar="PROGRAM", help="default: $STOCKFISH, or stockfish on PATH")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    files, program, report = input_files(args.games), find_stockfish(args.engine), Report()
    try:
        labelled = label_games(
            files, args.out, report, program=program, nodes=args.nodes, workers=args.workers, encoding=args.encoding
        )
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on.", file=sys.stderr)
        raise
    print(*report.lines(), sep="\n", file=sys.stderr)
    resumed = f", {labelled.resumed:,} done earlier" if labelled.resumed else ""
    print(f"{args.out}: {labelled.games:,} games, {labelled.analysed:,} analysed{resumed}")
