"""What a release stored must open in every later one. Never make the samples again: migrate the readers.

format_1.tar.xz was written by commit 780527a and format_2.tar.xz by 8806528. Each holds three folders, with a network
four channels wide: a `bundle` with style layers and a style table, a `run` stopped half way through its 320 positions,
and a `selfplay` run with a generation for each format so far. The style layers' weights are a repeating pattern, so
that they pack small. The JSON file beside each has that commit's predictions.
"""

import json
import tarfile
from pathlib import Path

import chess
import pytest

from chess_gpt import Bot, run

HERE = Path(__file__).parent
BARELY_TRAIN = ["--positions", "16", "--batch", "16", "--rate", "1e-9", "--no-compile", "--threads", "1"]


@pytest.fixture(autouse=True, params=[1, 2])
def version(request, tmp_path, monkeypatch):
    with tarfile.open(HERE / f"format_{request.param}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    monkeypatch.chdir(tmp_path)
    return request.param


def assert_predicts_as_recorded(version, bundle, sample, tolerance):
    cases = [case for case in json.loads((HERE / f"format_{version}.json").read_bytes()) if case["of"] == sample]
    assert cases
    for case in cases:
        board = chess.Board()
        for san in case["played"].split():
            board.push_san(san)
        forecast = Bot(bundle, style=case["style"]).predict(board, elo=1500, time_control="600+0")
        assert {move.uci(): p for move, p in forecast.moves.items()} == pytest.approx(case["moves"], abs=tolerance)
        assert forecast.wdl == pytest.approx(case["wdl"], abs=tolerance)


def test_the_bundle_predicts_as_it_did_with_and_without_a_style(version):
    assert_predicts_as_recorded(version, "bundle", "bundle", 1e-5)
    assert Bot("bundle").play(chess.Board()) in chess.Board().legal_moves


def test_the_bundle_is_a_start_for_fine_tuning(games_file, capsys):
    run("train", games_file, "--from", "bundle", *BARELY_TRAIN)
    assert "Trained on 16 positions" in capsys.readouterr().out


def test_the_bundles_weights_and_style_table_survive_training_and_export(games_file, version):
    run("train", games_file, "--style", "--from", "bundle", *BARELY_TRAIN)
    run("export", "--out", "again")
    assert_predicts_as_recorded(version, "again", "bundle", 1e-3)  # a style moves these probabilities by over 0.003


def test_the_run_exports_to_the_same_predictions(version):
    run("export", "run", "--out", "exported")
    assert_predicts_as_recorded(version, "exported", "run", 1e-3)


def test_the_run_resumes_where_it_stopped(games_file, capsys):
    run("train", games_file, "--resume", "--out", "run")
    printed = capsys.readouterr()
    assert "Trained on 320 positions" in printed.out
    assert " 128 positions:" not in printed.err and " 256 positions:" in printed.err


def test_the_self_play_run_resumes_with_its_next_generation(capsys, version):
    run("selfplay", "--resume", "--out", "selfplay", "--generations", version + 1)
    printed = "".join(capsys.readouterr())
    assert f"Generation {version + 1}:" in printed and f"Generation {version}:" not in printed
