"""A puzzle file in Lichess's columns, as the page's puzzles.json."""

import json
import random
import sys
from pathlib import Path

from chess_gpt.core.errors import UserError
from chess_gpt.games.puzzles import Puzzle, read_puzzles
from chess_gpt.games.report import Report

FORMAT = 2
MAX_PUZZLES = 10_000  # about 500 KB gzipped; Lichess's whole file has millions


def site_puzzles(path: Path) -> bytes:
    """Return the file's puzzles or, past MAX_PUZZLES, an even sample that is the same on every build."""
    report, rng = Report(), random.Random(0)
    kept: list[Puzzle] = []
    seen = 0
    for seen, puzzle in enumerate(read_puzzles(path, report), start=1):
        if seen <= MAX_PUZZLES:
            kept.append(puzzle)
        elif (slot := rng.randrange(seen)) < MAX_PUZZLES:
            kept[slot] = puzzle
    print(*report.lines(), sep="\n", file=sys.stderr)
    if not kept:
        raise UserError(f"{path} has no usable puzzle; --puzzles takes a CSV like that of `chess-gpt fetch puzzles`.")
    if seen > MAX_PUZZLES:
        print(f"The site takes a sample of {MAX_PUZZLES:,} of these {seen:,} puzzles.", file=sys.stderr)
    rows = ([one.id, one.fen, " ".join(one.moves), one.rating, " ".join(one.themes)] for one in kept)
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    return f'{{"format":{FORMAT},"puzzles":[\n{lines}\n]}}\n'.encode()
