"""Keeps a PGN file up to date with an account's games.

New games gather in `FILE.part`, and join the file only when none is missing. The games' own tags say what has
been fetched. `watchlist.py` holds the only other state, and losing that costs nothing but time.
"""

import io
import json
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Never, TypeVar

from tqdm import tqdm

from chess_gpt.core.errors import UserError
from chess_gpt.core.outputs import check_outputs, claim_outputs
from chess_gpt.games.fetch.client import DROPPED, TRIES, Client, NotFoundError
from chess_gpt.games.fetch.services import SERVICES, Account
from chess_gpt.games.fetch.watchlist import Watchlist
from chess_gpt.games.packing import check_packable, read_packed, write_packed
from chess_gpt.games.sections import split_sections
from chess_gpt.games.tags import is_practice

_GAME_END = re.compile(rb"(?:1-0|0-1|1/2-1/2|\*)\n\n")
_PGN_START = re.compile(r'\s*(?:[%;].*\n\s*)*\[ *\w+\s*"')
_BLOCK = 1 << 20

T = TypeVar("T")


@dataclass(frozen=True)
class Fetched:
    path: Path
    new: int
    total: int


def account_file(service: str, user: str) -> Path:
    """Return where an account's games go unless the user says otherwise."""
    return Path("games") / f"{service}-{user.lower()}.pgn"


def fetch_account(client: Client, service: str, user: str, path: Path, most: int | None = None) -> Fetched:
    """Add the games played since the file's newest, then older ones until it holds `most`, or all."""
    part = path.with_name(f"{path.name}.part")
    with claim_outputs([path], _is_utf8_pgn):
        check_outputs([part], lambda _: _starts_with_game_of(part, service, user))
        check_packable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        resumed = 0
        if part.exists():  # Finish the download that was cut off, and then look for games played since.
            _drop_cut_game(part)
            resumed = _update(client, service, user, path, part, most).new
        fetched = _update(client, service, user, path, part, most)
    return Fetched(path, resumed + fetched.new, fetched.total)


def _update(client: Client, service: str, user: str, path: Path, part: Path, most: int | None) -> Fetched:
    old = dict(_index(path, service, user))
    here = old | dict(_index(part, service, user))
    newest_s, watchlist = max(old.values(), default=None), Watchlist(path, service, user)
    watched = watchlist.read(newest_s) if here else set()
    with tqdm(desc=f"{user} on {service}", unit=" games", disable=None) as progress:
        download = _Download(SERVICES[service](client, user), client, part, here, progress)
        try:
            # Asked first, so that a game which ends during the download is on one list or the other.
            unfinished = download.retrying(download.account.unfinished)
            if watched is not None:
                watchlist.write(newest_s, watched | unfinished)
            if newest_s:
                download.walk_back(newest_s, None)
            download.fill_gaps(None if watched is None else watched - unfinished)
            download.walk_back(None, most)
        except NotFoundError as error:
            if not here:
                watchlist.remove()
            raise UserError(f"{service} has no account named {user}, or it is closed. Check the spelling.") from error
        finally:
            if watched is not None and download.account.withheld:  # A download that resumes will be past them.
                watchlist.write(newest_s, watched | unfinished | download.account.withheld)
    if not download.times:
        watchlist.remove()
        raise UserError(f"{user} has no finished games of standard chess on {service}. Play some, or check the name.")
    if len(download.times) > len(old):
        _join(path, part)
    part.unlink(missing_ok=True)
    watchlist.write(max(download.times.values()), unfinished | download.account.withheld)
    return Fetched(path, len(download.times) - len(old), len(download.times))


