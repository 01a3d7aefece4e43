"""Answering one `go`, in a thread of its own so that the engine goes on listening."""

import random
import threading
import time
from collections.abc import Callable, Sequence

import chess

from chess_gpt.play.etiquette import think_s
from chess_gpt.play.player import Choice, Player
from chess_gpt.search.mate import MateSearch
from chess_gpt.uci.go import Go
from chess_gpt.uci.info import Line, analyse, info_lines, line_of, mate_line

NO_MOVE = "bestmove 0000"


class Thinking(threading.Thread):
    """Sends exactly one `bestmove`. While pondering or told `infinite`, it holds that back until released."""

    def __init__(
        self,
        player: Player,
        board: chess.Board | None,  # None if the GUI's position was refused
        go: Go,
        *,
        among: Sequence[chess.Move],
        started: float,
        budget_s: float | None,
        line_count: int,
        pace: float,  # the wait before a move, as a multiple of people's think time
        show_wdl: bool,
        send: Callable[[str], None],
    ) -> None:
        super().__init__(daemon=True)
        self._player, self._board, self._go, self._among, self._send = player, board, go, among, send
        self._budget_s, self._pace, self._show_wdl = budget_s, pace, show_wdl
        self._asked, self._line_count = started, line_count
        self._clock_started = None if go.ponder else started
        self._halted, self._released = threading.Event(), threading.Event()
        if not (go.ponder or go.infinite):
            self._released.set()

    def ponderhit(self) -> None:
        if self._clock_started is None:
            self._clock_started = time.monotonic()
            if not self._go.infinite:
                self._released.set()

    def halt(self) -> None:
        """Answer now, and return when that is done."""
        self._halted.set()
        self._released.set()
        self.join()

    def _has_spent(self, share: float = 1) -> bool:
        """Whether that share of the move's time is gone, or the GUI wants the answer now."""
        if self._budget_s is None or self._clock_started is None:
            return self._halted.is_set()
        return self._halted.is_set() or time.monotonic() - self._clock_started >= share * self._budget_s

    def run(self) -> None:
        bestmove = NO_MOVE
        try:
            bestmove = self._think()
        except Exception as error:  # a GUI would wait for ever if this thread died in silence
            self._send(f"info string The model failed: {error!r}")
        self._released.wait()
        self._send(bestmove)

    def _think(self) -> str:
        board = self._board
        if board is None:
            self._send("info string There is no position to move in, as the last one was refused.")
            return NO_MOVE
        if not any(board.legal_moves):
            self._send(f"info depth 0 score {'mate' if board.is_check() else 'cp'} 0")
            return NO_MOVE
        if mate := self._find_mate(board):
            self._report([mate])
            return _bestmove(mate.moves)
        # The time is shared evenly between choosing the move and each line that needs a search of its own.
        parts = 1 + (self._line_count if self._line_count > 1 else bool(self._among))
        choice = self._player.choose(board, stop=lambda: self._has_spent(1 / parts), among=self._among)
        self._report(self._lines(board, choice, lambda index: self._has_spent((index + 2) / parts)))
        if self._pace:
            # Not the player's generator: waiting must not change the moves that a seed gives.
            wait_s = self._pace * think_s(board, choice.move, choice.prediction, random.random)
            wait_s = wait_s if self._budget_s is None else min(wait_s, self._budget_s)
            self._halted.wait(max((self._clock_started or self._asked) + wait_s - time.monotonic(), 0))
        return _bestmove(line_of(board, choice).moves)

    def _find_mate(self, board: chess.Board) -> Line | None:
        moves = int(self._go.numbers.get("mate", 0))
        if moves <= 0:
            return None
        search = MateSearch(self._has_spent)
        if line := search.run(board, moves, self._among):
            return mate_line(line, search.positions)
        cut_short = f"No mate in {moves} was found before the search was cut short."
        self._send(f"info string {f'There is no mate in {moves}.' if search.complete else cut_short}")
        return None

    def _lines(self, board: chess.Board, choice: Choice, stop: Callable[[int], bool]) -> list[Line]:
        prediction = choice.prediction
        if self._line_count > 1 and prediction.wdl is None:
            likeliest = prediction.probabilities.argsort()[::-1][: self._line_count]
            return [Line(moves=[prediction.moves[index]]) for index in likeliest]
        if self._line_count > 1:
            return analyse(self._player, board, prediction.moves, self._line_count, stop)
        if self._among and prediction.wdl is not None:  # the position's own score counts on moves that are ruled out
            return analyse(self._player, board, [choice.move], 1, stop)
        return [line_of(board, choice)]

    def _report(self, lines: Sequence[Line]) -> None:
        """Says it again on release, since python-chess forgets what it heard before `ponderhit`."""
        held = not self._released.is_set()
        infos = info_lines(lines, time.monotonic() - self._asked, self._show_wdl)
        for info in infos:
            self._send(info)
        self._released.wait()
        for info in infos if held else []:
            self._send(info)


def _bestmove(line: Sequence[chess.Move]) -> str:
    return f"bestmove {line[0].uci()}" + (f" ponder {line[1].uci()}" if line[1:] else "")
