"""How soon `chessGpt.prepare` finds a player's errors, and how well it agrees with a native Stockfish.

Run with `python -m benchmarks.page_preparation GAMES [--record FILE]`, on the last 2,000 of one player's games. CPU
time, summed over the browser's processes, is what one core would take, whatever else the machine is doing.
"""

import argparse
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn
from playwright.sync_api import Browser, Page

from benchmarks.headlines import headline
from benchmarks.page_players import cpu_s, processes
from benchmarks.page_setup import built_site, main_thread_tasks, ready_page
from chess_gpt.core.programs import find_stockfish
from chess_gpt.games.sources import open_texts

NODES, DECISIVE_CP = 300_000, 1000
ERROR_CP, ERROR_TIMES, ERROR_PLIES = 100, 3, 20
BORNE_OUT_CP = (50, 75)
Played = tuple[str, str]  # an EPD, and a move there as UCI
LossCp = Callable[[Played], int]


def prepare(browser: Browser, page: Page, color: str) -> list[dict[str, Any]]:
    """With the screen open, as a person would have it."""
    running, side = processes(browser), chess.COLOR_NAMES[color == "w"].title()
    browser.start_tracing(page=page, categories=["toplevel"])
    start_s = cpu_s(running)
    page.evaluate("(color) => { location.hash = `${location.hash.split('&')[0]}&tab=prepare&color=${color}`; }", color)
    page.get_by_role("heading", name=f"Your plan as {chess.COLOR_NAMES[color != 'w']}").wait_for()
    page.locator(".plan-finds").first.wait_for()
    first_s = cpu_s(running) - start_s
    finds: list[dict[str, Any]] = page.evaluate("(color) => chessGpt.prepare({ color })", color)
    all_s = cpu_s(running) - start_s
    longest_ms = max(task.get("tdur", 0) for task in main_thread_tasks(browser.stop_tracing())) / 1000
    headline(f"Preparing for {side}: the first find", f"{first_s:.1f} s of CPU")
    headline(f"All {len(finds)}", f"{all_s:.0f} s of CPU", f"{all_s / first_s:.0f} times the first")
    headline("Its longest task", f"{longest_ms:.0f} ms")
    return finds


@contextmanager
def native_judge(record: Path) -> Iterator[LossCp]:
    lines = record.read_text(encoding="utf-8").splitlines() if record.exists() else []
    known = {epd: (best, cp) for epd, best, cp in map(json.loads, lines)}
    with chess.engine.SimpleEngine.popen_uci(find_stockfish()) as engine, record.open("a", encoding="utf-8") as file:

        def evaluate(board: chess.Board) -> tuple[str, int]:
            if (epd := board.epd()) not in known:
                found = engine.analyse(board, chess.engine.Limit(nodes=NODES), game=epd)
                cp = max(-DECISIVE_CP, min(found["score"].relative.score(mate_score=100_000), DECISIVE_CP))
                known[epd] = str(found.get("pv", [None])[0]), cp
                print(json.dumps([epd, *known[epd]]), file=file, flush=True)
            return known[epd]

        def loss_cp(played: Played) -> int:
            epd, uci = played
            best, before = evaluate(board := chess.Board(epd))
            board.push_uci(uci)
            return 0 if uci == best else before + evaluate(board)[1]

        yield loss_cp


def repeated_moves(pgns: Sequence[str]) -> list[Played]:
    games = [game for pgn in pgns if (game := chess.pgn.read_game(io.StringIO(pgn)))]
    ((player, _),) = Counter(game.headers[side] for game in games for side in ("White", "Black")).most_common(1)
    times = Counter[Played]()
    for game in games:
        board, own = game.board(), dict[str, str]()
        for move in list(game.mainline_moves())[:ERROR_PLIES]:
            if board.turn == (game.headers["White"] == player):
                own.setdefault(board.epd(), move.uci())
            board.push(move)
        times.update(own.items())
    return [played for played, count in times.items() if count >= ERROR_TIMES]


def last_move(sans: Sequence[str]) -> Played:
    board = chess.Board()
    for san in sans[:-1]:
        board.push_san(san)
    return board.epd(), board.parse_san(sans[-1]).uci()


def compare(finds: Sequence[dict[str, Any]], repeated: Sequence[Played], loss_cp: LossCp) -> None:
    listed = {last_move(find["moves"]) for find in finds}
    errors = {played for played in repeated if loss_cp(played) >= ERROR_CP}
    print(
        f"Of {len(repeated)} repeated moves, {len(errors)} are errors, and {len(errors & listed)} of those are listed"
    )
    for kind, seen in (("seen", True), ("predicted", False)):
        losses = [loss_cp(last_move(find["moves"])) for find in finds if bool(find["times"]) == seen]
        borne_out = (f"{sum(loss >= cp for loss in losses)} lose {cp} cp or more" for cp in BORNE_OUT_CP)
        print(f"Of {len(losses)} {kind} finds, {' and '.join(borne_out)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="GAMES")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--record", type=Path, metavar="FILE", help="ask a native Stockfish too, and keep its verdicts")
    args = parser.parse_args()
    text = "".join(opened.stream.read() for opened in open_texts(args.file))
    pgns = re.split(r"(?m)^(?=\[Event )", text)[1:][-args.games :]
    with built_site() as (browser, site), ready_page(browser, site) as page:
        page.evaluate("(pgn) => chessGpt.addPlayer(pgn)", "".join(pgns))
        page.get_by_role("navigation").get_by_role("link", name="Players").click()
        page.locator(".players-link").click()
        finds = [find for color in "wb" for find in prepare(browser, page, color)]
    if args.record:
        with native_judge(args.record) as loss_cp:
            compare(finds, repeated_moves(pgns), loss_cp)


if __name__ == "__main__":
    main()
