"""Speed and peak memory of `chess-gpt score`, on some games and on ten times as many.

    python -m benchmarks.score games.pgn.zst [--games 200] [--workers 2]

Memory is the largest sum, sampled ten times a second, of the resident sizes of the command and its workers.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow.parquet

from benchmarks.headlines import headline


class Scoring(NamedTuple):
    moves: int
    cpu_s: float
    peak_mb: float


def score(games: Path, count: int, workers: int) -> Scoring:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "moves.parquet"
        flags = [f"--games={count}", f"--workers={workers}", f"--out={out}"]
        command = psutil.Popen([sys.executable, "-m", "chess_gpt", "score", games, *flags], stdout=subprocess.DEVNULL)
        peak = 0
        cpu_s: dict[int, float] = {}  # by process
        while command.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [command, *command.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
                cpu_s |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
            time.sleep(0.1)
        return Scoring(pyarrow.parquet.read_metadata(out).num_rows, sum(cpu_s.values()), peak / 2**20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    small, large = (score(args.file, count, args.workers) for count in (args.games, 10 * args.games))
    for each in (small, large):
        print(f"{each.moves:,} moves, {each.moves / each.cpu_s:,.0f} a CPU-second, peak memory {each.peak_mb:.0f} MB")
    headline("Scoring", f"{large.moves / large.cpu_s:,.0f} moves a CPU-second")
    headline("Its memory", f"{large.peak_mb:.0f} MB", f"{large.peak_mb / small.peak_mb:.2f} of a tenth of the games")


if __name__ == "__main__":
    main()
