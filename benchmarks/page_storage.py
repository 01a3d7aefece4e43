"""The page with 10,000 games and 10,000 drills stored, against the page with none: its first board, and its lists.

Run with `python -m benchmarks.page_storage [--count 10000] [--rounds 9]`. The two profiles are on disk, and take turns.
CPU time is summed over the browser's processes: it is what one core would take, whatever else the machine is doing.
"""

import argparse
import json
import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import psutil
from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.headlines import headline
from benchmarks.page_setup import TIMEOUT_MS
from export.site.build import build_site
from scripts.programs import CHROMIUM
from tests.browser.harness import serving, wait_until_ready

PLIES = 80
DRILLS_A_GAME = 50
START_MS = 1_700_000_000_000
GAMES = "[aria-label='Past games'] li"
DRILLS = "[aria-label='My mistakes'] li"

# Marks the start, and the moment when the first piece is in the page.
WATCH = """performance.mark("start");
window.firstBoard = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!document.querySelector("#board g[data-piece]")) return;
    resolve(performance.mark("board").startTime);
    observer.disconnect();
}).observe(document, { childList: true, subtree: true }));"""

# Goes to an address, or types into the search box, and gives the milliseconds until the text is in the page.
TIMED = """([action, selector, text]) => new Promise((resolve) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
        if (!document.querySelector(selector)?.textContent.includes(text)) return;
        document.body.offsetHeight;
        resolve(performance.now() - start);
        observer.disconnect();
    }).observe(document, { childList: true, subtree: true, characterData: true });
    if (action.startsWith("#")) return void (location.hash = action);
    Object.assign(document.querySelector("[type=search]"), { value: action }).dispatchEvent(new Event("input"));
})"""


def random_games(count: int) -> Iterator[list[tuple[str, str, str]]]:
    """Yield games as the FEN, SAN and UCI of each ply."""
    generator = random.Random(1)
    for _ in range(count):
        board = chess.Board()
        plies: list[tuple[str, str, str]] = []
        while len(plies) < PLIES and not board.is_game_over():
            move = generator.choice(list(board.legal_moves))
            plies.append((board.fen(), board.san(move), move.uci()))
            board.push(move)
        yield plies


