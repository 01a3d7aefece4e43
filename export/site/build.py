"""Builds a site from bundles."""

from collections.abc import Sequence
from pathlib import Path

from chess_gpt.play.cast import read_cast
from chess_gpt.style.reader import READER_FILES
from export.site.bots import Bot, load_bots
from export.site.cast import site_cast
from export.site.output import check_site_folder, write_site
from export.site.parts import gather
from export.site.puzzles import site_puzzles
from export.site.render import render


def build_site(
    out: Path,
    bundles: Sequence[str | Path],
    *,
    casts: Sequence[str | Path] = ("default",),
    puzzles: Path | None = None,
    python: bool = False,
    engine: bool = True,
    encoder: bool = True,
) -> list[Bot]:
    """Write a site that offers `bundles`, the first preselected, and return its bots."""
    check_site_folder(out)
    bots = load_bots(bundles)
    parts = gather(
        bots=bots,
        cast=site_cast(list(map(read_cast, casts)), bots),
        puzzles=site_puzzles(puzzles) if puzzles else None,
        python=python,
        engine=engine,
        encoder=READER_FILES if encoder and any(bot.manifest.style for bot in bots) else None,
    )
    write_site(out, render(parts))
    return bots
