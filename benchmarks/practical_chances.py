"""Whether the study board's chance of a mistake in reply matches how often people made one.

Run with `python -m benchmarks.practical_chances GAMES`, on games that have evals. Each position follows a good move,
and its reply was a mistake if those evals say so. The page's own code predicts, under Node, on the Stockfish that the
site ships. High chances are rare, so positions that the network thinks risky are drawn more often, and count for less.
`--fit`, on training games, gives the weights in site_src/js/review/practical.js.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.review_marks import run_with_engine
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import History, encode
from chess_gpt.core.prediction import Prediction
from chess_gpt.core.quality import GOOD, MISTAKE, UNKNOWN
from chess_gpt.evaluate.intervals import proportion
from chess_gpt.evaluate.workers import predict_of
from chess_gpt.games.game import Game, games_of
from chess_gpt.games.pgn import read_games
from chess_gpt.games.report import Report

# A position is drawn with the probability (guess / SURE) ** 2, where guess is the network's own chance of a mistake.
SURE, LEAST_DRAWN = 0.45, 0.015
Column = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class Case:
    moves: list[str]
    prediction: Prediction
    erred: bool
    weight: float  # how many positions it stands for


def evaluated_games(path: Path) -> Iterator[tuple[Game, NDArray[np.int8]]]:
    for batch in read_games(path, Report()):
        for index, game in enumerate(games_of(batch)):
            qualities = batch.quality[batch.plies(index)]
            if game.info.fen is None and game.elo(True) and game.elo(False) and (qualities != UNKNOWN).any():
                yield game, qualities


def draw(game: Game, qualities: NDArray[np.int8], model: str | None, random: np.random.Generator) -> Iterator[Case]:
    board = game.start
    history, queries = History.of(board), {}
    for ply, move in enumerate(game.moves):
        if ply > 0 and qualities[ply - 1] == GOOD and qualities[ply] != UNKNOWN and not board.can_claim_fifty_moves():
            elo = game.elo(board.turn)  # the page asks for one rating, and gives it to both sides
            conditions = Conditions(mover_elo=elo, opponent_elo=elo, time_control=game.info.time_control)
            if not (board.is_repetition() or board.is_insufficient_material()):
                queries[ply] = encode(board, conditions, history)
        history = history.after(board, move)
        board.push(move)
    for ply, prediction in zip(queries, predict_of(model)(list(queries.values())) if queries else [], strict=True):
        drawn = float(np.clip((prediction.policy[:, MISTAKE:].sum() / SURE) ** 2, LEAST_DRAWN, 1))
        if random.random() < drawn:
            moves = [move.uci() for move in game.moves[:ply]]
            yield Case(moves=moves, prediction=prediction, erred=qualities[ply] >= MISTAKE, weight=1 / drawn)


def measure(cases: list[Case]) -> dict[str, Column]:
    def replies(prediction: Prediction) -> list[object]:
        ranked = sorted(zip(prediction.moves, prediction.policy.tolist(), strict=True), key=lambda each: -sum(each[1]))
        return [{"uci": move.uci(), "probability": sum(parts), "qualities": parts} for move, parts in ranked]

    positions = [{"moves": case.moves, "replies": replies(case.prediction)} for case in cases]
    found = run_with_engine(Path(__file__).with_suffix(".js"), positions=positions)
    return {
        **{name: np.array([each[name] for each in found]) for name in ("chance", "searched", "guessed")},
        "erred": np.array([case.erred for case in cases], float),
        "weight": np.array([case.weight for case in cases]),
    }


def report(title: str, edges: Column, columns: dict[str, Column]) -> None:
    print(title)
    fifths = np.digitize(columns["chance"], edges[1:-1])
    for fifth in range(5):
        chance, erred, weight = (columns[name][fifths == fifth] for name in ("chance", "erred", "weight"))
        span = f"  {edges[fifth]:.0%} to {edges[fifth + 1]:.0%}: {len(weight)} positions"
        if not len(weight):
            print(span)
            continue
        predicted, seen = np.average(chance, weights=weight), np.average(erred, weights=weight)
        trials = weight.sum() ** 2 / np.square(weight).sum()  # Kish's effective sample size
        print(
            f"{span} for {weight.sum() / columns['weight'].sum():.1%} of all, predicted {predicted:.1%}, "
            f"seen {proportion(seen * trials, trials):.1%}, {100 * (predicted - seen):+.1f} points"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="GAMES")
    parser.add_argument("--games", type=int, default=1000, help="how many of those with evals")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth, to spread over a large file")
    parser.add_argument("--model", help="a bundle (default: the shipped one)")
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    random = np.random.default_rng(0)
    games = list(islice(evaluated_games(args.file), 0, args.games * args.every, args.every))
    columns = measure([case for game in games for case in draw(*game, args.model, random)])
    print(f"{len(games)} games")
    report("Fifths of the range:", np.linspace(0, 1, 6), columns)
    quantiles = np.quantile(columns["chance"], np.linspace(0, 1, 6), weights=columns["weight"], method="inverted_cdf")
    report("Fifths of the positions:", quantiles, columns)
    if args.fit:
        parts = np.stack([columns["searched"], columns["guessed"]], axis=1)
        print("Weights: searched {:.2f}, guessed {:.2f}".format(*np.linalg.lstsq(parts, columns["erred"])[0]))


if __name__ == "__main__":
    main()
