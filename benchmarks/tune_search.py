"""Compare settings of the search on the same positions: by what Stockfish says its moves lose, and by puzzles.

python -m benchmarks.tune_search --games valid.pgn --puzzles valid.csv "c_puct=1|c_puct=2" "|elo=3200 site=fide"

Each argument is a factor: alternatives, parted by |, that change fields of SearchConfig, or the `elo` and `site` that
the network is told. Every position is searched `--runs` times, with the factors' alternatives dealt out at random, so
all factors are measured at once. Each alternative is shown with its paired difference from its factor's first.
`--cache` keeps the network's and Stockfish's answers, so that the next try costs less. Never give it a test file.
"""

import argparse
import dataclasses
import hashlib
import itertools
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import chess
import chess.engine
import numpy as np
from numpy.typing import NDArray

from chess_gpt.bundle import Bundle, load_bundle
from chess_gpt.bundle.manifest import MODEL
from chess_gpt.cli.measuring import games_in
from chess_gpt.core.conditions import Conditions, condition_row
from chess_gpt.core.encoding import Query
from chess_gpt.core.prediction import Prediction
from chess_gpt.core.score import MATE, chances
from chess_gpt.evaluate.batching import batched, side_by_side
from chess_gpt.evaluate.contestants import stockfish_engine
from chess_gpt.evaluate.faults import DECIDED_CHANCES, FIRST_PLY
from chess_gpt.evaluate.intervals import mean
from chess_gpt.evaluate.report import table
from chess_gpt.games.game import Game
from chess_gpt.games.puzzles import Puzzle, read_puzzles
from chess_gpt.games.report import Report
from chess_gpt.search.mcts import STRONGEST, STRONGEST_ELO, Search
from chess_gpt.search.tree import SEARCH_CONFIG, Node, SearchConfig, Tree

JUDGE = chess.engine.Limit(depth=11)
PLY_STEP = 23  # far enough apart to count as independent, and odd, so that both colours move
BUDGETS = (0.25, 0.5, 0.75, 1)  # shares of --nodes; the mean over these is steadier than the last alone


class Setting(NamedTuple):
    config: SearchConfig
    conditions: Conditions


def read_setting(text: str) -> Setting:
    written = dict(word.split("=") for word in text.split())
    elo, site = float(written.pop("elo", STRONGEST_ELO)), written.pop("site", STRONGEST.site)
    told: dict[str, Any] = {"mover_elo": elo, "opponent_elo": elo, "site": None if site == "none" else site}
    config = dataclasses.replace(SEARCH_CONFIG, **{name: float(value) for name, value in written.items()})
    return Setting(config, dataclasses.replace(STRONGEST, **told))


class Cache:
    """Rows of numbers on disk, by any key with a stable `repr`."""

    def __init__(self, path: str) -> None:
        self.database = sqlite3.connect(path)
        self.database.execute("CREATE TABLE IF NOT EXISTS answers (key INTEGER PRIMARY KEY, numbers BLOB)")

    @staticmethod
    def _hash(key: object) -> int:
        return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest(), "big", signed=True)

    def get(self, key: object) -> Any:
        row = self.database.execute("SELECT numbers FROM answers WHERE key = ?", [self._hash(key)]).fetchone()
        return row and np.frombuffer(row[0], np.float32)

    def put(self, key: object, numbers: Any) -> Any:
        row = np.asarray(numbers, np.float32)
        self.database.execute("REPLACE INTO answers VALUES (?, ?)", [self._hash(key), row.tobytes()])
        return row


class Trial:
    """Searches from one position. Whatever a setting works out about a line is kept for the others."""

    def __init__(self, bundle: Bundle, cache: Cache, nodes: int, board: chess.Board) -> None:
        self._network, self._cache, self._nodes, self._board = batched(bundle.predict), cache, nodes, board
        self._origin = bundle.manifest.files[MODEL]["sha256"], board.root().fen()
        self._predictions: dict[object, Prediction] = {}
        self._looks: dict[Conditions, dict[object, Any]] = {}

    def _predict(self, queries: Sequence[Query]) -> list[Prediction]:
        (query,) = queries
        line = query.history.uci_moves, *condition_row(query.conditions)
        if line not in self._predictions:
            if (row := self._cache.get((self._origin, line))) is None:
                (found,) = self._network(queries)
                assert found.chances is not None and found.wdl is not None and found.after is not None
                row = self._cache.put(
                    (self._origin, line), np.hstack([found.chances, found.wdl, found.after, found.policy.ravel()])
                )
            after, policy = row[4 : 4 + len(query.moves)], row[4 + len(query.moves) :].reshape(-1, 4)
            self._predictions[line] = Prediction(
                moves=query.moves, policy=policy, after=after, wdl=row[1:4], chances=float(row[0])
            )
        return [self._predictions[line]]

    def choices(self, setting: Setting) -> list[chess.Move]:
        """The best move at each of BUDGETS."""
        tree = KeepingTree(setting.config, self._looks.setdefault(setting.conditions, {}))
        search = Search(self._predict, tree, max_batch=1)
        run = partial(search.run, self._board, setting.conditions, smart_stop=True)
        return [run(round(self._nodes * share)).moves[0].move for share in BUDGETS]


