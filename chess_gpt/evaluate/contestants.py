"""Who can play in a match. A contestant is plain data, so that it can be sent to another process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from random import Random

import chess
import chess.engine

from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import Prediction
from chess_gpt.core.programs import find_stockfish
from chess_gpt.core.score import MATE
from chess_gpt.evaluate.workers import Model, bundle_of, predict_of
from chess_gpt.play.cast import Character
from chess_gpt.play.etiquette import PATIENCE, resigns
from chess_gpt.play.levels import Goal, Level, level_for
from chess_gpt.play.player import Player

STOCKFISH_RESIGNS_CP = -800  # about where a bot resigns
# Adjudication, as in engine tournaments. At a lesser depth Stockfish's score is no proof of a draw.
DRAWN_CP, DRAWN_TURNS, DRAWN_FROM_MOVE, DRAWN_DEPTH = 10, 8, 40, 8


@dataclass(frozen=True)
class Turn:
    move: chess.Move | None  # None resigns
    quality: str = "good"  # the nerf drawn
    likelihood_rank: int | None = None  # 1 if the network found this move the likeliest
    drawn: bool = False  # the game is adjudicated a draw after this move


Mover = Callable[[chess.Board], Turn]


@dataclass(frozen=True)
class Bot:
    model: Model = None
    level: Level | int | None = None  # a number is looked up among the bundle's levels
    _: KW_ONLY
    style: str | None = None
    character: Character | None = None  # whose style, for the colour played, takes the place of `style`
    goal: Goal | None = None
    manners: bool = True
    nerfs: bool = True
    resigning: bool = False

    @property
    def settings(self) -> Level:
        if isinstance(self.level, Level):
            return self.level
        if callable(self.model):
            return level_for([], None, self.level)
        manifest = bundle_of(self.model).manifest
        return level_for(manifest.levels, manifest.persona, self.level)

    @contextmanager
    def new_game(self, seed: str) -> Iterator[Mover]:
        """A mover for one game."""
        player = Player(
            predict_of(self.model),
            self.settings,
            rng=Random(seed),
            manners=self.manners,
            nerfs=self.nerfs,
            goal=self.goal,
            style=self.style,
        )
        predictions: list[Prediction] = []

        def move(board: chess.Board) -> Turn:
            if self.character:
                player.style = self.character.style_text(board.turn)
            choice = player.choose(board)
            predictions.append(choice.prediction)
            if self.resigning and resigns(predictions):
                return Turn(None)
            likelihoods = choice.prediction.probabilities
            likelier = likelihoods > likelihoods[choice.prediction.moves.index(choice.move)]
            return Turn(choice.move, choice.quality, 1 + int(likelier.sum()))

        yield move


@contextmanager
def stockfish_engine() -> Iterator[chess.engine.SimpleEngine]:
    path = find_stockfish()
    try:
        with chess.engine.SimpleEngine.popen_uci(path, timeout=60) as engine:
            yield engine
    except chess.engine.EngineError as error:
        raise UserError(f"Stockfish ({path}) failed: {error}. Check that it runs, or set STOCKFISH.") from error


def stockfish_elo_range() -> tuple[int, int]:
    """The limits of UCI_Elo, which differ between versions."""
    with stockfish_engine() as engine:
        option = engine.options.get("UCI_Elo")
        if option is None or option.min is None or option.max is None:
            raise UserError(f"{find_stockfish()} has no UCI_Elo option. Install Stockfish 11 or later.")
        return option.min, option.max


@dataclass(frozen=True)
class Stockfish:
    """Stockfish held to a rating on its own scale. It draws its own random numbers, so its games cannot be replayed."""

    elo: int

    @property
    def depth(self) -> int:
        """Held back, Stockfish settles on its move at a depth that follows from UCI_Elo (`Skill` in its search.cpp).

        Searching one ply past that gives all its strength, on a computer of any speed. The curve is that of
        versions 11 to 15; later ones settle sooner.
        """
        return 2 + int((max(self.elo - 1346.6, 0) / 143.4) ** (1 / 0.806))

    @contextmanager
    def new_game(self, seed: str) -> Iterator[Mover]:
        scores: list[int] = []

        def move(board: chess.Board) -> Turn:
            played = engine.play(board, chess.engine.Limit(depth=self.depth), info=chess.engine.INFO_SCORE)
            scores.append(played.info["score"].relative.score(mate_score=MATE) if "score" in played.info else 0)
            hopeless = len(scores) >= PATIENCE and max(scores[-PATIENCE:]) < STOCKFISH_RESIGNS_CP
            judges = self.depth >= DRAWN_DEPTH and board.fullmove_number >= DRAWN_FROM_MOVE
            level = len(scores) >= DRAWN_TURNS and max(map(abs, scores[-DRAWN_TURNS:])) <= DRAWN_CP
            return Turn(None if hopeless else played.move, drawn=judges and level)

        with stockfish_engine() as engine:
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": self.elo})
            yield move


def nearest_stockfish(elo: float) -> Stockfish:
    """Within the installed version's limits."""
    weakest, strongest = stockfish_elo_range()
    return Stockfish(max(weakest, min(round(elo), strongest)))


@dataclass(frozen=True)
class RandomMover:
    @contextmanager
    def new_game(self, seed: str) -> Iterator[Mover]:
        rng = Random(seed)
        yield lambda board: Turn(rng.choice(list(board.legal_moves)))


Contestant = Bot | Stockfish | RandomMover
