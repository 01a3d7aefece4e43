"""A game's positions, as a model is asked about them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import chess

from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import History, Query, encode
from chess_gpt.games.game import Game
from chess_gpt.games.names import name_key

_WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Moment(NamedTuple):
    """Just before a move. The board is shared, and moves on with the next moment."""

    game: Game
    ply: int
    board: chess.Board
    history: History

    @property
    def player(self) -> str:
        return self.game.info.white if self.board.turn else self.game.info.black

    @property
    def by_engine(self) -> bool:
        return self.game.info.white_is_engine if self.board.turn else self.game.info.black_is_engine

    @property
    def points(self) -> float:
        """What the mover went on to score, or NaN."""
        white_points = _WHITE_POINTS.get(self.game.info.result or "", math.nan)
        return white_points if self.board.turn else 1 - white_points

    @property
    def clock_s(self) -> float | None:
        """The mover's, as in training: before a first move it is as after it, since the clock does not yet run."""
        clock_s = self.game.clocks[self.ply - 2 if self.ply >= 2 else self.ply]
        return clock_s if math.isfinite(clock_s) else None

    def query(self, *, with_clock: bool = False) -> Query:
        """With both ratings, their site and the time control."""
        conditions = Conditions(
            mover_elo=self.game.elo(self.board.turn),
            opponent_elo=self.game.elo(not self.board.turn),
            site=self.game.info.site,
            time_control=self.game.info.time_control,
            clock_s=self.clock_s if with_clock else None,
        )
        return encode(self.board, conditions, self.history)


def moments_of(game: Game, players: frozenset[str] = frozenset()) -> Iterator[Moment]:
    """Those at which one of `players`, each a `name_key`, is to move; or all of them."""
    board = game.start
    history = History.of(board)
    for ply, move in enumerate(game.moves):
        moment = Moment(game, ply, board, history)
        if not players or name_key(moment.player) in players:
            yield moment
        history = history.after(board, move)
        board.push(move)
