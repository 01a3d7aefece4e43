"""Write a table with a row for each move of some games: how likely the model found it, and how it saw the position."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
from tqdm import tqdm

from chess_gpt.cli.arguments import add_encoding, positive_int
from chess_gpt.cli.measuring import add_model, add_workers, games_in, measured_bundle
from chess_gpt.core.errors import UserError
from chess_gpt.core.outputs import claim_outputs
from chess_gpt.evaluate.scoring import SCHEMA, score_games
from chess_gpt.evaluate.tables import SUFFIXES, is_table, write_table
from chess_gpt.evaluate.workers import chunked, stream_tasks
from chess_gpt.games.game import Game
from chess_gpt.games.names import name_key
from chess_gpt.games.sources import input_files

GAMES_PER_TASK = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="GAMES", help="PGN files, packed or not, or folders")
    add("--out", type=Path, required=True, metavar="FILE", help=f"the table: {' or '.join(SUFFIXES)}")
    add("--games", type=positive_int, metavar="N", help="only the first N")
    add("--player", action="append", default=[], metavar="NAME", help="only this player's moves; repeatable")
    add("--clocks", action="store_true", help="also tell the model the mover's remaining time")
    add_encoding(parser)
    add_model(parser)
    add_workers(parser)


def _from_the_start(games: Iterable[tuple[int, Game]]) -> Iterator[tuple[int, Game]]:
    skipped = 0
    for number, game in games:
        skipped += bool(game.info.fen)
        if not game.info.fen:
            yield number, game
    if skipped:
        print(f"A plain GPT cannot start from a FEN, so {skipped:,} of the games are left out.", file=sys.stderr)


def run(args: argparse.Namespace) -> None:
    if args.out.suffix.lower() not in SUFFIXES:
        raise UserError(f"Cannot write a table to {args.out}: end its name with {' or '.join(SUFFIXES)}.")
    files, bundle = input_files(args.files), measured_bundle(args.model)
    games: Iterable[tuple[int, Game]] = enumerate(games_in(files, args.games, args.encoding), 1)
    if bundle.manifest.kind != "board":
        games = _from_the_start(games)
    players = frozenset(map(name_key, args.player))
    if players:
        games = (each for each in games if players & {name_key(each[1].info.white), name_key(each[1].info.black)})
    work, rows = partial(score_games, bundle.folder, players, args.clocks), 0

    def tables() -> Iterator[pa.Table]:
        nonlocal rows
        with tqdm(unit=" moves", delay=1, leave=False, disable=None) as progress:
            for table in stream_tasks(work, chunked(games, GAMES_PER_TASK), workers=args.workers):
                rows += len(table)
                progress.update(len(table))
                yield table
        if not rows:
            whose = f" by {' or '.join(args.player)}. `chess-gpt games` lists the players" if players else ""
            raise UserError(f"There is no move to score{whose}.")

    with claim_outputs([args.out], partial(is_table, SCHEMA), inputs=files):
        write_table(args.out, SCHEMA, tables())
    print(f"{args.out}: {rows:,} moves")
