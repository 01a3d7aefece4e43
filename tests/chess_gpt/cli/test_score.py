import csv
import math
from pathlib import Path

import chess
import pyarrow.parquet
import pytest

import chess_gpt
from chess_gpt.cli.main import main
from chess_gpt.evaluate import tables
from chess_gpt.evaluate.workers import stream_tasks

GAMES = """\
[Site "https://www.chess.com/game/live/1"]
[White "Müller, Ann"]
[Black "=1+1"]
[WhiteElo "1200"]
[BlackElo "1350"]
[TimeControl "180+2"]

1. e4 {[%clk 0:03:00]} e5 {[%clk 0:02:59]} 2. Qh5 {[%clk 0:00:09]} Nc6 {[%clk 0:02:50]} 3. Qxe5+ Nxe5 0-1

[White "007"]
[Black "-Rex-"]
[FEN "r3k3/1P6/8/8/8/8/8/4K2R b K - 0 40"]

40... Kd7 41. bxa8=N *
"""


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(GAMES, encoding="utf-8")


def scored(*flags, games="games.pgn"):
    assert main(["score", str(games), "--out", "moves.parquet", "--workers", "1", *flags]) == 0
    return pyarrow.parquet.read_table("moves.parquet").to_pylist()


def test_each_ply_has_the_facts_of_its_game():
    rows = scored()
    assert [(row["game"], row["ply"]) for row in rows] == [*((1, ply) for ply in range(6)), (2, 0), (2, 1)]
    assert list(rows[3].values())[1:15] == [
        *("https://www.chess.com/game/live/1", 3, "black", "=1+1", "Müller, Ann", 1350, 1200, "chess.com", "180+2"),
        *(179, 1, "rnbqkbnr/pppp1ppp/8/4p2Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2", "b8c6", "Nc6"),
    ]
    assert [rows[-1][name] for name in ("player", "elo", "clock_s", "points", "move")] == ["007", *[None] * 3, "b7a8n"]


@pytest.mark.parametrize("flags", [[], ["--clocks"]])
def test_each_ply_has_what_predict_says(flags):
    bot, board = chess_gpt.Bot(), None
    for row in scored(*flags):
        board = board if row["ply"] else chess.Board(row["fen"])
        told = ("elo", "opponent_elo", "site", "time_control", *["clock_s"] * len(flags))
        forecast, move = bot.predict(board, **{name: row[name] for name in told}), chess.Move.from_uci(row["move"])
        ranked = list(forecast.moves)
        entropy = -sum(share * math.log(share) for share in forecast.moves.values())
        assert (row["rank"], row["likeliest_move"]) == (ranked.index(move) + 1, ranked[0].uci())
        assert [row[name] for name in ("probability", "likeliest_probability", "entropy", "win", "draw", "loss")] == (
            pytest.approx([forecast.moves[move], forecast.moves[ranked[0]], entropy, *forecast.wdl], abs=1e-4)
        )
        assert row["evaluation_cp"] == pytest.approx(forecast.evaluation_cp, abs=1)
        board.push(move)


def test_text_in_a_csv_stays_text_and_numbers_stay_numbers():
    assert main(["score", "games.pgn", "--out", "moves.CSV", "--workers", "1"]) == 0
    with Path("moves.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["player"] for row in rows} == {"Müller, Ann", "'=1+1", "'007", "'-Rex-"}
    for row, exact in zip(rows, scored(), strict=True):
        assert (row["fen"], row["time_control"] or None) == (exact["fen"], exact["time_control"])
        assert int(row["evaluation_cp"]) == exact["evaluation_cp"]
        assert float(row["probability"]) == pytest.approx(exact["probability"])


def test_more_workers_and_row_groups_give_the_same_table(games_file, monkeypatch):
    monkeypatch.setattr("chess_gpt.cli.score.GAMES_PER_TASK", 1)
    alone = scored("--games", "3", games=games_file)
    monkeypatch.setattr(tables, "ROW_GROUP", 100)
    assert scored("--games", "3", "--workers", "2", games=games_file) == alone
    assert pyarrow.parquet.read_metadata("moves.parquet").num_row_groups > 1


def test_tasks_are_taken_only_as_results_are():
    taken = []
    results = stream_tasks(abs, (taken.append(number) or -number for number in range(10**9)), workers=1)
    assert ([next(results) for _ in range(3)], taken) == ([0, 1, 2], [0, 1, 2])


def test_one_players_moves_keep_their_games_numbers():
    assert [(row["game"], row["san"]) for row in scored("--player", "-rex-".center(7))] == [(2, "Kd7")]


def test_a_player_is_found_whatever_the_order_and_accents_of_the_name():
    assert scored("--player", "ann muller") == [row for row in scored() if row["player"] == "Müller, Ann"] != []


@pytest.mark.parametrize("out", ["moves.csv", "moves.parquet"])
def test_a_table_replaces_an_earlier_one_but_only_when_whole(out, capsys):
    command = ["score", "games.pgn", "--out", out, "--workers", "1"]
    assert main(command) == main([*command, "--games", "1"]) == 0
    earlier = Path(out).read_bytes()
    assert main([*command, "--player", "nobody"]) == 1
    assert "no move to score by nobody" in capsys.readouterr().err
    assert (Path(out).read_bytes(), {path.name for path in Path().iterdir()}) == (earlier, {"games.pgn", out})


def test_another_format_is_refused(capsys):
    assert main(["score", "games.pgn", "--out", "moves.xlsx"]) == 1
    assert ".parquet or .csv" in capsys.readouterr().err
