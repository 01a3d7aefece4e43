"""How much a first visit downloads, gzipped: before the board takes a move, and for a whole game.

Run with `python -m benchmarks.page_download`.
"""

import gzip
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.sync_api import Page, Route

from benchmarks.headlines import headline
from benchmarks.page_setup import built_site
from tests.browser.harness import PLAY_TO_THE_END, Site

BOARD_BUDGET, GAME_BUDGET = 150_000, 6_500_000


@dataclass(frozen=True)
class Download:
    """Gzipped bytes by file."""

    board: dict[str, int]
    game: dict[str, int]


def first_visit(page: Page, site: Site) -> Download:
    """Move a pawn while all that the page fetches after loading is held back, then let it through and play on."""
    arrived: list[str] = []
    held: list[Route] = []
    holding = True

    def route(request: Route) -> None:
        path = urlsplit(request.request.url).path.removeprefix(urlsplit(site.url).path) or "index.html"
        # The page names all that it needs to start, but for the pieces' sprite.
        if holding and not (path in index or path == "index.html" or path.endswith(".svg")):
            held.append(request)
        else:
            arrived.append(path)
            request.continue_()

    def sizes() -> dict[str, int]:
        return {path: len(gzip.compress((site.folder / path).read_bytes(), 6)) for path in set(arrived)}

    index = (site.folder / "index.html").read_text(encoding="utf-8").replace(site.config["runtime"]["url"], "")
    for url in site.config["data"].values():
        index = index.replace(url, "")
    page.context.route("**/*", route)
    page.goto(site.url)
    page.wait_for_selector("#board g[data-piece]")
    for square in ("e2", "e4"):
        page.click(f"rect[data-square={square}]")
    page.wait_for_function("() => chessGpt.state().moves.join() === 'e4'")
    board = sizes()

    holding = False
    for request in held:
        route(request)
    page.wait_for_function("() => chessGpt.state().moves.length === 2")
    page.evaluate(PLAY_TO_THE_END)
    page.wait_for_selector("#lesson[aria-busy=false]")
    return Download(board, sizes())


def main() -> None:
    with built_site() as (browser, site):
        download = first_visit(browser.new_page(service_workers="block"), site)
    for name, files, budget in (
        ("First move", download.board, BOARD_BUDGET),
        ("First game", download.game, GAME_BUDGET),
    ):
        size = sum(files.values())
        headline(f"{name}, gzipped", f"{size / 1000:,.0f} KB", f"{size / budget:.2f} of the budget")
        for path in sorted(files, key=files.__getitem__, reverse=True)[:4]:
            print(f"  {files[path]:>9,}  {path.split('/', 2)[-1]}")


if __name__ == "__main__":
    main()
