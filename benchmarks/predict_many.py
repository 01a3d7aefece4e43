"""`predict_many` beside a loop over `predict`, in positions a CPU-second on one thread.

    python -m benchmarks.predict_many games.pgn.zst [BUNDLE ...]

The bundles and ways take turns, and each figure is the median of the rounds.
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import NamedTuple

import chess

import chess_gpt
from benchmarks.headlines import headline
from chess_gpt.cli.measuring import games_in


class Case(NamedTuple):
    board: chess.Board
    elo: float | None


def cases_from(path: Path, count: int) -> dict[str, list[Case]]:
    games = [game for game in games_in([path], 2 * count) if not game.info.fen]

    def case(number: int, ply: int) -> Case:
        board = chess.Board()
        for move in games[number].moves[:ply]:
            board.push(move)
        return Case(board, games[number].elo(ply % 2 == 0))

    plies = [(number, ply) for number, game in enumerate(games) for ply in range(len(game.moves))]
    scattered = [case(*at) for at in plies[:: max(len(plies) // count, 1)][:count]]
    return {
        "Every ply of some games": [case(*at) for at in plies[:count]],
        "Plies of different games": scattered,
        "FENs, with no history": [Case(board.copy(stack=False), elo) for board, elo in scattered],
    }


def rate(bot: chess_gpt.Bot, cases: list[Case], *, many: bool) -> float:
    bot.predict(cases[0].board)  # loads the model
    start_s = time.process_time()
    if many:
        bot.predict_many([board for board, _ in cases], elo=[elo for _, elo in cases])
    else:
        for board, elo in cases:
            bot.predict(board, elo=elo)
    return len(cases) / (time.process_time() - start_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("bundles", nargs="*", default=["default"])
    parser.add_argument("--positions", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    bots = {name: chess_gpt.Bot(name) for name in args.bundles}
    ways = [(name, many) for name in bots for many in (True, False)]
    for title, cases in cases_from(args.games, args.positions).items():
        rounds = [[rate(bots[name], cases, many=many) for name, many in ways] for _ in range(args.rounds)]
        rates = [statistics.median(each) for each in zip(*rounds, strict=True)]
        print(title)
        for (name, many), each in zip(ways, rates, strict=True):
            print(f"  {name}, {'predict_many' if many else 'loop'}: {each:.0f} a second ({each / rates[0]:.2f})")
        headline(title, f"{rates[0]:,.0f} a second", f"{rates[0] / rates[1]:.2f} times a loop over predict")


if __name__ == "__main__":
    main()
