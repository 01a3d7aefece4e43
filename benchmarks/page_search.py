"""Nodes a second in Chromium, for one bundle or several side by side. Run it on an idle machine.

    python -m benchmarks.page_search [BUNDLE ...] [--positions 8]

The pages take turns on each position, and search it for 2 s from an empty tree, through their workers.
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.headlines import headline
from chess_gpt.evaluate.report import table
from export.site.build import build_site
from tests.browser.harness import Site, launch_chromium, serving

SEARCH_MS = 2000
# Kasparov against Topalov, Wijk aan Zee 1999, up to the rook sacrifice.
GAME = (
    "e4 d6 d4 Nf6 Nc3 g6 Be3 Bg7 Qd2 c6 f3 b5 Nge2 Nbd7 Bh6 Bxh6 Qxh6 Bb7 a3 e5 O-O-O Qe7 Kb1 a6 Nc1 O-O-O Nb3 exd4 "
    "Rxd4 c5 Rd1 Nb6 g3 Kb8 Na5 Ba8 Bh3 d5 Qf4+ Ka7 Rhe1 d4 Nd5 Nbxd5 exd5 Qd6 Rxd4 cxd4"
)
OPEN = """async ({ assets, models: [{ url, manifest }], runtime, ratingScales }) => {
    const load = (name) => import(`./${assets}js/${name}.js`);
    const options = { wasmUrl: runtime.url, wasmBytes: runtime.bytes, scales: ratingScales };
    const bundle = (await load("bundle/loading")).siteBundle({ url, manifest });
    window.model = await (await load("play/bundle-model")).loadModel(bundle, options);
}"""
SEARCH = """async ([moves, timeMs]) => {
    const startMs = performance.now();
    const { nodes } = await model.search({ moves }, { timeMs });
    return [nodes, performance.now() - startMs];
}"""


def renderers() -> set[psutil.Process]:
    return {each for each in psutil.Process().children(recursive=True) if "=renderer" in " ".join(each.cmdline())}


class Searcher:
    """A page with its model loaded."""

    def __init__(self, browser: Browser, site: Site) -> None:
        others, self._page = renderers(), browser.new_page(service_workers="block")
        self._page.goto(f"{site.url}licences.html")
        self._page.evaluate(OPEN, site.config)
        self._page.evaluate(SEARCH, [["d4"], 2 * SEARCH_MS])  # workers start, and the compiler warms up
        self._process = max(renderers() - others, key=lambda each: each.memory_info().rss)
        self.nodes, self.seconds, self.cpu_s = 0, 0.0, 0.0

    def search(self, moves: list[str]) -> None:
        before_s = sum(self._process.cpu_times()[:2])
        nodes, ms = self._page.evaluate(SEARCH, [moves, SEARCH_MS])
        self.nodes += nodes
        self.seconds += ms / 1000
        self.cpu_s += sum(self._process.cpu_times()[:2]) - before_s

    def figures(self, baseline: "Searcher") -> list[str]:
        rate = self.nodes / self.seconds
        return [
            f"{rate:.0f}",
            f"{rate * baseline.seconds / baseline.nodes:.2f}",
            f"{self.cpu_s / self.seconds:.2f}",
            f"{1000 * self.cpu_s / self.nodes:.2f}",
            f"{self._process.memory_info().rss / 1e6:.0f}",
        ]


def measure(sites: dict[str, Path], positions: int) -> None:
    moves = GAME.split()
    with sync_playwright() as playwright, launch_chromium(playwright) as browser, ExitStack() as servers:
        pages = {
            name: Searcher(browser, Site(servers.enter_context(serving(folder)), folder))
            for name, folder in sites.items()
        }
        for number in range(positions):  # backward, so that no search finds its position in the last one's tree
            for page in pages.values():
                page.search(moves[: len(moves) * (positions - number) // positions - number % 2])
        rows = [(name, *page.figures(next(iter(pages.values())))) for name, page in pages.items()]
    print(*table(("Bundle", "Nodes a second", "Ratio", "Cores busy", "CPU ms a node", "Memory, MB"), rows), sep="\n")
    headline("Search in the page", f"{rows[0][1]} nodes a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bundles", nargs="*", default=["default"])
    parser.add_argument("--positions", type=int, default=8, choices=range(1, 17), metavar="1-16")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sites = {bundle: Path(scratch, str(number)) for number, bundle in enumerate(args.bundles)}
        for bundle, folder in sites.items():
            build_site(folder, [bundle], encoder=False)
        measure(sites, args.positions)


if __name__ == "__main__":
    main()
