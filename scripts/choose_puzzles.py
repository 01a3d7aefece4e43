"""Choose the site's puzzles from Lichess's: well liked, often played, and spread over ratings and themes.

python -m scripts.choose_puzzles lichess_db_puzzle.csv.zst --out site_src/data/puzzles.json
"""

import argparse
import csv
import math
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from chess_gpt.cli.main import run_command
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import atomic_file
from chess_gpt.games.sources import open_texts
from export.site.puzzles import MAX_PUZZLES, site_puzzles

Row = dict[str, str]

BAND, LOWEST, HIGHEST = 100, 400, 2800  # the outer bands also take what lies beyond them
CANDIDATES_A_BAND = 20_000
MIN_POPULARITY, MIN_PLAYS = 85, 200  # Lichess's votes run from -100 to 100, and a rating settles with play
NOT_OF_THE_POSITION = {"master", "masterVsMaster", "superGM"}
KEPT_COLUMNS = ("PuzzleId", "FEN", "Moves", "Rating", "Themes")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("puzzles", type=Path, help="Lichess's file, from `chess-gpt fetch puzzles`")
    parser.add_argument("--out", type=Path, required=True, help="the .json to write")


def candidates(path: Path) -> list[list[Row]]:
    """Return the good puzzles of each band of ratings, the best liked first."""
    bands: dict[int, list[Row]] = defaultdict(list)
    for name, text, _ in open_texts(path):
        rows = csv.DictReader(text)
        if missing := {*KEPT_COLUMNS, "Popularity", "NbPlays"}.difference(rows.fieldnames or ()):
            raise UserError(f"{name} has no {min(missing)} column. Use `chess-gpt fetch puzzles`.")
        for row in rows:
            if float(row["Popularity"] or 0) >= MIN_POPULARITY and float(row["NbPlays"] or 0) >= MIN_PLAYS:
                band = bands[min(max(int(row["Rating"]), LOWEST), HIGHEST) // BAND]
                if len(band) < CANDIDATES_A_BAND:
                    themes = " ".join(theme for theme in row["Themes"].split() if theme not in NOT_OF_THE_POSITION)
                    band.append(row | {"Themes": themes})
    return [sorted(bands[band], key=lambda row: -float(row["Popularity"])) for band in sorted(bands)]


def across_themes(rows: Sequence[Row]) -> list[Row]:
    """Order them so that themes take turns, each as often as the square root of its count, and rare ones get in."""
    by_theme: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        for theme in row["Themes"].split():
            by_theme[theme].append(index)
    turns = sorted(
        (turn / math.sqrt(len(indices)), index) for indices in by_theme.values() for turn, index in enumerate(indices)
    )
    return [rows[index] for index in dict.fromkeys(index for _, index in turns)]


def run(args: argparse.Namespace) -> None:
    bands_in_turn = chain.from_iterable(zip_longest(*map(across_themes, candidates(args.puzzles))))
    chosen = sorted(islice(filter(None, bands_in_turn), MAX_PUZZLES), key=lambda row: int(row["Rating"]))
    with tempfile.TemporaryDirectory() as folder, atomic_file(args.out) as partial_file:
        table = Path(folder, "puzzles.csv")
        with table.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, KEPT_COLUMNS, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(chosen)
        partial_file.write_bytes(site_puzzles(table))
    print(f"Wrote {len(chosen):,} puzzles to {args.out}.")


if __name__ == "__main__":
    sys.exit(run_command(sys.modules[__name__], "choose_puzzles", sys.argv[1:]))
