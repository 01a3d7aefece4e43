import json
import shutil
import subprocess
import sys
from pathlib import Path

import chess
import pytest

from chess_gpt import Bot
from chess_gpt.bundle import load_bundle, read_manifest, update_manifest
from chess_gpt.cli.clone import _sources
from chess_gpt.cli.main import main
from chess_gpt.core.errors import UserError
from export.imitating import bot_folder_name
from tests.chess_gpt.games.services import serving

GAME = '[White "Ann"]\n[Date "{}.01.01"]\n\n1. a3 a6 2. h3 h6 3. Ra2 Ra7 *\n\n'


def test_an_account_becomes_a_site_and_is_updated_with_its_new_games(tiny_bundle, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    update_manifest(shutil.copytree(tiny_bundle, tmp_path / "start"), figures={"moves": {"positions": 1}})
    clone = ["clone", "lichess", "--player", "ANN", "--from", "start", "--no-preview", "--no-encoder"]
    clone += ["--threads", "1", "--device", "cpu"]
    update_manifest(shutil.copytree(tiny_bundle, Path("models/pupil")), name="A pupil")
    bundle = Path("models/ann-bot")
    with serving(monkeypatch) as server:
        server.games = 20
        assert main([*clone, "--name", "</script><b>", "--description", "Mine"]) == 0
        first = read_manifest(bundle)
        server.games, server.games_sent = 30, 0
        assert main(clone) == 0
    second = read_manifest(bundle)

    assert server.games_sent <= 12
    printed = capsys.readouterr().out
    assert "10 new games, 30 in all" in printed
    assert "holds these bots: </script><b>, chess-gpt." in printed
    assert (first.trained_on["games"], second.trained_on["games"]) == (16, 24)
    assert (second.name, second.description, second.figures) == ("</script><b>", "Mine", {})
    assert second.persona == {"elo": 1400, "site": "lichess", "time_control": "300+0", "pace": None, "resigns": None}
    assert (bundle / "model.onnx").read_bytes() in [path.read_bytes() for path in Path("dist").rglob("model.onnx")]
    assert "</script><b>" not in Path("dist/index.html").read_text(encoding="utf-8")
    assert {"e2e4": 30} in load_bundle(bundle).repertoire.book.values()

    assert main(["clone", "games", "--player", "ann", "--no-training", "--no-preview", "--no-encoder"]) == 0
    assert read_manifest(bundle).files["model.onnx"] == second.files["model.onnx"], "the training is not thrown away"


def test_without_torch_the_bot_has_the_players_book_and_says_what_torch_would_add(tmp_path):
    (tmp_path / "ann.pgn").write_text("".join(map(GAME.format, range(1900, 1908))))
    script = "import sys; sys.modules['torch'] = None; from chess_gpt.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "clone", "ann.pgn", "--player", "ann", "--no-preview", "--no-encoder"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Without torch" in done.stdout and "fine-tuned" in done.stdout
    bot = Bot(tmp_path / "models" / "ann-bot", level=1100)
    assert (bot.name, bot.level) == ("Ann bot", 1100)
    assert bot.predict(chess.Board()).moves[chess.Move.from_uci("a2a3")] > 0.5
    assert len(list((tmp_path / "dist").rglob("repertoire.json"))) == 1


def test_build_ships_a_bot_of_the_files_player(tiny_bundle, games_file, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("mine.pgn").write_text(GAME.format(2000))
    build = ["build", "--model", str(tiny_bundle), "--no-encoder", "--player"]
    assert main([*build, "mine.pgn"]) == 0
    assert "with Ann bot, tiny." in capsys.readouterr().out
    assert '"id": "ann-bot"' in Path("dist/index.html").read_text(encoding="utf-8")
    assert len(json.loads(next(Path("dist").rglob("repertoire.json")).read_bytes())["book"]) == 3
    assert sorted(path.name for path in Path().iterdir()) == ["dist", "mine.pgn"]
    assert main([*build, str(games_file)]) == 1
    assert "not one player's games" in capsys.readouterr().err


def test_a_bot_that_learned_nothing_says_so_and_is_not_to_be_published(tiny_bundle, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # The held-back games share no move with the rest, from which even one step can learn.
    unlike = GAME.replace("a3 a6 2. h3 h6 3. Ra2 Ra7", "Na3 Na6 2. Rb1 Rb8 3. Ra1 Ra8")
    Path("ann.pgn").write_text("".join((GAME if year < 1956 else unlike).format(year) for year in range(1900, 1960)))
    flags = ["--from", str(tiny_bundle), "--no-preview", "--no-encoder", "--minutes", "1e-9", "--since", "1920"]
    assert main(["clone", "ann.pgn", "--player", "ann", *flags]) == 0
    printed = capsys.readouterr().out
    assert "learned nothing" in printed and "saw only 64 of their 96 moves" in printed
    assert "publish" not in printed
    assert read_manifest(Path("models/ann-bot")).trained_on["games"] == 32
    assert {"a2a3": 36, "b1a3": 4} in load_bundle("models/ann-bot").repertoire.book.values(), "the book is filtered too"


def test_cloning_again_with_no_training_keeps_what_was_measured(tiny_bundle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ann.pgn").write_text("".join(map(GAME.format, range(1900, 1908))))
    clone = ["clone", "ann.pgn", "--player", "ann", "--from", str(tiny_bundle), "--no-training"]
    clone += ["--no-preview", "--no-encoder"]
    bundle, levels = Path("models/ann-bot"), [{"rating": 1234, "condition_elo": 1234}]
    assert main(clone) == 0
    measured = update_manifest(bundle, levels=levels, figures={"moves": {"positions": 1}})
    assert main(clone) == 0
    assert read_manifest(bundle) == measured
    assert main([*clone, "--since", "1905"]) == 0
    filtered = load_bundle(bundle)
    assert {"a2a3": 3} in filtered.repertoire.book.values()
    assert (filtered.manifest.levels, filtered.manifest.figures) == (levels, {})


@pytest.mark.parametrize(
    ("sources", "players", "accounts"),
    [
        (["lichess"], ["Ann", "Bo"], [("lichess", "Ann"), ("lichess", "Bo")]),
        (["lichess:Ann", "Chess.com:Bo"], [], [("lichess", "Ann"), ("chess.com", "Bo")]),
        (["https://lichess.org/@/Ann", "www.chess.com/member/Bo"], [], [("lichess", "Ann"), ("chess.com", "Bo")]),
        (["chess.com"], ["@Ann", "Bo"], [("chess.com", "Ann"), ("chess.com", "Bo")]),
    ],
)
def test_accounts_may_be_named_in_several_ways(sources, players, accounts):
    assert _sources(sources, players) == (accounts, [], ["Ann", "Bo"])


def test_a_file_needs_a_player(games_file):
    assert _sources([str(games_file)], ["Ann"]) == ([], [games_file], ["Ann"])
    with pytest.raises(UserError, match="--player"):
        _sources([str(games_file)], [])


@pytest.mark.parametrize(
    ("name", "slug"), [("</script><b>", "script-b-bot"), ("../..", "bot"), ("Li, Jö", "li-jö-bot")]
)
def test_any_name_gives_a_safe_folder(name, slug):
    assert bot_folder_name(name) == slug
