"""Fixtures for all tests: some games, a tiny run really trained on them, and its bundle. Copy before changing one."""

import os

import pytest

from chess_gpt.cli.main import main
from tests.sample_games import sample_pgn


@pytest.fixture(scope="session", autouse=True)
def shard_cache(tmp_path_factory):
    os.environ["CHESS_GPT_SHARDS"] = str(tmp_path_factory.mktemp("shards"))


@pytest.fixture(scope="session")
def games_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "sample.pgn"
    path.write_text(sample_pgn(100), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def tiny_run(games_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "tiny"
    flags = ["--preset", "smoke", "--positions", "6400", "--batch", "64", "--no-compile", "--threads", "1"]
    assert main(["train", str(games_file), "--out", str(folder), *flags]) == 0
    return folder


@pytest.fixture(scope="session")
def tiny_bundle(tiny_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "tiny"
    assert main(["export", str(tiny_run), "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def no_graph(monkeypatch):
    """For tests of what else a bundle holds: exports skip their slow step, and write a graph that cannot be run."""
    import onnx

    monkeypatch.setattr("export.bundling.checked_graph", lambda network: (onnx.ModelProto(doc_string=repr(network)), 0))
