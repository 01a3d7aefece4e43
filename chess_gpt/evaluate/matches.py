"""Matches: pairs of games from varied openings, with the colours swapped."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date
from functools import partial

import chess

from chess_gpt.evaluate.contestants import Bot, Contestant, Turn
from chess_gpt.evaluate.intervals import Estimate, elo_of, proportion
from chess_gpt.evaluate.report import Chart, Report
from chess_gpt.evaluate.workers import run_side_by_side
from chess_gpt.games.game import Game
from chess_gpt.games.tags import game_info
from chess_gpt.games.writing import format_game
from chess_gpt.play.levels import Level
from chess_gpt.play.manners import material_lead

# Openings are sampled from what strong club players choose, without the oddities.
COMPARED_PLIES = 6  # games that share these count as one opening
DECISIVE_LEAD = 5
OPENING_LEVEL = Level(condition_elo=2000, cutoff=0.1)
_RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}  # by White's score


@dataclass(frozen=True, kw_only=True)
class PlayedGame:
    board: chess.Board  # the final position, with the whole game as its move stack
    first_is_white: bool
    score: float  # the first contestant's: 1, 0.5 or 0
    ending: str
    turns: list[Turn | None]  # one for each ply; None where the opening dictated the move

    @property
    def qualities(self) -> list[str | None]:
        return [turn.quality if turn else None for turn in self.turns]

    def first_moved(self, ply: int) -> bool:
        return (ply % 2 == 0) == self.first_is_white


@dataclass(frozen=True)
class Match:
    games: list[PlayedGame]

    @property
    def scores(self) -> list[float]:
        return [game.score for game in self.games]

    @property
    def score(self) -> Estimate:
        """The first contestant's. Counting a draw as half a win makes the interval a little too wide."""
        return proportion(sum(self.scores), len(self.games))

    @property
    def elo(self) -> Estimate:
        return self.score.map(elo_of)


def _ending(board: chess.Board, max_plies: int) -> str | None:
    """Repetition and the fifty-move rule end a game unclaimed, as on the page."""
    if outcome := board.outcome():
        return outcome.termination.name.lower().replace("_", " ")
    if board.is_repetition(3):
        return "repetition"
    if board.is_fifty_moves():
        return "fifty moves"
    return "move limit" if len(board.move_stack) >= max_plies else None


def _opening(
    contestants: Sequence[Contestant | None], start_moves: Sequence[str], plies: int, seed: str
) -> chess.Board:
    board = chess.Board()
    for san in start_moves:
        board.push_san(san)
    if plies:
        model = next((contestant.model for contestant in contestants if isinstance(contestant, Bot)), None)
        with Bot(model, OPENING_LEVEL).new_game(seed) as mover:
            for _ in range(plies):
                if not board.is_game_over() and (move := mover(board).move):
                    board.push(move)
    return board


def play_game(
    first: Contestant,
    second: Contestant | None,
    number: int,
    *,
    seed: int = 0,
    opening_plies: int = 4,
    max_plies: int = 400,
    start_moves: Sequence[str] = (),
    call_off: Callable[[chess.Board], bool] = lambda _: False,
) -> PlayedGame:
    """Game `number` of a match. Games 2n and 2n + 1 share an opening, and `first` has White in the even one.

    With no `second`, the first plays both sides, so one tree serves both and half of the searching is saved.
    `call_off` sees the board after each of the contestants' moves, and can end the game there as a draw.
    """
    board = _opening((first, second), start_moves, opening_plies, f"{seed} opening {number // 2}")
    turns: list[Turn | None] = [None] * len(board.move_stack)
    first_is_white = number % 2 == 0
    with (
        first.new_game(f"{seed} first {number}") as one,
        second.new_game(f"{seed} second {number}") if second else nullcontext(one) as other,
    ):
        while (ending := _ending(board, max_plies)) is None:
            turn = (one if board.turn == first_is_white else other)(board)
            if turn.move is None:
                ending = "resignation"
                break
            turns.append(turn)
            board.push(turn.move)
            if call_off(board) or turn.drawn:
                ending = "adjudication"
                break
    score = float(board.turn != first_is_white) if ending in ("checkmate", "resignation") else 0.5
    return PlayedGame(board=board, first_is_white=first_is_white, score=score, ending=ending, turns=turns)


def play_match(
    first: Contestant,
    second: Contestant,
    games: int,
    *,
    seed: int = 0,
    workers: int = 1,
    opening_plies: int = 4,
    max_plies: int = 400,
    seconds: float | None = None,
    start_moves: Sequence[str] = (),
    title: str | None = None,
) -> Match:
    """Play `games`, or as many as begin within `seconds`. A game that reaches `max_plies` is drawn.

    Each begins with `start_moves` (SAN), then `opening_plies` sampled from the first bot's model.
    """
    if any(isinstance(contestant, Bot) and callable(contestant.model) for contestant in (first, second)):
        workers = 1
    play = partial(
        play_game, first, second, seed=seed, opening_plies=opening_plies, max_plies=max_plies, start_moves=start_moves
    )
    return Match(run_side_by_side(play, range(games), workers=workers, seconds=seconds, title=title))


def match_pgn(match: Match, first: str, second: str) -> str:
    """The games, with the contestants under these names."""
    texts = []
    for number, game in enumerate(match.games, 1):
        white, black = (first, second) if game.first_is_white else (second, first)
        result = _RESULTS[game.score if game.first_is_white else 1 - game.score]
        tags = {"Event": "chess-gpt match", "Site": "?", "Date": f"{date.today():%Y.%m.%d}", "Round": str(number)}
        tags |= {"White": white, "Black": black, "Result": result, "Ending": game.ending}
        unknown = [math.nan] * len(game.turns)
        texts.append(format_game(Game(game_info(number, tags, result), game.board.move_stack, unknown, unknown)))
    return "".join(texts)


def _win_thrown_away(game: PlayedGame) -> bool:
    """Whether it was drawn by rule with one side at least a rook up."""
    drawn_by_rule = game.ending in ("stalemate", "repetition", "fifty moves")
    return drawn_by_rule and abs(material_lead(game.board)) >= DECISIVE_LEAD


def match_report(match: Match) -> Report:
    games = match.games
    results = {
        name: sum(game.score == score for game in games) for name, score in (("wins", 1), ("draws", 0.5), ("losses", 0))
    }
    endings = dict(Counter(game.ending for game in games).most_common())
    openings = len({tuple(game.board.move_stack[:COMPARED_PLIES]) for game in games})
    thrown_away = sum(map(_win_thrown_away, games))
    lines = [
        f"The first scored {match.score:.1%} in {len(games)} games: {match.elo:+.0f} Elo.",
        ", ".join(f"{count} {name}" for name, count in results.items()),
        "Endings: " + ", ".join(f"{count} by {name}" for name, count in endings.items()),
        f"Drawn by rule with a side a rook or more up: {thrown_away}",
        f"Different first {COMPARED_PLIES} plies: {openings}",
    ]
    figures = {"score": match.score, "elo": match.elo, "games": len(games), **results, "endings": endings}
    shares = {name: proportion(count, len(games)) for name, count in results.items()}
    chart = Chart("The first contestant's results", "", "Share of games", {"Games": shares}, percent=True)
    return Report({**figures, "wins_thrown_away": thrown_away, "openings": openings}, lines, [chart])
