"""From files to shards: on every core, a chunk at a time, so that a stop loses only the chunks in hand."""

import dataclasses
import hashlib
import re
import shutil
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import locked, sha256_of, write_atomically, write_json
from chess_gpt.evaluate.workers import stream_tasks
from chess_gpt.games.batch import Piece, check_games
from chess_gpt.games.pgn import game_pieces
from chess_gpt.games.puzzles import is_puzzle_file, puzzle_pieces
from chess_gpt.games.report import Report
from train.dataset.filters import ALL_GAMES, Filters
from train.dataset.shards import INDEX, Shard, chunk_path, default_cache, read_note, write_chunk
from train.dataset.tables import joined, records_of, table_of

# Part of each shard's name: raise it when the readers, their pieces or the columns change, and shards are made afresh.
VERSION = 4
SAMPLE_S = 1.0  # of work in this process, from which the rest is estimated
WORTH_WORKERS_S = 3.0
REMEMBERED_FROM_BYTES = 200_000_000
SPARE_DISK = 1.2  # for the estimate's error, the games' weights and the run itself


class _Task(NamedTuple):
    piece: Piece
    chunk: Path
    puzzles: bool
    filters: Filters


def _write(task: _Task) -> int:
    """Returns the chunk's size in bytes."""
    report, tables = Report(), []
    for batch in check_games(task.piece.records(report), report):
        table = table_of(batch, puzzles=task.puzzles)
        tables.append(
            table if task.filters == ALL_GAMES else table.filter(task.filters.keeps(batch, records_of(table)))
        )
    table = joined(tables)
    write_chunk(task.chunk, table, {"games": len(table), "report": vars(report), "continues": task.piece.continues})
    return task.chunk.stat().st_size


