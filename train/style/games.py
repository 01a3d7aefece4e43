"""The games of several shards with their measured facts and named players, numbered straight through."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from chess_gpt.core.conditions import SITES
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.workers import available_cores
from chess_gpt.style.table import Attribute, StyleTable
from chess_gpt.style.words import words_of
from train.dataset.filters import Filters
from train.dataset.rows import Rows, rows_at
from train.dataset.shards import Shard
from train.dataset.tables import Array, joined, names_of, player_id, records_of
from train.style.facts import Facts, describable, measure
from train.style.players import Player, gather_players, known_players

MOST_GAMES = 1_500_000  # they are held in memory, at about a kilobyte each
GAMES_TO_A_THREAD = 16_384


def _most_from_each(sizes: Sequence[int]) -> int:
    """The most games to take from a shard, so that small ones, which may hold the masters, are taken whole."""
    left = MOST_GAMES
    for taken, size in enumerate(sorted(sizes)):
        if size > (even := left // (len(sizes) - taken)):
            return even
        left -= size
    return MOST_GAMES


class DescribedGames:
    """A seat is one side of one game: 2 * game for White, and one more for Black."""

    def __init__(self, shards: Sequence[Shard], filters: Filters) -> None:
        most = _most_from_each([shard.games for shard in shards])
        tables = (table for shard in shards for table in shard.spread(most))
        self.table = joined(table.filter(describable(records_of(table))) for table in tables)
        if not len(self.table):
            raise UserError("Style needs games of at least 10 plies from the usual start, and these files hold none.")
        pieces = [
            self.table[start : start + GAMES_TO_A_THREAD] for start in range(0, len(self.table), GAMES_TO_A_THREAD)
        ]
        with ThreadPoolExecutor(available_cores()) as pool:  # NumPy lets go of the interpreter lock
            measured = tqdm(pool.map(measure, pieces), "Describing", len(pieces), leave=False, disable=None, delay=2)
            self.facts = Facts(*map(np.concatenate, zip(*measured, strict=True)))
        self.names = names_of(self.table)  # by seat
        games = records_of(self.table)
        self.plies, self.keys = games["plies"].copy(), games["key"].copy()
        self.over_the_board = games["site"] == SITES.index("fide")
        first_copy = np.zeros(len(games), bool)
        first_copy[np.unique(self.keys, return_index=True)[1]] = True
        self.usable: Array = (filters.sides(games) & first_copy[:, None]).ravel()  # by seat

    def spellings(self, seats: Array) -> Counter[str]:
        """The games of each spelling of a name, among the seats marked."""
        counts = Counter(self.names[seat] for seat in np.flatnonzero(seats).tolist())
        return Counter({name: games for name, games in counts.items() if player_id(name)})

    def rows(self, game: Array, ply: Array) -> list[Rows]:
        """The positions, in order, of games in ascending order."""
        return list(rows_at(self.table, game, ply))

    def attribute_of_seat(self, attribute_of_spelling: dict[str, int]) -> Array:
        """Each seat's player, or 0."""
        return np.array([attribute_of_spelling.get(name, 0) for name in self.names], np.int32)


class Roster(NamedTuple):
    players: list[Attribute]  # those known before, then the new ones
    place_of_spelling: dict[str, int]  # in `players`


def _place(player: Player, known: Sequence[Attribute]) -> int | None:
    """Among players known already, the one with this full name."""
    full = " ".join(words_of(player.name))
    return next((place for place, attribute in enumerate(known) if full in attribute.names), None)


def extend_roster(spellings: Counter[str], known: Sequence[Attribute] = ()) -> Roster:
    """Add the players with enough games to those that a model knows."""
    players = list(known)
    places: dict[str, int] = {}
    taken = {name for attribute in known for name in attribute.names}
    for player in known_players(spellings):
        place = _place(player, known)
        if place is None:
            place = len(players)
            players.append(Attribute(key=player.name, names=[name for name in player.names if name not in taken]))
        places |= dict.fromkeys(player.spellings, place)
    return Roster(players, places)


def recognise_players(spellings: Counter[str], table: StyleTable) -> dict[str, int]:
    """The attribute of each spelling that names one of a model's players beyond doubt."""
    attributes: dict[str, int] = {}
    for player in gather_players(spellings):
        *given, surname = words_of(player.name) or [""]
        attribute = table.names["player"].get(" ".join([*given, surname]))
        if not attribute and given and (namesake := table.names["player"].get(surname)):  # "Svidler,P"
            full = " ".join(words_of(table.attribute(namesake).key))
            attribute = (
                namesake if full.startswith(given[0]) and full.endswith(" ".join([*given[1:], surname])) else None
            )
        attributes |= dict.fromkeys(player.spellings, attribute) if attribute else {}
    return attributes
