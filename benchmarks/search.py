"""Where a search's time goes in Python, and what batching its leaves gains. In CPU time, on one thread.

python -m benchmarks.search [BUNDLE]
"""

import argparse
import time
from collections.abc import Callable
from random import Random
from typing import Any

import chess

from benchmarks.headlines import headline
from chess_gpt.bundle import Bundle, load_bundle
from chess_gpt.play.levels import Level
from chess_gpt.play.player import Player
from chess_gpt.search.mcts import MAX_BATCH, STRONGEST, Search


class Stopwatch:
    """Adds up the time spent in a function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.seconds = function, 0.0

    def __call__(self, *arguments: Any) -> Any:
        started = time.process_time()
        result = self.function(*arguments)
        self.seconds += time.process_time() - started
        return result


def positions(bundle: Bundle) -> list[chess.Board]:
    """Every tenth of two of the bot's own games."""
    player, found = Player(bundle.predict, Level(condition_elo=1800, cutoff=0.05), rng=Random(0)), []
    for _ in range(2):
        board = chess.Board()
        while not board.is_game_over() and board.ply() <= 80:
            if board.ply() % 10 == 9:
                found.append(board.copy())
            board.push(player.choose(board).move)
    return found


def profile(model: str, boards: list[chess.Board], nodes: int, max_batch: int) -> float:
    """Nodes a second."""
    bundle = load_bundle(model)
    bundle.session.run = passes = Stopwatch(bundle.session.run)
    predict = Stopwatch(bundle.predict)
    run = Stopwatch(lambda board: Search(predict, max_batch=max_batch).run(board, STRONGEST, nodes).nodes)
    playouts = sum(map(run, boards))
    print(
        f"{nodes:>5} nodes, batches of up to {max_batch}: {playouts / run.seconds:,.0f} nodes/s. "
        f"The network takes {predict.seconds / run.seconds:.0%}, "
        f"its forward passes alone {passes.seconds / run.seconds:.0%}."
    )
    return playouts / run.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bundle", nargs="?", default="default")
    model = parser.parse_args().bundle
    boards = positions(load_bundle(model))
    profile(model, boards, 200, 1)
    alone, batched = (profile(model, boards[1:2], 8000, max_batch) for max_batch in (1, MAX_BATCH))
    headline("Search in Python", f"{batched:,.0f} nodes a second", f"{batched / alone:.2f} times unbatched")


if __name__ == "__main__":
    main()
