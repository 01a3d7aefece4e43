"""The settings of a self-play run, which are saved with it. No torch."""

import dataclasses
from dataclasses import dataclass

MIN_GAMES, MAX_GAMES, MAX_NODES = 4, 2048, 100
GAMES_FOR_A_MATCH_GAME = 4
PLIES_IN_A_GAME = 100
PLAYOUTS_FOR_A_DRAW = 3  # training on a position takes about as long as this many playouts, on a CPU


@dataclass(frozen=True, kw_only=True)
class Regime:
    rate: float
    batch: int
    weight_decay: float
    draws: float  # positions trained on, for each one played
    nodes: int  # the least. Until a generation is full, more positions teach more than deeper searches do.
    generations: int  # that a run is fitted to


FROM_NOTHING = Regime(rate=0.004, batch=128, weight_decay=0.05, draws=3, nodes=8, generations=8)
# A trained network has much to forget, and its gains are small: a match can only see those of a long generation.
FROM_A_BUNDLE = Regime(rate=0.0007, batch=256, weight_decay=0, draws=1.25, nodes=4, generations=4)


@dataclass(frozen=True, kw_only=True)
class SelfPlayOptions:
    start: str | None = None  # a bundle; None starts from random weights
    preset: str = "smoke"  # their shape
    minutes: float | None = None  # over all the times that the run is resumed
    generations: int | None = None
    games: int | None = None  # in a generation. This and the next two are fitted to `minutes` if they are None.
    match_games: int | None = None
    nodes: int | None = None
    max_plies: int = 240  # a longer game is cut off
    rate: float | None = None
    seed: int = 0
    device: str | None = None
    threads: int | None = None

    @property
    def regime(self) -> Regime:
        return FROM_A_BUNDLE if self.start else FROM_NOTHING

    def fitted(self, playouts_per_s: float) -> "SelfPlayOptions":
        """With the sizes that were left open filled in, so that several generations fit in the time."""
        regime, nodes, games = self.regime, self.nodes or self.regime.nodes, self.games or MAX_GAMES
        if self.minutes is not None:
            # What a generation may spend on each ply of its games, in playouts. The closing match takes half of one.
            budget = self.minutes * 60 * playouts_per_s / (regime.generations + 0.5) / PLIES_IN_A_GAME
            for_a_node, for_training = 1 + 1 / GAMES_FOR_A_MATCH_GAME, regime.draws * PLAYOUTS_FOR_A_DRAW
            games = self.games or max(MIN_GAMES, min(games, int(budget / (nodes * for_a_node + for_training))))
            nodes = self.nodes or max(nodes, min(MAX_NODES, int((budget / games - for_training) / for_a_node)))
        match_games = self.match_games or max(MIN_GAMES, games // (2 * GAMES_FOR_A_MATCH_GAME) * 2)
        return dataclasses.replace(self, nodes=nodes, games=games, match_games=match_games)
