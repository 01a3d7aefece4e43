"""Two commands at once lose nothing. The second is run from within the first, or beside a thread that stands for it."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from chess_gpt import measure
from chess_gpt.bundle import DEFAULT_BUNDLE, read_manifest, update_manifest
from chess_gpt.cli import eval_match, eval_moves
from chess_gpt.cli.main import main
from chess_gpt.core import files
from chess_gpt.evaluate.calibration import Calibration, level_at_strength
from export.site.output import RECORD, write_site
from tests.chess_gpt.games.services import serving
from train import runs

BRIEFLY = ["--preset", "smoke", "--positions", "16", "--batch", "16", "--no-compile", "--threads", "1"]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bundle(tiny_bundle):
    return shutil.copytree(tiny_bundle, Path("model"))


@contextmanager
def elsewhere(claim):
    """Holds a context in another thread, which a lock treats as it does another process."""
    with ThreadPoolExecutor(1) as other:
        yield other.submit(claim.__enter__).result()
        other.submit(claim.__exit__, None, None, None).result()


def meanwhile(monkeypatch, owner, name, interruption):
    """Runs `interruption` once, when the function has done its work."""
    original = getattr(owner, name)

    def interrupted(*arguments):
        monkeypatch.setattr(owner, name, original)
        result = original(*arguments)
        interruption()
        return result

    monkeypatch.setattr(owner, name, interrupted)


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("eval match level=800 level=800 --pgn match.pgn", "match.pgn"),
        ("fetch lichess ann", "games/lichess-ann.pgn"),
        ("fetch month 2024-01 --out month.pgn", "month.pgn"),
        ("fetch puzzles --out puzzles.csv", "puzzles.csv"),
        ("label GAMES --out out.pgn", "out.pgn"),
        ("recipe games --out out", "out/recipe.json"),
        ("score GAMES --out moves.csv", "moves.csv"),
        ("selfplay --out out", "out/run.json"),
        ("train GAMES --out out", "out/run.json"),
    ],
)
def test_long_work_is_refused_at_once_where_another_command_writes(line, path, games_file, monkeypatch, capsys):
    with serving(monkeypatch) as server, elsewhere(files.locked(Path(path))):
        assert main([str(games_file) if word == "GAMES" else word for word in line.split()]) == 1
    assert f"Another command is writing {Path(path)}" in capsys.readouterr().err
    assert (server.requests, list(Path().iterdir())) == ([], [])


def test_a_run_in_progress_cannot_be_resumed(tiny_run, capsys):
    folder = shutil.copytree(tiny_run, Path("run"))
    with elsewhere(runs.claim_run(folder, resuming=True)):
        assert main(["train", "--resume", "run"]) == 1
    assert "Another command" in capsys.readouterr().err


def test_two_trainings_on_one_file_get_a_folder_each(games_file):
    with elsewhere(runs.claim_unused_run("sample")) as first:
        assert main(["train", str(games_file), *BRIEFLY]) == 0
    assert (first, runs.newest_run()) == (Path("runs/sample"), Path("runs/sample-2"))


def test_trainings_that_choose_at_the_same_instant_get_a_folder_each():
    start, all_in = threading.Barrier(4), threading.Barrier(4)

    def choose(_):
        start.wait(60)
        with runs.claim_unused_run("games") as folder:
            all_in.wait(60)
            return folder

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(choose, range(4)))) == 4


@pytest.mark.parametrize(
    ("write", "path"),
    [
        (lambda: update_manifest(Path("model"), name="Second"), "model/manifest.json"),
        (lambda: write_site(Path("dist"), {"index.html": b"second"}), f"dist/{RECORD}"),
    ],
)
def test_a_short_change_waits_for_its_turn(write, path, bundle, monkeypatch):
    waiting = threading.Event()
    monkeypatch.setattr(files.time, "sleep", lambda _: waiting.set())
    with ThreadPoolExecutor(1) as pool:
        with files.locked(Path(path)):
            second = pool.submit(write)
            assert waiting.wait(60) and not second.done()
        second.result()
    assert Path(path).exists()


@pytest.mark.parametrize("line", ["calibrate --level 1200", "eval moves GAMES --games 2 --no-plot --save"])
def test_what_was_measured_on_one_network_is_not_given_to_the_next(line, bundle, games_file, monkeypatch, capsys):
    def export():
        shutil.copytree(DEFAULT_BUNDLE, bundle, dirs_exist_ok=True)

    monkeypatch.setattr(Calibration, "like_shipped", lambda *_: level_at_strength(1200, 0))
    meanwhile(monkeypatch, Calibration, "like_shipped", export)
    meanwhile(monkeypatch, eval_moves, "measure", export)
    words = [str(games_file) if word == "GAMES" else word for word in line.split()]
    assert main([*words, "--model", "model", "--workers", "1"]) == 1
    assert "Another command changed the model bundle model" in capsys.readouterr().err
    assert read_manifest(bundle) == read_manifest(DEFAULT_BUNDLE)


def test_measurements_of_one_network_are_all_kept(bundle, games_file, monkeypatch):
    def save(name):
        measure("moves", games_file, "--games", 2, "--workers", 1, "--model", bundle, "--save", name)

    monkeypatch.setattr(Calibration, "like_shipped", lambda *_: level_at_strength(1200, 0))
    meanwhile(monkeypatch, Calibration, "like_shipped", lambda: save("first"))
    meanwhile(monkeypatch, eval_moves, "measure", lambda: save("second"))
    assert main(["calibrate", "--model", "model", "--level", "1200"]) == 0
    assert read_manifest(bundle).figures.keys() == {"first", "second"}


def test_a_match_at_levels_that_were_tuned_meanwhile_is_not_saved(bundle, monkeypatch):
    levels = [{"rating": 900, "condition_elo": 900}]
    meanwhile(monkeypatch, eval_match, "measure", lambda: update_manifest(bundle, levels=levels))
    match = ["eval", "match", "level=900", "level=900", "--games", "1", "--workers", "1", "--no-plot"]
    assert main([*match, "--model", "model", "--save"]) == 1
    assert (read_manifest(bundle).levels, read_manifest(bundle).figures) == (levels, {})
