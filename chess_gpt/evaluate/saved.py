"""Figures in a bundle's manifest: adding to them, and keeping only those that describe the bundle as it is."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from chess_gpt.bundle import Bundle, Manifest, read_manifest
from chess_gpt.bundle.manifest import changing, replaced
from chess_gpt.play.levels import DEFAULT_RATING, level_for

_AGAINST_BELOW = ("below", "score_below", "games_below")
_STYLE_GAMES = ("level", "behaviour", "openings", "grandmaster_over_beginner")


def _without(figures: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: figure for name, figure in figures.items() if name not in names}


def _holding(name: str, figures: dict[str, Any], same: Callable[[int | None], bool]) -> dict[str, Any]:
    if name == "levels":
        return {
            rating: found if "below" not in found or same(found["below"]) else _without(found, _AGAINST_BELOW)
            for rating, found in figures.items()
            if same(int(rating) if rating.isdigit() else None)
        }
    if "characters" in figures:
        return figures if all(same(each["rating"]) for each in figures["characters"].values()) else {}
    if "wins" in figures:  # a match; a published one no longer says between whom
        sides = [figures.get("first"), figures.get("second")]
        named = [re.search(r"\blevel=\W*([\d,_]+)", side or "") for side in sides]
        ratings = [int(re.sub(r"\D", "", found[1])) if found else None for found in named]
        return figures if all(sides) and all(map(same, ratings)) else {}
    if figures.keys() & set(_STYLE_GAMES) and not same(figures.get("level", DEFAULT_RATING)):
        return _without(figures, _STYLE_GAMES)
    return figures


def figures_under(manifest: Manifest, levels: list[dict[str, Any]]) -> dict[str, Any]:
    """The manifest's figures, less those of games at a rating whose settings differ in `levels`."""

    def same(rating: int | None) -> bool:
        return level_for(manifest.levels, manifest.persona, rating) == level_for(levels, manifest.persona, rating)

    if levels == manifest.levels:
        return manifest.figures
    return {name: kept for name, figures in manifest.figures.items() if (kept := _holding(name, figures, same))}


def check_unchanged(bundle: Bundle) -> Manifest:
    """The manifest as it is now. Raises UserError if its files are no longer those that were opened."""
    manifest = read_manifest(bundle.folder)
    if (manifest.files, manifest.persona) != (bundle.manifest.files, bundle.manifest.persona):
        raise replaced(bundle.folder)
    return manifest


@contextmanager
def saving(bundle: Bundle) -> Iterator[Manifest]:
    """Hold the bundle, and give its manifest as it is now: another measurement may have ended meanwhile."""
    with changing(bundle.folder):
        yield check_unchanged(bundle)
