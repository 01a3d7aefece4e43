import json
import math
import subprocess
import sys

import chess
import numpy as np
import pandas as pd
import pytest

import chess_gpt


def game_of(bot, plies=20):
    board = chess.Board()
    for _ in range(plies):
        board.push_uci(bot.play(board).uci())
    return board.move_stack


def test_a_seed_replays_the_game():
    games = [game_of(chess_gpt.Bot(level=1200, seed=seed)) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_the_level_is_the_nearest_offered():
    assert [chess_gpt.Bot(level=level).level for level in (None, 1350, 100)] == [1500, 1350, 400]


def test_a_forecast_is_what_the_command_prints():
    board = chess.Board()
    board.push_san("e4")
    forecast = chess_gpt.Bot().predict(board, elo=1300, site="chess.com", time_control="180+2")
    line = json.dumps({"moves": ["e4"], "elo": 1300, "site": "chess.com", "time_control": "180+2"})
    command = [sys.executable, "-m", "chess_gpt", "predict", "--jsonl"]
    printed = json.loads(subprocess.run(command, input=line, capture_output=True, text=True, check=True).stdout)
    assert [move.uci() for move in forecast.moves] == list(printed["moves"])
    assert list(forecast.moves.values()) == pytest.approx(list(printed["moves"].values()))
    assert forecast.wdl == pytest.approx(printed["wdl"])


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (chess.Board("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), "no legal move"),
        (chess.Board("8/8/6K1/8/8/8/8/8 w - - 0 1"), "no king"),
        (chess.Board(chess960=True), "standard chess"),
    ],
)
def test_an_unplayable_board_is_refused_with_its_cause(board, cause):
    bot = chess_gpt.Bot()
    for method in (bot.play, bot.predict):
        with pytest.raises(chess_gpt.UserError, match=cause):
            method(board)


def test_run_takes_paths_and_raises_on_failure(games_file, capsys):
    chess_gpt.run("games", games_file)
    assert "100 read" in capsys.readouterr().out
    for arguments in (["games", games_file.with_name("missing.pgn")], ["games", "--no-such-flag"]):
        with pytest.raises(chess_gpt.UserError, match="games failed"):
            chess_gpt.run(*arguments)


def played(*moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves:
        board.push(chess.Move.from_uci(move))
    return board


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (played("e2e4", "0000"), "null move"),
        (played("0000", "e7e5", *["g1f3", "g8f6", "f3g1", "f6g8"] * 10), "null move"),
        (played("e2e5", "a7a6"), "illegal move: e2e5"),
        (played("e2e4", "f7f6", "d1h5", "a7a6", "h5h4"), "illegal move: a7a6"),
        (chess.STARTING_FEN, r"chess.Board\(fen\)"),
        (None, "not None"),
    ],
)
def test_a_wrong_board_or_history_is_a_user_error(board, cause):
    bot = chess_gpt.Bot()
    for method in (bot.play, bot.predict, lambda board: bot.predict_many([board])):
        with pytest.raises(chess_gpt.UserError, match=cause):
            method(board)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("level", value) for value in (math.nan, np.float32("nan"), math.inf, "1500", True, [1500])),
        *(("seed", value) for value in ([1], object())),
        ("model", 3),
        ("style", 3),
        ("goal", np.array(["win", "lose"])),
        ("nerfs", "off"),
    ],
)
def test_a_wrong_setting_is_a_user_error_that_names_it(name, value):
    with pytest.raises(chess_gpt.UserError, match=name):
        chess_gpt.Bot(**{name: value})


def test_numpy_numbers_are_numbers():
    bot, plain = chess_gpt.Bot(level=np.uint16(1250), seed=np.int64(1)), chess_gpt.Bot(level=1250, seed=1)
    assert (bot.level, game_of(bot, 8)) == (1250, game_of(plain, 8))
    board = chess.Board()
    assert bot.predict(board, elo=np.int16(1500), clock_s=np.float32(9)) == bot.predict(board, elo=1500, clock_s=9)


