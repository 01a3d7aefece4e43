"""What a bundle had, it keeps: whole if its weights are the same, and otherwise as far as it still holds."""

import dataclasses
import shutil
from dataclasses import asdict
from pathlib import Path

import chess
import pytest
import safetensors.torch
import torch

from chess_gpt import Bot, load_network, run, save_network
from chess_gpt.bundle import DEFAULT_BUNDLE, load_bundle, read_manifest, update_manifest
from chess_gpt.bundle.manifest import is_measured, unmeasured
from chess_gpt.cli.calibrate import RATINGS
from chess_gpt.evaluate.calibration import Calibration, level_at_strength
from chess_gpt.network.carrying import styles_of_bundle
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.network import Network
from export.imitating import imitate
from train.dataset.filters import Filters
from train.inheritance import styles_of_run
from train.runs import Run, write_run

BRIEFLY = ["--positions", 16, "--batch", 16, "--no-compile", "--threads", 1]
SICILIAN = "Play the Sicilian and the London"


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def personal(tmp_path_factory):
    """The shipped network, with a player's book, a name and a figure."""
    folder = tmp_path_factory.mktemp("personal")
    (folder / "ann.pgn").write_text('[White "Ann"]\n[WhiteElo "1300"]\n\n1. a3 a6 2. h3 h6 *\n\n')
    imitate([folder / "ann.pgn"], Filters(players=("Ann",)), None, folder / "bot", name="Fox", description="Sly")
    update_manifest(folder / "bot", figures={"moves": {"positions": 1}, "style": {"reading": 1}})
    return folder / "bot"


def sicilian(model, style=None):
    board = chess.Board()
    board.push_san("e4")
    return Bot(model, style=style).predict(board, elo=1500).moves[board.parse_san("c5")]


def assert_carried_over(start, folder):
    before, after = load_bundle(start), load_bundle(folder)
    assert after.repertoire == before.repertoire
    assert (after.manifest.name, after.manifest.description) == ("Fox", "Sly")
    assert (after.manifest.persona, after.manifest.figures) == (before.manifest.persona, {})
    assert after.manifest.levels == unmeasured(before.manifest.levels) != []
    assert after.manifest.style == before.manifest.style
    assert styles_of_bundle(start).fidelity(network_of_bundle(folder, with_style=True)) > 0.9


def test_saving_a_network_where_it_came_from_changes_nothing(personal, no_graph):
    folder = shutil.copytree(personal, Path("bot"))
    save_network(load_network(folder), folder)
    before, after = read_manifest(personal), read_manifest(folder)
    assert dataclasses.replace(after, files=before.files, inputs=before.inputs, outputs=before.outputs) == before
    assert after.files | {"model.onnx": before.files["model.onnx"]} == before.files


def test_saving_changed_weights_keeps_all_but_what_was_measured(personal, no_graph):
    folder = shutil.copytree(personal, Path("bot"))
    network = load_network(folder)
    with torch.no_grad():
        network.move_head.weight.mul_(1.01)
    save_network(network, folder)
    assert_carried_over(personal, folder)


def test_a_network_that_was_changed_in_code_keeps_no_measurement_though_its_weights_are_the_same(tiny_bundle, no_graph):
    folder, levels = shutil.copytree(tiny_bundle, Path("bot")), [{"rating": 900, "condition_elo": 900}]
    update_manifest(folder, levels=levels, figures={"moves": {"positions": 1}})
    network = load_network(folder)
    network.context[1] = torch.nn.GELU()
    save_network(network, folder)
    assert (read_manifest(folder).levels, read_manifest(folder).figures) == (unmeasured(levels), {})


@pytest.mark.parametrize("command", ["train", "selfplay"])
def test_training_further_keeps_a_bots_name_book_styles_and_levels(command, personal, games_file, no_graph):
    start = shutil.copytree(personal, Path("start"))
    few = ["--generations", 1, "--games", 2, "--match-games", 2, "--nodes", 2, "--max-plies", 4, "--threads", 1]
    run(command, *([games_file, *BRIEFLY] if command == "train" else few), "--from", start, "--out", "run")
    shutil.rmtree(start)  # the run has all that it needs
    run(command, "--resume", "--out", "run")
    run("export", "run", "--out", "bot")
    assert_carried_over(personal, Path("bot"))


def test_styles_are_left_behind_where_they_would_not_work(tiny_bundle):
    styles, network = styles_of_bundle(DEFAULT_BUNDLE), load_network()
    assert styles.fidelity(styles.put_on(network)) == pytest.approx(1)
    torch.manual_seed(0)
    assert styles.put_on(Network(network.config)) is None
    assert styles.put_on(load_network(tiny_bundle)) is None


def test_an_older_personal_run_keeps_its_styles():
    styles, folder = styles_of_bundle(DEFAULT_BUNDLE), Path("run")
    write_run(folder, Run(name="Ann bot", config={}, persona={"elo": 1300}))
    safetensors.torch.save_file(styles.layers, folder / "style.safetensors")
    shutil.copy(DEFAULT_BUNDLE / "style.json", folder)
    assert styles.fidelity(styles_of_run(folder).put_on(load_network())) == pytest.approx(1)


def test_export_offers_one_step_that_gives_styles_and_levels(tiny_run, tiny_bundle, monkeypatch, capsys, request):
    monkeypatch.setattr(Calibration, "_level", lambda _, rating, rival: level_at_strength(rating, 1))
    run("finish", shutil.copytree(tiny_bundle, Path("bot")), "--positions", 640, "--threads", 1)
    finished = read_manifest(Path("bot"))
    assert [level["rating"] for level in finished.levels if is_measured(level)] == list(RATINGS)
    assert finished.style == read_manifest(DEFAULT_BUNDLE).style
    assert sicilian("bot") == pytest.approx(sicilian(tiny_bundle), rel=1e-3)
    assert sicilian("bot", SICILIAN) > 1.5 * sicilian("bot")

    request.getfixturevalue("no_graph")
    run("export", tiny_run, "--out", "bot")
    again = read_manifest(Path("bot"))
    assert (again.levels, again.files["weights.safetensors"]) == (
        finished.levels,
        finished.files["weights.safetensors"],
    )
    assert "chess-gpt finish" not in capsys.readouterr().out
    run("export", tiny_run, "--out", "other")
    assert "chess-gpt finish other\n" in capsys.readouterr().out


def test_finishing_tunes_only_the_unmeasured_levels_that_need_no_search(monkeypatch):
    monkeypatch.setattr(Calibration, "_level", lambda _, rating, rival: level_at_strength(rating, 0))
    tuned, *others = ({"rating": each, "condition_elo": each, "nodes": 8 * (each > 2000)} for each in (800, 1200, 2400))
    update_manifest(shutil.copytree(DEFAULT_BUNDLE, Path("bot")), levels=[tuned, *unmeasured(others)])
    run("finish", "bot")
    low, middle, high = read_manifest(Path("bot")).levels
    assert (low, middle, [high]) == (tuned, asdict(level_at_strength(1200, 0)), unmeasured(others[1:]))