@dataclass
class _Download:
    account: Account
    client: Client
    part: Path
    times: dict[str, int]  # When each game in the file or its part was played, by its address.
    progress: "tqdm[Never]"
    reached_s: int | None = None  # How far back the walk in hand has come.

    def walk_back(self, since_s: int | None, most: int | None) -> None:
        """Fetch games back to `since_s`, carrying on below the oldest after it that is already here."""
        self._walk(since_s, min((time for time in self.times.values() if time > (since_s or 0)), default=None), most)

    def fill_gaps(self, ended: set[int] | None) -> None:
        """Fetch the games that lie among those here, but ended later: those begun at these times, or at any."""
        oldest_s, newest_s = min(self.times.values(), default=0), max(self.times.values(), default=0)
        if ended is None:
            self.progress.write("Checking, this once, that the file lacks no earlier game.", file=sys.stderr)
            self._walk(oldest_s, newest_s, None)
        # A game beyond either end is left to `walk_back`, which would take it for the place to carry on from.
        for start_s in sorted(ended or ()):
            if oldest_s <= start_s <= newest_s:
                self._walk(start_s, start_s, None)

    def retrying(self, attempt: Callable[[], T]) -> T:
        """Try again when the connection drops, for as long as the tries get further."""
        failures = 0
        while True:
            before = self.reached_s
            try:
                return attempt()
            except (*DROPPED, json.JSONDecodeError, UnicodeDecodeError) as error:
                failures = failures + 1 if self.reached_s == before else 1
                if failures == TRIES:
                    raise UserError(
                        "The connection keeps dropping. Run the command again to go on from where it stopped."
                    ) from error
                self.client.pause("The connection dropped", 2**failures)
            except (KeyError, TypeError) as error:
                raise UserError(f"The service's answer is not in its documented form ({error}).") from error

    def _walk(self, since_s: int | None, until_s: int | None, most: int | None) -> None:
        self.reached_s = until_s
        if most is None or len(self.times) < most:
            self.retrying(partial(self._keep, since_s, most))

    def _keep(self, since_s: int | None, most: int | None) -> None:
        # One more than is needed, since the game at `reached_s` comes again.
        for pgn in self.account.games(since_s, self.reached_s, most and most - len(self.times) + 1):
            tags = next(split_sections([pgn])).tags
            identity = _identify(tags)
            if identity is None:
                continue
            game, time_s = identity
            self.reached_s = min(time_s, self.reached_s or time_s)
            if game in self.times or is_practice(tags):
                continue
            with self.part.open("ab") as file:
                file.write(pgn.strip().encode() + b"\n\n")
            self.times[game] = time_s
            self.progress.update()
            if len(self.times) == most:
                return


def _identify(tags: dict[str, str]) -> tuple[str, int] | None:
    """A game's address, and the time that its service files it under: the end for Chess.com, else the start."""
    prefix = "End" if "EndDate" in tags and "EndTime" in tags else "UTC"
    date = tags.get(f"{prefix}Date") or tags.get("Date")
    try:
        played = datetime.strptime(f"{date} {tags.get(f'{prefix}Time', '00:00:00')[:8]}", "%Y.%m.%d %H:%M:%S")
    except ValueError:
        return None
    return tags.get("Link") or tags.get("Site", ""), int(played.replace(tzinfo=UTC).timestamp())


def _blocks(path: Path) -> Iterator[str]:
    if path.exists() and path.stat().st_size:
        with read_packed(path) as file:
            yield from iter(partial(io.TextIOWrapper(file, "utf-8-sig").read, _BLOCK), "")


def _is_utf8_pgn(path: Path) -> bool:
    """Whether games can be added to the file without spoiling what it holds."""
    try:
        blocks = _blocks(path)
        first = next(blocks, "")
        return bool(_PGN_START.match(first)) and not any("\0" in block for block in chain([first], blocks))
    except (UserError, UnicodeDecodeError):
        return False


def _starts_with_game_of(part: Path, service: str, user: str) -> bool:
    with part.open(encoding="utf-8", errors="replace") as file:
        return any(_fetched_as(first.tags, service, user) for first in islice(split_sections([file.read(_BLOCK)]), 1))


def _fetched_as(tags: dict[str, str], service: str, user: str) -> tuple[str, int] | None:
    """Other games that the user keeps in the file say nothing of what has been fetched."""
    players, identity = (tags.get("White", "").lower(), tags.get("Black", "").lower()), _identify(tags)
    if identity is None or not identity[0].startswith("http") or user.lower() not in players:
        return None
    return identity if service == ("chess.com" if "chess.com/" in identity[0] else "lichess") else None


def _index(path: Path, service: str, user: str) -> Iterator[tuple[str, int]]:
    return filter(None, (_fetched_as(section.tags, service, user) for section in split_sections(_blocks(path))))


def _drop_cut_game(part: Path) -> None:
    with part.open("rb+") as file:
        start = file.seek(max(0, part.stat().st_size - _BLOCK))
        file.truncate(start + max((end.end() for end in _GAME_END.finditer(file.read())), default=0))


def _join(path: Path, part: Path) -> None:
    with write_packed(path) as whole:
        if path.exists() and path.stat().st_size:
            with read_packed(path) as old:
                shutil.copyfileobj(old, whole)
            whole.write(b"\n")
        with part.open("rb") as new:
            shutil.copyfileobj(new, whole)
