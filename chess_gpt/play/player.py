"""A player: a predict function, a level, search and manners, put together."""

import dataclasses
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from random import Random

import chess

from chess_gpt.core.conditions import Conditions, TimeControl, Winner
from chess_gpt.core.encoding import History, encode
from chess_gpt.core.prediction import Predict, Prediction, check_weighted
from chess_gpt.play.decoding import decode_move
from chess_gpt.play.levels import Goal, Level
from chess_gpt.play.policy import goal_policy, playing_policy, temperature_in
from chess_gpt.search.mcts import Search, SearchReport

_WINNER_OF: dict[Goal, Winner] = {"win": "mover", "lose": "opponent"}


@dataclass(frozen=True, kw_only=True)
class Choice:
    move: chess.Move
    quality: str  # one of QUALITIES: the nerf drawn, or "good"
    tokens: tuple[str, ...]
    prediction: Prediction
    search: SearchReport | None


@dataclass
class Player:
    """Settings may be changed between moves. It remembers the last game seen, only to go faster."""

    predict: Predict
    level: Level
    _: dataclasses.KW_ONLY
    rng: Random = field(default_factory=Random)
    manners: bool = True
    nerfs: bool = True
    goal: Goal | None = None  # play as people did in games that they went on to win, or to lose
    style: str | None = None
    opponent_elo: float | None = None
    time_control: TimeControl | None = None

    def __post_init__(self) -> None:
        self._search = Search(self.predict)
        self._seen = chess.Board()
        self._history = History.of(self._seen)

    def choose(
        self,
        board: chess.Board,
        *,
        clock_s: float | None = None,
        stop: Callable[[], bool] | None = None,
        among: Collection[chess.Move] = (),
    ) -> Choice:
        """Choose a move, from `among` if that names any. Raises ValueError if there is no legal move.

        `clock_s` is told to the network. `stop` can end the level's search early.
        """
        trying_to_lose = self.goal == "lose"
        level = dataclasses.replace(self.level, nodes=0) if trying_to_lose else self.level
        conditions = dataclasses.replace(
            level.conditions(self.opponent_elo, self.time_control, clock_s), style=self.style, guided=True
        )
        prediction = self._predict(board, conditions)
        if among:
            prediction = prediction.only(among)
        search = unstyled = None
        if level.nodes and prediction.wdl is not None:
            only_the_best_counts = temperature_in(board, level) == 0
            search = self._search.run(
                board, conditions, level.nodes, stop=stop, smart_stop=only_the_best_counts, among=among
            )
            if self.style:
                unstyled = self._predict(board, dataclasses.replace(conditions, style=None)).only(prediction.moves)
        policy = playing_policy(board, prediction, search, level, self.manners and not trying_to_lose, unstyled)
        if not self.nerfs:
            policy[:, 1:] = 0
        drawn = decode_move(board, prediction.moves, policy, self.rng.random)
        return Choice(move=drawn.move, quality=drawn.quality, tokens=drawn.tokens, prediction=prediction, search=search)

    def _predict(self, board: chess.Board, conditions: Conditions) -> Prediction:
        query = encode(board, conditions, self._follow(board))
        if self.goal is None:
            return check_weighted(query, self.predict([query])[0])
        # The value heads mean nothing once the winner is given, so only the moves come from that pass.
        told = dataclasses.replace(query, conditions=dataclasses.replace(conditions, winner=_WINNER_OF[self.goal]))
        neutral, aiming = map(check_weighted, (query, told), self.predict([query, told]))
        return dataclasses.replace(neutral, policy=goal_policy(neutral.policy, aiming.policy))

    def _follow(self, board: chess.Board) -> History:
        """The board's history, carried on from the last call if this is the same game."""
        seen = self._seen
        if board.move_stack[: len(seen.move_stack)] != seen.move_stack or board.root() != seen.root():
            seen = self._seen = board.root()
            self._history = History.of(seen)
        for move in board.move_stack[len(seen.move_stack) :]:
            self._history = self._history.after(seen, move)
            seen.push(move)
        return self._history
