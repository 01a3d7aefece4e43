"""A bundle's speed in Chromium, on one thread: a whole move, and the forward pass beside Maia-1's shape. Medians.

python -m benchmarks.page_model [BUNDLE] [--plies 240]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.headlines import headline
from benchmarks.maia_shape import maia_shaped_model
from export.site.build import build_site
from tests.browser.harness import Site, launch_chromium, serving


def measure(bundle: str, plies: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch) / "site"
        build_site(folder, [bundle], encoder=False)
        (folder / "maia.onnx").write_bytes(maia_shaped_model())
        shutil.copy(Path(__file__).with_suffix(".js"), folder)
        with serving(folder) as url:
            page = launch_chromium(playwright).new_page()
            page.goto(f"{url}licences.html")
            figures: dict[str, float] = page.evaluate(
                "async (given) => (await import('./page_model.js')).measure(...given)",
                [Site(url, folder).config, plies],
            )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bundle", nargs="?", default="default")
    parser.add_argument("--plies", type=int, default=240, help="of the bot's own games, whose positions are timed")
    args = parser.parse_args()
    figures = measure(args.bundle, args.plies)
    headline("A move at level 1500", f"{figures['move_ms']:.1f} ms")
    if "pass_ms" in figures:
        ours, maia = figures["pass_ms"], figures["maia_ms"]
        headline("A forward pass", f"{ours:.1f} ms", f"{ours / maia:.2f} of Maia-1's shape")
        print(f"The forward passes take {figures['network_share']:.0%} of a search's time")


if __name__ == "__main__":
    main()
