"""Improve a model by playing it against itself. Try: chess-gpt selfplay --from default --minutes 30"""

import argparse
import dataclasses
import sys
from pathlib import Path

from chess_gpt.cli.arguments import batch_size, positive_float, positive_int, seed
from chess_gpt.cli.training_flags import add_machine, given_fields
from chess_gpt.core.errors import UserError
from train.presets import PRESETS
from train.runs import RUN_FILE, RUNS, STRENGTH_PLOT, claim_run, claim_unused_run, read_run
from train.selfplay.options import SelfPlayOptions

DEFAULT_MINUTES = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """A flag that is not given stays None, so that `--resume` can tell it from one that is."""
    add = parser.add_argument
    origin = parser.add_mutually_exclusive_group().add_argument
    origin(
        "--from", dest="start", metavar="MODEL", help="a bundle, which is left as it is; `default` is the shipped one"
    )
    boards = [name for name, preset in PRESETS.items() if "kind" not in preset.config]
    origin("--preset", choices=boards, help="without --from, the shape of the random network (default: smoke)")
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: runs/selfplay)")
    add("--minutes", type=positive_float, help=f"fit the run to about this time (default: {DEFAULT_MINUTES})")
    add("--generations", type=positive_int, metavar="N", help="stop after generation N")
    add("--resume", action="store_true", help="go on with the run in --out, or the newest; --minutes is its total")

    add = parser.add_argument_group("tuning").add_argument
    add("--games", type=batch_size, metavar="N", help="in a generation (default: fitted to the time, up to 2048)")
    add("--match-games", type=batch_size, metavar="N", help="in a candidate's match (default: a quarter of --games)")
    add(
        "--nodes",
        type=positive_int,
        metavar="N",
        help="searched for a move (default: 4, or 8 without --from; more if time allows)",
    )
    add("--max-plies", type=positive_int, metavar="N", help="a longer game is cut off (default: 240)")
    add("--rate", type=positive_float, help="the peak learning rate")
    add("--seed", type=seed)
    add_machine(add)


def _newest_selfplay_run() -> Path:
    newest_first = sorted(RUNS.glob(f"*/{RUN_FILE}"), key=lambda path: -path.stat().st_mtime)
    for path in newest_first:
        if "selfplay" in read_run(path.parent).options:
            return path.parent
    raise UserError(f"There is no self-play run under {RUNS}/ to resume. Name its folder with --out.")


def _saved_options(folder: Path) -> SelfPlayOptions:
    saved = read_run(folder).options.get("selfplay")
    if saved is None:
        raise UserError(f"{folder} was not made by `chess-gpt selfplay`. Export it, and give the bundle to --from.")
    return SelfPlayOptions(**saved)


def run(args: argparse.Namespace) -> None:
    given = given_fields(args, SelfPlayOptions)
    if args.resume:
        folder = args.out or _newest_selfplay_run()
        options = _saved_options(folder)
        # The command that began the run may be given again with --resume, and the run keeps its own start.
        given = {name: value for name, value in given.items() if name not in ("start", "preset")}
        if args.minutes or args.generations:
            options = dataclasses.replace(options, minutes=None, generations=None)
        claim = claim_run(folder, resuming=True)
    else:
        claim = claim_run(args.out, resuming=False) if args.out else claim_unused_run("selfplay")
        options = SelfPlayOptions(minutes=None if args.generations else DEFAULT_MINUTES)
    with claim as folder:
        _play(dataclasses.replace(options, **given), folder)


def _play(options: SelfPlayOptions, folder: Path) -> None:
    from train.selfplay.loop import SelfPlay  # torch is slow to import, and may not be installed

    try:
        outcome = SelfPlay(options, folder).run()
    except KeyboardInterrupt:
        print(f"Stopped. Go on with: chess-gpt selfplay --resume --out {folder}", file=sys.stderr)
        raise
    if outcome.score:
        print(
            f"Generation {outcome.best} of {outcome.generations} is the best. "
            f"Against generation 0 it scores {outcome.score:.1%} in {outcome.games} new games."
        )
    else:
        print(f"None of {outcome.generations} generations beat the network that the run began with, so that is kept.")
    print(f"Plot: {folder / STRENGTH_PLOT}\nNext: chess-gpt export {folder}")
