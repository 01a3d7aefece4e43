"""The longest main-thread task during play, and memory over many games.

Run with `python -m benchmarks.page_play [--games 50]`.
"""

import argparse

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.headlines import headline
from benchmarks.page_setup import built_site, main_thread_tasks, ready_page
from tests.browser.harness import PLAY_TO_THE_END

LONG_TASK_MS = 50
WARM_UP_GAMES = 5
PROCESS = "process with its worker, MB"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def play_game(page: Page, seed: int) -> int:
    page.evaluate("(fen) => chessGpt.loadFen(fen)", START)
    return len(page.evaluate(PLAY_TO_THE_END, seed)["moves"])


def report_tasks(browser: Browser, page: Page, view: str) -> None:
    """Trace three games. A task's CPU time, unlike its length, does not depend on what else the machine is doing."""
    browser.start_tracing(page=page, categories=["toplevel"])
    plies = sum(play_game(page, seed) for seed in (1, 2, 3))
    tasks = main_thread_tasks(browser.stop_tracing())
    ms = [task["tdur"] / 1000 for task in tasks if "tdur" in task]
    print(f"{plies} plies, with {sum(one > LONG_TASK_MS for one in ms)} tasks over {LONG_TASK_MS} ms")
    headline(f"{view}: the longest task", f"{max(ms):.0f} ms")


def memory(browser: Browser, page: Page) -> dict[str, float]:
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    session.send("Performance.enable")
    metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
    session.detach()
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [psutil.Process(process["id"]) for process in processes if process["type"] == "renderer"]
    return {
        "page heap, MB": metrics["JSHeapUsedSize"] / 1e6,
        "DOM nodes": metrics["Nodes"],
        "listeners": metrics["JSEventListeners"],
        PROCESS: max(renderer.memory_info().rss for renderer in renderers) / 1e6,
    }


def report_memory(browser: Browser, page: Page, games: int) -> None:
    samples = {}
    for game in range(1, games + 1):
        play_game(page, game)
        if game in (WARM_UP_GAMES, games // 2, games):
            page.evaluate("(fen) => chessGpt.loadFen(fen)", START)  # so that each sample has the same move list
            samples[game] = memory(browser, page)
    for name, first in samples[WARM_UP_GAMES].items():
        series = ", ".join(f"{sample[name]:.1f} after {game}" for game, sample in samples.items())
        print(f"{name}: {series} ({samples[games][name] / first:.2f} times)")
    first, last = (samples[game][PROCESS] for game in (WARM_UP_GAMES, games))
    headline(f"Memory after {games} games", f"{last:.0f} MB", f"{last / first:.2f} of that after {WARM_UP_GAMES}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50, help="0 measures only the tasks")
    games = parser.parse_args().games
    with built_site() as (browser, site):
        page = ready_page(browser, site)
        report_tasks(browser, page, "The game alone")
        for name in ("More", "Model output"):
            page.get_by_role("button", name=name, exact=True).click()
        report_tasks(browser, page, "With Model output")
        page.close()
        if games:
            report_memory(browser, ready_page(browser, site), max(games, WARM_UP_GAMES))


if __name__ == "__main__":
    main()
