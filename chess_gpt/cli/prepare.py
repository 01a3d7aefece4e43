"""Prepare games for training now, as `train` would when it starts. After a stop, the same command goes on."""

import argparse
from pathlib import Path

from chess_gpt.cli.arguments import add_encoding, cores, positive_float
from chess_gpt.cli.training_flags import add_filters, given_fields
from chess_gpt.core.outputs import claim_outputs
from chess_gpt.evaluate.workers import available_cores
from chess_gpt.games.sources import input_files
from train.dataset.filters import Filters
from train.dataset.holding_out import HELD_OUT_FILES, hold_out, is_held_out
from train.dataset.preparing import load_shards


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("games", nargs="+", metavar="GAMES", help="PGN, puzzle or Lichess's Parquet files, or folders of them")
    add("--minutes", type=positive_float, help="refuse if it would take longer")
    add("--workers", type=cores, default=available_cores(), metavar="N", help="default: one for each core")
    add(
        "--hold-out",
        type=Path,
        metavar="DIR",
        help=f"write {' and '.join(HELD_OUT_FILES)} there, for `train --exclude`",
    )
    add_encoding(parser)
    add_filters(parser.add_argument_group("which games").add_argument)


def run(args: argparse.Namespace) -> None:
    files, filters = input_files(args.games), Filters().changed(given_fields(args, Filters))
    held = {args.hold_out / name: games for name, games in HELD_OUT_FILES.items()} if args.hold_out else {}
    with claim_outputs(held, is_held_out, inputs=files, flag="--hold-out"):
        shards = load_shards(files, filters=filters, workers=args.workers, encoding=args.encoding, minutes=args.minutes)
        for file, shard in zip(files, shards, strict=True):
            print(*(f"{file.name}: {line}" for line in shard.report.lines()), sep="\n")
            print(f"{file.name}: {shard.games:,} games are in {shard.folder}")
        for path, games in hold_out(shards, held).items() if held else ():
            print(f"{path}: {games:,} games")
