"""The coach says nothing false of games full of random slips, and the checker would notice if it did."""

import json
import random

import chess
import chess.engine
import pytest

from chess_gpt.core.programs import find_stockfish
from chess_gpt.core.score import MATE
from tests.coach.checker import CHECKS, falsehoods
from tests.coach.explaining import explanations

GAMES, MAX_PLIES, NODES, SLIPS = 36, 90, 1200, 0.9


def played(engine, generator):
    board, known = chess.Board(), []
    while True:
        found = engine.analyse(board, chess.engine.Limit(nodes=NODES))
        line = [move.uci() for move in found.get("pv", [])]
        known.append({"score": found["score"].relative.score(mate_score=MATE), "line": line, "nodes": NODES})
        if board.is_game_over() or board.ply() == MAX_PLIES:
            return {"moves": [move.uci() for move in board.move_stack], "known": known}
        # The side that is ahead slips, which keeps the game alive.
        slips = known[-1]["score"] > -200 and generator.random() < SLIPS
        board.push(generator.choice(list(board.legal_moves)) if slips else found["pv"][0])


@pytest.fixture(scope="module")
def records():
    with chess.engine.SimpleEngine.popen_uci(find_stockfish()) as engine:
        found = explanations([played(engine, random.Random(seed)) for seed in range(GAMES)])
    return [*found, *(record | record["best"] for record in found)]


def test_no_claim_is_false(records):
    assert len(records) >= 2000
    assert len({fact["kind"] for record in records for fact in record["facts"]}) > 0.6 * len(CHECKS)
    assert [(record["text"], wrong) for record in records if (wrong := falsehoods(record))] == []


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('"kind": "capture"', '"kind": "fork"'),
        ('"kind": "attacks"', '"kind": "threatensMate"'),
        ('"kind": "unguards"', '"kind": "guards"'),
        ('"kind": "wins"', '"kind": "stalemate"'),
        ('"won": "n"', '"won": "r"'),
        ("White wins", "Black wins"),
        ("the queen on", "the king on"),
        ("mate in two", "mate in four"),
    ],
)
def test_the_checker_notices_a_falsehood(records, true, false):
    told = [json.dumps({key: value for key, value in record.items() if key != "best"}) for record in records]
    lies = [json.loads(text.replace(true, false)) for text in told if true in text][:10]
    assert lies and all(map(falsehoods, lies))
