"""Cases that Python's and the page's book, habits and persona must agree on.

After a deliberate change, rewrite the file with `python -m tests.repertoire_fixture`.
"""

import json
from pathlib import Path
from random import Random

import chess
import numpy as np

from chess_gpt.bundle.repertoire import Repertoire, with_repertoire
from chess_gpt.core.conditions import Conditions, TimeControl
from chess_gpt.core.encoding import encode
from chess_gpt.core.positions import read_position
from chess_gpt.play.imitation import OwnGame, learn_habits, make_book, persona_of
from chess_gpt.play.levels import Level
from chess_gpt.play.policy import playing_policy
from tests.sample_games import random_game
from tests.stub_models import prediction_of

FIXTURE = Path(__file__).parent / "fixtures" / "repertoire.json"
LONG_LINE = (
    "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Na5 Bc2 c5 d4 Qc7 Nbd2 cxd4 cxd4 Nc6 Nb3 a5 Be3 a4"
)
PROMOTION = "e4 a6 e5 f5 exf6 a5 fxg7 a4"
LINES = [
    LONG_LINE,
    LONG_LINE,
    f"{PROMOTION} gxh8=N",
    f"{PROMOTION} gxh8=Q",
    "Nf3 e5 e4 Nc6 Bc4",
    "e4 c5 Nf3",
    "e4 e5",
    "",
]
ASKED = ["", "e4", "e4 e5 Nf3 Nc6", "e4 h6", PROMOTION, LONG_LINE.rpartition(" Be3")[0], f"{LONG_LINE} Nbd2 Bd7"]
LEVELS = [Level(temperature=0.5, cutoff=0.3, nerf_scale=0.5), Level().with_temperature(0)]


def stub(queries):
    """Weights that the page's test works out in the same way. A style favours the moves to the c-file."""

    def row(move, conditions):
        good = 1 + (7 * move.from_square + 13 * move.to_square + (conditions.mover_elo or 0)) % 23 + move.to_square / 64
        factor = 30 if conditions.style and move.to_square % 8 == 2 else 1
        return [good * factor, factor, 2 * factor, move.from_square % 3 * factor]

    return [prediction_of(query.moves, [row(move, query.conditions) for move in query.moves]) for query in queries]


def _games():
    rng = Random(2)
    boards = [*(read_position(None, line.split()) for line in LINES), random_game(rng, 40), random_game(rng, 40)]
    return [
        OwnGame(
            color=index not in (5, 6, 9),
            moves=board.move_stack,
            elo=None if index == 3 else 1500 + 37 * index,
            opponent_elo=1600,
            site="lichess" if index else "fide",
            time_control=TimeControl(180, 2) if index % 3 else None,
            clocks_s=[(90 if index == 1 else 180) - move * index / 4 for move in range(3 * index + 2)],
            resigned=(None, True, True, False)[index % 4],
        )
        for index, board in enumerate(boards)
    ]


def _forecasts(repertoire):
    for line in ASKED:
        board = read_position(None, line.split())
        for style in (None, "c-file"):
            (found,) = with_repertoire(stub, repertoire)([encode(board, Conditions(style=style))])
            columns = [
                found.probabilities,
                *(playing_policy(board, found, None, level, True).sum(1) for level in LEVELS),
            ]
            rows = np.round(np.array(columns, np.float64).T, 5).tolist()
            yield {"moves": line.split(), "style": style, "shares": dict(zip(map(str, found.moves), rows, strict=True))}


def cases():
    games = _games()
    repertoire = Repertoire(name="Ann", book=make_book(games), habits=learn_habits(games, stub))
    return {
        "games": [
            {
                "color": "w" if game.color == chess.WHITE else "b",
                "moves": list(map(str, game.moves)),
                "elo": game.elo,
                "opponentElo": game.opponent_elo,
                "site": game.site,
                "timeControl": game.time_control and str(game.time_control),
                "clocksS": game.clocks_s,
                "resigned": game.resigned,
            }
            for game in games
        ],
        "persona": persona_of(games),
        "repertoire": json.loads(repertoire.to_json()),
        "levels": [vars(level) for level in LEVELS],
        "forecasts": list(_forecasts(repertoire)),
    }


if __name__ == "__main__":
    FIXTURE.write_text(json.dumps(cases(), separators=(",", ":")) + "\n", encoding="utf-8")
