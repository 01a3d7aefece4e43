"""Train a model on games and puzzles, or fine-tune one. Try: chess-gpt train games.pgn --preset smoke"""

import argparse
import dataclasses
import json
import os
import tempfile
from pathlib import Path
from typing import Any

from chess_gpt.cli.arguments import WholeNumber, add_encoding, batch_size, positive_float, positive_int, seed, share
from chess_gpt.cli.training_flags import add_filters, add_machine, given_fields
from chess_gpt.core.errors import UserError
from chess_gpt.network.config import NetworkConfig
from train.dataset.filters import Filters
from train.options import DEFAULT_OPTIMISER, Options
from train.presets import PRESETS
from train.progress import read_progress
from train.runs import CHECKPOINT, RUN_FILE, RUNS, claim_run, claim_unused_run, newest_run, read_run


def shares(text: str) -> list[float]:
    return [positive_float(part) for part in text.split(",")]


def setting(text: str) -> tuple[str, Any]:
    name, value = text.split("=")
    return name.replace("-", "_"), value if name == "kind" else json.loads(value.lower())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """A flag that is not given stays None, so that `--resume` can tell it from one that is."""
    add = parser.add_argument
    add("games", nargs="*", metavar="GAMES", help="PGN, puzzle or Lichess's Parquet files, or folders of them")
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: runs/NAME, after the first file)")
    add("--preset", choices=PRESETS, help="; ".join(f"{name}: {preset.summary}" for name, preset in PRESETS.items()))
    add("--from", dest="start", metavar="MODEL", help="go on from a bundle (`default` is the shipped one), or grow it")
    add(
        "--minutes",
        type=positive_float,
        help="fit the schedule to this much training (default: three passes over the games)",
    )
    add("--resume", action="store_true", help="go on with the run whose folder is named, or the newest run")
    add("--name", help="what the site calls the bot")
    add("--description", help="a line about the bot, for the site")
    add_encoding(parser)

    add = parser.add_argument_group("style").add_argument
    flag: dict[str, Any] = {"action": "store_const", "const": True}
    add("--style", **flag, help="teach --from, or the shipped model, to follow descriptions and these games' players")
    add("--masters-only", **flag, help="with --style, learn the names of over-the-board players only")

    add = parser.add_argument_group("which games").add_argument
    add("--player", dest="players", action="append", metavar="NAME", help="learn only this player's moves; repeatable")
    add_filters(add)
    add("--engines", **flag, help="also learn the moves of BOT accounts and other engines")
    add(
        "--mix", type=shares, metavar="A,B,...", help="the share of training that each of GAMES gets (default: by size)"
    )
    add("--player-cap", type=positive_int, metavar="N", help="no player weighs more than N games (default: 1000)")
    add("--valid", action="append", metavar="FILE", help="validate on this file, not on games held out")
    add("--exclude", action="append", metavar="FILE", help="learn from none of this file's games; repeatable")
    add("--balance", **flag, help="give rare ratings and speeds as much weight as common ones, as Maia-2 does")

    add = parser.add_argument_group("tuning").add_argument
    add("--set", dest="config", type=setting, action="append", metavar="NAME=VALUE", help="change the preset's network")
    add("--positions", type=WholeNumber(1, 10**15), metavar="N", help="fit the schedule to this many positions")
    add("--batch", type=batch_size, metavar="N", help="positions in a step, over all processes")
    add("--rate", type=positive_float, help="the peak learning rate")
    add(
        "--cooldown",
        type=share,
        metavar="SHARE",
        help="the rate falls over this last share (default: 0.8)",
    )
    add(
        "--optimiser",
        choices=["muon", "shampoo"],
        help=f"shampoo learns faster on a CPU (default: {DEFAULT_OPTIMISER})",
    )
    add("--weight-decay", type=positive_float, metavar="X")
    add("--seed", type=seed)
    add_machine(add)
    add("--precision", choices=["bfloat16", "float32"], help="default: the fastest on this hardware")
    add(
        "--compile",
        action=argparse.BooleanOptionalAction,
        help="use torch.compile (default: where it pays)",
    )


