"""The bot's think time beside people's, in the same positions of blitz and rapid games that have clocks.

python -m benchmarks.think_time GAMES [--games 300] [--level 1500]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from chess_gpt.bundle import load_bundle
from chess_gpt.evaluate.replay import moments_of
from chess_gpt.evaluate.report import table
from chess_gpt.games.clocks import increments_s, think_times_s
from chess_gpt.games.game import Game, games_of
from chess_gpt.games.pgn import read_games
from chess_gpt.games.report import Report
from chess_gpt.play.etiquette import think_s
from chess_gpt.play.levels import level_for
from chess_gpt.play.oversights import is_recapture

OTHERS_EVERY = 15  # plies


def timed_games(path: Path) -> Iterator[tuple[Game, list[float]]]:
    for batch in read_games(path, Report()):
        if np.isfinite(batch.clocks).any():
            for index, (game, gains_s) in enumerate(zip(games_of(batch), increments_s(batch), strict=True)):
                control, plies = game.info.time_control, np.arange(len(game.moves))
                own = think_times_s(batch.clocks[batch.plies(index)], plies, gains_s[plies % 2])
                if control and control.speed in ("blitz", "rapid") and np.isfinite(own).any():
                    yield game, own.tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, metavar="GAMES")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--level", type=int, default=1500)
    args = parser.parse_args()
    bundle, rng = load_bundle(), Random(0)
    told = level_for(bundle.manifest.levels, None, args.level).conditions()
    times_s: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for game, theirs_s in islice(timed_games(args.path), args.games):
        for moment in islice(moments_of(game), 2, None):
            board, move = moment.board, game.moves[moment.ply]
            kind = "Forced" if board.legal_moves.count() == 1 else "Recapture" if is_recapture(board, move) else "Other"
            if kind != "Other" or moment.ply % OTHERS_EVERY == 0:
                (prediction,) = bundle.predict([replace(moment.query(), conditions=told)])
                times_s[kind].append((think_s(board, move, prediction, rng.random), theirs_s[moment.ply]))
    rows = [(kind, len(pairs), *np.nanmedian(pairs, 0).round(1)) for kind, pairs in sorted(times_s.items())]
    print(*table(("Move", "Count", "The bot's median, s", "People's"), rows), sep="\n")


if __name__ == "__main__":
    main()
