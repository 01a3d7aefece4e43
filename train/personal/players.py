"""One person's games: finding their names, and putting the games in order."""

import difflib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import chess
import numpy as np

from chess_gpt.core.conditions import SITES, TimeControl
from chess_gpt.core.errors import UserError
from chess_gpt.games.batch import replay
from chess_gpt.games.names import name_key
from chess_gpt.games.report import quoted
from chess_gpt.play.imitation import BOOK_ENDS, OwnGame
from train.dataset.filters import ALL_GAMES, Filters
from train.dataset.mixture import Drawn, Weighted
from train.dataset.rows import GAMES_AT_ONCE
from train.dataset.shards import Shard
from train.dataset.tables import RESULTS, SIDES, Array, Table, by_ply, joined, moves_of, names_of, player_id, records_of

MIN_GAMES = 10
HELD_SHARE, MAX_TEST_GAMES, MAX_VALIDATION_GAMES = 0.1, 1000, 200
OWNER_SHARE = 0.9
SUGGESTIONS = 5


def count_names(shards: Sequence[Shard]) -> Counter[str]:
    names = Counter(name for shard in shards for table in shard.chunks(SIDES) for name in names_of(table))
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


def _own_game(record: Array, white: bool, moves: Array, clocks_s: Array, mate: bool) -> OwnGame:
    followed = moves[: max(BOOK_ENDS) if record["from_start"] else 0].tolist()
    elos = [elo if elo > 0 else None for elo in record["elo"].tolist()]
    site, base_s, increment_s, result = record[["site", "base_s", "increment_s", "result"]].tolist()
    lost_on_the_board = result == RESULTS.index("0-1" if white else "1-0") and (
        mate or not record["ended_off_the_board"]
    )
    return OwnGame(
        color=white,
        moves=[chess.Move(source, target, piece + 1 if piece else None) for source, target, _, piece in followed],
        elo=elos[not white],
        opponent_elo=elos[white],
        site=SITES[site] if site >= 0 else None,
        time_control=TimeControl(base_s, increment_s) if base_s >= 0 else None,
        clocks_s=clocks_s[int(white == record["black_first"]) :: 2].tolist(),
        resigned=not mate if lost_on_the_board else None,
    )


@dataclass(frozen=True)
class PlayerGames:
    """G games, oldest first."""

    table: Table
    sides: Array  # (G, 2) whether the player has White, and Black

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, at: slice | Array) -> "PlayerGames":
        return PlayerGames(self.table.take(np.arange(len(self))[at]), self.sides[at])

    def own_games(self) -> list[OwnGame]:
        """As far as a book can follow them."""
        games = []
        for start in range(0, len(self), GAMES_AT_ONCE):
            table = self.table[start : start + GAMES_AT_ONCE]
            chunk = replay(table["fen"].to_pylist(), table["moves"].to_pylist())
            moves, clocks_s = moves_of(chunk), by_ply(table, "clocks")
            for record, sides, mate in zip(records_of(table), self.sides[start:], chunk.is_checkmate, strict=False):
                plies = slice(record["first"], record["first"] + record["plies"])
                games.append(_own_game(record, bool(sides[0]), moves[plies], clocks_s[plies], mate))
        return games

    def weighted(self) -> Weighted:
        """The player's moves, for training."""
        return Weighted(self.table, self.sides.astype(float))

    def positions(self) -> Drawn:
        """Every one in which the player moved, for measuring."""
        records = records_of(self.table)
        game = np.repeat(np.arange(len(self)), records["plies"])
        ply = np.arange(len(game)) - records["first"][game]
        theirs = self.sides[game, (ply + records["black_first"][game]) % 2]
        return Drawn(self.table, game[theirs], ply[theirs])


def player_games(shards: Sequence[Shard], filters: Filters) -> PlayerGames:
    """The games of `filters.players`, each once: by date, else in the files' order. Undated games count as oldest."""
    table = joined(
        table.filter(filters.sides(records_of(table)).any(1)) for shard in shards for table in shard.chunks()
    )
    records = records_of(table)
    sides, order = filters.sides(records), np.sort(np.unique(records["key"], return_index=True)[1])
    moved = sides[np.arange(len(sides)), records["black_first"].astype(int)] | (records["plies"] > 1)
    order = order[moved[order]]
    return PlayerGames(table, sides)[order[np.argsort(records["date"][order], kind="stable")]]


def find_player(prepare: Callable[[Filters], list[Shard]], filters: Filters) -> tuple[str, PlayerGames]:
    """The name and the games of `filters.players`, or else of whoever played nearly all of the games.

    `prepare` gives the shards of the games that pass some filters.
    """
    shards = prepare(filters)
    names = count_names(shards)
    if not (filters.players and set(map(name_key, filters.players)) <= set(map(name_key, names))):
        everyone = shards if replace(filters, engines=True) == ALL_GAMES else prepare(ALL_GAMES)
        names = count_names(everyone)  # which tell a wrong name from tight filters
    asked = filters.players or [find_owner(names, sum(shard.games for shard in everyone))]
    spellings = find_names(asked, names)
    return spellings[0], player_games(shards, replace(filters, players=spellings))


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
