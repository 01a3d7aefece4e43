"""Make a whole model: train, export, calibrate, add styles and measure. Run it again to go on after a stop."""

import argparse
import dataclasses
from pathlib import Path

from chess_gpt.cli import main
from chess_gpt.cli.arguments import WholeNumber
from chess_gpt.cli.training_flags import add_machine, given_fields
from chess_gpt.core.outputs import claim_outputs
from chess_gpt.core.programs import find_stockfish
from train.recipe import RECORD, SIZES, Recipe, Size
from train.runs import RUNS

_positions = WholeNumber(10, 10**15)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, full = parser.add_argument, SIZES["full"]
    add("data", type=Path, metavar="DIR", help="with files named lichess-train, masters-train, puzzles-train and so on")
    add("--out", type=Path, default=RUNS / "recipe", metavar="DIR", help="default: %(default)s")
    sizes = "full (the default) suits a CPU, gpu trains far longer, and smoke tries every step in minutes"
    add("--size", choices=SIZES, default="full", help=sizes)
    add("--from", dest="start", metavar="MODEL", help="grow this bundle, in place of training the small network")
    add("--positions", type=_positions, metavar="N", help=f"the budget, which may be raised later ({full.positions:,})")
    add("--stretch", type=_positions, metavar="N", help=f"positions between bundles ({full.stretch:,})")
    add_machine(add)


def run(args: argparse.Namespace) -> None:
    find_stockfish()  # now, not hours later
    hardware = {"--device": args.device, "--threads": args.threads}
    recipe = Recipe(
        games=args.data,
        folder=args.out,
        size=dataclasses.replace(SIZES[args.size], **given_fields(args, Size)),
        hardware=[word for flag, value in hardware.items() if value for word in (flag, value)],
        workers=["--workers", args.threads] if args.threads else [],
    )
    with claim_outputs([args.out / RECORD], lambda _: True):  # the recipe tells whether the record is its own
        recipe.follow(lambda command: main.run(*command))
    print(f"The model is in {recipe.model}. To play it: chess-gpt build --model {recipe.model} --serve")
