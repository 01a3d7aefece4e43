"""What a pile of games holds, for choosing filters and a player."""

from collections import Counter

import numpy as np

from chess_gpt.games.batch import GameBatch
from chess_gpt.games.report import quoted

_MAX_NAMES = 100_000


class Summary:
    """Counts over batches, in bounded memory."""

    def __init__(self) -> None:
        self._having: Counter[str] = Counter()
        self._speeds: Counter[str] = Counter()
        self._players: Counter[str] = Counter()
        self._engines: Counter[str] = Counter()

    def add(self, batch: GameBatch) -> None:
        starts = batch.chunk.move_offsets[:-1]
        self._having["ratings"] += sum(bool(game.white_elo or game.black_elo) for game in batch.games)
        for name, values in (("evals", batch.scores), ("clocks", batch.clocks)):
            self._having[name] += int(np.logical_or.reduceat(~np.isnan(values), starts).sum())
        self._speeds.update(game.time_control.speed for game in batch.games if game.time_control)
        self._players.update(name for game in batch.games for name in (game.white, game.black) if name.strip("?"))
        for game in batch.games:
            if game.white_is_engine:
                self._engines[game.white] += 1
            if game.black_is_engine:
                self._engines[game.black] += 1
        if len(self._players) > _MAX_NAMES:
            self._players = Counter(dict(self._players.most_common(_MAX_NAMES // 2)))

    def lines(self) -> list[str]:
        rows = {
            "Games with": list(self._having.items()),
            "Speeds": self._speeds.most_common(),
            "Most games": [(quoted(name), games) for name, games in self._players.most_common(5)],
            "Engines, whose moves training leaves out": [
                (quoted(name), games) for name, games in self._engines.most_common(5)
            ],
        }
        return [
            f"{title}: " + ", ".join(f"{name} {count:,}" for name, count in counts)
            for title, counts in rows.items()
            if counts
        ]
