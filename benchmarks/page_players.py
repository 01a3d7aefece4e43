"""From a file of games to the first move of that player's bot: the time, the longest task and the memory.

Run with `python -m benchmarks.page_players GAMES [--games 500 5000 20000]`. GAMES is one player's PGN. CPU time, summed
over the browser's processes, is what one core would take, whatever else the machine is doing.
"""

import argparse
import itertools
import re
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.headlines import headline
from benchmarks.page_setup import built_site, main_thread_tasks, ready_page
from chess_gpt.games.sources import open_texts
from chess_gpt.play.imitation import HABIT_GAMES


def processes(browser: Browser) -> list[psutil.Process]:
    found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [psutil.Process(process["id"]) for process in found]


def cpu_s(running: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in running)


def first_move(page: Page, file: Path) -> None:
    page.get_by_label("Open PGN files").set_input_files(file)
    page.get_by_role("link", name="Play their bot").click()
    page.wait_for_function("() => chessGpt.state().model.endsWith(' bot')")
    page.evaluate("chessGpt.play('e4')")


def opened(page: Page) -> Page:
    page.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    page.get_by_role("navigation").get_by_role("link", name="Players").click()
    page.get_by_label("Username").wait_for()
    return page


def report_time(browser: Browser, page: Page, file: Path, games: int) -> None:
    running = processes(browser)
    start_cpu_s = cpu_s(running)
    first_move(page, file)
    moved_s = cpu_s(running) - start_cpu_s
    headline(f"From {games:,} games to their bot's first move", f"{moved_s:.1f} s of CPU")
    headline("The largest process", f"{max(process.memory_info().rss for process in running) / 1e6:.0f} MB")
    if games <= HABIT_GAMES:  # more take no longer
        page.evaluate("chessGpt.forecast({})")
        habits_s = cpu_s(running) - start_cpu_s - moved_s
        headline("Their habits, learned meanwhile", f"{habits_s:.1f} s of CPU", f"{habits_s / moved_s:.1f} times that")


def report_tasks(browser: Browser, page: Page, file: Path) -> None:
    browser.start_tracing(page=page, categories=["toplevel"])
    first_move(page, file)
    page.evaluate("chessGpt.forecast({})")
    longest_ms = max(task.get("tdur", 0) for task in main_thread_tasks(browser.stop_tracing())) / 1000
    headline("Adding a player: the longest task", f"{longest_ms:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, nargs="+", default=[500, 5000, 20_000])
    parser.add_argument("--no-tasks", action="store_true", help="do not trace the first size for long tasks")
    args = parser.parse_args()
    text = "".join(opened.stream.read() for opened in open_texts(args.file))
    with tempfile.TemporaryDirectory() as scratch, built_site() as (browser, site):
        file = Path(scratch, "games.pgn")
        for games in args.games:
            following = next(itertools.islice(re.finditer(r"^\[Event ", text, re.MULTILINE), games, None), None)
            file.write_text(text[: following.start() if following else None], encoding="utf-8")
            with ready_page(browser, site) as page:
                report_time(browser, opened(page), file, games)
            if games == args.games[0] and not args.no_tasks:
                with ready_page(browser, site) as page:
                    report_tasks(browser, opened(page), file)


if __name__ == "__main__":
    main()
