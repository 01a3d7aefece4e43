"""Give a bundle what training leaves it without: styles, and levels that were tuned on its own weights."""

import argparse
import sys

from chess_gpt.bundle import Bundle, Manifest
from chess_gpt.bundle.manifest import CUSTOM_NETWORK, is_measured
from chess_gpt.bundle.sources import check_changeable
from chess_gpt.cli.arguments import positive_int
from chess_gpt.cli.calibrate import calibrate
from chess_gpt.cli.measuring import add_work, measured_bundle
from chess_gpt.cli.training_flags import add_machine
from chess_gpt.evaluate.calibration import RATINGS
from chess_gpt.evaluate.rating import Budget
from chess_gpt.play.levels import level_for

POSITIONS, GAMES = 4000, 120
PARTS = ("styles", "levels")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="DIR", help="the bundle to change")
    add("--only", choices=PARTS, help="levels need Stockfish, and styles need torch")
    add("--from", dest="teacher", default="default", metavar="MODEL", help="whose styles (default: the shipped model)")
    add("--positions", type=positive_int, default=POSITIONS, metavar="N", help="for styles (default: %(default)s)")
    add("--games", type=positive_int, default=GAMES, metavar="N", help="for each level (default: %(default)s)")
    add_machine(add)
    add_work(parser, "begin no more games of a level after about this long")


def _untuned(manifest: Manifest) -> list[int]:
    """Levels that search are left to `calibrate`, as each takes longer than all the rest."""
    tuned = {level["rating"] for level in manifest.levels if is_measured(level)}
    if manifest.persona is not None:
        ratings = [level_for(manifest.levels, manifest.persona, None).rating]
    elif manifest.levels:
        ratings = [level["rating"] for level in manifest.levels if not level.get("nodes")]
    else:
        ratings = list(RATINGS)
    return [rating for rating in ratings if rating and rating not in tuned]


def lacking(manifest: Manifest) -> list[str]:
    """Those of PARTS that this command could give it."""
    takes_styles = manifest.kind == "board" and not manifest.trained_on.get(CUSTOM_NETWORK)
    return ["styles"] * (takes_styles and manifest.style is None) + ["levels"] * bool(_untuned(manifest))


def _teach_styles(bundle: Bundle, args: argparse.Namespace) -> None:
    from export.finishing import teach_styles  # torch is slow to import, and may not be installed

    print(f"Teaching {bundle.manifest.name} the styles of {args.teacher}", file=sys.stderr)
    fidelity = teach_styles(
        bundle, args.teacher, args.positions, device=args.device, threads=args.threads, seed=args.seed
    )
    print(f"It takes styles now, with {max(fidelity, 0):.0%} of the effect that they have on their teacher.")


def run(args: argparse.Namespace) -> None:
    check_changeable(args.model)
    bundle = measured_bundle(args.model)
    parts = [part for part in lacking(bundle.manifest) if args.only in (None, part)]
    if "styles" in parts:
        _teach_styles(bundle, args)
    if "levels" in parts:
        bundle = measured_bundle(args.model)
        budget = Budget(games=args.games, seed=args.seed, workers=args.workers, seconds=args.seconds)
        ratings = _untuned(bundle.manifest) if bundle.manifest.levels else None
        calibrate(bundle, budget, ratings, search=False)
    if not parts:
        print(f"{args.model} lacks nothing that this could give it.")
    print(f"Next: chess-gpt build --model {args.model} --serve")
