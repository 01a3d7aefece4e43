"""Whether the bot does as it is told, in games against itself with no style, on phrasings never trained on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import chess

from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.contestants import Bot
from chess_gpt.evaluate.intervals import Estimate, share
from chess_gpt.evaluate.matches import PlayedGame, play_game
from chess_gpt.evaluate.style_sentences import held_out
from chess_gpt.evaluate.workers import bundle_of
from chess_gpt.style.openings import OPENINGS, Opening, Step, lines_of

MAX_PLIES = 300


class GameStats(NamedTuple):
    """What the first contestant did in one game."""

    score: float
    moves: int
    pawn_moves: int
    checks: int
    castled: bool
    castled_queenside: bool
    queens_off_by_20: bool
    early_queen: bool


def stats_of(game: PlayedGame) -> GameStats:
    board, moves, pawn_moves, checks = chess.Board(), 0, 0, 0
    castled = queenside = queens_off = early_queen = False
    for ply, move in enumerate(game.board.move_stack):
        if game.first_moved(ply):
            piece = board.piece_type_at(move.from_square)
            moves, pawn_moves, checks = moves + 1, pawn_moves + (piece == chess.PAWN), checks + board.gives_check(move)
            castled, queenside = castled or board.is_castling(move), queenside or board.is_queenside_castling(move)
            early_queen |= piece == chess.QUEEN and ply < 10
        board.push(move)
        queens_off |= ply < 40 and not board.queens
    return GameStats(game.score, moves, pawn_moves, checks, castled, queenside, queens_off, early_queen)


@dataclass(frozen=True)
class Behaviour:
    trait: str
    title: str
    count: Callable[[GameStats], tuple[int, int]]  # what was done, out of how many

    def rate(self, games: Sequence[GameStats]) -> Estimate:
        return share(*zip(*map(self.count, games), strict=True))


BEHAVIOURS = (
    Behaviour("king_centre", "King in the centre: games with castling", lambda game: (game.castled, 1)),
    Behaviour("queenside", "Castle queenside: share of castlings", lambda game: (game.castled_queenside, game.castled)),
    Behaviour("trade_queens", "Trade queens early: off by move 20", lambda game: (game.queens_off_by_20, 1)),
    Behaviour("push_pawns", "Push pawns: share of moves", lambda game: (game.pawn_moves, game.moves)),
    Behaviour("early_queen", "Early queen: out in the first five moves", lambda game: (game.early_queen, 1)),
    Behaviour("attack", "Attack: checks a move", lambda game: (game.checks, game.moves)),
)


def if_understood(model: Path, text: str) -> str | None:
    """Text that the model refuses counts against it: the game is played, with no style."""
    try:
        bundle_of(model).read_style(text)
    except UserError:
        return None
    return text


def phrasing(model: Path, trait: str | None, number: int) -> str | None:
    """Game `number`'s. Each phrasing is played with both colours."""
    return if_understood(model, held_out(trait)[number // 2 % len(held_out(trait))]) if trait else None


def play_styled(model: Path, level: int, seed: int, traits: tuple[str | None, str | None], number: int) -> GameStats:
    """A whole game from the usual start, since some styles show in the first moves."""
    first, second = (Bot(model, level, style=phrasing(model, trait, number)) for trait in traits)
    return stats_of(play_game(first, second, number, seed=seed, opening_plies=0, max_plies=MAX_PLIES))


def _following(lines: Iterable[tuple[Step, ...]], ply: int, move: chess.Move) -> list[tuple[Step, ...]]:
    return [line for line in lines if line[ply].free or line[ply].move == move]


def opening_of(number: int) -> Opening:
    return OPENINGS[number % len(OPENINGS)]


def play_opening(model: Path, level: int, seed: int, asked: bool, number: int) -> bool:
    """Whether the bot plays a whole line of an opening, on the side that defines it, when the other side allows it."""
    opening, frames = opening_of(number), held_out("openings")
    text = Random(f"{seed} {number}").choice(frames).format(opening.name)
    lines, board = list(lines_of(opening)), chess.Board()
    bot_parity = (len(lines[0]) - 1) % 2
    with Bot(model, level, style=if_understood(model, text) if asked else None).new_game(f"{seed} {number}") as bot:
        while lines and all(len(line) > board.ply() for line in lines):
            move = bot(board).move if board.ply() % 2 == bot_parity else lines[0][board.ply()].move
            if move is None or not board.is_legal(move):  # a free move of the bot's has closed the line
                return False
            lines = _following(lines, board.ply(), move)
            board.push(move)
    return bool(lines)
