"""Time controls as PGN has them, and the time that moves took. The twin of site_src/js/rules/clocks.js."""

import math
import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.conditions import TimeControl
from chess_gpt.games.batch import GameBatch, GameInfo

# The first period, any later ones, and an increment or a delay: +30, ;inc30, d5, d/5, +5d.
_SECONDS = re.compile(r"(?:\d+/)?(\d{1,5})(?:(?:\+|[+;,]?d/?)(\d{1,4})d?)?(?::.*)?")
# US Chess writes minutes: G/90;d5, or 40/120,SD/30;+30.
_MINUTES = re.compile(
    r"(?:g/?|\d+/(?=.*(?:sd|g)/))(\d{1,3})(?:[;,]?(?:sd|g|\d+)/\d+)*(?:[;,]?(?:\+|inc|d)/?(\d{1,3})d?)?"
)
HALVED_FROM_INCREMENTS = 40  # Lichess halves a berserk player's time only if it lasts as long as this many increments.
MOVES_WITHOUT_GAIN = 10


@lru_cache(maxsize=1024)
def parse_time_control(text: str, *, over_the_board: bool) -> TimeControl | None:
    """Of several periods, the first. A delay counts as an increment. Correspondence (`-`, `1/86400`) has no clock.

    Over the board, people also write minutes, as in 90+30.
    """
    plain = text.replace(" ", "").lower()
    minutes = _MINUTES.fullmatch(plain)
    found = minutes or _SECONDS.fullmatch(plain)
    if not found or plain.startswith("1/"):
        return None
    base, increment_s = int(found[1]), int(found[2] or 0)
    in_minutes = minutes or (over_the_board and (base < 30 or (base <= 150 and increment_s >= 5)))
    return TimeControl(60 * base if in_minutes else base, increment_s) if base or increment_s else None


def think_times_s(batch: GameBatch) -> NDArray[np.float32]:
    """The seconds that each ply took. NaN where unknown, as for each side's first."""
    starts = batch.chunk.move_offsets[:-1]
    spent_s = np.roll(batch.clocks, 2) - batch.clocks
    for index in np.flatnonzero(np.logical_or.reduceat(np.isfinite(batch.clocks), starts)).tolist():
        game, plies = batch.games[index], batch.plies(index)
        sides = ("Black", "White") if " b " in (game.fen or "") else ("White", "Black")
        for first, side in enumerate(sides, plies.start):
            own = slice(first, plies.stop, 2)
            spent_s[own] += _increment_s(game, side, batch.clocks[own])
        spent_s[plies][:2] = np.nan
    return spent_s.clip(0)


def _increment_s(game: GameInfo, side: str, clocks_s: NDArray[np.float32]) -> int:
    """A berserk player has none. Lichess's newer exports have a tag for that, and in the others the clocks tell."""
    base_s, increment_s = game.time_control or (0, 0)
    if not increment_s or not len(clocks_s) or game.headers.get(f"{side}Berserk") == "true":
        return 0
    if base_s >= HALVED_FROM_INCREMENTS * increment_s:
        berserk = clocks_s[0] <= math.ceil(base_s / 2)
    else:
        berserk = len(clocks_s) >= MOVES_WITHOUT_GAIN and (np.diff(clocks_s) <= 0).all()
    return 0 if berserk and game.site == "lichess" else increment_s
