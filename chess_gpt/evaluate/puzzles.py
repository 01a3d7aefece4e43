"""Puzzles: the share that the model solves from first move to last."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import chess

from chess_gpt.core.conditions import PUZZLE_ELO
from chess_gpt.evaluate.batching import side_by_side
from chess_gpt.evaluate.intervals import proportion
from chess_gpt.evaluate.report import Chart, Report, table
from chess_gpt.evaluate.workers import Model, chunked, predict_of, run_tasks
from chess_gpt.games.puzzles import Puzzle
from chess_gpt.play.levels import Level
from chess_gpt.play.player import Player
from chess_gpt.search.mcts import STRONGEST_ELO

BAND = 400
PUZZLES_PER_TASK = 50


def solves(player: Player, puzzle: Puzzle) -> bool:
    """As on Lichess, any mate counts, even if it is not the one recorded."""
    board = chess.Board(puzzle.fen)
    for ply, uci in enumerate(puzzle.moves):
        move = board.parse_uci(uci)
        if ply % 2 and (chosen := player.choose(board).move) != move:
            board.push(chosen)
            return board.is_checkmate()
        board.push(move)
    return True


def _attempt(model: Model, level: Level, puzzle: Puzzle) -> tuple[int | None, bool]:
    return puzzle.rating, solves(Player(predict_of(model), level, manners=False), puzzle)


def measure_puzzles(
    model: Model,
    puzzles: Iterable[Puzzle],
    *,
    elo: int | None = None,
    nodes: int = 0,
    workers: int = 1,
    seconds: float | None = None,
) -> Report:
    """The likeliest move of a player rated `elo`, or the best of a search from there. Manners are off.

    By default that is the rating at which puzzles were taught, or for a search that of the top level.
    """
    elo = elo or (STRONGEST_ELO if nodes else PUZZLE_ELO)
    level = Level(condition_elo=elo, nodes=nodes).with_temperature(0)
    tasks = chunked(puzzles, PUZZLES_PER_TASK)
    work = partial(side_by_side, partial(_attempt, model, level))
    done = run_tasks(work, tasks, workers=workers, seconds=seconds, title="Puzzles")
    attempts = [attempt for chunk in done for attempt in chunk]
    bands: dict[int, list[bool]] = defaultdict(list)
    for rating, solved in sorted(attempt for attempt in attempts if attempt[0] is not None):
        bands[(rating or 0) // BAND * BAND].append(solved)

    groups = {"all": [solved for _, solved in attempts]}
    groups |= {f"{floor}-{floor + BAND - 1}": results for floor, results in bands.items()}
    figures = {name: {"solved": proportion(sum(of), len(of)), "puzzles": len(of)} for name, of in groups.items()}
    method = f"a search of {nodes} nodes" if nodes else "the likeliest move, with no search"
    lines = [
        f"Solved whole by {method}, conditioned on a rating of {elo}.",
        *table(
            ("Puzzle rating", "Puzzles", "Solved"),
            [(name, f"{len(of):,}", f"{figures[name]['solved']:.1%}") for name, of in groups.items()],
        ),
    ]
    points = {name: proportion(sum(of), len(of)) for name, of in groups.items()}
    chart = Chart("Puzzles solved", "Puzzle rating", "Share solved whole", {"Solved": points}, percent=True)
    return Report({**figures.pop("all"), "elo": elo, "nodes": nodes, "bands": figures}, lines, [chart])
