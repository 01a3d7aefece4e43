"""Whether the coach names a Lichess puzzle's themes, when it reviews the blunder that begins the puzzle.

Run with `python -m benchmarks.coach_motifs PUZZLES [--puzzles 3000]`. The judge takes its usual look, as in
review_marks.py, and is not shown the solution.
"""

import argparse
import json
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.review_marks import print_falsehoods, print_share, run_with_engine
from chess_gpt.core.files import write_atomically
from chess_gpt.evaluate.workers import chunked
from chess_gpt.games.puzzles import read_puzzles
from chess_gpt.games.report import Report
from tests.coach.explaining import explanations

MOTIFS = ("fork", "pin", "skewer", "discoveredAttack", "hangingPiece", "trappedPiece", "backRankMate")
PUZZLES_A_BATCH = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="PUZZLES")
    parser.add_argument("--puzzles", type=int, default=3000)
    parser.add_argument("--record", type=Path, metavar="FILE", help="keep the judge's lines here, and go on from them")
    args = parser.parse_args()
    lines = args.record.read_text(encoding="utf-8").splitlines() if args.record and args.record.exists() else []
    puzzles = list(islice(read_puzzles(args.file, Report()), args.puzzles))
    for batch in chunked(puzzles[len(lines) :], PUZZLES_A_BATCH):
        games = [{"fen": puzzle.fen, "moves": puzzle.moves[:1]} for puzzle in batch]
        lines.extend(map(json.dumps, run_with_engine(Path(__file__).with_name("review_marks.js"), games=games)))
        if args.record:
            write_atomically(args.record, "\n".join(lines).encode())

    found = explanations([json.loads(line) for line in lines[: len(puzzles)]])
    motifs = {each["game"]: each["motifs"] for each in found}
    named = np.array([[motif in motifs.get(index, ()) for motif in MOTIFS] for index in range(len(puzzles))])
    tagged = np.array([[motif in puzzle.themes for motif in MOTIFS] for puzzle in puzzles])
    unmarked = len(puzzles) - sum(each["quality"] in ("mistake", "blunder") for each in found)
    print(f"{len(puzzles)} puzzles: {unmarked} not marked mistake or blunder, {len(puzzles) - len(found)} unexplained")
    print_share("Themes that are named", [said[has] for said, has in zip(named, tagged, strict=True)])
    print_share("Names that the puzzle has", [has[said] for said, has in zip(named, tagged, strict=True)])
    for motif, said, has in zip(MOTIFS, named.T, tagged.T, strict=True):
        print(f"  {motif}: {(said & has).sum()} right, of {has.sum()} tagged and {said.sum()} named")
    print_falsehoods(found)


if __name__ == "__main__":
    main()
