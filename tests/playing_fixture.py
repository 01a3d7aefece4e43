"""Cases that Python's and the page's levels, manners and decoding must agree on.

After a deliberate change, rewrite the file with `python -m tests.playing_fixture`.
"""

import dataclasses
import json
from pathlib import Path
from random import Random

import chess
import numpy as np

from chess_gpt.core.conditions import TimeControl
from chess_gpt.core.positions import read_position
from chess_gpt.play import etiquette
from chess_gpt.play.bare_king import moves_to_mate
from chess_gpt.play.decoding import decode_move
from chess_gpt.play.levels import Level, level_for, level_range
from chess_gpt.play.policy import playing_policy
from chess_gpt.search.mcts import SearchedMove, SearchReport
from tests.stub_models import arbitrary_weights, prediction_of

FIXTURE = Path(__file__).parent / "fixtures" / "playing.json"
BOT_CASES = [
    case
    for case in json.loads((Path(__file__).parent / "cases" / "positions.json").read_bytes())
    if isinstance(case["expect"], list)
]
LADDER = [
    {
        "rating": 800,
        "condition_elo": 700,
        "site": "lichess",
        "time_control": "600+0",
        "temperature": 1.1,
        "oversight": 0.3,
    },
    {"rating": 2400, "condition_elo": 2600, "site": "fide", "temperature": 0, "nerf_scale": 0.3, "nodes": 300},
    {"rating": 1600, "condition_elo": 1600, "site": "lichess", "time_control": "600+0", "cutoff": 0.1},
]
OFFERS = [
    {"levels": LADDER, "persona": None},
    {"levels": [], "persona": None},
    {"levels": [], "persona": {"elo": 1917, "site": "lichess", "time_control": "180+2"}},
    {"levels": [], "persona": {"elo": None, "site": None, "time_control": None}},
]
GAMES = [
    *((case["fen"], " ".join(case.get("moves", []))) for case in BOT_CASES),
    ("r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 20", ""),  # castling
    ("4k3/8/8/8/4p3/8/3P4/4K3 w - - 0 40", "d4"),  # en passant
    ("3rk3/2P5/8/8/8/8/8/4K3 w - - 0 50", ""),  # promotions, with captures and checks
    ("8/8/8/3k4/8/8/r7/6K1 b - - 0 60", ""),
    ("8/8/8/3k4/8/1P6/8/R1B3K1 w - - 12 60", ""),
    ("7k/7p/5K1P/8/8/8/8/6R1 w - - 44 80", ""),  # stalemates, and drifting
    ("6k1/p7/8/8/8/8/P7/1R4K1 w - - 40 70", "Rb2 Kh8 Rb1 Kg8 Rb2 Kg7 Rb3 Kh7"),
    ("6k1/p7/8/8/8/8/P7/1R4K1 w - - 0 70", "Rb2 Kh8 Rb1 Kg8 Rb2 Kg7"),  # Rb1 is new, but allows a third time
    (chess.STARTING_FEN, "e4"),  # the opening has its own temperature and prior
    (chess.STARTING_FEN, "e4 e5 Nf3 Qh4"),  # a piece hangs
    (chess.STARTING_FEN, "e4 e5 Nf3 Nf6 Bb5 c6"),  # one is threatened, and castling is no king's walk
    (chess.STARTING_FEN, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6"),  # a recapture
]
SETTINGS = [
    (Level(), True, 0.6, False),
    (Level(temperature=0.5, opening_temperature=0.8, cutoff=0.2, nerf_scale=0.4), True, None, False),
    (Level(nerf_scale=0).with_temperature(0), False, -0.5, False),
    (Level(temperature=0.4, cutoff=0.05, nodes=50), True, 0.1, True),
    (Level(cutoff=0.3, nerf_scale=2, oversight=0.4), True, 0, False),
]


def _level_cases():
    for offer in OFFERS:
        levels = [level_for(**offer, rating=rating) for rating in (None, 100, 800, 1234, 1900, 2100, 2400, 9000)]
        told = [level.conditions(1000, TimeControl(60, 1), 30) for level in levels]
        yield {
            "manifest": offer,
            "range": level_range(**offer),
            "asked": [None, 100, 800, 1234, 1900, 2100, 2400, 9000],
            "levels": [dataclasses.asdict(level) for level in levels],
            "told": [
                [c.mover_elo, c.opponent_elo, c.site, c.time_control and str(c.time_control), c.clock_s] for c in told
            ],
        }


def _search_of(moves, rng):
    """A report whose first move is not the most visited, and whose last is proved to lose."""
    order = rng.sample(moves, len(moves))
    searched = [
        SearchedMove(move, 0, rng.randrange(9), move.to_square % 4 / 20, -2 if move == order[-1] else None)
        for move in order
    ]
    return SearchReport(searched, order[:1], 0, None, 50)


def _move_cases():
    rng = Random(1)
    for fen, line in GAMES:
        board = read_position(fen, line.split())
        moves = list(board.legal_moves)
        weights = [np.round(arbitrary_weights(move), 5).tolist() for move in moves]
        plays = []
        for level, manners, chances, searching in SETTINGS:
            prediction = dataclasses.replace(prediction_of(moves, weights), chances=chances)
            search = _search_of(moves, rng) if searching else None
            unstyled = prediction_of(moves, np.roll(weights, 1, 0)) if search and len(moves) % 2 else None
            policy = playing_policy(board, prediction, search, level, manners, unstyled)
            randoms = [round(rng.random(), 4) for _ in range(20)]
            stream = iter(randoms).__next__
            plays.append(
                {
                    "level": dataclasses.asdict(level),
                    "manners": manners,
                    "chances": chances,
                    "search": search
                    and [[found.move.uci(), found.visits, found.value, found.mate] for found in search.moves],
                    "styled": unstyled is not None,
                    "probabilities": np.round(policy.sum(axis=1), 6).tolist(),
                    "randoms": randoms,
                    "drawn": [" ".join(decode_move(board, moves, policy, stream).tokens) for _ in range(4)],
                }
            )
        yield {
            "fen": fen,
            "moves": line.split(),
            "weights": dict(zip(map(str, moves), weights, strict=True)),
            "plays": plays,
        }


def _etiquette_cases():
    lost, swindling, level, better = (
        (-0.9, [0, 0.05, 0.95]),
        (-0.9, [0.3, 0, 0.7]),
        (0, [0.2, 0.6, 0.2]),
        (0.5, [0.8, 0.1, 0.1]),
    )
    histories = ([lost] * 2, [better, *[lost] * 3], [swindling] * 3, [better, *[level] * 3], [level] * 5, [better])
    for history in histories:
        predictions = [prediction_of([chess.Move.null()], [[1, 0, 0, 0]], chances, wdl) for chances, wdl in history]
        for ply in (30, 61, 90):
            yield {
                "outlooks": [{"chances": chances, "wdl": wdl} for chances, wdl in history],
                "ply": ply,
                "resigns": etiquette.resigns(predictions),
                "offers": etiquette.offers_draw(predictions, ply),
                "accepts": etiquette.accepts_draw(predictions[-1], ply),
            }


def _think_cases():
    thinker = prediction_of([chess.Move.null()], [[1, 0, 0, 0]])
    for line in ("e4 d5 exd5", "e4 d5 exd5 Qxd5", "e4 d5 exd5 Nf6", "e4 f6 Qh5+ g6"):
        *moves, last = line.split()
        board = read_position(chess.STARTING_FEN, moves)
        move = board.parse_san(last)
        for share in (0, 0.3, 0.5, 0.96):
            yield [moves, move.uci(), share, round(etiquette.think_s(board, move, thinker, iter([share]).__next__), 2)]


def cases():
    return {
        "levels": list(_level_cases()),
        "moves": list(_move_cases()),
        "etiquette": list(_etiquette_cases()),
        "think": list(_think_cases()),
        "positions_by_moves_to_mate": {
            str(piece): np.bincount(moves_to_mate(piece).ravel())[:20].tolist() for piece in (chess.ROOK, chess.QUEEN)
        },
    }


if __name__ == "__main__":
    FIXTURE.write_text(json.dumps(cases(), separators=(",", ":")) + "\n", encoding="utf-8")
