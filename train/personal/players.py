"""One person's games: finding their names, and putting the games in order."""

import difflib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import chess
import numpy as np

from chess_gpt.core.conditions import SITES, TimeControl
from chess_gpt.core.errors import UserError
from chess_gpt.games.names import name_key
from chess_gpt.games.report import quoted
from chess_gpt.play.imitation import BOOK_ENDS, OwnGame
from train.dataset.filters import Filters
from train.dataset.mixture import Mixture, Rows
from train.dataset.rows import Array, player_id
from train.dataset.shards import Shard

MIN_GAMES = 10
HELD_SHARE, MAX_TEST_GAMES, MAX_VALIDATION_GAMES = 0.1, 1000, 200
OWNER_SHARE = 0.9
SUGGESTIONS = 5


def count_names(shards: Sequence[Shard]) -> Counter[str]:
    names = Counter(name for shard in shards for text in shard.texts() for name in (text.white, text.black))
    return Counter({name: games for name, games in names.items() if player_id(name)})


def find_names(asked: Sequence[str], names: Counter[str]) -> tuple[str, ...]:
    """Return every spelling in `names` of the players asked for, or raise UserError with the likeliest names."""
    keys = {name: name_key(name) for name, _ in names.most_common()}
    found: list[str] = []
    for wanted in asked:
        form = name_key(wanted)
        spellings = [name for name, key in keys.items() if key == form]
        if not spellings:
            raise UserError(f"Nobody in these games is named {quoted(wanted)}. {_suggest(form, keys, names)}")
        found += spellings
    return tuple(dict.fromkeys(found))


def find_owner(names: Counter[str], games: int) -> str:
    """The one person who played nearly all of the games. Raises UserError if there is none."""
    people: Counter[str] = Counter()
    for name, count in names.items():
        people[name_key(name)] += count
    (owner, most), (_, second), *_ = [*people.most_common(2), ("", 0), ("", 0)]
    if most < OWNER_SHARE * games or most == second:
        raise UserError("These are not one player's games. To choose a player: chess-gpt clone FILE --player NAME")
    return owner


def _suggest(wanted: str, keys: dict[str, str], names: Counter[str]) -> str:
    if not names:
        return "They have no White and Black tags: add those, or leave out --player."
    close = difflib.get_close_matches(wanted, keys.values(), SUGGESTIONS)
    alike = [name for name, key in keys.items() if key in close or wanted in key][: SUGGESTIONS - 1]
    likeliest = list(dict.fromkeys([*alike, *keys]))[:SUGGESTIONS]
    return "The likeliest are: " + ", ".join(f"{quoted(name)} ({names[name]:,} games)" for name in likeliest) + "."


@dataclass(frozen=True)
class PlayerGames:
    """G games, oldest first."""

    shards: Sequence[Shard]
    shard: Array  # (G,) which shard each is in
    game: Array  # (G,) and where
    sides: Array  # (G, 2) whether the player has White, and Black
    records: Array  # (G,) of `rows.GAME`

    def __len__(self) -> int:
        return len(self.game)

    def __getitem__(self, at: slice | Array) -> "PlayerGames":
        return replace(self, shard=self.shard[at], game=self.game[at], sides=self.sides[at], records=self.records[at])

    def own_games(self) -> list[OwnGame]:
        """As far as a book can follow them."""
        games = []
        for shard, sides, record in zip(self.shard.tolist(), self.sides, self.records, strict=True):
            plies = min(int(record["plies"]), max(BOOK_ENDS)) if record["from_start"] else 0
            rows = self.shards[shard].moves[record["first"] : record["first"] + plies].tolist()
            elos = [elo if elo > 0 else None for elo in record["elo"].tolist()]
            site, base_s, increment_s = record[["site", "base_s", "increment_s"]].tolist()
            white = bool(sides[0])
            games.append(
                OwnGame(
                    color=white,
                    moves=[
                        chess.Move(source, target, piece + 1 if piece else None) for source, target, _, piece in rows
                    ],
                    elo=elos[not white],
                    opponent_elo=elos[white],
                    site=SITES[site] if site >= 0 else None,
                    time_control=TimeControl(base_s, increment_s) if base_s >= 0 else None,
                )
            )
        return games

    def mixture(self) -> Mixture:
        """The player's moves, for training."""
        weights = [np.zeros((len(shard.games), 2), bool) for shard in self.shards]
        for index, weight in enumerate(weights):
            weight[self.game[self.shard == index]] = self.sides[self.shard == index]
        return Mixture(self.shards, weights)

    def rows(self) -> list[Rows]:
        """Every position in which the player moved, for measuring."""
        owner = np.repeat(np.arange(len(self)), self.records["plies"])
        ply = np.concatenate([np.arange(plies) for plies in self.records["plies"]])
        theirs = self.sides[owner, (ply + self.records["black_first"][owner]) % 2]
        wanted = [theirs & (self.shard[owner] == index) for index in range(len(self.shards))]
        return [
            Rows(shard, self.game[owner[at]], ply[at])
            for shard, at in zip(self.shards, wanted, strict=True)
            if at.any()
        ]


def player_games(shards: Sequence[Shard], filters: Filters) -> PlayerGames:
    """The games of `filters.players`, each once: by date, else in the files' order. Undated games count as oldest."""
    columns = []
    for index, shard in enumerate(shards):
        sides = filters.sides(shard, shard.games, list(shard.texts()) if filters.opening else [])
        (game,) = np.nonzero(sides.any(1))
        columns.append((np.full(len(game), index), game, sides[game], shard.games[game]))
    games = PlayerGames(shards, *map(np.concatenate, zip(*columns, strict=True)))
    games = games[np.sort(np.unique(games.records["key"], return_index=True)[1])]
    moved = games.sides[np.arange(len(games)), games.records["black_first"].astype(int)] | (games.records["plies"] > 1)
    games = games[moved]
    return games[np.argsort(games.records["date"], kind="stable")]


class Split(NamedTuple):
    learning: PlayerGames
    stopping: PlayerGames  # decide when to stop
    held_back: PlayerGames  # the latest; decide nothing, so that the figures on them are fair


def split_games(games: PlayerGames) -> Split:
    if len(games) < MIN_GAMES:
        raise UserError(
            f"The player has only {len(games)} different games here that pass the filters. "
            f"Training needs at least {MIN_GAMES}, and is better with 200 or more. "
            "`clone --no-training` takes any number."
        )
    share = round(len(games) * HELD_SHARE)
    end = len(games) - min(share, MAX_TEST_GAMES)
    start = end - min(share, MAX_VALIDATION_GAMES)
    return Split(games[:start], games[start:end], games[end:])
