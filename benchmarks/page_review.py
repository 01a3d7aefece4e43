"""How long the page takes over a 40-move game, in Chromium: to its first marks, and to the end of the usual look.

Run with `python -m benchmarks.page_review GAMES [--games 5]`. Each game gets a fresh page, so its times include
fetching Stockfish. CPU time is that of all the browser's processes, which is what one idle core would take.
"""

import argparse
import statistics
import time
from itertools import islice
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.headlines import headline
from benchmarks.page_setup import built_site, main_thread_tasks, ready_page
from benchmarks.review_marks import evaluated_games
from tests.browser.harness import Site

PLIES = 80
MILESTONES = {
    "The first mark is shown": ".study-faults li, .study-review[data-stage=done]",
    "Every move has a first mark": ".study-review[data-stage]:not([data-stage=reading])",
    "The usual look is done": ".study-review[data-stage=done]",
    "The model has said its part": ".study-review[data-explained]",
}
OPEN = """(moves) => { location.hash = new URLSearchParams({ moves: moves.join(" "), result: "*" }); }"""


def measure(browser: Browser, site: Site, moves: list[str]) -> dict[str, tuple[float, float]]:
    """Return the seconds of CPU time and of the clock for each milestone."""
    page, processes = ready_page(browser, site), browser.new_browser_cdp_session()

    def now() -> tuple[float, float]:
        return sum(each["cpuTime"] for each in processes.send("SystemInfo.getProcessInfo")["processInfo"]), time.time()

    start, times = now(), {}
    page.evaluate(OPEN, moves)
    for name, selector in MILESTONES.items():
        page.wait_for_function("(selector) => document.querySelector(selector) !== null", arg=selector, polling=100)
        cpu_s, clock_s = now()
        times[name] = cpu_s - start[0], clock_s - start[1]
    page.context.close()
    return times


def longest_task_ms(browser: Browser, site: Site, moves: list[str]) -> float:
    """On the main thread, in CPU time, during the usual look. Tracing slows the page, so it gets its own run."""
    page = ready_page(browser, site)
    browser.start_tracing(page=page, categories=["toplevel"])
    page.evaluate(OPEN, moves)
    page.wait_for_selector(MILESTONES["The usual look is done"])
    return max(float(task.get("tdur", 0)) for task in main_thread_tasks(browser.stop_tracing())) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="GAMES")
    parser.add_argument("--games", type=int, default=5)
    args = parser.parse_args()
    games = list(islice((moves[:PLIES] for moves, _ in evaluated_games(args.file) if len(moves) >= PLIES), args.games))
    with built_site() as (browser, site):
        runs = [measure(browser, site, moves) for moves in games]
        print(f"The longest main-thread task: {longest_task_ms(browser, site, games[0]):.0f} ms of CPU time")
    for name in MILESTONES:
        cpu_s, clock_s = zip(*(run[name] for run in runs), strict=True)
        print(
            f"{name}: {statistics.median(cpu_s):.1f} s of CPU time (median; slowest {max(cpu_s):.1f} s), "
            f"{statistics.median(clock_s):.1f} s by the clock"
        )
    usual, first = (statistics.median(run[name][0] for run in runs) for name in list(MILESTONES)[2:0:-1])
    headline("The usual look at a game of 40 moves", f"{usual:.1f} s of CPU", f"{usual / first:.1f} × the first marks")


if __name__ == "__main__":
    main()
