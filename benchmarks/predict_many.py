"""`predict_many` beside a loop over `predict`, now and at commit 780527a, in positions a CPU-second on one thread.

    python -m benchmarks.predict_many games.pgn.zst [--model BUNDLE]

That commit exports the same weights for itself. The ways take turns, and each figure is the median of the rounds.
"""

import argparse
import itertools
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import chess

import chess_gpt

Case = dict[str, Any]  # the FEN to start from, the moves since, and the mover's rating


def cases_from(path: Path, count: int) -> dict[str, list[Case]]:
    from chess_gpt.cli.measuring import games_in  # which the baseline, running this same file, may lack

    games = [game for game in games_in([path], 2 * count) if not game.info.fen]

    def case(number: int, ply: int) -> Case:
        moves = [move.uci() for move in games[number].moves[:ply]]
        return {"fen": chess.STARTING_FEN, "moves": moves, "elo": games[number].elo(ply % 2 == 0)}

    plies = [(number, ply) for number, game in enumerate(games) for ply in range(len(game.moves))]
    scattered = [case(*at) for at in plies[:: max(len(plies) // count, 1)][:count]]
    return {
        "Every ply of some games": list(itertools.starmap(case, plies[:count])),
        "Plies of different games": scattered,
        "FENs, with no history": [each | {"fen": board_of(each).fen(), "moves": []} for each in scattered],
    }


def board_of(case: Case) -> chess.Board:
    board = chess.Board(case["fen"])
    for move in case["moves"]:
        board.push_uci(move)
    return board


def time_cases(method: str, model: str, cases: list[Case]) -> dict[str, Any]:
    bot, boards, elos = chess_gpt.Bot(model), list(map(board_of, cases)), [case["elo"] for case in cases]
    bot.predict(boards[0])  # loads the model
    start_s = time.process_time()
    if method == "many":
        forecasts = bot.predict_many(boards, elo=elos)
    else:
        forecasts = [bot.predict(board, elo=elo) for board, elo in zip(boards, elos, strict=True)]
    rate = len(boards) / (time.process_time() - start_s)
    numbers = [[*(each.moves[move] for move in sorted(each.moves, key=str)), *(each.wdl or ())] for each in forecasts]
    return {"rate": rate, "numbers": list(itertools.chain(*numbers))}


def compare(args: argparse.Namespace, scratch: Path) -> None:
    from benchmarks.first_release import COMMIT, ROOT, check_out, export_in, run_in  # which the baseline lacks
    from chess_gpt.bundle import bundle_folder

    def time_in(code: Path, method: str, model: Path, cases: list[Case]) -> Any:
        return json.loads(run_in(code, __file__, "--time", method, model, given=json.dumps(cases).encode()))

    bundle, old = bundle_folder(args.model).resolve(), check_out(scratch)
    ways = {"predict_many": (ROOT, "many", bundle), "loop": (ROOT, "loop", bundle)}
    ways[f"{COMMIT}'s loop"] = (old, "loop", export_in(old, bundle))
    for title, cases in cases_from(args.games, args.positions).items():
        rounds = [{name: time_in(*way, cases) for name, way in ways.items()} for _ in range(args.rounds)]
        pairs = zip(rounds[0]["predict_many"]["numbers"], rounds[0]["loop"]["numbers"], strict=True)
        print(f"{title}: the largest difference from predict is {max(abs(one - other) for one, other in pairs):.1e}")
        rates = {name: statistics.median(timed[name]["rate"] for timed in rounds) for name in ways}
        for name, rate in rates.items():
            print(f"  {name:<16}{rate:>6.0f} a second; predict_many is {rates['predict_many'] / rate:.2f} times that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--positions", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=3)
    with tempfile.TemporaryDirectory() as scratch:
        compare(parser.parse_args(), Path(scratch))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--time"]:
        json.dump(time_cases(sys.argv[2], sys.argv[3], json.load(sys.stdin)), sys.stdout)
    else:
        main()
