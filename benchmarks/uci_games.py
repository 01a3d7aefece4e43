"""Play timed games between two engine processes through python-chess's client, as a GUI would.

python -m benchmarks.uci_games [--games 200] [--clock 5+0.05] [--model DIR]
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from collections.abc import Sequence
from random import Random

import chess
import chess.engine

from benchmarks.headlines import headline

NODES = (0, 0, 0, -1)  # one side in four follows its level, and so may search


def play(engines: Sequence[chess.engine.SimpleEngine], base_s: float, increment_s: float, move_s: list[float]) -> str:
    """Say how the game ended. The client raises on an illegal move or a crash."""
    board, clocks = chess.Board(), [base_s, base_s]
    while not (outcome := board.outcome(claim_draw=board.halfmove_clock >= 100 or board.is_repetition())):
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=increment_s,
            black_inc=increment_s,
        )
        started = time.perf_counter()
        move = engines[board.turn].play(board, limit, game=board).move
        move_s.append(time.perf_counter() - started)
        clocks[board.turn] -= move_s[-1]
        if clocks[board.turn] < 0:
            return "loss on time"
        if move is None or move not in board.legal_moves:
            return "illegal move"
        clocks[board.turn] += increment_s
        board.push(move)
    return outcome.termination.name.lower().replace("_", " ")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--clock", default="5+0.05", help="seconds and increment")
    parser.add_argument("--model", default="default")
    args = parser.parse_args()
    base_s, increment_s = map(float, args.clock.split("+"))
    command = [sys.executable, "-m", "chess_gpt", "uci", "--model", args.model]
    rng, endings = Random(0), Counter[str]()
    move_s: list[float] = []
    started = time.perf_counter()
    with chess.engine.SimpleEngine.popen_uci(command) as black:
        headline("The engine's start", f"{time.perf_counter() - started:.2f} s")
        with chess.engine.SimpleEngine.popen_uci(command) as white:
            for _ in range(args.games):
                for engine in (black, white):
                    elo = engine.options["UCI_Elo"]
                    rating = rng.randint(elo.min or 0, elo.max or 0)
                    engine.configure({"UCI_Elo": rating, "SearchNodes": rng.choice(NODES)})
                    engine.ping()
                endings[play((black, white), base_s, increment_s, move_s)] += 1
    print(f"{len(move_s):,} moves, of which the longest took {1000 * max(move_s):.0f} ms")
    headline("Its median move", f"{1000 * statistics.median(move_s):.0f} ms")
    print(*(f"{count:>4} {ending}" for ending, count in endings.most_common()), sep="\n")
    return int(bool(endings["loss on time"] or endings["illegal move"]))


if __name__ == "__main__":
    sys.exit(main())
