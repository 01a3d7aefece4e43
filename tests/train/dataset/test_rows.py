"""Shards are encoded in bulk, and must say exactly what `encode` says of one position."""

import random

import chess
import numpy as np
import pytest

from chess_gpt.core.conditions import PUZZLE_ELO, Conditions, TimeControl
from chess_gpt.core.encoding import History, encode, network_inputs
from chess_gpt.core.vocab import START_ID, VOCAB
from tests.sample_games import pgn_of, random_game
from train.dataset.batches import DICE, MOVE_SLOTS, make_batch
from train.dataset.preparing import load_shards
from train.dataset.rows import Rows
from train.dataset.sequences import game_tokens

MANY_QUEENS = "7k/6pp/8/8/Q2Q4/8/Q2Q3P/2Q3K1 b - - 3 40"
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
KEEP_ALL = np.full(DICE, 0.99)


def shard_of(tmp_path, text, name="games.pgn"):
    (tmp_path / name).write_text(text)
    return load_shards([tmp_path / name], tmp_path / "cache")[0]


def whole_game(shard, game, dice=None):
    plies = shard.games["plies"][game]
    return make_batch(
        [Rows(shard, np.full(plies, game), np.arange(plies))], dice if dice is None else np.tile(dice, (plies, 1))
    )


def test_every_position_of_random_games_matches_the_single_encoder(tmp_path):
    rng = random.Random(0)
    games = [random_game(rng, 160) for _ in range(24)] + [random_game(rng, 30, MANY_QUEENS) for _ in range(20)]
    tags = {"Site": "https://lichess.org/", "WhiteElo": 1500, "BlackElo": 1600, "TimeControl": "300+2"}
    shard = shard_of(tmp_path, "".join(pgn_of(game, **tags) for game in games))
    repetitions = 0
    for number, game in enumerate(games):
        batch, board = whole_game(shard, number), game.root()
        history = History.of(board)
        for ply, move in enumerate(game.move_stack):
            mover, opponent = (1500, 1600) if board.turn else (1600, 1500)
            conditions = Conditions(
                mover_elo=mover, opponent_elo=opponent, site="lichess", time_control=TimeControl(300, 2)
            )
            query = encode(board, conditions, history)
            expected = {name: values[0].tolist() for name, values in network_inputs([query]).items()}
            moves, legal = batch["moves"][ply].tolist(), expected.pop("moves")
            assert {name: batch[name][ply].tolist() for name in expected} == expected, board.fen()
            assert sorted(entry for entry in moves if any(entry)) == sorted(legal)
            assert moves[batch["played"][ply]] == legal[query.moves.index(move)]
            repetitions += query.state[-1]
            history = history.after(board, move)
            board.push(move)
        assert game_tokens(shard, number, "san").tolist() == [START_ID, *history.tokens]
    seen = {VOCAB[token] for token in shard.tokens}
    assert (
        repetitions
        and {"O-O", "O-O-O", "=N", "#", "+"} <= seen
        and any(len(token) == 5 and token[0] == "Q" for token in seen)
    )


LABELLED = """[Result "0-1"]
[TimeControl "60+2"]

1. f3 {[%eval -0.6] [%clk 0:01:00]} e5 {[%eval -0.6] [%clk 0:01:00]}
2. g4 {[%eval #-1] [%clk 0:00:52]} Qh4# {[%clk 0:01:01]} 0-1
"""


def test_labels_are_from_the_movers_side(tmp_path):
    shard = shard_of(tmp_path, LABELLED)
    batch = whole_game(shard, 0, np.array([*KEEP_ALL[:6], 0, 0.99, 0.99]))
    assert batch["outcome"].tolist() == [2, 0, 2, 0]
    assert batch["chances"][1:] == pytest.approx([0.110, -0.110, 1], abs=1e-3)
    assert batch["after"][:3] == pytest.approx([-0.110, 0.110, -1], abs=1e-3)
    assert batch["quality"][:3].tolist() == [1, 0, 3]
    assert batch["conditions"][:, 5].tolist() == [60, 60, 60, 60]
    assert shard.plies["think_s"][2:].tolist() == [10, 1]
    assert [VOCAB[token] for token in game_tokens(shard, 0, "san")[1:6]] == [
        "<inaccuracy>",
        "f3",
        "e5",
        "<blunder>",
        "g4",
    ]


def test_values_are_not_taught_when_the_winner_is_shown(tmp_path):
    batch = whole_game(shard_of(tmp_path, LABELLED), 0, KEEP_ALL)
    assert batch["conditions"][:, 6].tolist() == [2, 0, 2, 0]
    assert (batch["outcome"] == -1).all() and np.isnan(batch["chances"]).all() and np.isnan(batch["after"]).all()


def test_a_cut_history_looks_like_a_bare_fen(tmp_path):
    batch = whole_game(shard_of(tmp_path, LABELLED), 0, np.zeros(DICE))
    board = chess.Board("rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2")
    expected = network_inputs([encode(board, Conditions())])
    for name in ("board", "recent", "tokens", "state", "conditions"):
        assert batch[name][3].tolist() == expected[name][0].tolist()


def test_the_played_move_is_kept_when_there_are_more_moves_than_slots(tmp_path):
    boards = [chess.Board(MOST_MOVES) for _ in range(218)]
    for board, move in zip(boards, chess.Board(MOST_MOVES).legal_moves, strict=True):
        board.push(move)
    shard = shard_of(tmp_path, "".join(map(pgn_of, boards)))
    batch = make_batch([Rows(shard, np.arange(218), np.zeros(218, int))], np.tile(KEEP_ALL, (218, 1)))
    assert batch["moves"].shape == (218, MOVE_SLOTS, 3)
    played = batch["moves"][np.arange(218), batch["played"], :2].tolist()
    assert played == [[board.peek().from_square, board.peek().to_square] for board in boards]


def test_a_puzzle_is_won_by_the_side_that_moves_second(tmp_path):
    line = "a1,6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b - - 0 1,a2b2 d1d8,900,80,90,100,mate mateIn1,,\n"
    batch = whole_game(shard_of(tmp_path, line, "puzzles.csv"), 0, np.zeros(DICE))
    assert batch["solution"].tolist() == [False, True]
    assert (batch["outcome"][1], batch["chances"][1], batch["conditions"][1, 0]) == (0, 1, PUZZLE_ELO)


def test_shards_are_cached_by_content(tmp_path):
    first = shard_of(tmp_path, LABELLED, "a.pgn")
    written = (first.folder / "plies").stat().st_mtime_ns
    assert (shard_of(tmp_path, LABELLED, "b.pgn").folder / "plies").stat().st_mtime_ns == written
    assert shard_of(tmp_path, LABELLED.replace("f3", "f4"), "a.pgn").folder != first.folder
