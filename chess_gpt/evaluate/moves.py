"""Move matching: how often the model's likeliest move is the one that a person played."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.errors import UserError
from chess_gpt.core.score import chances
from chess_gpt.evaluate.intervals import ratio, share
from chess_gpt.evaluate.lookahead import looked_ahead
from chess_gpt.evaluate.replay import moments_of
from chess_gpt.evaluate.report import Chart, Report, table
from chess_gpt.evaluate.value_heads import value_heads_report
from chess_gpt.evaluate.workers import Model, chunked, predict_of, run_tasks
from chess_gpt.games.game import Game
from chess_gpt.games.names import name_key

FIRST_PLY, PLY_STEP = 10, 5
BAND = 200
GAMES_PER_TASK = 50
BATCH = 16

# One row for each position measured. NaN stands for unknown.
POSITION = np.dtype(
    [
        ("game", np.int64),
        ("elo", np.float64),
        ("rank", np.int64),  # 1 if the move played was the likeliest
        ("cross_entropy", np.float64),  # minus the log of its probability
        ("lookahead_rank", np.int64),  # the same two, if it looks one ply ahead
        ("lookahead_cross_entropy", np.float64),
        ("chances", np.float64),
        ("engine_chances", np.float64),
        ("wdl", np.float64, 3),
        ("points", np.float64),  # what the mover went on to score
    ]
)


def _rank_and_cross_entropy(probabilities: NDArray[np.floating[Any]], played: int) -> tuple[int, float]:
    """A tie is no hit."""
    probability = probabilities[played]
    return int(np.count_nonzero(probabilities >= probability)), -math.log(max(float(probability), 1e-30))


def _measure_game(
    model: Model, players: frozenset[str], lookahead: bool, number: int, game: Game
) -> list[tuple[Any, ...]]:
    queries, plies = [], []
    for moment in moments_of(game, players):
        if moment.ply >= FIRST_PLY and (moment.ply - FIRST_PLY) % PLY_STEP == 0 and (players or not moment.by_engine):
            queries.append(moment.query())
            plies.append((moment.ply, moment.board.copy(stack=False), moment.points))
    predictions = [prediction for batch in chunked(queries, BATCH) for prediction in predict_of(model)(batch)]
    rows = []
    for (ply, board, points), query, prediction in zip(plies, queries, predictions, strict=True):
        played, white = prediction.moves.index(game.moves[ply]), board.turn
        plain = ahead = _rank_and_cross_entropy(prediction.probabilities, played)
        if lookahead:
            ahead = _rank_and_cross_entropy(looked_ahead(predict_of(model), board, query, prediction), played)
        rows.append(
            (
                number,
                game.elo(white) or math.nan,
                *plain,
                *ahead,
                math.nan if prediction.chances is None else prediction.chances,
                float(chances(game.scores[ply - 1])) * (1 if white else -1),
                [math.nan] * 3 if prediction.wdl is None else prediction.wdl,
                points,
            )
        )
    return rows


def _measure_games(
    model: Model, players: frozenset[str], lookahead: bool, games: list[tuple[int, Game]]
) -> NDArray[np.void]:
    rows = [row for number, game in games for row in _measure_game(model, players, lookahead, number, game)]
    return np.array(rows, POSITION)


def _figures(rows: NDArray[np.void], prefix: str = "") -> dict[str, Any]:
    counts = np.bincount(rows["game"])
    return {
        "top1": share(np.bincount(rows["game"], rows[prefix + "rank"] == 1), counts),
        "top3": share(np.bincount(rows["game"], rows[prefix + "rank"] <= 3), counts),
        "cross_entropy": ratio(np.bincount(rows["game"], rows[prefix + "cross_entropy"]), counts),
        "positions": len(rows),
        "games": int(np.count_nonzero(counts)),
    }


def measure_moves(
    model: Model,
    games: Iterable[Game],
    *,
    players: Sequence[str] = (),
    lookahead: bool = False,
    workers: int = 1,
    seconds: float | None = None,
) -> Report:
    """Every fifth ply from ply 10, given the moves so far, both ratings, their site and the time control.

    `lookahead` adds figures under that name. The others are always those of one forward pass.
    """
    work = partial(_measure_games, model, frozenset(map(name_key, players)), lookahead)
    tasks = chunked(enumerate(games), GAMES_PER_TASK)
    rows = np.concatenate(
        [np.empty(0, POSITION), *run_tasks(work, tasks, workers=workers, seconds=seconds, title="Moves")]
    )
    if not len(rows):
        whose = f" with {' or '.join(players)} to move" if players else ""
        raise UserError(f"There is no position to measure: no game reaches ply {FIRST_PLY}{whose}.")

    overall = _figures(rows)
    floors = rows["elo"] // BAND * BAND
    bands = {int(floor): _figures(rows[floors == floor]) for floor in np.unique(floors[~np.isnan(floors)])}
    named = {f"{floor}-{floor + BAND - 1}": figures for floor, figures in bands.items()}
    ahead = {"lookahead": _figures(rows, "lookahead_")} if lookahead else {}
    lines = table(
        ("Mover's rating", "Positions", "Top-1", "Top-3", "Cross-entropy"),
        [
            (name, f"{of['positions']:,}", f"{of['top1']:.1%}", f"{of['top3']:.1%}", f"{of['cross_entropy']:.3f}")
            for name, of in {"all": overall, **named, **ahead}.items()
        ],
    )
    points: dict[Any, dict[str, Any]] = {floor + BAND / 2: figures for floor, figures in bands.items()}
    points = points or {"all": overall}
    series = {label: {x: of[key] for x, of in points.items()} for label, key in (("Top-1", "top1"), ("Top-3", "top3"))}
    chart = Chart("Moves matched", "Mover's rating", "Share of positions", series, percent=True)
    evaluator = value_heads_report(rows)
    return Report(
        {**overall, "bands": named, **ahead, **evaluator.figures},
        [*lines, *evaluator.lines],
        [chart, *evaluator.charts],
    )
