"""Whether each character of a cast is as strong as its label, and plays as its line says."""

import argparse
import sys
from collections.abc import Collection

from chess_gpt.bundle import Bundle
from chess_gpt.cli.arguments import positive_int
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.cast import cast_report, measure_cast
from chess_gpt.evaluate.rating import Budget
from chess_gpt.evaluate.report import Report
from chess_gpt.play.cast import Cast, Character, read_cast
from chess_gpt.play.levels import level_range


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cast", nargs="?", default="default", metavar="FILE", help="(default: the shipped cast)")
    parser.add_argument("--only", nargs="+", default=(), metavar="ID", help="these characters (default: all)")
    parser.add_argument("--games", type=positive_int, default=200, metavar="N", help="for each (default: 200)")


def playable(cast: Cast, bundle: Bundle, only: Collection[str]) -> list[Character]:
    """The characters named, or else all, less those whose ratings the bundle does not offer."""
    if unknown := set(only) - {character.id for character in cast.characters}:
        raise UserError(f"{cast.path} has no character with the id {min(unknown)}.")
    low, high = level_range(bundle.manifest.levels, bundle.manifest.persona)
    found = [each for each in cast.characters if low <= each.rating <= high and (not only or each.id in only)]
    if not found:
        raise UserError(f"{bundle.folder} plays from {low} to {high}, and none of these characters is rated so.")
    return found


def measure(args: argparse.Namespace, bundle: Bundle) -> Report:
    characters = playable(read_cast(args.cast), bundle, args.only)
    budget = Budget(games=args.games, seed=args.seed, workers=args.workers, seconds=args.seconds)
    return cast_report(measure_cast(bundle.folder, characters, budget, lambda line: print(line, file=sys.stderr)))
