"""Adds Stockfish's evals to games, on several cores, in a way that can be stopped and resumed."""

import hashlib
import math
import shutil
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

import chess
import chess.engine
from tqdm import tqdm

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import sha256_of
from chess_gpt.core.outputs import check_outputs, claim_outputs
from chess_gpt.core.score import MATE
from chess_gpt.games.game import Game, games_of
from chess_gpt.games.packing import check_packable, write_packed
from chess_gpt.games.pgn import read_games
from chess_gpt.games.report import Report
from chess_gpt.games.writing import format_game

PART_FORMAT = 1
_PART_MARK = "% chess-gpt label"


@dataclass(frozen=True)
class Labelled:
    games: int
    analysed: int  # In this run.
    resumed: int  # Done by an earlier run.


def label_games(
    files: Sequence[Path],
    out: Path,
    report: Report,
    *,
    program: str,
    nodes: int,
    workers: int,
    encoding: str | None = None,
) -> Labelled:
    """Copy the games to `out` with evals, keeping those that they have. Work so far lies in `out` + `.part`."""
    part = out.with_name(f"{out.name}.part")
    with claim_outputs([out], inputs=files):
        check_outputs([part], _is_part, inputs=files)
        check_packable(out)
        total = sum(len(batch.games) for path in files for batch in read_games(path, report, encoding))
        inputs = hashlib.sha256(" ".join(filter(None, [*map(sha256_of, files), encoding])).encode()).hexdigest()
        done = _reopen(part, f"{_PART_MARK} {PART_FORMAT}: {nodes} nodes, games {inputs}\n".encode())
        games = (game for path in files for batch in read_games(path, Report(), encoding) for game in games_of(batch))
        analysed = 0
        with (
            closing(_EnginePool(program, nodes, workers)) as analysts,
            part.open("ab", buffering=0) as file,
            tqdm(total=total, initial=done, unit=" games", disable=None) as progress,
        ):
            for before, after in analysts.in_order(islice(games, done, None)):
                file.write(format_game(after).encode())
                analysed += after is not before
                progress.update()
        with part.open("rb") as labelled, write_packed(out) as whole:
            labelled.readline()
            shutil.copyfileobj(labelled, whole)
        part.unlink()
    return Labelled(total, analysed, done)


def _is_part(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_PART_MARK)) == _PART_MARK.encode()


def _reopen(part: Path, heading: bytes) -> int:
    """Cut off any half-written game, and return the number of whole ones."""
    part.parent.mkdir(parents=True, exist_ok=True)
    part.touch()
    with part.open("rb+") as file:
        found = file.readline()
        blank_lines, end = 0, len(heading)
        for line in file:
            blank_lines += line == b"\n"
            if line == b"\n" and blank_lines % 2 == 0:  # One follows the tags, and one the moves.
                end = file.tell()
        if found != heading and blank_lines >= 2:
            raise UserError(
                f"{part} holds unfinished work from other games, other flags or another version of chess-gpt. "
                "Run that command again, or delete the file."
            )
        file.seek(0)
        file.write(heading)
        file.truncate(end)
    return blank_lines // 2


class _EnginePool:
    """One engine for each thread."""

    def __init__(self, program: str, nodes: int, workers: int) -> None:
        self._limit = chess.engine.Limit(nodes=nodes)
        self._workers = workers
        self._stopping = threading.Event()
        self._idle: SimpleQueue[chess.engine.SimpleEngine] = SimpleQueue()
        with ExitStack() as stack:
            for _ in range(workers):
                try:
                    # In a group of its own, so that Ctrl-C reaches only this program.
                    self._idle.put(stack.enter_context(chess.engine.SimpleEngine.popen_uci(program, setpgrp=True)))
                except (chess.engine.EngineError, TimeoutError) as error:
                    raise UserError(f"{program} does not answer as a UCI engine. Name Stockfish instead.") from error
            self._threads = stack.enter_context(ThreadPoolExecutor(workers))
            self._stack = stack.pop_all()

    def close(self) -> None:
        self._stopping.set()
        self._stack.close()

    def in_order(self, games: Iterable[Game]) -> Iterator[tuple[Game, Game]]:
        """Yield each game as it was and with evals, reading only a little ahead."""
        waiting: deque[tuple[Game, Future[Game]]] = deque()
        games = iter(games)
        while True:
            ahead = islice(games, 4 * self._workers - len(waiting))
            waiting.extend([(game, self._threads.submit(self._with_evals, game)) for game in ahead])
            if not waiting:
                return
            game, analysis = waiting.popleft()
            try:
                yield game, analysis.result()
            except chess.engine.EngineError as error:
                raise UserError(f"The engine failed ({error}). Run the command again to go on.") from error

    def _with_evals(self, game: Game) -> Game:
        if 2 * sum(map(math.isnan, game.scores)) <= len(game.scores):
            return game
        engine = self._idle.get()
        try:
            board = chess.Board(game.info.fen or chess.STARTING_FEN)
            scores = []
            for move, score in zip(game.moves, game.scores, strict=True):
                if self._stopping.is_set():
                    return game
                board.push(move)
                scores.append(self._score(engine, board, game) if math.isnan(score) else score)
            return replace(game, scores=scores)
        finally:
            self._idle.put(engine)

    def _score(self, engine: chess.engine.SimpleEngine, board: chess.Board, game: Game) -> float:
        if board.is_checkmate():
            return math.nan  # As in Lichess's files.
        if board.is_stalemate():
            return 0
        # Naming the game clears the engine's hash between games, so evals do not depend on who analyses which.
        found = engine.analyse(board, self._limit, game=game, info=chess.engine.INFO_SCORE)
        return found["score"].white().score(mate_score=MATE) if "score" in found else math.nan