def backup(count: int) -> dict[str, Any]:
    lines = [
        plies
        for plies in random_games(2 * count // DRILLS_A_GAME + 2)
        if len({fen.rsplit(" ", 2)[0] for fen, _, _ in plies}) == PLIES
    ]
    records: dict[str, Any] = {}
    drills = []
    for number in range(count):
        plies, name, ply = lines[number // DRILLS_A_GAME], f"Rival{number % 500}", PLIES - 1 - number % DRILLS_A_GAME
        sans, (fen, _, uci) = [san for _, san, _ in plies], plies[ply]
        seats = {"w": {"name": "You", "modelId": None, "elo": 1500}, "b": {"name": name, "modelId": "x", "elo": 1500}}
        outcome = {"result": ("1-0", "0-1")[number % 2], "reason": "resignation"}
        game = {"id": f"{number:08}", "revision": "0", "kind": "play", "startedAt": START_MS + 600_000 * number}
        game |= {"startFen": chess.STARTING_FEN, "moves": sans, "givenPlies": 0, "seats": seats, "player": "w"}
        game |= {"qualities": [None] * PLIES, "plyClocksMs": [300_000] * PLIES, "plyWhiteCps": [], "tags": {}}
        game |= {"timeControl": "300+0", "clocksMs": None, "rated": True, "unratedBy": None, "outcome": outcome}
        records[f"game:{game['id']}"] = {"format": 2, "value": game}
        source = {"white": "You", "black": name, "startFen": chess.STARTING_FEN, "moves": " ".join(sans), "ply": ply}
        found = {"solution": [uci], "refutation": [], "theme": "positional", "nodes": 10**6}
        drills.append({"fen": fen, "played": None, "game": source, **found})
    records["mistakes"] = {"format": 2, "value": drills}
    return {"kind": "chess-gpt backup", "format": 1, "records": records, "players": []}


def cpu_ms(profile: Path) -> float:
    browser = next(
        child for child in psutil.Process().children(True) if f"--user-data-dir={profile}" in child.cmdline()
    )
    return 1000 * float(sum(sum(process.cpu_times()[:2]) for process in [browser, *browser.children(True)]))


def restore(page: Page, file: Path) -> str:
    page.get_by_role("button", name="Settings").click()
    page.get_by_text("Backup", exact=True).click()
    page.get_by_label("Restore one").set_input_files(file)
    return page.get_by_text("Added ").inner_text()


def opened(context: BrowserContext, url: str) -> Page:
    page = context.new_page()
    page.goto(url)
    wait_until_ready(page)
    return page


def first_board_ms(page: Page) -> tuple[float, float]:
    """Return the wall time, and the main thread's CPU time, from a reload to the first board."""
    browser = page.context.browser
    assert browser
    browser.start_tracing(page=page, categories=["blink.user_timing"])
    page.reload()
    wall_ms = page.evaluate("firstBoard")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    start, board = ([event["tts"] for event in events if event["name"] == name][-1] for name in ("start", "board"))
    return wall_ms, (board - start) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    lists = {
        "Home's rating and due drills": ("#/home", "#rating-estimate", "games"),
        "The first page of past games": ("#/play?view=games", GAMES, "Rival"),
        "Play, which reads no list": ("#/play", "#status", "move"),
        "The count of all of them": ("#/play?view=games", ".past-games-tools", f"{args.count:,} games"),
        "A search of them, from the first key": ("rival499 lost", ".past-games-tools", f"{args.count // 500} games"),
        "Learn's code and a puzzle, which read no list": ("#/learn?part=puzzles", "#puzzle-rating", "Solved"),
        "The drills": ("#/learn?part=mistakes", DRILLS, "to move"),
    }
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        build_site(site := Path(scratch, "site"), [], encoder=False)
        (file := Path(scratch, "backup.json")).write_text(json.dumps(backup(args.count)), encoding="utf-8")
        profiles = {name: Path(scratch, name) for name in ("empty", "full")}
        with serving(site) as url:
            pages = {}
            for name, profile in profiles.items():
                context = playwright.chromium.launch_persistent_context(
                    profile, executable_path=CHROMIUM.require(), args=["--disable-gpu"], service_workers="block"
                )
                context.set_default_timeout(TIMEOUT_MS)
                context.add_init_script(WATCH)
                pages[name] = opened(context, url)
            full, before = pages["full"], cpu_ms(profiles["full"])
            print(restore(full, file), f"It took {(cpu_ms(profiles['full']) - before) / 1000:.1f} s of CPU.")
            for _ in range(args.rounds):
                for name, page in pages.items():
                    page.evaluate("location.hash = '#/play'")
                    times[f"The first board, {name}"].append(first_board_ms(page))
                    wait_until_ready(page)
                for name, step in lists.items():
                    full.wait_for_timeout(1000)
                    before = cpu_ms(profiles["full"])
                    times[name].append((full.evaluate(TIMED, step), cpu_ms(profiles["full"]) - before))
            for page in pages.values():
                page.context.close()
    medians = {name: [statistics.median(each) for each in zip(*pairs, strict=True)] for name, pairs in times.items()}
    for name, (wall_ms, cpu) in medians.items():
        print(f"{name}: {wall_ms:.0f} ms, and {cpu:.0f} ms of CPU")
    empty_ms, full_ms = (medians[f"The first board, {name}"][0] for name in profiles)
    headline(f"The first board, {args.count:,} games stored", f"{full_ms:.0f} ms", f"{full_ms / empty_ms:.2f} of none")
    headline("The slowest list of them", f"{max(medians[name][0] for name in lists):.0f} ms")


if __name__ == "__main__":
    main()
