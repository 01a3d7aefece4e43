"""How much a level's moves lose beside people's, with one Stockfish setting to judge both."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import chess
import chess.engine
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.quality import BLUNDER, GOOD, move_quality
from chess_gpt.core.score import MATE, chances
from chess_gpt.core.vocab import QUALITIES
from chess_gpt.evaluate.contestants import Bot, Turn, stockfish_engine
from chess_gpt.evaluate.intervals import Estimate, ratio, share
from chess_gpt.evaluate.matches import play_game
from chess_gpt.evaluate.workers import chunked, run_side_by_side, run_tasks
from chess_gpt.games.game import Game

JUDGE_DEPTH = 8
FIRST_PLY, END_PLY = 10, 100
# Once a game is decided nothing counts as a blunder, so the rate would depend on when the loser gives up.
DECIDED_CHANCES = 0.8
DECIDED_PLIES = 4  # in a row, after which the rest of the game is passed over
LOSS_CAP_CP = 1000  # as in Lichess's mean centipawn loss
GAMES_PER_TASK = 5  # to one Stockfish, which is slow to start, unless the bot's search is slower still
FEW_NODES = 20
RATING_REACH = 100
GAMES_PER_PERSON = 3
RECORDED_PEOPLE = Path(__file__).with_name("people.json")


@dataclass(frozen=True)
class Judged:
    """The moves of one game that count."""

    loss_cp: NDArray[np.float64]
    quality: NDArray[np.int8]  # Stockfish's verdict, as an index in QUALITIES
    turns: list[Turn]  # how a bot came to each; empty for people


class _Judge:
    """Follows one game, position by position."""

    def __init__(self, engine: chess.engine.SimpleEngine) -> None:
        self._engine = engine
        self._scores: list[int] = []  # the mover's, from FIRST_PLY on

    def has_seen_enough(self, board: chess.Board) -> bool:
        if len(board.move_stack) >= FIRST_PLY:
            # A new `game` clears Stockfish's memory of the last one.
            limit, info = chess.engine.Limit(depth=JUDGE_DEPTH), chess.engine.INFO_SCORE
            found = self._engine.analyse(board.copy(stack=False), limit, game=self, info=info)
            self._scores.append(found["score"].relative.score(mate_score=MATE))
        decided = np.abs(chances(self._scores[-DECIDED_PLIES:])) > DECIDED_CHANCES
        return len(board.move_stack) >= END_PLY or int(decided.sum()) == DECIDED_PLIES

    def verdict(self, turns: Sequence[Turn | None] = ()) -> Judged:
        before, after = np.array(self._scores[:-1], np.float64), -np.array(self._scores[1:], np.float64)
        counted = np.flatnonzero(np.abs(chances(before)) <= DECIDED_CHANCES)
        return Judged(
            np.maximum(before - after.clip(-LOSS_CAP_CP, LOSS_CAP_CP), 0)[counted],
            move_quality(before, after)[counted],
            [turn for index in counted.tolist() if turns and (turn := turns[FIRST_PLY + index])],
        )


def _judge_people(games: Sequence[Game]) -> list[Judged]:
    verdicts = []
    with stockfish_engine() as engine:
        for game in games:
            judge, board = _Judge(engine), game.start
            for move in game.moves:
                board.push(move)
                if judge.has_seen_enough(board):
                    break
            verdicts.append(judge.verdict())
    return verdicts


def _judge_bot(bot: Bot, seed: int, numbers: Sequence[int]) -> list[Judged]:
    verdicts = []
    with stockfish_engine() as engine:
        for number in numbers:
            judge = _Judge(engine)
            game = play_game(bot, None, number, seed=seed, opening_plies=0, call_off=judge.has_seen_enough)
            verdicts.append(judge.verdict(game.turns))
    return verdicts


def judge_level(bot: Bot, games: int, *, seed: int = 0, workers: int = 1, seconds: float | None = None) -> list[Judged]:
    """The bot plays itself, as people play others of their rating."""
    tasks = list(chunked(range(games), 1 if bot.settings.nodes > FEW_NODES else GAMES_PER_TASK))
    work = partial(_judge_bot, bot, seed)
    done = run_side_by_side(work, tasks, workers=workers, seconds=seconds, title="Judging the bot")
    return [judged for chunk in done for judged in chunk]


def games_at_ratings(games: Iterable[Game], ratings: Sequence[int], each: int) -> dict[int, list[Game]]:
    """The first games, bullet aside, between well-matched people near each rating, and only a few of any one person."""
    found: dict[int, list[Game]] = {rating: [] for rating in ratings}
    played: Counter[tuple[int, str]] = Counter()
    for game in games:
        white, black, info = game.elo(chess.WHITE), game.elo(chess.BLACK), game.info
        if white is None or black is None or abs(white - black) > 2 * RATING_REACH or info.fen:
            continue
        if info.time_control and info.time_control.speed == "bullet":
            continue
        for rating, held in found.items():
            people = [(rating, name) for name in (info.white, info.black) if name != "?"]
            fresh = all(played[person] < GAMES_PER_PERSON for person in people)
            if abs((white + black) / 2 - rating) <= RATING_REACH and len(held) < each and fresh:
                held.append(game)
                played.update(people)
        if all(len(held) == each for held in found.values()):
            break
    return found


def judge_people(games: Sequence[Game], *, workers: int = 1) -> list[Judged]:
    tasks = list(chunked(games, 5 * GAMES_PER_TASK))
    done = run_tasks(_judge_people, tasks, workers=workers, title="Judging people", total=len(tasks))
    return [judged for chunk in done for judged in chunk]


def fault_figures(games: Sequence[Judged]) -> dict[str, Any]:
    """`loss` is in centipawns a move, and `fault_rate` counts inaccuracies, mistakes and blunders together."""
    counts = [len(game.quality) for game in games]
    return {
        "blunder_rate": share([np.sum(game.quality == BLUNDER) for game in games], counts),
        "fault_rate": share([np.sum(game.quality != GOOD) for game in games], counts),
        "loss": ratio([game.loss_cp.sum() for game in games], counts),
        "judged_moves": sum(counts),
    }


def nerf_figures(games: Sequence[Judged]) -> dict[str, Any]:
    """How often the bot drew a nerf, what each kind lost, and how often it kept to the three likeliest moves."""
    counts = [len(game.turns) for game in games]
    loss_by_nerf = {}
    for quality in QUALITIES:
        drawn = [np.array([turn.quality == quality for turn in game.turns], bool) for game in games]
        if any(map(np.any, drawn)):
            losses = [game.loss_cp[held].sum() for game, held in zip(games, drawn, strict=True)]
            loss_by_nerf[quality] = ratio(losses, [held.sum() for held in drawn])
    return {
        "nerf_rate": share([sum(turn.quality != "good" for turn in game.turns) for game in games], counts),
        "loss_by_nerf": loss_by_nerf,
        "top3_rate": share([sum((turn.likelihood_rank or 0) <= 3 for turn in game.turns) for game in games], counts),
    }


def recorded_people(rating: int) -> dict[str, Any] | None:
    """`fault_figures` of Lichess players as measured beforehand, interpolated; None beyond the ratings measured."""
    measured = json.loads(RECORDED_PEOPLE.read_bytes())["ratings"]
    ratings = [int(key) for key in measured]
    if not ratings[0] <= rating <= ratings[-1]:
        return None

    def at_rating(name: str, part: str) -> float:
        return float(np.interp(rating, ratings, [figures[name][part] for figures in measured.values()]))

    return {
        name: Estimate(*(at_rating(name, part) for part in ("value", "low", "high")))
        for name in ("blunder_rate", "fault_rate", "loss")
    }


def people_figures(
    games: Iterable[Game] | None, ratings: Sequence[int], each: int, *, workers: int = 1
) -> dict[int, dict[str, Any]]:
    """People's `fault_figures` at those of the ratings that have any: from `games`, or else as recorded."""
    if games is None:
        return {rating: figures for rating in ratings if (figures := recorded_people(rating))}
    found = games_at_ratings(games, ratings, each)
    return {rating: fault_figures(judge_people(held, workers=workers)) for rating, held in found.items() if held}
