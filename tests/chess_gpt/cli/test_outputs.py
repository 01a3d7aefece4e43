"""Holds every command to the rule in chess_gpt/core/outputs.py. A new command must be added to one of the lists."""

import argparse
import importlib
import io
import zipfile
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from chess_gpt.cli.main import COMMANDS, main
from chess_gpt.core.outputs import default_output
from chess_gpt.core.plots import is_plot, save_figure
from tests.chess_gpt.games.services import serving

RUN_FILES = ["run.json", "checkpoint.safetensors", "log.csv", "loss.png", "strength.png", "style.json"]
BUNDLE_FILES = ["manifest.json", "model.onnx", "vocab.json", "weights.safetensors", "style.json"]
# Each command line, and the places where it would write. GAMES and RUN stand for real ones.
WRITERS = {
    "build": ["dist", "dist/index.html", "dist/chess-gpt-site.json"],
    "build --zip": ["dist.zip"],
    "clone lichess:ann": ["dist/index.html", *(f"models/ann-bot/{name}" for name in BUNDLE_FILES)],
    "clone lichess:ann --out site": ["site", "games/lichess-ann.pgn"],
    "eval match level=800 level=800 --pgn match.pgn": ["match.pgn"],
    "eval moves GAMES --plot mine.png": ["mine.png"],
    "export RUN --out out": ["out", *(f"out/{name}" for name in BUNDLE_FILES)],
    "fetch chess.com ann --out club.zip": ["club.zip"],
    "fetch lichess ann --out club.pgn": ["club.pgn", "club.pgn.part"],
    "fetch lichess ann --out club.pgn.zst": ["club.pgn.zst"],
    "fetch month 2024-01": ["games", "games/lichess-2024-01.pgn.zst"],
    "fetch month 2024-01 --games all": ["games/lichess-2024-01.pgn.zst"],
    "fetch puzzles": ["games/lichess-puzzles.csv.zst"],
    "label GAMES --out out.pgn": ["out.pgn", "out.pgn.part"],
    "plot RUN --out mine.png": ["mine.png"],
    "prepare GAMES --hold-out held": ["held", "held/valid.pgn.zst", "held/test.pgn.zst"],
    "recipe games --out out": ["out", "out/recipe.json", "out/level/run.json"],
    "score GAMES --out moves.csv": ["moves.csv"],
    "score GAMES --out moves.parquet": ["moves.parquet"],
    "selfplay --out out": ["out", *(f"out/{name}" for name in RUN_FILES), "out/replay/1.safetensors"],
    "train GAMES --out out": ["out", *(f"out/{name}" for name in RUN_FILES)],
}
# `calibrate` and `finish` only change the bundle that they are given, and `publish` and `upload` add a commit.
NO_NEW_FILES = {"calibrate", "finish", "games", "predict", "preview", "publish", "uci", "upload"}


def users_files():
    archive, picture = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("club.pgn", '[White "Ann"]\n\n1. e4 *\n')
    Figure(figsize=(1, 1)).savefig(picture)
    texts = [b'{"name": "mine"}', b"My notes\n", '[White "M\u00fcller"]\n\n1. e4 *\n'.encode("cp1252")]
    return [archive.getvalue(), picture.getvalue(), *texts]


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.games = 2
        yield server


def test_every_command_is_listed():
    assert {line.split()[0] for line in WRITERS} | NO_NEW_FILES == set(COMMANDS)
    for name in NO_NEW_FILES:
        importlib.import_module(f"chess_gpt.cli.{name}").add_arguments(parser := argparse.ArgumentParser())
        assert "--out" not in parser.format_help()


@pytest.mark.parametrize("line", WRITERS)
def test_a_users_file_in_the_way_stops_the_command_before_any_work(line, games_file, tiny_run, server, capsys):
    arguments = [str({"GAMES": games_file, "RUN": tiny_run}.get(word, word)) for word in line.split()]
    contents = users_files()
    for path in map(Path, WRITERS[line]):
        path.parent.mkdir(parents=True, exist_ok=True)
        for content in contents:
            path.write_bytes(content)
            assert main(arguments) == 1, path
            message = capsys.readouterr().err
            assert path.parts[0] in message and "delete" not in message.lower()
            assert everything() == {path: content}
        path.unlink()
        for folder in path.parents[:-1]:
            folder.rmdir()
    assert not server.requests


def test_an_input_is_never_the_output_under_any_name(capsys):
    Path("games.pgn").write_text("1. e4 *\n")
    Path("link.pgn").symlink_to("games.pgn")
    assert main(["label", "games.pgn", "--out", "link.pgn"]) == 1
    assert "one of the inputs" in capsys.readouterr().err


def test_an_empty_file_is_filled_through_its_link_and_stays_private(server):
    Path("private.pgn").touch(0o600)
    Path("link.pgn").symlink_to("private.pgn")
    assert main(["fetch", "lichess", "ann", "--out", "link.pgn"]) == 0
    assert Path("private.pgn").read_text().count("[Event") == 2
    assert Path("private.pgn").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("line", ["fetch lichess ann", "fetch puzzles", "label GAMES"])
def test_plain_text_is_never_written_under_an_archives_name(line, games_file, server, capsys):
    assert main([*(str(games_file) if word == "GAMES" else word for word in line.split()), "--out", "new.zip"]) == 1
    assert ".zst" in capsys.readouterr().err
    assert not everything()


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_plot_is_drawn_over_an_earlier_one_but_beside_the_users(suffix):
    Figure(figsize=(1, 1)).savefig(path := Path(f"moves{suffix}"))
    beside = default_output(path, is_plot)
    save_figure(Figure(figsize=(1, 1)), beside, dpi=10)
    assert default_output(path, is_plot) == beside == Path(f"moves-2{suffix}")
