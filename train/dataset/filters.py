"""Which games, and which side of each, to learn from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import chess
import numpy as np

from chess_gpt.core.conditions import Speed, TimeControl
from chess_gpt.core.errors import UserError
from chess_gpt.games.batch import GameBatch
from train.dataset.tables import Array, player_id

_OPENING_TAGS = ("ECO", "Opening", "Variation", "ECOUrl")


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A game that lacks what a filter asks about fails it. Puzzles pass them all, except `players`."""

    players: tuple[str, ...] = ()  # learn only these players' moves
    engines: bool = False  # also learn the moves of engines; those among `players` are learned anyway
    min_elo: int | None = None  # of the mover, on Lichess's scale
    max_elo: int | None = None
    speeds: tuple[Speed, ...] = ()
    min_plies: int | None = None
    max_plies: int | None = None
    since: int | None = None  # yyyymmdd, inclusive
    until: int | None = None
    opening: str | None = None  # first moves in SAN, or part of an ECO code or name

    def changed(self, values: dict[str, Any]) -> "Filters":
        """With these fields replaced, as JSON or argparse gives them."""
        frozen: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
        return replace(self, **frozen)

    @cached_property
    def _opening_moves(self) -> list[chess.Move]:
        board = chess.Board()
        words = [word.rpartition(".")[2] for word in (self.opening or "").split()]
        try:
            return [board.push_san(word) for word in words if word]
        except ValueError:
            return []

    def _opens_so(self, batch: GameBatch, games: Array) -> Array:
        if not self._opening_moves:
            wanted = _words(self.opening or "")
            tags = (filter(None, map(game.headers.get, _OPENING_TAGS)) for game in batch.games)
            return np.array([wanted in _words(" ".join(values)) for values in tags])
        matches: Array = games["from_start"] & (games["plies"] >= len(self._opening_moves))
        for at, move in enumerate(self._opening_moves):
            for squares, square in (
                (batch.chunk.from_squares, move.from_square),
                (batch.chunk.to_squares, move.to_square),
            ):
                matches &= squares.take(games["first"] + at, mode="clip") == square
        return matches

    def keeps(self, batch: GameBatch, games: Array) -> Array:  # (G,)
        """Whether each game has a side to learn from. `games` are the batch's records."""
        return np.asarray(self.sides(games, self._opens_so(batch, games) if self.opening else True).any(1))

    def engine_sides(self, games: Array) -> Array:  # (G, 2)
        """Those that are left out for being an engine's."""
        left_out: Array = games["engine"] & (not self.engines and not self.players)
        return left_out

    def sides(self, games: Array, opens_so: Array | bool = True) -> Array:  # (G, 2): White, Black
        """Among games that were prepared with these filters, and so have the opening."""
        keep: Array = np.ones((len(games), 2), bool) & np.reshape(opens_so, (-1, 1))
        for values, low, high in (
            (games["elo"], self.min_elo, self.max_elo),
            (games["plies"][:, None], self.min_plies, self.max_plies),
        ):
            if low is not None:
                keep &= values >= low
            if high is not None:
                keep &= (values >= 0) & (values <= high)
        if self.speeds:
            clocks = zip(games["base_s"].tolist(), games["increment_s"].tolist(), strict=True)
            keep &= np.array([clock[0] >= 0 and TimeControl(*clock).speed in self.speeds for clock in clocks], bool)[
                :, None
            ]
        keep |= games["puzzle"][:, None]
        if self.players:
            keep &= np.isin(games["player"], np.array([player_id(name) for name in self.players], np.uint64))
        keep &= ~self.engine_sides(games)
        if self.since or self.until:
            keep &= self._dated_so(games, keep[:, 0] | keep[:, 1])[:, None]
        return keep

    def _dated_so(self, games: Array, wanted: Array) -> Array:
        """Raises UserError if a game that is otherwise `wanted` could be read as in or as out."""
        year, month, day = games["date"] // 10_000, games["date"] // 100 % 100, games["date"] % 100
        within = self._covers(year, month, day)
        doubtful = wanted & games["date_is_ambiguous"] & (within != self._covers(year, day, month))
        if doubtful.any():
            y, m, d = (part[doubtful][0] for part in (year, month, day))
            raise UserError(
                f"A game is dated {d:02}/{m:02}/{y}, and whether --since and --until keep it depends on which number "
                f"is the month. Write such dates year first, as {y}.{m:02}.{d:02} or {y}.{d:02}.{m:02}, "
                "or filter by whole years."
            )
        dated: Array = within | games["puzzle"]
        return dated

    def _covers(self, year: Array, month: Array, day: Array) -> Array:
        """Whether every day that a date can stand for is in range. An unknown month or day is 0."""
        first = year * 10_000 + month.clip(1) * 100 + day.clip(1)
        last = year * 10_000 + np.where(month, month, 12) * 100 + np.where(day, day, 31)
        covered: Array = (year > 0) & (first >= (self.since or 0)) & (last <= (self.until or last))
        return covered


ALL_GAMES = Filters(engines=True)


def _words(text: str) -> str:
    return text.casefold().replace("-", " ").replace("'", "")
