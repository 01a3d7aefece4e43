"""The `train` command, and what can befall a run."""

import errno
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from chess_gpt.cli.main import main
from train.checkpoints import load_checkpoint
from train.runs import CHECKPOINT

FLAGS = ["--preset", "smoke", "--batch", "32", "--threads", "1", "--precision", "float32", "--device", "cpu"]


@pytest.fixture(scope="module")
def few_games(games_file, tmp_path_factory):
    """Two short games to validate on, since validating is most of a tiny run's time."""
    path = tmp_path_factory.mktemp("valid") / "valid.pgn"
    path.write_text("1. e4 d5 2. exd5 Qxd5 *\n\n1. d4 e5 2. dxe5 *\n")
    return [str(games_file), "--valid", str(path), *FLAGS]


@pytest.fixture(scope="module")
def whole_run(few_games, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole") / "run"
    assert main(["train", *few_games, "--positions", "960", "--out", str(folder)]) == 0
    return load_checkpoint(folder)


def test_it_learns_a_habit_and_draws_its_losses(tiny_run):
    history = load_checkpoint(tiny_run).progress.history
    assert history[-1]["cross_entropy"] < history[0]["cross_entropy"] - 0.2
    assert (tiny_run / "loss.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_to_the_very_same_weights(few_games, whole_run, tmp_path, stop, status):
    command = [sys.executable, "-m", "train", *few_games, "--positions", "960", "--out", str(tmp_path)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / CHECKPOINT).exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert 0 < load_checkpoint(tmp_path).progress.positions < 960
    assert main(["train", "--resume", str(tmp_path)]) == 0
    torch.testing.assert_close(load_checkpoint(tmp_path).weights, whole_run.weights, atol=0, rtol=0)


def test_a_full_disk_keeps_the_last_checkpoint(tiny_run, tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(tiny_run, tmp_path / "run")
    before, write = (folder / CHECKPOINT).read_bytes(), Path.write_bytes

    def write_half(path, content):
        if CHECKPOINT not in path.name:
            return write(path, content)
        write(path, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    further = ["train", "--resume", "--out", str(folder), "--positions", "6464"]
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        assert main(further) == 1
    assert "No space left on device" in capsys.readouterr().err
    assert (folder / CHECKPOINT).read_bytes() == before
    assert main(further) == 0
    assert load_checkpoint(folder).progress.positions == 6464


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_checkpoint(tiny_run, tmp_path, capsys):
    folder = shutil.copytree(tiny_run, tmp_path / "run")
    before = (folder / CHECKPOINT).read_bytes()
    assert main(["train", "--resume", "--out", str(folder), "--positions", "640000", "--rate", "1e9"]) == 1
    assert "stopped being finite" in capsys.readouterr().err
    assert (folder / CHECKPOINT).read_bytes() == before


def test_from_starts_at_the_bundles_weights(games_file, tiny_run, tiny_bundle, tmp_path):
    flags = ["--from", str(tiny_bundle), "--positions", "64", "--batch", "64", "--rate", "1e-9", "--no-compile"]
    assert main(["train", str(games_file), *flags, "--out", str(tmp_path)]) == 0
    torch.testing.assert_close(load_checkpoint(tmp_path).weights, load_checkpoint(tiny_run).weights, atol=1e-3, rtol=0)


def test_a_run_is_never_overwritten(games_file, tiny_run, capsys):
    assert main(["train", str(games_file), "--out", str(tiny_run)]) == 1
    assert "already holds a run" in capsys.readouterr().err


def test_a_run_writes_tensorboards_log(tiny_run):
    events = EventAccumulator(str(tiny_run / "tensorboard")).Reload()
    last, logged = load_checkpoint(tiny_run).progress.history[-1], events.Scalars("validation/cross_entropy")[-1]
    assert (logged.step, logged.value) == (6400, pytest.approx(last["cross_entropy"]))
    assert events.Scalars("train/loss")


def test_stretches_at_a_level_rate_end_where_one_long_run_does(few_games, tmp_path):
    def train(name, positions, *flags):
        arguments = [*few_games, "--cooldown", "0", "--positions", str(positions), "--out", str(tmp_path / name)]
        assert main(["train", *arguments, *flags]) == 0
        return load_checkpoint(tmp_path / name).weights

    train("stretches", 64)
    torch.testing.assert_close(train("stretches", 128, "--resume"), train("long", 128), atol=0, rtol=0)
