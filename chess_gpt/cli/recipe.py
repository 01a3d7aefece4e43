"""Make a whole model: train, export, calibrate, add styles and measure. Run it again to go on after a stop."""

import argparse
import dataclasses
from pathlib import Path

from chess_gpt.cli import main
from chess_gpt.cli.arguments import WholeNumber, positive_float
from chess_gpt.cli.training_flags import add_machine, given_fields
from chess_gpt.core.errors import UserError
from chess_gpt.core.outputs import claim_outputs
from chess_gpt.core.programs import find_stockfish
from chess_gpt.evaluate.workers import available_cores
from train.recipe import RECORD, SIZES, Recipe, Size, Timed
from train.runs import RUNS

_positions = WholeNumber(10, 10**15)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, full = parser.add_argument, SIZES["full"]
    add(
        "data",
        type=Path,
        metavar="GAMES",
        help="a month of Lichess, or a folder of lichess-train, masters-train and so on",
    )
    add("--out", type=Path, default=RUNS / "recipe", metavar="DIR", help="default: %(default)s")
    sizes = (
        "full (the default) suits a CPU, further goes on from the shipped model, gpu trains far longer, "
        "and smoke tries every step in minutes"
    )
    add("--size", choices=SIZES, default="full", help=sizes)
    add("--from", dest="start", metavar="MODEL", help="grow this bundle, in place of training the small network")
    add("--minutes", type=positive_float, help="train for this long, on a network that suits it and the hardware")
    add("--balance", action="store_true", help="balance the games over ratings and speeds")
    add("--positions", type=_positions, metavar="N", help=f"the budget, which may be raised later ({full.positions:,})")
    add("--stretch", type=_positions, metavar="N", help=f"positions between bundles ({full.stretch:,})")
    add_machine(add)


def _timed(args: argparse.Namespace) -> Timed:
    from train.devices import choose_device  # torch is slow to import

    if args.positions or args.stretch:
        raise UserError("--minutes sizes the run by itself. Leave out --positions and --stretch.")
    return Timed(args.minutes, choose_device(args.device).device.type == "cuda", args.threads or available_cores())


def run(args: argparse.Namespace) -> None:
    find_stockfish()  # now, not hours later
    hardware = {"--device": args.device, "--threads": args.threads}
    recipe = Recipe(
        games=args.data,
        folder=args.out,
        size=dataclasses.replace(SIZES[args.size], **given_fields(args, Size)),
        timed=_timed(args) if args.minutes else None,
        balance=args.balance,
        hardware=[word for flag, value in hardware.items() if value for word in (flag, value)],
        workers=["--workers", args.threads] if args.threads else [],
    )
    with claim_outputs([args.out / RECORD], lambda _: True):  # the recipe tells whether the record is its own
        recipe.follow(lambda command: main.run(*command))
    cast = f" --cast {recipe.cast}" if recipe.cast.exists() else ""
    print(f"The model is in {recipe.model}. To play it: chess-gpt build --model {recipe.model}{cast} --serve")
