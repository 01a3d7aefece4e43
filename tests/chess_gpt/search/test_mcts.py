import json
import random
from pathlib import Path

import chess
import numpy as np
import pytest

from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import board_of
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import Prediction
from chess_gpt.search.mcts import NODES_PER_EXTRA_LEAF, Search
from chess_gpt.search.terminal import mates_in_one
from tests.chess_gpt.search.material import Counter

CASES = json.loads((Path(__file__).parents[2] / "fixtures" / "search.json").read_text(encoding="utf-8"))
ANYONE = Conditions()


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_the_search(case):
    board = chess.Board(case["fen"])
    for san in case.get("moves", []):
        board.push_san(san)
    report = Search(Counter()).run(board, ANYONE, nodes=case["nodes"])
    uci = report.moves[0].move.uci()
    assert uci in case.get("best", [uci])
    assert uci not in case.get("not", [])
    assert report.mate > 0 if case.get("mate") == "any" else report.mate == case.get("mate")
    assert {searched.move for searched in report.moves} == set(board.legal_moves)
    if "drawn" in case:
        assert next(searched.value for searched in report.moves if searched.move.uci() == case["drawn"]) == 0
    for move in report.line:
        board.push_uci(move.uci())
    assert board.is_checkmate() == (report.mate is not None)


@pytest.mark.parametrize(
    ("fen", "san"),
    [
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1", "O-O#"),
        ("6bn/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", "f8=N#"),
        ("7k/8/7K/8/3N4/8/BB6/8 w - - 0 1", "Nb5#"),
        ("8/8/6R1/R2pP2k/7p/8/5K2/1B6 w - d6 0 1", "exd6#"),
    ],
)
def test_castling_promotion_discovery_and_en_passant_are_seen_to_mate(fen, san):
    board = chess.Board(fen)
    assert board.parse_san(san) in mates_in_one(board, list(board.legal_moves))


def assert_finds_every_mate(board):
    legal = list(board.legal_moves)
    mates = [move for move in legal if board.san(move).endswith("#")]
    assert mates_in_one(board, legal) == mates, board.fen()
    return len(mates)


def test_the_quick_check_for_mates_agrees_with_trying_every_move():
    rng, mates = random.Random(1), 0
    for _ in range(10):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 150:
            mates += assert_finds_every_mate(board)
            board.push(rng.choice(list(board.legal_moves)))
    assert mates > 3


def test_the_tree_is_kept_along_the_game_and_dropped_for_another_game_or_other_conditions():
    counter = Counter()
    search, board = Search(counter), chess.Board()

    def cost(board, conditions, nodes):
        counter.batches.clear()
        search.run(board, conditions, nodes=nodes)
        return len(counter.batches)

    for move in search.run(board, ANYONE, nodes=900).line[:2]:
        board.push(move)
    assert cost(chess.Board(), ANYONE, 900) == 0
    assert cost(board, ANYONE, 50) < 51
    assert cost(board, Conditions(mover_elo=900), 50) == 51
    assert cost(chess.Board(), Conditions(mover_elo=900), 50) == 51


def test_the_opponents_positions_get_the_opponents_rating_and_none_gets_a_winner():
    counter = Counter()
    Search(counter).run(chess.Board(), Conditions(mover_elo=900, opponent_elo=2000, winner="mover"), nodes=60)
    told = {(board_of(query).turn, query.conditions.mover_elo, query.conditions.winner) for (query,) in counter.batches}
    assert told == {(chess.WHITE, 900, None), (chess.BLACK, 2000, None)}


def test_a_large_tree_batches_distinct_leaves_and_keeps_to_its_budget():
    counter, nodes = Counter(), 2 * NODES_PER_EXTRA_LEAF + 200
    report = Search(counter).run(chess.Board(), ANYONE, nodes=nodes)
    assert report.nodes == sum(searched.visits for searched in report.moves) == nodes
    assert max(map(len, counter.batches)) == 3
    lines = [query.history.uci_moves for batch in counter.batches for query in batch]
    assert len(set(lines)) == len(lines)


def test_it_stops_when_told_or_out_of_time_and_still_has_a_move():
    counter = Counter()
    assert Search(counter).run(chess.Board(), ANYONE, stop=lambda: len(counter.batches) > 7).nodes == 7
    assert len(Search(counter).run(chess.Board(), ANYONE, seconds=0).line) == 1


def test_a_smart_stop_saves_nodes_and_gives_the_same_move():
    board = chess.Board("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1")
    full, smart = (Search(Counter()).run(board, ANYONE, nodes=300, smart_stop=flag) for flag in (False, True))
    assert smart.line[0] == full.line[0]
    assert smart.nodes < full.nodes


def test_a_model_without_a_value_head_is_refused():
    def plain(queries):
        return [Prediction(moves=query.moves, policy=np.ones((len(query.moves), 4))) for query in queries]

    with pytest.raises(UserError, match="no value head"):
        Search(plain).run(chess.Board(), ANYONE, nodes=5)


def test_a_move_found_late_to_be_much_better_is_chosen_over_a_more_visited_one():
    board = chess.Board("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1")

    def blind_to_the_capture(queries):
        (found,) = Counter()(queries)
        if not queries[0].history.uci_moves:
            found.policy[:] = [[{"e1e2": 1, "e4d5": 0.1}.get(move.uci(), 1e-6)] for move in found.moves]
        return [found]

    reports = (Search(blind_to_the_capture).run(board, ANYONE, nodes=nodes) for nodes in range(1, 99))
    best, *others = next(report.moves for report in reports if report.moves[0].move.uci() == "e4d5")
    assert best.visits == 1 < max(other.visits for other in others)
