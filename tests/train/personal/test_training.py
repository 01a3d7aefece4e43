import dataclasses
import random
import shutil
from unittest.mock import Mock

import chess
import pytest
import torch

from chess_gpt.bundle import load_bundle, update_manifest
from chess_gpt.bundle.manifest import unmeasured
from chess_gpt.bundle.style import style_inputs
from chess_gpt.cli.main import main
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode, network_inputs
from chess_gpt.core.positions import read_position
from chess_gpt.evaluate.intervals import Estimate
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.style.parsing import NO_STYLE
from export.imitating import imitate
from train.checkpoints import network_of_run
from train.dataset.batches import measuring_batches
from train.dataset.filters import Filters
from train.dataset.preparing import load_shards
from train.inheritance import styles_of_run
from train.losses import board_inputs, to_device, validate
from train.options import Options
from train.personal.figures import Gain
from train.personal.players import player_games, split_games
from train.personal.training import Tuned, fine_tune
from train.progress import Progress
from train.runs import Run, read_run

PLAYER = "</script><b>"


def habit_games(count, plies=14):
    """Bare games in which White always opens 1. h4, and every other move is random."""
    rng, games = random.Random(0), []
    for _ in range(count):
        board = chess.Board()
        board.push_san("h4")
        while board.ply() < plies and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        games.append(f'[White "{PLAYER}"]\n[Black "Other"]\n\n{chess.Board().variation_san(board.move_stack)} *\n\n')
    return "".join(games)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    path = tmp_path_factory.mktemp("personal") / "mine.pgn"
    path.write_text(habit_games(200))
    return path


def first_move_shares(network, games):
    """Of 1. h4, which the first of these games begins with."""
    (batch,) = measuring_batches(
        player_games(load_shards([games]), Filters(players=(PLAYER,)))[:1].positions().rows(), 256
    )
    with torch.no_grad():
        logits = network(*board_inputs(to_device(batch, torch.device("cpu")))).move_logits
    return logits.softmax(-1)[0, batch["played"][0]].item()


def test_200_bare_games_teach_a_habit_and_the_command_says_so(games, tiny_bundle, tmp_path, capsys):
    start, run = shutil.copytree(tiny_bundle, tmp_path / "start"), tmp_path / "run"
    levels = [{"rating": 1500, "condition_elo": 1500}]
    update_manifest(start, levels=levels)
    flags = ["--from", str(start), "--player", PLAYER.upper(), "--out", str(run), "--threads", "1", "--rate", "0.01"]
    assert main(["train", str(games), str(games), *flags]) == 0
    printed = capsys.readouterr().out
    assert "latest 20 games" in printed
    assert "First five moves" in printed and "learned nothing" not in printed
    assert (
        first_move_shares(network_of_bundle(start), games) < 0.2 < 0.5 < first_move_shares(network_of_run(run), games)
    )
    saved = read_run(run)
    assert (saved.name, saved.trained_on["games"], saved.levels) == (f"{PLAYER} bot", 160, unmeasured(levels))
    assert saved.persona == dict.fromkeys(("elo", "site", "time_control", "pace", "resigns"))

    assert main(["train", "--resume", "--out", str(run)]) == 0
    assert capsys.readouterr().out == printed


def test_a_fine_tuned_network_still_obeys_a_style(games, tmp_path):
    options = Options(
        games=[str(games)], filters=Filters(players=("other",)), start="default", positions=256, threads=1
    )
    fine_tune(dataclasses.replace(options, compile=False), tmp_path / "run")
    board = read_position(None, ["e4"])
    query = encode(board, Conditions())
    network = styles_of_run(tmp_path / "run").put_on(network_of_run(tmp_path / "run"))

    def sicilian(style):
        inputs = network_inputs([query]) | style_inputs([style], [False])
        with torch.no_grad():
            policy = network(*map(torch.from_numpy, inputs.values())).policy.exp()
        return policy[0, query.moves.index(board.parse_san("c5"))].sum().item()

    assert sicilian(load_bundle().read_style("Play the Sicilian and the London")) > max(0.5, 2 * sicilian(NO_STYLE))


