"""Preparing and loading a month's worth of games, from a file that `month_file.py` made.

    python -m benchmarks.month month.pgn.zst [--share 0.2] [--only cores size loader] [--cache DIR]

cores   prepares a tenth of the games on one core and on two, which must be idle
size    prepares and weighs a tenth of them and all of them, for the disk and the peak memory of all processes
loader  times one loader process on what `size` left in the cache, once that is out of the system's memory

Needs Linux.
"""

import argparse
import json
import os
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.headlines import headline
from train.dataset.batches import Batches
from train.dataset.preparing import load_shards
from train.dataset.selection import Rules, Selection, select
from train.options import PLAYER_CAP

MONTH_GAMES = 100_000_000
BATCH, BUFFERS = 4096, 6


class Usage(NamedTuple):
    count: int  # of games or positions
    wall_s: float
    cpu_s: float
    own_cpu_s: float  # without the workers'
    peak_mb: float = 0


def _timed(work: Callable[[], int]) -> Usage:
    began_s, before_s = time.perf_counter(), time.process_time()
    count = work()
    own_s, workers = time.process_time() - before_s, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Usage(count, time.perf_counter() - began_s, own_s + workers.ru_utime + workers.ru_stime, own_s)


def _prepare(games: Path, cache: Path, cores: int) -> Usage:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    return _timed(lambda: load_shards([games], cache, workers=cores)[0].games)


def _select(games: Path, cache: Path) -> Selection:
    return select([load_shards([games], cache)], Rules(player_cap=PLAYER_CAP))


def _weigh(games: Path, cache: Path) -> Usage:
    return _timed(lambda: _select(games, cache).counts.games)


def _load(games: Path, cache: Path) -> Usage:
    batches = Batches(_select(games, cache).train, BATCH)
    for path in filter(Path.is_file, cache.rglob("*")):
        with path.open("rb") as file:
            os.fsync(file)
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    before = psutil.Process().io_counters().read_bytes
    usage = _timed(lambda: sum(len(batches[step]["board"]) for step in range(BUFFERS * batches.buffer_batches)))
    print(f"The loader read {(psutil.Process().io_counters().read_bytes - before) / 1e6:,.0f} MB from the disk")
    return usage


def measured(work: Callable[..., Usage], *arguments: object) -> Usage:
    """In a fresh process. Memory is the resident size of it and its workers together, looked at ten times a second."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as fresh:
        process, peak = psutil.Process(fresh.submit(os.getpid).result()), 0
        future = fresh.submit(work, *arguments)
        while wait([future], 0.1).not_done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        usage = future.result()._replace(peak_mb=peak / 1e6)
    print(
        f"{work.__name__[1:]}: {usage.count:,} in {usage.wall_s:.1f} s, and {usage.cpu_s:.1f} s of CPU of which "
        f"{usage.own_cpu_s:.1f} in the first process; peak memory {usage.peak_mb:,.0f} MB",
        flush=True,
    )
    return usage


def start_of(games: Path, share: float, folder: Path) -> Path:
    ends = json.loads(games.with_suffix(".json").read_bytes())
    if share == 1:
        return games
    with games.open("rb") as whole, (part := folder / f"{share}.pgn.zst").open("wb") as file:
        for start, end in zip([0, *ends], ends[: max(1, round(share * len(ends)))], strict=False):
            file.write(whole.read(end - start))
    return part


def cores(tenth: Path, scratch: Path) -> None:
    one, two = (measured(_prepare, tenth, scratch / f"cores-{count}", count) for count in (1, 2))
    speed = f"{two.count / two.wall_s:,.0f} games/s"
    headline("Preparing games on two cores", speed, f"{one.wall_s / two.wall_s:.2f} times one core")


def size(tenth: Path, games: Path, scratch: Path, cache: Path) -> None:
    shutil.rmtree(cache / "month", ignore_errors=True)
    small, large = (
        [measured(_prepare, file, folder, 2), measured(_weigh, file, folder)]
        for file, folder in ((tenth, scratch / "tenth"), (games, cache / "month"))
    )
    count, disk = large[0].count, sum(path.stat().st_size for path in (cache / "month").rglob("*"))
    headline(
        "Prepared games on disk",
        f"{disk / count:.0f} bytes a game",
        f"{disk / games.stat().st_size:.2f} times the file",
    )
    for what, few, many in zip(("Preparing", "Weighing"), small, large, strict=True):
        month_mb = many.peak_mb + (many.peak_mb - few.peak_mb) * (MONTH_GAMES - count) / (count - small[0].count)
        figure = f"{many.peak_mb:,.0f} MB, and {month_mb:,.0f} MB for a month if it grows in a line"
        headline(f"{what}: peak memory", figure, f"{many.peak_mb / few.peak_mb:.2f} times a tenth's")


def loader(games: Path, cache: Path) -> None:
    usage = measured(_load, games, cache / "month")
    speed = f"{usage.count / usage.wall_s:,.0f} positions/s"
    headline("One loader, from a cold cache", speed, f"{usage.count / usage.cpu_s:,.0f} in a second of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = ["cores", "size", "loader"]
    parser.add_argument("games", type=Path)
    parser.add_argument("--share", type=float, default=1, help="of the file, to take as all the games")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--cache", type=Path, help="keep the prepared games in its folder `month`")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.games.parent) as name:
        scratch = Path(name)
        tenth, games = (start_of(args.games, share, scratch) for share in (args.share / 10, args.share))
        if "cores" in args.only:
            cores(tenth, scratch)
        if "size" in args.only:
            size(tenth, games, scratch, args.cache or scratch)
        if "loader" in args.only:
            loader(games, args.cache or scratch)


if __name__ == "__main__":
    main()