def numbers_of(forecast):
    qualities = [share for move in sorted(forecast.moves, key=str) for share in forecast.qualities[move]]
    moves = [forecast.moves[move] for move in sorted(forecast.moves, key=str)]
    return [*moves, *forecast.wdl, *qualities, *forecast.think_s.values()]


def test_predict_many_agrees_with_predict():
    bot, board, boards = chess_gpt.Bot(seed=3), chess.Board(), [played(fen="r3k3/1P6/8/8/8/8/8/4K2R w K - 0 40")]
    for move in game_of(bot, 20):
        board.push(move)
        boards += [board.copy(), board.copy(stack=False)]
    elos = 800 + 40 * np.arange(len(boards))
    clocks = [None if index % 3 else float(index) for index in range(len(boards))]
    many = bot.predict_many(boards, elo=elos, clock_s=np.array(clocks, float), site="chess.com", time_control="300+0")
    for board, elo, clock_s, forecast in zip(boards, elos, clocks, many, strict=True):
        alone = bot.predict(board, elo=elo, clock_s=clock_s, site="chess.com", time_control="300+0")
        assert numbers_of(forecast) == pytest.approx(numbers_of(alone), abs=1e-4)
        assert list(forecast.moves.values()) == sorted(forecast.moves.values(), reverse=True)


def test_what_a_column_lacks_is_unknown():
    bot, boards = chess_gpt.Bot(), [chess.Board()] * 2
    plain = {"elo": [1200, None], "site": ["fide", None], "time_control": [None, "60+0"]}
    frames = [pd.DataFrame(plain), pd.DataFrame(plain).convert_dtypes()]
    masked = {"elo": np.ma.array([1200, 2800], mask=[False, True]), "site": ["fide", pd.NA]}
    expected = [numbers_of(forecast) for forecast in bot.predict_many(boards, **plain)]
    for columns in (*frames, plain | masked):
        assert [numbers_of(forecast) for forecast in bot.predict_many(boards, **columns)] == expected


def test_a_generator_may_yield_one_board_as_it_moves_on():
    def boards():
        board = chess.Board()
        for san in ("e4", "e5", "Nf3"):
            yield board
            board.push_san(san)

    assert [len(forecast.moves) for forecast in chess_gpt.Bot().predict_many(boards())] == [20, 20, 29]
    assert chess_gpt.Bot().predict_many([], elo=1500) == []


@pytest.mark.parametrize(
    ("boards", "told", "cause"),
    [
        (chess.Board(), {}, "a list of chess.Board"),
        ([chess.Board()] * 3, {"elo": [1500, 1600]}, "elo has 2 values for 3 boards"),
        ([chess.Board()] * 2, {"site": ["fide", "mars"]}, "At index 1: site must be"),
        ([chess.Board(), played("f2f3", "e7e5", "g2g4", "d8h4")], {}, "At index 1: .* checkmate"),
    ],
)
def test_predict_many_names_the_board_at_fault(boards, told, cause):
    with pytest.raises(chess_gpt.UserError, match=cause):
        chess_gpt.Bot().predict_many(boards, **told)


def test_a_forecast_judges_the_position_from_the_movers_side():
    board = played("e2e4", "e7e5", "d1h5", "b8c6", "h5e5")
    forecast = chess_gpt.Bot().predict(board, elo=1800, time_control="600+0", clock_s=590)
    takes, blocks = (forecast.qualities[board.parse_san(san)] for san in ("Nxe5", "Be7"))
    assert forecast.evaluation_cp > 100
    assert takes[0] > blocks[0]
    assert (sum(takes), sum(forecast.think_s.values())) == pytest.approx((1, 1), abs=1e-4)
    assert list(forecast.think_s)[:3] == [0, 0.5, 1.5]
