"""The engine's side of the conversation with a GUI."""

import dataclasses
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from random import Random

import chess

from chess_gpt.bundle import Bundle
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode
from chess_gpt.core.errors import UserError
from chess_gpt.core.positions import read_move, read_position
from chess_gpt.play.bare_king import moves_to_mate
from chess_gpt.play.levels import level_for
from chess_gpt.play.player import Player
from chess_gpt.uci.go import Go
from chess_gpt.uci.options import Settings, options_of
from chess_gpt.uci.thinking import Thinking

MAX_LINE_CHARS = 200_000


class Engine:
    def __init__(self, bundle: Bundle, write_line: Callable[[str], None]) -> None:
        self._bundle, self._write_line, self._writing = bundle, write_line, threading.Lock()
        self._settings = Settings(options_of(bundle.manifest))
        self._board: chess.Board | None = chess.Board()
        self._thinking: Thinking | None = None
        self._player: Player | None = None  # one for each game
        self._loaded = False
        self._commands: dict[str, Callable[[str], None]] = {
            "uci": self._uci,
            "isready": self._isready,
            "setoption": self._setoption,
            "ucinewgame": self._ucinewgame,
            "position": self._position,
            "go": self._go,
            "stop": self._stop,
            "ponderhit": self._ponderhit,
            "quit": self._stop,
            "debug": lambda _: None,
            "register": lambda _: None,
        }

    def serve(self, lines: Iterable[str]) -> None:
        """Answer commands until `quit` or the end of the input. Raises UserError only if the model does not load."""
        for line in lines:
            words = line.split()
            # The protocol asks that words before a known command be passed over.
            command = next((word for word in words if word in self._commands), None)
            if len(line) > MAX_LINE_CHARS:
                self._board = None
                self._notify(f"A command may have at most {MAX_LINE_CHARS:,} characters.")
            elif command:
                self._commands[command](" ".join(words[words.index(command) + 1 :]))
            elif words:
                self._notify(f"Unknown command {words[0][:40]!r}.")
            if command == "quit":
                break
        self._stop()

    def _send(self, line: str) -> None:
        """Names and styles are users' text, and must not begin a line of their own."""
        with self._writing:
            self._write_line(" ".join(line.split()))

    def _notify(self, message: str) -> None:
        self._send(f"info string {message}")

    def _load(self) -> None:
        """Do all the slow work of a first move, so that none falls on a running clock."""
        if not self._loaded:
            self._bundle.predict([encode(chess.Board(), Conditions())])
            for piece_type in (chess.ROOK, chess.QUEEN):
                moves_to_mate(piece_type)
            self._loaded = True

    def _uci(self, _: str) -> None:
        name = self._bundle.manifest.name
        self._send(f"id name {name if 'chess-gpt' in name else f'chess-gpt {name}'}")
        self._send("id author the chess-gpt project")
        for option in self._settings.options.values():
            self._send(f"option name {option.name} {option.declaration}")
        self._send("uciok")

    def _isready(self, _: str) -> None:
        self._load()
        self._send("readyok")

    def _setoption(self, arguments: str) -> None:
        try:
            name = self._settings.set(arguments, self._notify)
        except UserError as error:
            self._notify(str(error))
            return
        if name == "Seed":
            self._player = None
        if name == "Style" and (style := self._settings.values[name]):
            try:
                for problem in self._bundle.read_style(style).problems:
                    self._notify(problem)
            except UserError as error:
                self._settings.values[name] = None
                self._notify(f"{error} Playing with no style.")

    def _ucinewgame(self, _: str) -> None:
        self._stop()
        self._board, self._player = chess.Board(), None

    def _position(self, arguments: str) -> None:
        start, _, moves = arguments.partition("moves")
        kind, _, fen = start.strip().partition(" ")
        try:
            if kind not in ("startpos", "fen"):
                raise UserError("Write: position startpos [moves ...], or position fen FEN [moves ...]")
            self._board = read_position(fen if kind == "fen" else None, moves.split())
        except UserError as error:
            self._board = None  # a move for the position before would be worse than none
            self._notify(str(error))

    def _player_for_move(self) -> Player:
        values, manifest = self._settings.values, self._bundle.manifest
        level = level_for(manifest.levels, manifest.persona, values.get("UCI_Elo"))
        if values["Temperature"] is not None:
            level = level.with_temperature(values["Temperature"])
        if values["SearchNodes"] >= 0:
            level = dataclasses.replace(level, nodes=values["SearchNodes"])
        self._load()
        player = self._player = self._player or Player(self._bundle.predict, level, rng=Random(values["Seed"] or None))
        player.level, player.style, player.opponent_elo = level, values["Style"], values["UCI_Opponent"]
        player.nerfs, player.manners, player.goal = values["Nerfs"], values["Manners"], values["Goal"]
        if self._board and self._board.fullmove_number == 1:
            for problem in self._bundle.styles.for_other_side(player.style, self._board.turn):
                self._notify(problem)
        return player

    def _legal(self, written: Sequence[str]) -> list[chess.Move]:
        moves = []
        for text in written:
            try:
                moves += [read_move(self._board, text)] if self._board else []
            except UserError as error:
                self._notify(str(error))
        return list(dict.fromkeys(moves))

    def _go(self, arguments: str) -> None:
        self._stop()
        started, go, values, board = time.monotonic(), Go.parse(arguments.split()), self._settings.values, self._board
        self._thinking = Thinking(
            self._player_for_move(),
            board and board.copy(),
            go,
            among=self._legal(go.search_moves),
            started=started,
            budget_s=go.budget_s(board.turn, values["Move Overhead"]) if board else None,
            line_count=values["MultiPV"],
            pace=((self._bundle.manifest.persona or {}).get("pace") or 1) if values["HumanTiming"] else 0,
            show_wdl=values["UCI_ShowWDL"],
            send=self._send,
        )
        self._thinking.start()

    def _stop(self, _: str = "") -> None:
        if self._thinking:
            self._thinking.halt()

    def _ponderhit(self, _: str) -> None:
        if self._thinking:
            self._thinking.ponderhit()
