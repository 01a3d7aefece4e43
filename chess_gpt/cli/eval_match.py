"""A match between two settings, such as: eval match "level=1500 goal=win" "level=1500"."""

import argparse
import dataclasses
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chess_gpt.bundle import Bundle, bundle_folder
from chess_gpt.cli.arguments import Number, count, positive_int, rating
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import write_atomically
from chess_gpt.core.outputs import claim_outputs
from chess_gpt.core.request import MAX_ELO
from chess_gpt.evaluate.contestants import Bot, Contestant, RandomMover, Stockfish
from chess_gpt.evaluate.matches import match_pgn, match_report, play_match
from chess_gpt.evaluate.report import Report

_SWITCH = {"on": True, "off": False}.__getitem__
_OF_BOT: dict[str, Callable[[str], Any]] = {
    "model": bundle_folder,
    "level": rating,
    "goal": {"win": "win", "lose": "lose"}.__getitem__,
    "style": str,
    "manners": _SWITCH,
    "nerfs": _SWITCH,
    "resigning": _SWITCH,
}
_OF_LEVEL: dict[str, Callable[[str], Any]] = {
    "condition_elo": Number(0, MAX_ELO),
    "temperature": float,
    "cutoff": float,
    "nerf_scale": float,
    "oversight": float,
    "nodes": count,
}
_HELP = (
    "random, stockfish=ELO, or any of model=MODEL, level=R, goal=win|lose, style=TEXT, manners=off, nerfs=off, "
    "resigning=on, condition_elo=R, temperature=T, cutoff=C, nerf_scale=S, oversight=P and nodes=N"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", help=_HELP)
    parser.add_argument("second", help="likewise")
    parser.add_argument("--games", type=positive_int, default=200, metavar="N", help="(default: 200)")
    parser.add_argument(
        "--opening-plies", type=count, default=4, metavar="N", help="sampled for each pair of games (default: 4)"
    )
    parser.add_argument("--pgn", type=Path, metavar="FILE", help="also write the games to this new .pgn file")


def read_contestant(text: str, bundle: Bundle) -> Contestant:
    if text.strip() == "random":
        return RandomMover()
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""  # a Windows path keeps its backslashes
    try:
        written = dict(word.split("=", 1) for word in words)
        if written.keys() == {"stockfish"}:
            return Stockfish(rating(written["stockfish"]))
        values = {name: (_OF_BOT | _OF_LEVEL)[name](value) for name, value in written.items()}
    except UserError:
        raise
    except (ValueError, KeyError, argparse.ArgumentTypeError) as error:
        raise UserError(f"Cannot read the contestant {text!r}. Write {_HELP}.") from error
    values.setdefault("model", bundle.folder)
    bot = Bot(**{name: values[name] for name in values.keys() & _OF_BOT})
    level = dataclasses.replace(bot.settings, **{name: values[name] for name in values.keys() & _OF_LEVEL})
    if values.get("level", level.rating) != level.rating:
        raise UserError(f"{bot.model} has no level {values['level']}; the nearest is {level.rating}.")
    if "temperature" in values:
        level = level.with_temperature(values["temperature"])
    return dataclasses.replace(bot, level=level)


def measure(args: argparse.Namespace, bundle: Bundle) -> Report:
    if args.pgn and args.pgn.suffix.lower() != ".pgn":
        raise UserError(f"Cannot write games to {args.pgn}: end its name with .pgn.")
    with claim_outputs([args.pgn] if args.pgn else [], flag="--pgn"):
        match = play_match(
            read_contestant(args.first, bundle),
            read_contestant(args.second, bundle),
            args.games,
            seed=args.seed,
            workers=args.workers,
            opening_plies=args.opening_plies,
            seconds=args.seconds,
            title="Games",
        )
        if args.pgn:
            names = (" ".join(text.split()) or bundle.manifest.name for text in (args.first, args.second))
            write_atomically(args.pgn, match_pgn(match, *names).encode())
    report = match_report(match)
    return dataclasses.replace(report, figures={"first": args.first, "second": args.second, **report.figures})
