"""Tune a bundle's levels until each is as strong as its rating, and write them to its manifest."""

import argparse
import dataclasses
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from chess_gpt.bundle import Bundle, Manifest, update_manifest
from chess_gpt.bundle.manifest import unmeasured
from chess_gpt.bundle.sources import check_changeable
from chess_gpt.cli.arguments import positive_int
from chess_gpt.cli.eval_cast import playable
from chess_gpt.cli.measuring import add_work, games_in, measured_bundle
from chess_gpt.core.conditions import SITES, Site, TimeControl
from chess_gpt.core.errors import UserError
from chess_gpt.core.programs import find_stockfish
from chess_gpt.evaluate.calibration import (
    MAX_STRENGTH,
    MAX_STRENGTH_WITHOUT_SEARCH,
    RATINGS,
    TOP_NODES,
    Calibration,
    top_level,
)
from chess_gpt.evaluate.cast import fit_level
from chess_gpt.evaluate.faults import people_figures
from chess_gpt.evaluate.rating import Budget
from chess_gpt.evaluate.report import table
from chess_gpt.evaluate.saved import figures_under, saving
from chess_gpt.play.cast import Cast, read_cast, save_levels
from chess_gpt.play.levels import UNCALIBRATED, Level, level_for, level_range, read_levels

TIME_CONTROL = "600+0"
GAMES = 240  # which fix a level's score against the next to within about two points


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, metavar="DIR", help="the bundle to change")
    parser.add_argument(
        "--level",
        nargs="+",
        type=positive_int,
        metavar="R",
        help="tune these and keep the others (default: 400 and up, or a personal bot's own)",
    )
    parser.add_argument(
        "--cast", type=Path, metavar="FILE", help="leave the bundle, and write the level of each character in this file"
    )
    parser.add_argument("--only", nargs="+", default=(), metavar="ID", help="with --cast, these characters")
    parser.add_argument(
        "--games",
        type=positive_int,
        default=GAMES,
        metavar="N",
        help="for each level or character (default: %(default)s)",
    )
    parser.add_argument("--nodes", type=positive_int, default=TOP_NODES, help="of the top level (default: %(default)s)")
    parser.add_argument("--no-search", action="store_true", help="offer only the levels that need none")
    parser.add_argument(
        "--people",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="games to compare blunders with (default: recorded Lichess figures)",
    )
    parser.add_argument("--site", choices=SITES, default="lichess", help="to condition on (default: lichess)")
    parser.add_argument(
        "--time-control", default=TIME_CONTROL, help="to condition on, or - for none (default: %(default)s)"
    )
    add_work(parser, "begin no more games of a level after about this long")


def _kept_levels(manifest: Manifest, *, all_tuned: bool, search: bool) -> list[dict[str, Any]]:
    """A personal bot goes on offering its other levels, and so does any bundle if only some were asked for."""
    if all_tuned and manifest.persona is None:
        return []
    read_levels(manifest.levels)  # which refuses damaged ones
    levels = manifest.levels or unmeasured(list(map(dataclasses.asdict, UNCALIBRATED)))
    return [level for level in levels if search or not (all_tuned and level.get("nodes"))]


def _save(bundle: Bundle, tuned: Sequence[Level], *, all_tuned: bool, search: bool) -> None:
    with saving(bundle) as manifest:
        levels = [*_kept_levels(manifest, all_tuned=all_tuned, search=search), *map(dataclasses.asdict, tuned)]
        ladder = [level for _, level in sorted({level["rating"]: level for level in levels}.items())]
        update_manifest(bundle.folder, levels=ladder, figures=figures_under(manifest, ladder))


def calibrate(
    bundle: Bundle,
    budget: Budget,
    asked: Sequence[int] | None,
    *,
    search: bool = True,
    nodes: int = TOP_NODES,
    people: Sequence[Path] = (),
    site: Site = "lichess",
    time_control: str | None = TIME_CONTROL,
) -> None:
    """Tune the ratings `asked`, or else all that the bundle can play, and print them."""
    manifest, persona = bundle.manifest, bundle.manifest.persona
    find_stockfish()
    ratings = asked or RATINGS
    if persona is not None and not asked:
        owners = level_for(manifest.levels, persona, None).rating
        if owners is None:
            raise UserError(f"{bundle.folder} copies a player of unknown rating. Name one with --level.")
        ratings = [owners]

    theirs = people_figures(games_in(people) if people else None, ratings, budget.games, workers=budget.workers)
    calibration = Calibration(
        model=bundle.folder,
        budget=budget,
        people_rates={rating: rate for rating, each in theirs.items() if (rate := each["blunder_rate"].value)},
        site=site if persona is None else persona.get("site"),
        time_control=time_control if persona is None else persona.get("time_control"),
        max_strength=MAX_STRENGTH if search and manifest.kind == "board" else MAX_STRENGTH_WITHOUT_SEARCH,
        say=lambda line: print(line, file=sys.stderr),
    )
    whole = not asked and persona is None
    levels = calibration.ladder() if whole else list(filter(None, map(calibration.like_shipped, sorted(set(ratings)))))
    if not levels:
        raise UserError(
            f"{bundle.folder} cannot play like people of these ratings, so its levels are unchanged. Train it longer."
        )
    if whole and calibration.max_strength == MAX_STRENGTH and (top := top_level(levels[-1], nodes)):
        levels.append(top)
    _save(bundle, levels, all_tuned=not asked, search=search)
    rows = [
        (level.rating, level.temperature, level.cutoff, level.nerf_scale, level.oversight, level.nodes)
        for level in levels
    ]
    print(*table(("Level", "Temperature", "Cut-off", "Nerf scale", "Oversight", "Nodes"), rows), sep="\n")
    print(f"To measure them for the page: chess-gpt eval rating --model {bundle.folder} --save", file=sys.stderr)


def _fit_cast(bundle: Bundle, budget: Budget, cast: Cast, only: Sequence[str]) -> None:
    offered = level_range(bundle.manifest.levels, bundle.manifest.persona)
    for character in playable(cast, bundle, only):
        level = fit_level(bundle.folder, character, offered, budget)
        save_levels(cast, {character.id: level})
        print(f"{character.name}, rated {character.rating}, plays at level {level}.", flush=True)
    print(f"To check them: chess-gpt eval cast {cast.path} --model {bundle.folder}", file=sys.stderr)


def run(args: argparse.Namespace) -> None:
    budget = Budget(games=args.games, seed=args.seed, workers=args.workers, seconds=args.seconds)
    if args.cast:
        return _fit_cast(measured_bundle(args.model), budget, read_cast(args.cast), args.only)
    if args.only:
        raise UserError("--only names characters, so it needs --cast. For some of the levels, use --level.")
    check_changeable(args.model)
    bundle, time_control = measured_bundle(args.model), TimeControl.parse(args.time_control)
    if time_control is None and args.time_control != "-":
        raise UserError(f"{args.time_control!r} is not a time control. Write seconds and increment, as in 600+5.")
    calibrate(
        bundle,
        budget,
        args.level,
        search=not args.no_search,
        nodes=args.nodes,
        people=args.people or (),
        site=args.site,
        time_control=time_control and str(time_control),
    )
