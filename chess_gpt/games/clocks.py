"""Time controls as PGN has them, and the time that moves took. The twin of site_src/js/rules/clocks.js."""

import math
import re
from functools import lru_cache
from itertools import pairwise
from typing import Any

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


def increments_s(batch: GameBatch) -> NDArray[np.int32]:  # (G, 2)
    """What White and Black gained with each move, going by the clocks: nothing, after going berserk."""
    offsets, gains_s = batch.chunk.move_offsets.tolist(), np.zeros((len(batch.games), 2), np.int32)
    for index in np.flatnonzero(np.logical_or.reduceat(np.isfinite(batch.clocks), offsets[:-1])).tolist():
        info = batch.games[index]
        if info.time_control and info.time_control.increment_s:
            clocks_s = batch.clocks[offsets[index] : offsets[index + 1]].tolist()
            black_first = " b " in (info.fen or "")
            for side, name in enumerate(("White", "Black")):
                if not _went_berserk(info, name, info.time_control, clocks_s[side ^ black_first :: 2]):
                    gains_s[index, side] = info.time_control.increment_s
    return gains_s


def think_times_s(clocks_s: NDArray[np.float32], ply: NDArray[Any], gain_s: NDArray[Any]) -> NDArray[np.float32]:
    """The seconds that each ply of some games took. NaN where unknown, as for each side's first."""
    spent_s = np.roll(clocks_s, 2) - clocks_s + gain_s.astype(np.float32)
    return np.where(ply >= 2, spent_s.clip(0), np.float32(np.nan))


def _went_berserk(info: GameInfo, side: str, control: TimeControl, clocks_s: list[float]) -> bool:
    """And so had no increment. Lichess's newer exports have a tag for it, and in the others the clocks tell."""
    if info.headers.get(f"{side}Berserk") == "true":
        return True
    if info.site != "lichess" or not clocks_s:
        return False
    if control.base_s >= HALVED_FROM_INCREMENTS * control.increment_s:
        return clocks_s[0] <= math.ceil(control.base_s / 2)
    return len(clocks_s) >= MOVES_WITHOUT_GAIN and all(after <= before for before, after in pairwise(clocks_s))