class KeepingTree(Tree):
    def __init__(self, config: SearchConfig, looks: dict[object, Any]) -> None:
        super().__init__(config)
        self._looks = looks

    def _look(self, parent: Node, move: chess.Move, depth: int) -> Any:
        line = parent.history.uci_moves, move
        if line not in self._looks:
            self._looks[line] = super()._look(parent, move, depth)
        return self._looks[line]


class Judge:
    def __init__(self, engine: chess.engine.SimpleEngine, cache: Cache) -> None:
        self._engine, self._cache = engine, cache

    def best(self, board: chess.Board, among: Sequence[chess.Move] = ()) -> float:
        """The mover's winning chances. Stockfish starts afresh each time, so the order of questions is no matter."""
        key = board.fen(), JUDGE.depth, among
        if (row := self._cache.get(key)) is None:
            found = self._engine.analyse(
                board, JUDGE, root_moves=among or None, game=object(), info=chess.engine.INFO_SCORE
            )
            row = self._cache.put(key, [chances(found["score"].relative.score(mate_score=MATE))])
        return float(row[0])


def positions_in(games: Iterable[Game], judge: Judge) -> Iterator[chess.Board]:
    """Those that are not decided."""
    for number, game in enumerate(games):
        board = game.start
        for ply, move in enumerate(game.moves):
            if ply >= FIRST_PLY and (ply + number) % PLY_STEP == 0 and abs(judge.best(board)) < DECIDED_CHANCES:
                yield board.copy()
            board.push(move)


Scores = NDArray[np.float64]  # (settings,)
TrialOf = Callable[[chess.Board], Trial]


def losses(trial_of: TrialOf, judge: Judge, board: chess.Board, settings: Sequence[Setting]) -> Scores:
    """The winning chances lost, in hundredths."""
    trial = trial_of(board)
    after = np.array([[judge.best(board, [move]) for move in trial.choices(setting)] for setting in settings])
    return np.asarray(100 * (judge.best(board) - after.mean(axis=1)))


def solved(trial_of: TrialOf, puzzle: Puzzle, settings: Sequence[Setting]) -> Scores:
    """The percentage of BUDGETS at which the whole puzzle is solved."""
    board, right = chess.Board(puzzle.fen), np.ones((len(settings), len(BUDGETS)), bool)
    for ply, uci in enumerate(puzzle.moves):
        if ply % 2:
            trial = trial_of(board)
            for row, setting in zip(right, settings, strict=True):
                if row.any():
                    row &= [move.uci() == uci or board.san(move).endswith("#") for move in trial.choices(setting)]
        board.push_uci(uci)
    return np.asarray(100 * right.mean(axis=1))


def compare(
    title: str, score: Callable[[Any, list[Setting]], Scores], cases: Sequence[Any], factors: list[list[str]], runs: int
) -> None:
    rng = Random(0)

    def try_all(case: object) -> list[float]:
        """The mean score of each alternative."""
        dealt = np.array([rng.sample(factor * (runs // len(factor)), runs) for factor in factors])  # (factors, runs)
        scores = score(case, [read_setting(" ".join(run)) for run in dealt.T])
        return [scores[row == name].mean() for factor, row in zip(factors, dealt, strict=True) for name in factor]

    columns, rows = iter(np.array(side_by_side(try_all, cases)).T), []
    for factor in factors:
        own = list(itertools.islice(columns, len(factor)))
        for name, column in zip(factor, own, strict=True):
            gap = "" if column is own[0] else f"{mean(column - own[0]):+.2f}"
            rows.append((name or "as shipped", f"{column.mean():.2f}", gap))
    print(*table(("Setting", f"{title}, of {len(cases)}", "Less the first"), rows), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("factors", nargs="+", type=lambda text: text.split("|"))
    parser.add_argument("--model", default="default")
    parser.add_argument("--games", type=Path, nargs="+", default=[], help="files that share the positions equally")
    parser.add_argument("--puzzles", type=Path)
    parser.add_argument("--count", type=int, default=500, help="of positions, and of puzzles")
    parser.add_argument("--skip", type=int, default=0, help="games or puzzles of each file, to check on fresh ones")
    parser.add_argument("--nodes", type=int, default=200)
    parser.add_argument("--runs", type=int, default=12, help="of each position")
    parser.add_argument("--cache", default=":memory:")
    args = parser.parse_args()
    if any(args.runs % len(factor) for factor in args.factors):
        parser.error("--runs must be a multiple of each factor's number of alternatives")
    cache = Cache(args.cache)
    trial_of = partial(Trial, load_bundle(args.model), cache, args.nodes)
    with cache.database, stockfish_engine() as engine:
        if args.games:
            engine.configure({"Hash": 1})  # quick to clear
            judge, boards = Judge(engine, cache), list[chess.Board]()
            for path in args.games:
                games = itertools.islice(games_in([path]), args.skip, None)
                boards += itertools.islice(positions_in(games, judge), args.count // len(args.games))
            compare("Loss", partial(losses, trial_of, judge), boards, args.factors, args.runs)
        if args.puzzles:
            puzzles = list(itertools.islice(read_puzzles(args.puzzles, Report()), args.skip, args.skip + args.count))
            compare("Solved", partial(solved, trial_of), puzzles, args.factors, args.runs)


if __name__ == "__main__":
    main()
