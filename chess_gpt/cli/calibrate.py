"""Tune a bundle's levels until each blunders as often as people of its rating, and write them to its manifest."""

import argparse
import dataclasses
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from chess_gpt.bundle import update_manifest
from chess_gpt.bundle.sources import check_changeable
from chess_gpt.cli.arguments import positive_int
from chess_gpt.cli.measuring import add_work, games_in, measured_bundle
from chess_gpt.core.conditions import SITES, TimeControl
from chess_gpt.core.errors import UserError
from chess_gpt.core.programs import find_stockfish
from chess_gpt.evaluate.calibration import (
    MAX_STRENGTH,
    MAX_STRENGTH_WITHOUT_SEARCH,
    TOP_NODES,
    Calibration,
    top_ratings,
)
from chess_gpt.evaluate.faults import people_figures
from chess_gpt.evaluate.rating import Budget
from chess_gpt.evaluate.report import table
from chess_gpt.play.levels import level_for, read_levels

RATINGS = (800, 1200, 1600, 2000, 2400)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, metavar="DIR", help="the bundle to change")
    parser.add_argument(
        "--level",
        nargs="+",
        type=positive_int,
        metavar="R",
        help="ratings (default: 800 and up, or a personal bot's own)",
    )
    parser.add_argument("--games", type=positive_int, default=60, metavar="N", help="for each trial (default: 60)")
    parser.add_argument("--nodes", type=positive_int, default=TOP_NODES, help="of the top level (default: %(default)s)")
    parser.add_argument("--no-search", action="store_true", help="offer only the levels that need none")
    parser.add_argument(
        "--people", nargs="+", type=Path, metavar="FILE", help="games to match (default: recorded Lichess figures)"
    )
    parser.add_argument("--site", choices=SITES, default="lichess", help="to condition on (default: lichess)")
    parser.add_argument("--time-control", default="600+0", help="to condition on, or - for none (default: 600+0)")
    add_work(parser, "begin no more games of a trial after this long")


def _rests_on_levels(name: str, measured: dict[str, Any]) -> bool:
    """Whether these saved figures come from games at the old levels: a rating's, a match's or a style's."""
    return name == "levels" or "first" in measured or "level" in measured


def run(args: argparse.Namespace) -> None:
    check_changeable(args.model)
    bundle = measured_bundle(args.model)
    manifest, persona = bundle.manifest, bundle.manifest.persona
    find_stockfish()
    time_control = TimeControl.parse(args.time_control)
    if time_control is None and args.time_control != "-":
        raise UserError(f"{args.time_control!r} is not a time control. Write seconds and increment, as in 600+5.")
    ratings = args.level or RATINGS
    if persona is not None and not args.level:
        owners = level_for(manifest.levels, persona, None).rating
        if owners is None:
            raise UserError(f"{bundle.folder} copies a player of unknown rating. Name one with --level.")
        ratings = [owners]

    def people_at(ratings: Sequence[int]) -> dict[int, dict[str, Any]]:
        games = games_in(args.people) if args.people else None
        return people_figures(games, ratings, 3 * args.games, workers=args.workers)

    people = people_at(ratings)
    rates = {rating: rate for rating, figures in people.items() if (rate := figures["blunder_rate"].value)}
    if missing := [rating for rating in ratings if rating not in rates]:
        raise UserError(f"No blunders of people rated {missing[0]} to match. Give more --people, or another --level.")

    calibration = Calibration(
        model=bundle.folder,
        budget=Budget(games=args.games, seed=args.seed, workers=args.workers, seconds=args.seconds),
        site=args.site if persona is None else persona.get("site"),
        time_control=(time_control and str(time_control)) if persona is None else persona.get("time_control"),
        max_strength=MAX_STRENGTH_WITHOUT_SEARCH if args.no_search or manifest.kind != "board" else MAX_STRENGTH,
        say=lambda line: print(line, file=sys.stderr),
    )
    levels = calibration.levels(rates)
    if not levels:
        raise UserError(f"{bundle.folder} cannot play like people of these ratings, and is unchanged. Train it longer.")
    if not args.level and persona is None and calibration.max_strength == MAX_STRENGTH:
        top = calibration.top_level(people_at(top_ratings(levels[-1], args.nodes)), args.nodes)
        levels += [top] if top else []
    # A personal bot goes on offering its other levels.
    earlier = () if persona is None else read_levels(manifest.levels)
    kept = [level for level in earlier if not (args.no_search and level.nodes)]
    figures = {name: measured for name, measured in manifest.figures.items() if not _rests_on_levels(name, measured)}
    ladder = sorted({level.rating: level for level in (*kept, *levels)}.values(), key=lambda level: level.rating or 0)
    update_manifest(bundle.folder, levels=[dataclasses.asdict(level) for level in ladder], figures=figures)
    rows = [(level.rating, level.temperature, level.cutoff, level.nerf_scale, level.nodes) for level in levels]
    print(*table(("Level", "Temperature", "Cut-off", "Nerf scale", "Nodes"), rows), sep="\n")
    print(f"To measure them for the page: chess-gpt eval rating --model {args.model} --save", file=sys.stderr)
