"""How often the model's likeliest move is the one played, and how well it judges positions."""

import argparse
from pathlib import Path

from chess_gpt.bundle import Bundle
from chess_gpt.cli.arguments import add_encoding, positive_int
from chess_gpt.cli.measuring import games_in
from chess_gpt.evaluate.moves import measure_moves
from chess_gpt.evaluate.report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="games that it was not trained on")
    parser.add_argument("--games", type=positive_int, metavar="N", help="only the first N")
    parser.add_argument("--player", action="append", default=[], metavar="NAME", help="only this player's moves")
    parser.add_argument("--lookahead", action="store_true", help="also measure it looking one ply ahead")
    add_encoding(parser)


def measure(args: argparse.Namespace, bundle: Bundle) -> Report:
    games = games_in(args.files, args.games, args.encoding)
    return measure_moves(
        bundle.folder, games, players=args.player, lookahead=args.lookahead, workers=args.workers, seconds=args.seconds
    )
