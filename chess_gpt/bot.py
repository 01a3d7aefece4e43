"""Playing and predicting with a model bundle."""

import math
import reprlib
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from random import Random

import chess
import numpy as np

from chess_gpt.bundle import load_bundle
from chess_gpt.core.encoding import History
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import THINK_EDGES_S, Prediction
from chess_gpt.core.request import (
    Each,
    check_playable,
    is_number,
    read_conditions,
    read_queries,
    read_query,
    text_field,
)
from chess_gpt.core.score import centipawns
from chess_gpt.play.levels import Goal, level_for
from chess_gpt.play.player import Player
from chess_gpt.style.parsing import NO_STYLE

_TINY = 1e-30  # keeps a move's qualities defined where its probability rounds to zero


@dataclass(frozen=True)
class Forecast:
    """From the mover's side. A plain GPT leaves all but `moves` as None."""

    moves: dict[chess.Move, float]  # every legal move, likeliest first; they sum to 1
    wdl: tuple[float, ...] | None  # win, draw and loss
    qualities: dict[chess.Move, tuple[float, ...]] | None = None  # if played: good, inaccuracy, mistake and blunder
    evaluation_cp: int | None = None  # what an engine would say
    think_s: dict[float, float] | None = None  # the probability of thinking from each time up to the next


def _forecast(found: Prediction) -> Forecast:
    probabilities = found.probabilities
    order = np.argsort(-probabilities, kind="stable")
    ranked = [found.moves[index] for index in order.tolist()]
    moves = dict(zip(ranked, probabilities[order].tolist(), strict=True))
    if found.wdl is None or found.chances is None or found.think is None:
        return Forecast(moves, None)
    joint = found.policy[order] + _TINY  # (M, 4)
    qualities = map(tuple, (joint / joint.sum(axis=1, keepdims=True)).tolist())
    return Forecast(
        moves,
        tuple(found.wdl.tolist()),
        dict(zip(ranked, qualities, strict=True)),
        centipawns(found.chances),
        dict(zip(THINK_EDGES_S[:-1], found.think.tolist(), strict=True)),
    )


def _require(holds: bool, name: str, value: object, expected: str) -> None:
    if not holds:
        raise UserError(f"{name} must be {expected}, not {reprlib.repr(value)}.")


class Bot:
    """A bundle (by default the shipped one) at the level nearest to `level` that it offers."""

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        level: float | None = None,
        style: str | None = None,
        goal: Goal | None = None,
        nerfs: bool = True,
        manners: bool = True,
        seed: int | None = None,
    ) -> None:
        _require(level is None or (is_number(level) and -math.inf < level < math.inf), "level", level, "a rating")
        _require(isinstance(goal, str | None) and goal in (None, "win", "lose"), "goal", goal, '"win", "lose" or None')
        for name, switch in (("nerfs", nerfs), ("manners", manners)):
            _require(isinstance(switch, int | np.bool), name, switch, "True or False")
        _require(isinstance(seed, Integral | float | str | None), "seed", seed, "a whole number")
        self._bundle = load_bundle(model)
        manifest, style = self._bundle.manifest, text_field({"style": style}, "style")
        settings = level_for(manifest.levels, manifest.persona, level.item() if isinstance(level, np.number) else level)
        self.name = manifest.name
        self.level = settings.rating
        parsed = self._bundle.read_style(style) if style else NO_STYLE
        self.style_attributes = [self._bundle.styles.table.attribute(number).full_key for number in parsed.attributes]
        self.style_problems = list(parsed.problems)
        for problem in self.style_problems:
            warnings.warn(problem, stacklevel=2)
        rng = Random(int(seed) if isinstance(seed, Integral) else seed)
        self._player = Player(
            self._bundle.predict, settings, rng=rng, manners=manners, nerfs=nerfs, goal=goal, style=style
        )

    def play(self, board: chess.Board) -> chess.Move:
        """The move that the page would choose. The board is left as it is."""
        check_playable(board)
        History.of(board)  # which refuses null and illegal moves
        if board.fullmove_number == 1:
            for problem in self._bundle.styles.for_other_side(self._player.style, board.turn):
                warnings.warn(problem, stacklevel=2)
        return self._player.choose(board).move

    def predict(
        self,
        board: chess.Board,
        *,
        elo: float | None = None,
        opponent_elo: float | None = None,
        site: str | None = None,
        time_control: str | None = None,
        clock_s: float | None = None,
    ) -> Forecast:
        """What such a person would play, in the bot's style, as `chess-gpt predict` gives it. Levels play no part."""
        manifest = self._bundle.manifest
        told = {"elo": elo, "opponent_elo": opponent_elo, "site": site, "time_control": time_control}
        conditions = read_conditions(told | {"clock_s": clock_s, "style": self._player.style}, manifest.persona or {})
        return _forecast(*self._bundle.predict([read_query(board, conditions, manifest.kind)]))

    def predict_many(
        self,
        boards: Iterable[chess.Board],
        *,
        elo: Each[float] = None,
        opponent_elo: Each[float] = None,
        site: Each[str] = None,
        time_control: Each[str] = None,
        clock_s: Each[float] = None,
    ) -> list[Forecast]:
        """`predict` for each board, in batches. A keyword takes one value, or a sequence with one for each board."""
        manifest = self._bundle.manifest
        told = {"elo": elo, "opponent_elo": opponent_elo, "site": site, "time_control": time_control}
        columns = told | {"clock_s": clock_s, "style": self._player.style}
        queries = read_queries(boards, columns, manifest.persona or {}, manifest.kind)
        return list(map(_forecast, self._bundle.predict_each(queries)))
