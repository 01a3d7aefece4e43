"""Draw the figures of several runs together, a line for each."""

import argparse
from pathlib import Path

from chess_gpt.core.errors import UserError
from chess_gpt.core.plots import plot_path
from train.history import plot_histories
from train.progress import read_progress
from train.runs import read_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="folders made by train, clone or selfplay")
    parser.add_argument("--out", type=Path, metavar="FILE", help="a PNG, SVG or PDF (default: plots/runs.png)")


def run(args: argparse.Namespace) -> None:
    out, histories = plot_path(args.out, "runs", "--out"), {}
    for folder in args.runs:
        read_run(folder)
        histories[str(folder)] = read_progress(folder).history
        if not histories[str(folder)]:
            raise UserError(f"The run {folder} has no figures yet. Train it further.")
    plot_histories(histories, out)
    print(f"Plot: {out}")
