"""Preparing and loading many games, from a file that `month_file.py` made. Needs Linux and two idle cores.

    python -m benchmarks.month month.pgn.zst

A tenth of the games is prepared on one core. Then a tenth, and all of them, are prepared on two, weighed, and read by
one loader process once they are out of the system's memory.
"""

import argparse
import json
import os
import resource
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
BATCH, BUFFERS = 4096, 4


class Usage(NamedTuple):
    items: int  # of games or positions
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
        f"{work.__name__[1:]}: {usage.items:,} in {usage.wall_s:.1f} s, and {usage.cpu_s:.1f} s of CPU of which "
        f"{usage.own_cpu_s:.1f} in the first process; peak memory {usage.peak_mb:,.0f} MB",
        flush=True,
    )
    return usage


def tenth_of(games: Path, folder: Path) -> Path:
    ends = json.loads(games.with_suffix(".json").read_bytes())
    with games.open("rb") as whole, (tenth := folder / "tenth.pgn.zst").open("wb") as file:
        for start, end in zip([0, *ends], ends[: len(ends) // 10], strict=False):
            file.write(whole.read(end - start))
    return tenth


def stages(games: Path, cache: Path) -> dict[str, Usage]:
    prepared = measured(_prepare, games, cache, 2)
    return {"Preparing": prepared, "Weighing": measured(_weigh, games, cache), "Loading": measured(_load, games, cache)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory(dir=games.parent) as name:
        scratch = Path(name)
        tenth = tenth_of(games, scratch)
        alone = measured(_prepare, tenth, scratch / "alone", 1)
        few, many = stages(tenth, scratch / "tenth"), stages(games, scratch / "all")
        disk = sum(path.stat().st_size for path in (scratch / "all").rglob("*"))

    small, large, loading = few["Preparing"], many["Preparing"], many["Loading"]
    beside_file = f"{disk / games.stat().st_size:.2f} times the file"
    headline("Prepared games on disk", f"{disk / large.items:.0f} bytes a game", beside_file)
    beside_one = f"{alone.wall_s / small.wall_s:.2f} times one core, on a tenth"
    headline("Preparing on two cores", f"{large.items / large.wall_s:,.0f} games/s", beside_one)
    beside_cpu = f"{loading.cpu_s / loading.wall_s:.0%} of it in the CPU"
    headline("One loader, from a cold cache", f"{loading.items / loading.wall_s:,.0f} positions/s", beside_cpu)
    for stage, usage in many.items():
        growth_mb = usage.peak_mb - few[stage].peak_mb
        month_mb = usage.peak_mb + max(growth_mb, 0) * (MONTH_GAMES - large.items) / (large.items - small.items)
        figure = f"{usage.peak_mb:,.0f} MB, and {month_mb:,.0f} MB for a month if it grows in a line"
        headline(f"{stage}: peak memory", figure, f"{growth_mb:+,.0f} MB from a tenth")


if __name__ == "__main__":
    main()
