"""What a model may be told about a game, besides its moves."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

Site = Literal["lichess", "chess.com", "fide"]
Winner = Literal["mover", "draw", "opponent"]
Speed = Literal["bullet", "blitz", "rapid", "classical"]
SITES: tuple[Site, ...] = get_args(Site)
WINNERS: tuple[Winner, ...] = get_args(Winner)
SPEEDS: tuple[Speed, ...] = get_args(Speed)

# Puzzle solutions are taught as the moves of a player above nearly all people, so as not to bend how people play.
PUZZLE_ELO = 3200


class TimeControl(NamedTuple):
    base_s: int
    increment_s: int = 0

    @classmethod
    def parse(cls, text: str) -> "TimeControl | None":
        """Read `600+5` or `600`. Anything else, such as PGN's `-`, `?` or `1/86400`, is None."""
        match = re.fullmatch(r"(\d{1,6})(?:\+(\d{1,4}))?", text.strip(), re.ASCII)
        return cls(int(match[1]), int(match[2] or 0)) if match else None

    @property
    def speed(self) -> Speed:
        """Lichess's classes, by the time that 40 moves may take."""
        duration_s = self.base_s + 40 * self.increment_s
        return SPEEDS[sum(duration_s >= limit_s for limit_s in (180, 480, 1500))]

    def __str__(self) -> str:
        return f"{self.base_s}+{self.increment_s}"


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """Each may be None, for unknown. Ratings are on Lichess's scale, wherever the game is played."""

    mover_elo: float | None = None
    opponent_elo: float | None = None
    site: Site | None = None
    time_control: TimeControl | None = None
    clock_s: float | None = None  # the mover's remaining time
    winner: Winner | None = None  # the value heads mean nothing when this is given
    style: str | None = None  # a sentence, which a bundle with style layers reads
    guided: bool = False  # exaggerates the style, as in play; otherwise the policy is that of people so described


class Column(NamedTuple):
    """One number of the network's `conditions` input."""

    read: Callable[[Conditions], float | None]
    hidden_share: float  # how often training hides it, so that the network works without it
    needs: str | None = None  # it is also hidden whenever this earlier column is


UNKNOWN = -1
# A bundle's manifest names the columns that its graph takes, so one can be added here without harm to older bundles.
COLUMNS = {
    "mover_elo": Column(lambda given: given.mover_elo, 0.05),
    "opponent_elo": Column(lambda given: given.opponent_elo, 0.12, needs="mover_elo"),
    "site": Column(lambda given: given.site and SITES.index(given.site), 0.2),
    "base_s": Column(lambda given: given.time_control and given.time_control.base_s, 0.12),
    "increment_s": Column(lambda given: given.time_control and given.time_control.increment_s, 0, needs="base_s"),
    "clock_s": Column(lambda given: given.clock_s and max(given.clock_s, 0), 0.4),
    "winner": Column(lambda given: given.winner and WINNERS.index(given.winner), 0.85),
}


def column_indices(*names: str) -> list[int]:
    return [list(COLUMNS).index(name) for name in names]


def condition_row(conditions: Conditions, names: Iterable[str] = COLUMNS) -> list[float]:
    """A column from a later release is unknown, which every network is trained to bear."""
    values = (COLUMNS[name].read(conditions) if name in COLUMNS else None for name in names)
    return [UNKNOWN if value is None else value for value in values]
