"""Several computers, stood in for by processes that share no folder."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import torch

from chess_gpt.core.errors import UserError
from train import cluster
from train.checkpoints import load_checkpoint
from train.machine import choose_machine
from train.runs import CHECKPOINT

FLAGS = ["--preset", "smoke", "--batch", "32", "--threads", "1", "--device", "cpu", "--positions", "960"]
ENVIRONMENT = os.environ | {
    "CHESS_GPT_SHARDS": "",
    "GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0",
    "PYTHONPATH": str(Path(__file__).parents[2]),
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def started(stack, command, folder, **variables):
    process = subprocess.Popen(
        [sys.executable, *command], cwd=folder, env=ENVIRONMENT | variables, stderr=subprocess.PIPE, text=True
    )
    stack.enter_context(process)
    stack.callback(process.terminate)
    return process


def test_two_nodes_are_killed_and_resume_whichever_holds_the_run(games_file, tmp_path):
    nodes = [tmp_path / "a", tmp_path / "b"]
    for node in nodes:
        node.mkdir()
        shutil.copy(games_file, node / "games.pgn")
        (node / "valid.pgn").write_text("1. e4 d5 2. exd5 Qxd5 *")
    run, train = nodes[0] / "runs" / "games", ["-m", "train", "games.pgn", "--valid", "valid.pgn"]

    with ExitStack() as stack:  # as torchrun starts them, but with no agent in the way of the kill
        world = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port()}
        first, second = (
            started(stack, [*train, *FLAGS], node, RANK=str(rank), **world) for rank, node in enumerate(nodes)
        )
        while not (run / CHECKPOINT).exists() and first.poll() is None:
            time.sleep(0.01)
        first.kill()
        assert "Another process of this run has stopped" in second.communicate(timeout=120)[1]
    assert 0 < load_checkpoint(run).progress.positions < 960

    with ExitStack() as stack:
        torchrun = ["-m", "torch.distributed.run", "--nnodes", "2", "--master-addr", "127.0.0.1"]
        torchrun += ["--local-addr", "127.0.0.1", "--master-port", free_port(), "--node-rank"]
        swapped = [
            started(stack, [*torchrun, rank, *train, "--resume"], node) for rank, node in zip("10", nodes, strict=True)
        ]
        errors = [process.communicate(timeout=600)[1] for process in swapped]
        assert [process.returncode for process in swapped] == [0, 0], errors
    assert "2 processes" in errors[0] and "positions" not in errors[1]
    assert [entry["positions"] for entry in load_checkpoint(run).progress.history] == list(range(96, 961, 96))
    assert [path.name for path in (nodes[1] / "runs").iterdir()] == [".shards"]


def test_a_process_with_no_gpu_is_refused_when_others_have_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("RANK", "1")
    monkeypatch.setattr(cluster, "gather", lambda values: [[1, value] for value in values])
    with pytest.raises(UserError, match=r"would use the CPU, as .* while others have GPUs"):
        choose_machine()