def _options(args: argparse.Namespace, saved: Options) -> Options:
    """The saved options, changed by the flags that were given."""
    given = given_fields(args, Options)
    for name in given.keys() & {"games", "valid", "exclude"}:
        given[name] = [str(Path(path).absolute()) for path in given[name]]
    if "config" in given:
        given["config"] = dict(given["config"])
    options = dataclasses.replace(saved, **given, filters=saved.filters.changed(given_fields(args, Filters)))
    if not options.games:
        raise UserError("Name the games to learn from, such as: chess-gpt train games.pgn")
    if options.mix and len(options.mix) != len(options.games):
        raise UserError(f"--mix has {len(options.mix)} shares for {len(options.games)} GAMES. Give one for each.")
    if options.masters_only and not options.style:
        raise UserError("--masters-only chooses whose names a style learns, so it needs --style.")
    if options.style and (args.preset or args.config):
        raise UserError("--style adds to a finished model, so leave out --preset and --set. Name one with --from.")
    if options.start and args.preset:
        shape = dataclasses.asdict(NetworkConfig(**PRESETS[args.preset].config))
        options = dataclasses.replace(options, config=shape | options.config)
    return options


def _name(args: argparse.Namespace) -> str:
    return Path(args.games[0]).resolve().name.lstrip(".").partition(".")[0] or "run"


def _names_run(args: argparse.Namespace) -> bool:
    """Whether the one word after --resume is the run's folder, and not games."""
    return not args.out and len(args.games) == 1 and Path(args.games[0], RUN_FILE).exists()


def _saved_options(folder: Path) -> Options:
    saved = read_run(folder).options
    if "games" not in saved:
        raise UserError(f"{folder} was not made by `chess-gpt train`. Resume it with the command that made it.")
    return Options.from_json(saved)


def _run_as_leader(args: argparse.Namespace, folder: Path | None) -> None:
    options = _options(args, _saved_options(folder) if folder and args.resume else Options(games=[]))
    with claim_run(folder, resuming=args.resume) if folder else claim_unused_run(_name(args)) as claimed:
        print(*_train(options, claimed), f"Next: chess-gpt export {claimed}", sep="\n")


def _run_under_torchrun(args: argparse.Namespace) -> None:
    """The process that holds the run leads, and sends it to the others, which work in temporary folders."""
    from train import cluster

    with cluster.joined(), tempfile.TemporaryDirectory() as name:
        folder, copy = args.out, Path(name)
        if args.resume:
            if cluster.agree([_names_run(args)])[0] and args.games:
                folder = Path(args.games.pop())
            elif not folder and any(RUNS.glob(f"*/{RUN_FILE}")):
                folder = newest_run(RUN_FILE)
            if cluster.elect(read_progress(folder).step if folder and (folder / RUN_FILE).exists() else -1) < 0:
                raise UserError(f"No computer has a run in {folder or RUNS}. Name its folder, or leave out --resume.")
            for file in (RUN_FILE, CHECKPOINT):
                own = (folder / file).read_bytes() if cluster.leads() and (folder / file).exists() else b""
                if (content := cluster.from_leader(own)) and not cluster.leads():
                    (copy / file).write_bytes(content)
        if cluster.leads():
            _run_as_leader(args, folder)
        else:
            _train(_options(args, _saved_options(copy) if args.resume else Options(games=[])), copy)


def run(args: argparse.Namespace) -> None:
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        _run_under_torchrun(args)
    elif args.resume:
        _run_as_leader(args, Path(args.games.pop()) if _names_run(args) else args.out or newest_run(RUN_FILE))
    else:
        _run_as_leader(args, args.out)


def _train(options: Options, folder: Path) -> list[str]:
    # torch is slow to import, and may not be installed.
    from train.personal.training import fine_tune, is_personal
    from train.style.training import train_style
    from train.training import train

    if options.style:
        progress = train_style(options, folder)
        figures = [f"Validation: a true description lowers the cross-entropy by {progress.history[-1]['gain']:.3f}."]
    elif is_personal(options):
        tuned = fine_tune(options, folder)
        progress, figures = tuned.progress, tuned.lines()
    else:
        progress = train(options, folder)
        last = progress.history[-1]
        figures = [f"Validation: top-1 {last['top1']:.1%}, cross-entropy {last['cross_entropy']:.3f}."]
    return [f"Trained on {progress.positions:,} positions in {progress.seconds / 60:.1f} minutes.", *figures]
