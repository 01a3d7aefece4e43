"""Whether the model plays as a style asks, on phrasings that it was never trained on, and what that costs."""

import argparse
import sys
import tempfile
from pathlib import Path

from chess_gpt.bundle import Bundle
from chess_gpt.bundle.style import read_style_table
from chess_gpt.cli.arguments import positive_int
from chess_gpt.cli.shadowing import check_not_shadowed
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.report import Report
from chess_gpt.evaluate.style import StyleMeasure
from chess_gpt.games.pgn import input_files

PARTS = ("reading", "sentences", "behaviour", "openings", "strength")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("descriptions", nargs="*", type=Path, metavar="FILE", help="unseen games, to predict with their descriptions")
    add("--players", nargs="+", type=Path, metavar="FILE", help="unseen games, to predict with their players' names")
    add("--sides", type=positive_int, metavar="N", help="predict only the first N sides of those games")
    add("--games", type=positive_int, default=200, metavar="N", help="to play for each prompt (default: 200)")
    add("--level", type=positive_int, default=1500, metavar="R", help="of both bots (default: 1500)")
    add("--only", action="append", choices=(*PARTS, "entropy"), help="measure only this part; repeatable")


def _entropy(style: StyleMeasure, paths: list[Path], kind: str, sides: int | None) -> Report:
    check_not_shadowed("train")  # whose code measures what each side did in a game
    from train.dataset.filters import Filters
    from train.dataset.preparing import load_shards
    from train.style.entropy import entropy_report
    from train.style.games import DescribedGames

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        shards = load_shards(input_files(paths), Path(cache))
        print(*(line for shard in shards for line in shard.report.lines()), sep="\n", file=sys.stderr)
        return entropy_report(style, DescribedGames(shards, Filters()), kind, sides)


def measure(args: argparse.Namespace, bundle: Bundle) -> Report:
    # Without style layers every text would be refused, and measured as having no effect.
    read_style_table(bundle.folder, bundle.manifest)
    style = StyleMeasure(
        model=bundle.folder,
        level=args.level,
        games=args.games,
        seed=args.seed,
        workers=args.workers,
        seconds=args.seconds,
    )
    wanted = args.only or (*PARTS, "entropy")
    files = {
        kind: paths for kind in ("descriptions", "players") if "entropy" in wanted and (paths := getattr(args, kind))
    }
    if args.only and "entropy" in args.only and not files:
        raise UserError("Cross-entropy is measured on games: name a FILE, or one with --players.")
    entropies = [_entropy(style, paths, kind, args.sides) for kind, paths in files.items()]
    reports: list[Report] = [*(getattr(style, part)() for part in PARTS if part in wanted), *entropies]
    return Report(
        {name: figures for report in reports for name, figures in report.figures.items()},
        [line for report in reports for line in ("", *report.lines)][1:],
        [chart for report in reports for chart in report.charts],
    )