def test_memorising_a_few_games_is_stopped_and_undone(tiny_bundle, tmp_path):
    few = tmp_path / "few.pgn"
    few.write_text(habit_games(30, plies=9))
    options = Options(
        games=[str(few)],
        filters=Filters(players=("other",)),
        start=str(tiny_bundle),
        positions=12_800,
        rate=0.02,
        threads=1,
    )
    progress = fine_tune(options, tmp_path / "run").progress
    assert progress.positions < 12_800
    assert progress.history[-1]["cross_entropy"] > progress.history[0]["cross_entropy"]
    checks = measuring_batches(
        split_games(player_games(load_shards([few]), options.filters)).stopping.positions().rows(), 256
    )
    tuned, start = (validate(net, checks) for net in (network_of_run(tmp_path / "run"), network_of_bundle(tiny_bundle)))
    assert tuned["cross_entropy"] <= start["cross_entropy"]


def test_an_unknown_player_is_answered_with_the_likeliest(games, tiny_bundle, tmp_path, capsys):
    assert main(["train", str(games), "--from", str(tiny_bundle), "--player", "Otter", "--out", str(tmp_path)]) == 1
    assert "The likeliest are: 'Other' (200 games)" in capsys.readouterr().err


@pytest.mark.parametrize("kind", [["--player", "other"], ["--style"]])
def test_resuming_from_a_model_of_another_shape_leaves_the_run_whole(kind, games, tiny_bundle, tmp_path, capsys):
    flags = ["--out", str(tmp_path), "--batch", "16", "--no-compile", "--threads", "1"]
    assert main(["train", str(games), *kind, "--from", str(tiny_bundle), "--positions", "16", *flags]) == 0
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert main(["train", "--resume", "--from", "default", "--positions", "32", *flags]) == 1
    assert "that it started from have changed" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_teaching_a_personal_bot_styles_keeps_its_book_and_adds_no_name(tmp_path):
    few, bot, run = tmp_path / "few.pgn", tmp_path / "bot", tmp_path / "run"
    few.write_text(habit_games(3))
    (many := tmp_path / "many.pgn").write_text(habit_games(160).replace("Other", "Secretalias"))
    manifest = imitate([few], Filters(players=(PLAYER,)), None, bot)
    flags = ["--out", str(run), "--positions", "16", "--batch", "16", "--no-compile", "--threads", "1"]
    assert main(["train", str(many), "--style", "--from", str(bot), *flags]) == 0
    assert read_run(run).persona == manifest.persona
    assert (run / "repertoire.json").read_bytes() == (bot / "repertoire.json").read_bytes()
    assert b"Secretalias" not in (run / "style.json").read_bytes()


def test_the_cooldown_asked_for_is_used(games, tmp_path, monkeypatch):
    fit = Mock(return_value=Progress())
    monkeypatch.setattr("train.personal.training.fit", fit)
    options = Options(games=[str(games)], filters=Filters(players=("other",)), start="default", compile=False)
    fine_tune(dataclasses.replace(options, cooldown=0.25, threads=1), tmp_path)
    assert fit.call_args.args[4].cooldown == 0.25


@pytest.mark.parametrize(
    ("seen", "rise", "advice"),
    [
        (320, Estimate(0.01, -0.01, 0.03), "more --minutes"),
        (320, Estimate(0.05, 0.02, 0.08), None),
        (25_000, Estimate(0.01, -0.01, 0.03), None),
        (25_000, Estimate(0, 0, 0), "more games"),
    ],
)
def test_a_bot_with_no_gain_to_show_names_what_ran_short(seen, rise, advice):
    run = Run(name="Ann bot", config={}, trained_on={"positions": 9333})
    tuned = Tuned(run, Progress(positions=seen), 30, {"Later moves": Gain(1000, 0.5, 0.5 + rise.value, rise)}, "start")
    assert tuned.learned == (advice is None)
    assert advice is None or advice in tuned.lines()[-1]
