"""Learning to play like one person with no training. `site_src/js/play/imitation.js` is the page's twin."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import chess

from chess_gpt.bundle.repertoire import HABIT_PLIES, Book, Habits, book_key, contexts_of, move_key, squares_of
from chess_gpt.core.conditions import Conditions, Site, TimeControl
from chess_gpt.core.encoding import History, encode
from chess_gpt.core.prediction import Predict

BOOK_ENDS = (24, 36, 48, 60)  # a game is followed past each of these plies only if another shares its position
HABIT_GAMES = 1000
PERSONA_GAMES = 200
PACE_MOVES = 30
PACE_RANGE = (0.25, 4)
# People's mean time for each of those moves is factor * (seconds for 40 moves) ** power, fitted to Lichess's games.
USUAL_THINK_FACTOR, USUAL_THINK_POWER = 0.0424, 0.868
MIN_TIMED_MOVES, MIN_LOSSES = 50, 5
# For each of `contexts_of`: what is added to the times played and the times expected, to keep a few games from counting
# for much. Chosen on stretches of one player's games that the benchmark does not use.
SMOOTHING = (2, 4, 4, 4, 5, 6, 6, 15, 30)
MIN_EFFECT = 0.05  # weights whose logarithm is smaller are dropped


@dataclass(frozen=True, kw_only=True)
class OwnGame:
    """A game from one player's side. Ratings are on Lichess's scale."""

    color: chess.Color
    moves: Sequence[chess.Move]  # from the usual start; none if the game began elsewhere
    elo: int | None = None
    opponent_elo: int | None = None
    site: Site | None = None
    time_control: TimeControl | None = None
    clocks_s: Sequence[float] = ()  # theirs, after each of their moves; NaN where unknown
    resigned: bool | None = None  # False if they were mated; None unless they lost in one of the two ways


def _hundredths(value: float) -> float:
    return math.floor(100 * value + 0.5) / 100


def _pace(games: Sequence[OwnGame]) -> float | None:
    """Their think time, as a multiple of people's. Berserk games are left out."""
    spent, moves = 0.0, 0
    for game in games:
        clocks_s, control = game.clocks_s[:PACE_MOVES], game.time_control
        if control and len(clocks_s) > 1 and clocks_s[0] > 0.75 * control.base_s and clocks_s[-1] >= 0:
            usual_s = USUAL_THINK_FACTOR * (control.base_s + 40 * control.increment_s) ** USUAL_THINK_POWER
            spent += (clocks_s[0] - clocks_s[-1] + control.increment_s * (len(clocks_s) - 1)) / usual_s
            moves += len(clocks_s) - 1
    return _hundredths(min(max(spent / moves, PACE_RANGE[0]), PACE_RANGE[1])) if moves >= MIN_TIMED_MOVES else None


def persona_of(games: Sequence[OwnGame]) -> dict[str, Any]:
    """The player's usual site and time control of late, their median rating there, their pace and their resigning.

    The games are oldest first.
    """
    recent = games[-PERSONA_GAMES:]
    site, time_control = usual = Counter((game.site, game.time_control) for game in recent).most_common(1)[0][0]
    alike = [game.elo for game in recent if game.elo and (game.site, game.time_control) == usual]
    elos = sorted(alike or [game.elo for game in recent if game.elo])
    losses = [game.resigned for game in recent if game.resigned is not None]
    return {
        "elo": elos[len(elos) // 2] if elos else None,
        "site": site,
        "time_control": time_control and str(time_control),
        "pace": _pace(recent),
        "resigns": _hundredths(sum(losses) / len(losses)) if len(losses) >= MIN_LOSSES else None,
    }


def _note_moves(book: Book, game: OwnGame, start: int, end: int) -> str | None:
    """Count the player's moves between two plies, once in a position, and return the key of their last position."""
    board, last = chess.Board(), None
    seen: set[str] = set()
    for ply, move in enumerate(game.moves[:end]):
        if board.turn == game.color:
            key = book_key(squares_of(board), board.turn)
            if ply >= start:
                last = key
            if ply >= start and key not in seen:
                played = book.setdefault(key, {})
                played[move.uci()] = played.get(move.uci(), 0) + 1
            seen.add(key)
        board.push(move)
    return last


def make_book(games: Sequence[OwnGame]) -> Book:
    book: Book = {}
    for start, end in zip((0, *BOOK_ENDS), BOOK_ENDS, strict=False):
        keys = [_note_moves(book, game, start, end) for game in games]
        games = [game for game, key in zip(games, keys, strict=True) if key and sum(book[key].values()) > 1]
    return book


class _Choice(NamedTuple):
    contexts: list[str]
    moves: list[str]  # the key of each legal move
    played: str
    expected: list[float]  # the probability of each, by the network and the habits found so far


def _choices(game: OwnGame, predict: Predict) -> Iterator[_Choice]:
    conditions = Conditions(
        mover_elo=game.elo, opponent_elo=game.opponent_elo, site=game.site, time_control=game.time_control
    )
    board = chess.Board()
    history, queries, seen = History.of(board), [], []
    for move in game.moves[:HABIT_PLIES]:
        if board.turn == game.color:
            queries.append(encode(board, conditions, history))
            seen.append((squares_of(board), move))
        history = history.after(board, move)
        board.push(move)
    for query, (squares, move), prediction in zip(queries, seen, predict(queries), strict=True):
        keys = [move_key(squares, legal) for legal in query.moves]
        contexts = contexts_of(squares, game.color, query.history.uci_moves)
        yield _Choice(contexts, keys, move_key(squares, move), prediction.probabilities.tolist())


def learn_habits(games: Sequence[OwnGame], predict: Predict) -> Habits:
    """Each kind of context explains what the narrower ones left: a weight is times played over times expected."""
    choices = [choice for game in games[-HABIT_GAMES:] for choice in _choices(game, predict)]
    habits: Habits = {}
    for kind, smoothing in enumerate(SMOOTHING):
        played = Counter((choice.contexts[kind], choice.played) for choice in choices)
        expected: dict[tuple[str, str], float] = defaultdict(float)
        for choice in choices:
            for move, probability in zip(choice.moves, choice.expected, strict=True):
                expected[choice.contexts[kind], move] += probability
        for (context, move), times in expected.items():
            weight = (played[context, move] + smoothing) / (times + smoothing)
            if abs(math.log(weight)) >= MIN_EFFECT:
                habits.setdefault(context, {})[move] = float(f"{weight:.3g}")
        for choice in choices:
            table = habits.get(choice.contexts[kind], {})
            weights = [share * table.get(move, 1) for move, share in zip(choice.moves, choice.expected, strict=True)]
            total = sum(weights)
            choice.expected[:] = [weight / total for weight in weights]
    return habits
