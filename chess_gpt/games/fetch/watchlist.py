"""Remembers which games were in progress at a fetch, in a hidden file beside the PGN.

Lichess files a game under its start, so once it ends a correspondence game turns up among games fetched long ago.
A month that Chess.com would not send is remembered in the same way.
"""

import json
from pathlib import Path

from chess_gpt.core.files import remove_file, write_json

FORMAT = 1


class Watchlist:
    def __init__(self, games: Path, service: str, user: str) -> None:
        self._path = games.with_name(f".{games.name}.{service}-{user.lower()}.unfinished")

    def read(self, newest_s: int | None) -> set[int] | None:
        """Return when the games began, or None if there is no list for a file whose newest game is at `newest_s`."""
        try:
            saved = json.loads(self._path.read_bytes())
            fits = (saved["format"], saved["newest_s"]) == (FORMAT, newest_s)
            return set(map(int, saved["starts_s"])) if fits else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def write(self, newest_s: int | None, starts_s: set[int]) -> None:
        write_json(self._path, {"format": FORMAT, "newest_s": newest_s, "starts_s": sorted(starts_s)})

    def remove(self) -> None:
        remove_file(self._path)
