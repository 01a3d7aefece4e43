"""What the reader finds reaches the commands that learn from games."""

from pathlib import Path

import pytest

from chess_gpt.cli.main import main

REPORTS = Path(__file__).parents[2] / "cases" / "reports"
GAME = '[White "{}"]\n[Date "{}.01.01"]\n\n1. a3 a6 2. h3 h6 *\n\n'
SMOKE = ["--preset", "smoke", "--threads", "1", "--device", "cpu", "--precision", "float32", "--no-compile"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def games(name, years, encoding):
    return "".join(GAME.format(name, year) for year in years).encode(encoding)


def test_clone_learns_a_players_games_in_every_encoding_and_names_its_guess(capsys):
    parts = [(range(1900, 1905), "utf-8"), ([1905], "cp1251"), (range(1906, 1908), "utf-16")]
    Path("tal.pgn").write_bytes(b"".join(games("Таль", years, encoding) for years, encoding in parts))
    clone = ["clone", "tal.pgn", "--player", "таль", "--no-training", "--no-preview", "--no-encoder"]
    assert main(clone) == 0
    out, err = capsys.readouterr()
    assert "habits of 7 games" in out and "read as windows-1252" in err
    assert main([*clone, "--encoding", "cp1251"]) == 0
    out, err = capsys.readouterr()
    assert "habits of 8 games" in out and "windows-1252" not in err


def test_train_refuses_to_validate_on_copies_of_its_games(capsys):
    Path("a.pgn").write_bytes(games("Таль, Михаил", [1960], "utf-8"))
    Path("b.pgn").write_bytes(games("Михаил Таль", [1960], "cp1251"))
    assert main(["train", "a.pgn", "--valid", "b.pgn", "--encoding", "cp1251", *SMOKE]) == 1
    assert "--valid holds no game of people that is not among those to learn from" in capsys.readouterr().err


@pytest.mark.parametrize("flags", [[], ["--engines"]])
def test_train_counts_the_moves_of_engines_that_it_leaves_out(capsys, flags):
    bots = str(REPORTS / "bot-accounts.pgn")
    assert main(["train", bots, "--positions", "8", "--batch", "8", *flags, *SMOKE]) == 0
    err = capsys.readouterr().err
    assert ("15 moves of engines" in err) == (not flags)
    assert f"Learning from {30 if flags else 15} positions" in err
