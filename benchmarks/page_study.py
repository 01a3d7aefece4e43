"""The longest main-thread task while stepping through a study of 5,000 moves, and while editing it, in Chromium.

Run with `python -m benchmarks.page_study`. Times are the thread's CPU time. Each shape is one chapter.
"""

import argparse
import random
from collections.abc import Callable

from playwright.sync_api import Browser, Page

from benchmarks.headlines import headline
from benchmarks.page_setup import built_site, main_thread_tasks, ready_page
from tests.sample_studies import random_study

LONGEST_LINES = {"Many short variations": 6, "Whole games as variations": 120, "Lines of up to 900 plies": 900}
STEPS, JUMPS = 32, 8


def step(page: Page, rng: random.Random) -> None:
    """Go through the lines by key, with a jump to some other move now and then."""
    for count in range(STEPS):
        if count % (STEPS // JUMPS) == 0:
            page.evaluate(
                "(at) => (all = document.querySelectorAll('.study-tree button'))[Math.floor(at * all.length)].click()",
                rng.random(),
            )
        page.keyboard.press(rng.choice(["ArrowRight"] * 6 + ["ArrowLeft", "ArrowDown", "End", "Home"]))
        page.wait_for_timeout(rng.choice([30, 30, 250]))


def edit(page: Page) -> None:
    for _ in range(5):
        page.locator("#study-comments").press("a")
        page.wait_for_timeout(100)


def longest_task_ms(browser: Browser, page: Page, work: Callable[[], object]) -> float:
    browser.start_tracing(page=page, categories=["toplevel"])
    work()
    return max(float(task.get("tdur", 0)) for task in main_thread_tasks(browser.stop_tracing())) / 1000


def measure(browser: Browser, page: Page, pgn: str) -> dict[str, float]:
    def open_study() -> None:
        page.evaluate("async (pgn) => { await chessGpt.openStudy(pgn); }", pgn)
        page.wait_for_selector(".study-tree")

    longest, rng = {"opening": longest_task_ms(browser, page, open_study)}, random.Random(0)
    for tab in ("Engine", "Review", "People", "Notes"):
        page.get_by_role("tab", name=tab).click()
        page.wait_for_timeout(2000)
        longest[f"stepping in {tab}"] = longest_task_ms(browser, page, lambda: step(page, rng))
    longest["typing"] = longest_task_ms(browser, page, lambda: edit(page))
    return longest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=5000)
    args = parser.parse_args()
    longest_ms = 0.0
    with built_site() as (browser, site):
        for shape, longest_line in LONGEST_LINES.items():
            pgn, page = (
                random_study(random.Random(0), moves=args.moves, longest_line=longest_line),
                ready_page(browser, site),
            )
            times = measure(browser, page, pgn)
            print(f"{shape}:", ", ".join(f"{name} {ms:.0f} ms" for name, ms in times.items()), flush=True)
            longest_ms = max(longest_ms, *(ms for name, ms in times.items() if name.startswith("stepping")))
            page.context.close()
    headline(f"Stepping through {args.moves:,} moves: the longest task", f"{longest_ms:.0f} ms")


if __name__ == "__main__":
    main()
