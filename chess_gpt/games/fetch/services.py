"""Each service's way of listing one account's games, newest first."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any, Protocol

import berserk
from tqdm import tqdm

from chess_gpt.games.fetch.client import Client, GoneError, NotFoundError, address

_LICHESS_STANDARD = {"standard", "fromPosition"}
# Lichess's PGN says "Time forfeit" both when a flag fell and when a player left. Its status tells which.
_LICHESS_ENDINGS = {"outoftime": "Lost on time", "timeout": "Abandoned"}


class Account(Protocol):
    withheld: set[int]  # Times whose games the service would not send, but may another day.

    def games(self, since_s: int | None, until_s: int | None, most: int | None) -> Iterator[str]:
        """Yield the PGN of the games between two Unix times, and perhaps some beyond. About `most` will be taken."""

    def unfinished(self) -> set[int]:
        """Return the past times under which games that are still in progress will be filed."""


class LichessAccount:
    """Asks with no filter, not even `perfType` for the variant.

    A filter makes Lichess answer from its search index, which is capped, and sorted by last move and not by start.
    """

    def __init__(self, client: Client, user: str) -> None:
        self.withheld: set[int] = set()
        if token := os.environ.get("LICHESS_TOKEN", "").strip():
            client.headers["Authorization"] = f"Bearer {token}"
        games = berserk.clients.Games(client, address("LICHESS"))
        # JSON, because a line that is cut short does not parse, where a cut PGN would.
        self._export: Callable[..., Iterator[Any]] = partial(games.export_by_player, user, as_pgn=False)

    def games(self, since_s: int | None, until_s: int | None, most: int | None) -> Iterator[str]:
        since_ms, until_ms = since_s and since_s * 1000, until_s and (until_s + 1) * 1000
        while True:
            sent = 0
            for game in self._export(
                since=since_ms, until=until_ms, max=most, pgn_in_json=True, clocks=True, evals=True, opening=True
            ):
                sent, until_ms = sent + 1, round(game["createdAt"].timestamp() * 1000) + 1
                if game["variant"] in _LICHESS_STANDARD:
                    ending = _LICHESS_ENDINGS.get(game["status"], "Time forfeit")
                    yield game["pgn"].replace('[Termination "Time forfeit"]', f'[Termination "{ending}"]')
            if most is None or sent < most:
                return
            most *= 2  # Variants took up some of the number asked for.

    def unfinished(self) -> set[int]:
        games = self._export(ongoing=True, finished=False, moves=False)
        return {int(game["createdAt"].timestamp()) for game in games}


class ChessComAccount:
    def __init__(self, client: Client, user: str) -> None:
        self._client = client
        self._url = f"{address('CHESS_COM')}/pub/player/{user.lower()}/games"
        self._months: list[str] | None = None
        self.withheld: set[int] = set()

    def games(self, since_s: int | None, until_s: int | None, most: int | None) -> Iterator[str]:
        if self._months is None:
            archives = self._client.get(f"{self._url}/archives").json()["archives"]
            self._months = re.findall(r"\d{4}/\d\d$", "\n".join(archives), re.MULTILINE)
        first, last = _month(since_s) if since_s else "", _month(until_s) if until_s else "9999"
        for month in sorted((month for month in self._months if first <= month <= last), reverse=True):
            try:
                games = self._client.get(f"{self._url}/{month}").json()["games"]
            except NotFoundError as error:
                self._months.remove(month)
                self._pass_over(month, for_good=isinstance(error, GoneError))
                continue
            for game in sorted(games, key=lambda game: -game["end_time"]):
                if game.get("rules") == "chess" and game.get("pgn"):
                    yield game["pgn"]

    def unfinished(self) -> set[int]:
        return set()  # It files a game under its end.

    def _pass_over(self, month: str, *, for_good: bool) -> None:
        again = "" if for_good else " The next fetch will ask again."
        tqdm.write(
            f"Chess.com lists games for {month} but will not send them, so they are left out.{again}", sys.stderr
        )
        if not for_good:
            year, number = map(int, month.split("/"))
            self.withheld.add(int(datetime(year + number // 12, number % 12 + 1, 1, tzinfo=UTC).timestamp()) - 1)


def _month(time_s: int) -> str:
    return datetime.fromtimestamp(time_s, UTC).strftime("%Y/%m")


SERVICES: dict[str, type[LichessAccount] | type[ChessComAccount]] = {
    "lichess": LichessAccount,
    "chess.com": ChessComAccount,
}
