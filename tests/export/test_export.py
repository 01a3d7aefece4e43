import json
import shutil
from pathlib import Path

import chess
import pytest
import torch

import chess_gpt
from chess_gpt.bundle import DEFAULT_BUNDLE, load_bundle, read_manifest, update_manifest
from chess_gpt.core.errors import UserError
from chess_gpt.network.loading import network_of_bundle
from export.parity import check_parity


def test_parity_fails_when_the_file_is_not_the_network(tiny_bundle):
    network, model = network_of_bundle(tiny_bundle), (tiny_bundle / "model.onnx").read_bytes()
    assert check_parity(network, model) < 1e-4
    with torch.no_grad():
        network.move_head.weight.mul_(1.1)
    with pytest.raises(UserError, match="disagree on `policy`"):
        check_parity(network, model)


def test_the_file_holds_no_local_path(tiny_bundle):
    model = (tiny_bundle / "model.onnx").read_bytes()
    assert str(Path(__file__).parents[2]).encode() not in model and b"site-packages" not in model


def test_exporting_again_keeps_the_users_files_and_what_was_measured_on_the_same_weights(
    tiny_run, tiny_bundle, tmp_path
):
    out = shutil.copytree(tiny_bundle, tmp_path / "bot")
    levels, figures = read_manifest(DEFAULT_BUNDLE).levels, {"moves": {"positions": 1}}
    update_manifest(out, levels=levels, figures=figures)
    mine = [out / ".git" / "HEAD", out / ".env", out / "notes.txt"]
    mine[0].parent.mkdir()
    for path in mine:
        path.write_text("mine")
    before = set(tmp_path.rglob("*"))
    (out / ".model.onnx.0123abcd.partial").write_text("left by a kill")

    chess_gpt.run("export", tiny_run, "--out", out)
    assert levels and (load_bundle(out).manifest.levels, read_manifest(out).figures) == (levels, figures)
    assert set(tmp_path.rglob("*")) == before
    assert {path.read_text() for path in mine} == {"mine"}


def test_the_shipped_model_keeps_within_its_budget():
    assert (DEFAULT_BUNDLE / "model.onnx").stat().st_size <= 2_200_000


@pytest.mark.parametrize("preset", ["plain-san", "plain-uci"])
def test_a_plain_gpt_trains_exports_and_plays(preset, tmp_path):
    line = ["e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Bxc6", "dxc6"]
    games, run, bundle = tmp_path / "games.pgn", tmp_path / "run", tmp_path / "bundle"
    games.write_text("".join(f'[White "{number}"]\n\n{" ".join(line)} 1-0\n\n' for number in range(20)))
    small = [
        part for each in ("gpt_width=32", "token_width=32", "gpt_depth=1", "window=32") for part in ("--set", each)
    ]
    schedule = ["--positions", 12800, "--batch", 128, "--rate", 0.03, "--no-compile", "--threads", 1]
    chess_gpt.run("train", games, "--preset", preset, *small, *schedule, "--out", run)
    chess_gpt.run("export", run, "--out", bundle)
    assert json.loads((bundle / "manifest.json").read_bytes())["kind"] == preset.removeprefix("plain-")
    bot, board = chess_gpt.Bot(bundle, level=2000, seed=0), chess.Board()
    assert [board.san_and_push(bot.play(board)) for _ in line] == line
