"""How the review's marks agree with Lichess's evals, its answers with a deep Stockfish, and its words with the board.

Run with `python -m benchmarks.review_marks GAMES`, on games that have evals. The page's own judge runs under Node, on
the WebAssembly Stockfish that the site ships, and is not shown the evals.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import chess
import chess.engine
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.files import write_atomically
from chess_gpt.core.programs import find_stockfish
from chess_gpt.core.quality import BLUNDER, GOOD, INACCURACY, MISTAKE, UNKNOWN, move_quality
from chess_gpt.core.score import MATE
from chess_gpt.core.vocab import QUALITIES
from chess_gpt.evaluate.intervals import share
from chess_gpt.evaluate.workers import chunked
from chess_gpt.games.pgn import read_games
from chess_gpt.games.report import Report
from export.site import packages
from export.site.vendor import package_files
from scripts.programs import NODE
from tests.coach.checker import falsehoods
from tests.coach.explaining import explanations

MIN_PLIES = 20
GAMES_A_BATCH = 4
NAMES = re.compile(r"\b(pawn|knight|bishop|rook|queen|king)s?\b|\b(on|to|guards) [a-h][1-8]\b")


def evaluated_games(path: Path) -> Iterator[tuple[list[str], NDArray[np.int8]]]:
    """Yield the moves, as UCI, and their qualities, of each game that has an eval after every move but its last."""
    for batch in read_games(path, Report()):
        for game, info in enumerate(batch.games):
            qualities = batch.quality[batch.plies(game)]
            if info.fen is None and len(qualities) >= MIN_PLIES and UNKNOWN not in qualities[:-1]:
                yield [move.uci() for move in batch.moves(game)], qualities


def run_with_engine(program: Path, **request: object) -> list[Any]:
    """Give a Node program the request and the page's Stockfish as `script`, and return the lines of JSON it prints."""
    files = package_files(packages.ENGINE)
    with tempfile.TemporaryDirectory() as scratch:
        for name in (packages.ENGINE_SCRIPT, packages.ENGINE_WASM):
            Path(scratch, Path(name).name).write_bytes(files[name])
        script = str(Path(scratch, Path(packages.ENGINE_SCRIPT).name))
        command, given = [NODE.require(), str(program)], json.dumps({"script": script, **request})
        output = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def answer_quality(engine: chess.engine.SimpleEngine, drill: Any, nodes: int) -> int:
    board, answer = chess.Board(drill["fen"]), chess.Move.from_uci(drill["solution"][0])
    best = engine.analyse(board, chess.engine.Limit(nodes=nodes))
    if best["pv"][0] == answer:
        return GOOD
    given = engine.analyse(board, chess.engine.Limit(nodes=nodes), root_moves=[answer])
    before, after = (float(found["score"].relative.score(mate_score=MATE)) for found in (best, given))
    return int(move_quality(before, after))


def measure(
    games: list[tuple[list[str], NDArray[np.int8]]], engine: chess.engine.SimpleEngine, answers: int, nodes: int
) -> Iterator[dict[str, Any]]:
    """Yield each game's qualities: of its moves by Lichess and by the review, and of its drills' answers."""
    program = Path(__file__).with_suffix(".js")
    reviews = run_with_engine(program, games=[{"moves": moves} for moves, _ in games], answersPerGame=answers)
    for (_, truth), found in zip(games, reviews, strict=True):
        marks = np.array([QUALITIES.index(name) for name in found["qualities"]])
        yield {
            "game": {"moves": found["moves"], "known": found["known"]},
            "truth": truth[truth != UNKNOWN].tolist(),
            "marks": marks[truth != UNKNOWN].tolist(),
            "answers": [answer_quality(engine, drill, nodes) for drill in found["drills"] if not drill["cleared"]],
        }


def print_share(title: str, flags: list[NDArray[np.bool_]]) -> None:
    """`flags` has an array for each game, since the moves of one game are not independent."""
    hits, counts = np.array([each.sum() for each in flags]), np.array([len(each) for each in flags])
    print(f"{title}: {hits.sum()} of {counts.sum()}, {share(hits, counts):.1%}", flush=True)


def print_falsehoods(found: list[dict[str, Any]]) -> None:
    false = [f"{each['text']} {wrong}" for each in found if (wrong := falsehoods(each))]
    print(f"Explanations with a false claim: {len(false)} of {len(found)}", *false, sep="\n")


def print_reasons(games: list[dict[str, Any]]) -> None:
    """A bare "Better was Nf3", with no fact behind it, names a square but is no reason."""
    found = explanations(games)
    serious = [
        [each for each in found if each["game"] == game and each["quality"] in QUALITIES[MISTAKE:]]
        for game in range(len(games))
    ]
    tests: dict[str, Callable[[dict[str, Any]], object]] = {
        "Mistakes and blunders with a reason that names a piece or a square": lambda each: (
            each["facts"] and NAMES.search(each["text"])
        ),
        "  where it is a mate, material or a draw": lambda each: each["theme"] != "positional",
    }
    for title, test in tests.items():
        print_share(title, [np.array([bool(test(each)) for each in game], dtype=bool) for game in serious])
    print_falsehoods(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="GAMES")
    parser.add_argument("--games", type=int, default=80)
    parser.add_argument("--answers", type=int, default=1, help="how many of each game's mistakes to store as drills")
    parser.add_argument("--nodes", type=int, default=1_000_000, help="for the native Stockfish")
    parser.add_argument("--record", type=Path, metavar="FILE", help="keep the results here, and go on from those in it")
    args = parser.parse_args()
    lines = args.record.read_text(encoding="utf-8").splitlines() if args.record and args.record.exists() else []
    games = islice(evaluated_games(args.file), len(lines), args.games)
    with chess.engine.SimpleEngine.popen_uci(find_stockfish()) as engine:
        for batch in chunked(games, GAMES_A_BATCH):
            lines.extend(map(json.dumps, measure(batch, engine, args.answers, args.nodes)))
            if args.record:
                write_atomically(args.record, "\n".join(lines).encode())
        print(f"{len(lines)} games; answers checked by {engine.id['name']} at {args.nodes:,} nodes")

    recorded = [json.loads(line) for line in lines]
    print_reasons([each.pop("game") for each in recorded])
    results = [{name: np.array(values) for name, values in each.items()} for each in recorded]
    pairs = [(each["truth"], each["marks"]) for each in results]
    print_share("Blunders marked mistake or blunder", [marks[truth == BLUNDER] >= MISTAKE for truth, marks in pairs])
    print_share("Moves so marked that Lichess faults", [truth[marks >= MISTAKE] > GOOD for truth, marks in pairs])
    print_share("Inaccuracies that Lichess faults", [truth[marks == INACCURACY] > GOOD for truth, marks in pairs])
    print_share("Moves with the same mark", [truth == marks for truth, marks in pairs])
    print_share("Stored answers that are a mistake or worse", [each["answers"] >= MISTAKE for each in results])
    print_share("Stored answers that are an inaccuracy or worse", [each["answers"] > GOOD for each in results])


if __name__ == "__main__":
    main()