def _content_hash(path: Path, cache: Path) -> str:
    """That of a large file, which takes a minute for a month, is remembered until the file is touched."""
    status = path.stat()
    if status.st_size < REMEMBERED_FROM_BYTES:
        return sha256_of(path)
    stamp = repr((path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    memory = cache / f"v{VERSION}-{hashlib.sha256(stamp.encode()).hexdigest()[:24]}.sha256"
    if not memory.exists():
        write_atomically(memory, sha256_of(path).encode())
    return memory.read_text("ascii")


def _folder_of(path: Path, cache: Path, encoding: str | None, filters: Filters) -> Path:
    source = repr((_content_hash(path, cache), encoding, filters))
    return cache / f"v{VERSION}-{hashlib.sha256(source.encode()).hexdigest()[:24]}"


def _remove_older(cache: Path) -> None:
    for folder in cache.glob("v*"):
        if (old := re.fullmatch(r"v(\d+)-[0-9a-f]{24}(-[-\w]+)?", folder.name)) and int(old[1]) < VERSION:
            shutil.rmtree(folder, ignore_errors=True)


class _Preparation:
    """The work on the files that have no shard yet."""

    def __init__(self, files: dict[Path, Path], encoding: str | None, filters: Filters) -> None:
        """`files` are by their shards' folders."""
        self.files, self.encoding, self.filters = files, encoding, filters
        self.size = sum(path.stat().st_size for path in files.values())
        self.left = self.size  # the bytes that are in no chunk and no task yet
        self._reports = {folder: Report() for folder in files}
        self._chunks = dict.fromkeys(files, 0)
        self._in_hand: deque[int] = deque()  # each unfinished task's bytes
        self._tasks = self._find_tasks()
        self.bar = tqdm(
            total=self.size, desc="Preparing", unit="B", unit_scale=True, delay=1, leave=False, disable=None
        )

    def _find_tasks(self) -> Iterator[_Task]:
        """A packed file cannot be entered midway, so after a stop its start is unpacked again, but not parsed."""
        for folder, path in self.files.items():
            puzzles, start = is_puzzle_file(path), 0
            for piece in puzzle_pieces(path) if puzzles else game_pieces(path, self._reports[folder], self.encoding):
                chunk, size = chunk_path(folder, self._chunks[folder]), piece.end - start
                self._chunks[folder], self.left, start = self._chunks[folder] + 1, self.left - size, piece.end
                if chunk.exists():
                    self.bar.update(size)
                else:
                    self._in_hand.append(size)
                    yield _Task(piece, chunk, puzzles, self.filters)

    def sample(self) -> tuple[float, float]:
        """Make a start. Returns the seconds of one core and the bytes of disk that the rest will take."""
        spent_s, read, written = 0.0, 0, 0
        for task in self._tasks:
            began_s = time.process_time()
            written += _write(task)
            spent_s, read = spent_s + time.process_time() - began_s, read + self._note_done()
            if spent_s >= SAMPLE_S and read:
                return spent_s * self.left / read, written * self.left / read
        return 0, 0

    def _note_done(self) -> int:
        self.bar.update(size := self._in_hand.popleft())
        return size

    def finish(self, workers: int) -> None:
        for _ in stream_tasks(_write, self._tasks, workers=workers):
            self._note_done()
        for folder, path in self.files.items():
            self._write_index(folder, path)

    def _write_index(self, folder: Path, path: Path) -> None:
        report, games, before = self._reports[folder], [], 0
        for note in (read_note(chunk_path(folder, number)) for number in range(self._chunks[folder])):
            own, before = Report.from_json(note["report"]), before * note["continues"]
            report.add(own, before)
            before += own.read + own.skipped.total()
            games.append(note["games"])
        if not report.read:
            shutil.rmtree(folder, ignore_errors=True)
        report.check_usable(path, puzzles=is_puzzle_file(path))
        write_json(folder / INDEX, {"games": games, "filtered": report.read - sum(games), "report": vars(report)})


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{max(seconds / 60, 0.1):.1f} minutes"


def _check_fit(seconds: float, disk: float, workers: int, cache: Path, minutes: float | None) -> None:
    free, cores = shutil.disk_usage(cache).free, f"{workers} core{'s' * (workers > 1)}"
    needs = f"Preparing will take about {_duration(seconds)} on {cores}, and {tqdm.format_sizeof(disk, 'B')} in {cache}"
    fewer = "take fewer games, as `chess-gpt fetch month --games N` does"
    if disk * SPARE_DISK > free:
        raise UserError(
            f"{needs}, where {tqdm.format_sizeof(free, 'B')} is free. Make room, name another disk's folder in "
            f"CHESS_GPT_SHARDS, filter the games, or {fewer}."
        )
    if minutes and seconds > 60 * minutes:
        raise UserError(f"{needs}, and it may have {_duration(60 * minutes)}. Give more --minutes, or {fewer}.")
    if seconds > WORTH_WORKERS_S:
        tqdm.write(f"{needs}. After a stop, it goes on from where it was.", sys.stderr)


def load_shards(
    paths: Sequence[Path],
    cache: Path | None = None,
    *,
    filters: Filters = ALL_GAMES,
    workers: int = 1,
    encoding: str | None = None,
    minutes: float | None = None,
) -> list[Shard]:
    """A shard for each file, in order, of the games that pass `filters`. Games of engines are always kept.

    Raises UserError, after a second's work, if preparing would fill the disk or take more than `minutes`.
    """
    cache, filters = cache or default_cache(), dataclasses.replace(filters, engines=True)
    folders = [_folder_of(path, cache, encoding, filters) for path in paths]
    missing = {folder: path for folder, path in zip(folders, paths, strict=True) if not (folder / INDEX).exists()}
    if missing:
        with locked(cache / "preparing"):  # which takes every core, so two commands would gain nothing
            _remove_older(cache)
            work = _Preparation(
                {at: path for at, path in missing.items() if not (at / INDEX).exists()}, encoding, filters
            )
            with work.bar:
                seconds, disk = work.sample()
                workers = workers if seconds > WORTH_WORKERS_S else 1
                _check_fit(seconds / workers, disk, workers, cache, minutes)
                work.finish(workers)
    return [Shard(folder) for folder in folders]
