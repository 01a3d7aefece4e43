"""Writes a game that was read back as PGN: its tags and main line, with evals and clocks."""

import math

import chess

from chess_gpt.core.score import MATE, MAX_CP
from chess_gpt.games.game import Game


def format_game(game: Game) -> str:
    """Return the tags, a blank line, the moves on one line and another blank line, as Lichess writes them."""
    start = {"FEN": game.info.fen, "SetUp": "1"} if game.info.fen else {}
    tags = game.info.headers | {"Result": game.info.result or "*"} | start
    return format_pgn(tags, game.moves, game.scores, game.clocks, game.info.fen)


def format_pgn(
    tags: dict[str, str], moves: list[chess.Move], scores: list[float], clocks: list[float], fen: str | None = None
) -> str:
    lines = ['[{} "{}"]'.format(name, value.replace("\\", "\\\\").replace('"', '\\"')) for name, value in tags.items()]
    board = chess.Board(fen or chess.STARTING_FEN)
    words: list[str] = []
    for move, score, clock_s in zip(moves, scores, clocks, strict=True):
        if board.turn == chess.WHITE or not words or words[-1] == "}":
            words.append(f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'}")
        words.append(board.san_and_push(move))
        if notes := _eval(score) + _clock(clock_s):
            words += ["{", *notes, "}"]
    return "\n".join([*lines, "", " ".join([*words, tags["Result"]]), "", ""])


def _eval(score: float) -> list[str]:
    if math.isnan(score):
        return []
    if abs(score) > MAX_CP:
        return [f"[%eval #{math.copysign(MATE - abs(score), score):.0f}]"]
    return [f"[%eval {score / 100:.2f}]"]


def _clock(seconds: float) -> list[str]:
    if not math.isfinite(seconds):
        return []
    minutes, tenths = divmod(round(seconds * 10), 600)
    return [f"[%clk {minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}".removesuffix(".0") + "]"]
