"""Say what the reader finds in PGN or puzzle files: the games read, and those skipped and why."""

import argparse
import json
import sys
from collections.abc import Iterator

from tqdm import tqdm

from chess_gpt.cli.arguments import add_encoding
from chess_gpt.core.quality import UNKNOWN
from chess_gpt.core.vocab import QUALITIES
from chess_gpt.games.batch import GameBatch
from chess_gpt.games.pgn import read_games
from chess_gpt.games.puzzles import is_puzzle_file, read_puzzle_games
from chess_gpt.games.report import Report
from chess_gpt.games.sources import input_files
from chess_gpt.games.summary import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="PGN or puzzle files, packed or not, or folders")
    parser.add_argument("--jsonl", action="store_true", help="print each game read as a line of JSON")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    report, summary = Report(), Summary()
    with tqdm(unit=" games", delay=1, leave=False, disable=None) as progress:
        for path in input_files(args.files):
            for batch in (
                read_puzzle_games(path, report) if is_puzzle_file(path) else read_games(path, report, args.encoding)
            ):
                progress.update(len(batch.games))
                if args.jsonl:
                    sys.stdout.writelines(json.dumps(game) + "\n" for game in _games(batch))
                else:
                    summary.add(batch)
    print(*report.lines(), *summary.lines(), sep="\n", file=sys.stderr if args.jsonl else sys.stdout)


def _games(batch: GameBatch) -> Iterator[dict[str, object]]:
    for index, game in enumerate(batch.games):
        board = batch.start(index)
        yield {
            "white": game.white,
            "black": game.black,
            "white_elo": game.white_elo,
            "black_elo": game.black_elo,
            "result": game.result,
            "fen": game.fen,
            "moves": [board.san_and_push(move) for move in batch.moves(index)],
            "quality": [None if q == UNKNOWN else QUALITIES[q] for q in batch.quality[batch.plies(index)].tolist()],
        }
