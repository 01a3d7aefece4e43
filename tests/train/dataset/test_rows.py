"""Games are encoded in bulk, and must say exactly what `encode` says of one position."""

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
from train.dataset.rows import Rows, encode_games, rows_at
from train.dataset.sequences import game_tokens
from train.dataset.tables import joined

MANY_QUEENS = "7k/6pp/8/8/Q2Q4/8/Q2Q3P/2Q3K1 b - - 3 40"
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
KEEP_ALL = np.full(DICE, 0.99)


def encoded_of(tmp_path, text, name="games.pgn"):
    (tmp_path / name).write_text(text)
    return encode_games(joined(load_shards([tmp_path / name])[0].chunks()))


def whole_game(encoded, game, dice=None):
    plies = encoded.games["plies"][game]
    return make_batch(
        [Rows(encoded, np.full(plies, game), np.arange(plies))], dice if dice is None else np.tile(dice, (plies, 1))
    )


def test_every_position_of_random_games_matches_the_single_encoder(tmp_path):
    rng = random.Random(0)
    games = [random_game(rng, 160) for _ in range(24)] + [random_game(rng, 30, MANY_QUEENS) for _ in range(20)]
    tags = {"Site": "https://lichess.org/", "WhiteElo": 1500, "BlackElo": 1600, "TimeControl": "300+2"}
    encoded = encoded_of(tmp_path, "".join(pgn_of(game, **tags) for game in games))
    repetitions = 0
    for number, game in enumerate(games):
        batch, board = whole_game(encoded, number), game.root()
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
        assert game_tokens(encoded, number, "san").tolist() == [START_ID, *history.tokens]
    seen = {VOCAB[token] for token in encoded.tokens}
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
    encoded = encoded_of(tmp_path, LABELLED)
    batch = whole_game(encoded, 0, np.array([*KEEP_ALL[:6], 0, 0.99, 0.99]))
    assert batch["outcome"].tolist() == [2, 0, 2, 0]
    assert batch["chances"][1:] == pytest.approx([0.110, -0.110, 1], abs=1e-3)
    assert batch["after"][:3] == pytest.approx([-0.110, 0.110, -1], abs=1e-3)
    assert batch["quality"][:3].tolist() == [1, 0, 3]
    assert batch["conditions"][:, 5].tolist() == [60, 60, 60, 60]
    assert encoded.plies["think_s"][2:].tolist() == [10, 1]
    assert [VOCAB[token] for token in game_tokens(encoded, 0, "san")[1:6]] == [
        "<inaccuracy>",
        "f3",
        "e5",
        "<blunder>",
        "g4",
    ]


def test_values_are_not_taught_when_the_winner_is_shown(tmp_path):
    batch = whole_game(encoded_of(tmp_path, LABELLED), 0, KEEP_ALL)
    assert batch["conditions"][:, 6].tolist() == [2, 0, 2, 0]
    assert (batch["outcome"] == -1).all() and np.isnan(batch["chances"]).all() and np.isnan(batch["after"]).all()


def test_a_cut_history_looks_like_a_bare_fen(tmp_path):
    batch = whole_game(encoded_of(tmp_path, LABELLED), 0, np.zeros(DICE))
    board = chess.Board("rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2")
    expected = network_inputs([encode(board, Conditions())])
    for name in ("board", "recent", "tokens", "state", "conditions"):
        assert batch[name][3].tolist() == expected[name][0].tolist()


def test_the_played_move_is_kept_when_there_are_more_moves_than_slots(tmp_path):
    boards = [chess.Board(MOST_MOVES) for _ in range(218)]
    for board, move in zip(boards, chess.Board(MOST_MOVES).legal_moves, strict=True):
        board.push(move)
    encoded = encoded_of(tmp_path, "".join(map(pgn_of, boards)))
    batch = make_batch([Rows(encoded, np.arange(218), np.zeros(218, int))], np.tile(KEEP_ALL, (218, 1)))
    assert batch["moves"].shape == (218, MOVE_SLOTS, 3)
    played = batch["moves"][np.arange(218), batch["played"], :2].tolist()
    assert played == [[board.peek().from_square, board.peek().to_square] for board in boards]


def test_a_puzzle_is_won_by_the_side_that_moves_second(tmp_path):
    line = "a1,6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b - - 0 1,a2b2 d1d8,900,80,90,100,mate mateIn1,,\n"
    batch = whole_game(encoded_of(tmp_path, line, "puzzles.csv"), 0, np.zeros(DICE))
    assert batch["solution"].tolist() == [False, True]
    assert (batch["outcome"][1], batch["chances"][1], batch["conditions"][1, 0]) == (0, 1, PUZZLE_ELO)


def test_games_that_are_played_only_as_far_as_needed_give_the_same_positions(games_file, monkeypatch):
    monkeypatch.setattr("train.dataset.rows.GAMES_AT_ONCE", 7)
    table = joined(load_shards([games_file])[0].chunks())
    game, ply = np.arange(0, 100, 3).repeat(2), np.random.default_rng(0).integers(12, size=68)
    dice = np.random.default_rng(0).random((68, DICE))
    parts = list(rows_at(table, game, ply))
    assert all(rows.encoded.games["plies"].max() <= 12 for rows in parts)
    np.testing.assert_equal(make_batch(parts, dice), make_batch([Rows(encode_games(table), game, ply)], dice))
