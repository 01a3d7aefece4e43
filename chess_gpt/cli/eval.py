"""Measure a model bundle. Every figure comes with its 95% confidence interval."""

import argparse
import dataclasses
import json
import os
import sys
from pathlib import Path
from typing import Any, NoReturn

from chess_gpt.bundle import Bundle, update_manifest
from chess_gpt.bundle.manifest import replaced
from chess_gpt.bundle.sources import check_changeable
from chess_gpt.cli import eval_cast, eval_match, eval_moves, eval_puzzles, eval_rating, eval_style
from chess_gpt.cli.measuring import add_model, add_work, measured_bundle
from chess_gpt.core.errors import UserError
from chess_gpt.core.plots import plot_path
from chess_gpt.evaluate.rating import with_saved
from chess_gpt.evaluate.report import as_json, save_plot
from chess_gpt.evaluate.saved import check_unchanged, figures_under, saving

# Each module has `add_arguments(parser)` and `measure(args, bundle) -> Report`.
MEASURES = {
    "moves": eval_moves,
    "puzzles": eval_puzzles,
    "rating": eval_rating,
    "match": eval_match,
    "style": eval_style,
    "cast": eval_cast,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    measures = parser.add_subparsers(dest="measure", required=True, metavar="MEASURE")
    for name, module in MEASURES.items():
        command = measures.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        add_model(command)
        add_work(command, "begin no more games or puzzles after this long, in each part of the measurement")
        command.add_argument("--json", action="store_true", help="print the figures as JSON")
        command.add_argument("--plot", type=Path, metavar="FILE", help=f"where to draw (default: plots/{name}.png)")
        command.add_argument("--no-plot", action="store_true", help="draw nothing")
        command.add_argument(
            "--save", nargs="?", const=name, metavar="NAME", help="keep the figures in the manifest of --model"
        )


def _save(args: argparse.Namespace, bundle: Bundle, figures: dict[str, Any]) -> None:
    with saving(bundle) as manifest:
        saved, name = manifest.figures, "levels" if args.measure == "rating" else args.save
        measured = {name: figures["levels"] if args.measure == "rating" else figures}
        if figures_under(dataclasses.replace(bundle.manifest, figures=measured), manifest.levels) != measured:
            raise replaced(bundle.folder)  # these games were played at levels that it no longer has
        if args.measure == "rating":
            levels = saved.setdefault(name, {})
            levels |= {rating: with_saved(levels.get(rating, {}), new) for rating, new in figures["levels"].items()}
        elif args.measure == "style":  # its parts can be measured one at a time
            saved[name] = saved.get(name, {}) | figures
        else:
            saved[name] = figures
        update_manifest(bundle.folder, figures=saved)
    print(f"Saved in {bundle.folder / 'manifest.json'}", file=sys.stderr)


def _measure(args: argparse.Namespace, plot: Path | None, *, printing: bool) -> dict[str, Any]:
    if args.save and args.model is None:
        raise UserError("--save changes a bundle, so name the bundle with --model.")
    if args.save:
        check_changeable(args.model)
    bundle = measured_bundle(args.model)
    report = MEASURES[args.measure].measure(args, bundle)
    check_unchanged(bundle)  # or else some workers measured another network
    figures: dict[str, Any] = as_json(report.figures)
    if printing:
        print(json.dumps(figures, indent=1) if args.json else "\n".join(report.lines), flush=True)
    if args.save:
        _save(args, bundle, figures)
    if report.charts and plot:
        save_plot(report.charts, plot)
        print(f"Plot: {plot}", file=sys.stderr)
    return figures


def run(args: argparse.Namespace) -> None:
    _measure(args, None if args.no_plot else plot_path(args.plot, args.measure, "--plot"), printing=True)


class _RaisingParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{self.prog}: {message}")


def measure(name: str, *arguments: str | os.PathLike[str] | float) -> dict[str, Any]:
    """The figures of `chess-gpt eval NAME ARGUMENTS... --json`. It prints no table, and draws only with `--plot`."""
    parser = _RaisingParser(prog="chess-gpt eval")
    add_arguments(parser)
    args = parser.parse_args(list(map(str, (name, *arguments))))
    plot = plot_path(args.plot, args.measure, "--plot") if args.plot and not args.no_plot else None
    return _measure(args, plot, printing=False)
