"""Downloads from Lichess's open database: a month of games, or its start, and the puzzles."""

import io
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from itertools import islice
from pathlib import Path

import requests
import zstandard
from tqdm import tqdm

from chess_gpt.core.errors import UserError
from chess_gpt.games.balance import balanced, stratum_of
from chess_gpt.games.clocks import parse_time_control
from chess_gpt.games.fetch.client import DROPPED, TRIES, Client, NotFoundError, address
from chess_gpt.games.packing import write_packed
from chess_gpt.games.sources import ZSTD_MAGIC, ZstdReader
from chess_gpt.games.tags import parse_rating

BLOCK_BYTES = 1 << 16
_BALANCED_TAGS = re.compile(rb'\[(WhiteElo|BlackElo|TimeControl) "(.*)"')


def _month(month: str) -> tuple[str, str]:
    """Its address, and what to say if there is nothing there."""
    url = f"{address('DATABASE')}/standard/lichess_db_standard_rated_{month}.pgn.zst"
    return url, f"Lichess has no games for {month}. Its months run from 2013-01 to the last that is over."


def _games(stream: io.BufferedReader) -> Iterator[bytes]:
    """Lichess begins each with this tag."""
    text = b""
    while block := stream.read1(BLOCK_BYTES):
        text, start = text + block, 0
        while end := text.find(b"\n[Event ", start) + 1:
            yield text[start:end]
            start = end
        text = text[start:]
    if text.startswith(b"[Event "):
        yield text


def _stratum(game: bytes) -> int:
    tags = {name: value.decode(errors="replace") for name, value in _BALANCED_TAGS.findall(game.partition(b"\n\n")[0])}
    elos = (parse_rating(tags.get(name, "")) for name in (b"WhiteElo", b"BlackElo"))
    return stratum_of(parse_time_control(tags.get(b"TimeControl", ""), over_the_board=False), *elos)


def fetch_month(client: Client, month: str, most: int | None, path: Path, *, balance: bool = False) -> int:
    """Write a month's first games, downloading no more than they take, and return how many there were."""
    url, missing = _month(month)
    written = 0
    with _unpacked(client, url, missing) as (stream, _), write_packed(path) as file:
        games = _games(stream)
        games = balanced((_stratum(game), game) for game in games) if balance else games
        for game in tqdm(islice(games, most), desc=month, total=most, unit=" games", disable=None):
            file.write(game)
            written += 1
        if not written:
            raise UserError(missing)
    return written


def fetch_whole_month(client: Client, month: str, path: Path) -> int:
    """Write Lichess's own file, and return its size. A download that stops goes on from a hidden file beside it."""
    url, missing = _month(month)
    with _downloading(client, url, missing, "Run the command again, and it goes on from there") as download:
        part = path.with_name(f".{path.name}.{zlib.crc32(repr((url, download.version)).encode()):08x}.part")
        had = part.stat().st_size if part.exists() else 0
        if had != download.size and not (had and download.skip_to(had)):
            had = 0
        if download.size and download.size - had > (free := shutil.disk_usage(path.parent).free):
            raise UserError(
                f"{month} is {download.size / 1e9:.1f} GB, and {path.parent} has {free / 1e9:.1f} GB free. "
                "Make room, choose another --out, or take fewer --games."
            )
        bar = tqdm(desc=month, total=download.size, initial=had, unit="B", unit_scale=True, disable=None)
        with bar, part.open("ab" if had else "wb") as file:
            while had != download.size and (block := download.read(BLOCK_BYTES)):
                if not file.tell() and not ZSTD_MAGIC.match(block):
                    raise zstandard.ZstdError("it starts otherwise")
                bar.update(file.write(block))
        part.replace(path)
    return path.stat().st_size


def fetch_puzzles(client: Client, path: Path, most: int | None = None) -> int:
    """Write the puzzle file, or its first `most` puzzles, and return how many there were."""
    url = f"{address('DATABASE')}/lichess_db_puzzle.csv.zst"
    missing = f"There are no puzzles at {url}. See database.lichess.org for where they are now."
    written = 0
    with (
        _unpacked(client, url, missing) as (lines, download),
        write_packed(path) as file,
        tqdm(
            desc="puzzles", total=None if most else download.size, unit="B", unit_scale=True, disable=None
        ) as progress,
    ):
        for line in lines:
            file.write(line)
            written += not line.startswith(b"PuzzleId,")
            if download.position > progress.n:
                progress.update(download.position - progress.n)
            if written == most:
                break
        if not written:
            raise UserError(missing)
    return written


class _Download:
    """Reads a file over HTTP, asking for the rest of it whenever the connection drops."""

    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url
        self.position = 0
        self._response = self._get({})
        self.size = int(self._response.headers.get("Content-Length", 0)) or None
        self.version = self._response.headers.get("ETag") or self._response.headers.get("Last-Modified")

    def read(self, size: int = -1, /) -> bytes:
        for failures in range(1, TRIES + 1):
            try:
                data: bytes = self._response.raw.read(size)
            except DROPPED:
                if failures == TRIES or not self._resume(failures):
                    break
            else:
                self.position += len(data)
                return data
        raise EOFError

    def close(self) -> None:
        self._response.close()

    def skip_to(self, position: int) -> bool:
        """Ask for the rest from there. If the server will not, or the file has changed, it is read from its start."""
        if self.version is None:
            return False
        self.close()
        self._response = self._get({"Range": f"bytes={position}-", "If-Range": self.version})
        skipped = self._response.status_code == HTTPStatus.PARTIAL_CONTENT
        self.position = position if skipped else 0
        return skipped

    def _resume(self, failures: int) -> bool:
        if self.version is not None:
            self._client.pause("The connection dropped", 2**failures)
        return self.skip_to(self.position)

    def _get(self, headers: dict[str, str]) -> requests.Response:
        return self._client.get(self._url, stream=True, headers={"Accept-Encoding": "identity"} | headers)


@contextmanager
def _downloading(client: Client, url: str, missing: str, advice: str) -> Iterator[_Download]:
    try:
        with closing(_Download(client, url)) as download:
            yield download
    except NotFoundError as error:
        raise UserError(missing) from error
    except EOFError as error:
        raise UserError(f"The download of {url} was cut off. {advice}.") from error
    except zstandard.ZstdError as error:
        raise UserError(f"{url} did not send a zstd file ({error}). Check the connection.") from error


@contextmanager
def _unpacked(client: Client, url: str, missing: str) -> Iterator[tuple[io.BufferedReader, _Download]]:
    with _downloading(client, url, missing, "Nothing was kept: run the command again") as download:
        yield io.BufferedReader(ZstdReader(download)), download
