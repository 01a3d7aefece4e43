"""`train --style`, its export, and the commands that use the result."""

import json
import random
import shutil

import chess
import numpy as np
import pytest
import torch

from chess_gpt.bundle import load_bundle, update_manifest
from chess_gpt.bundle.style import parse_style_table
from chess_gpt.cli.main import main
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode, network_inputs
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import OUTPUT_NAMES
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.samples import sample_queries
from tests.sample_games import pgn_of
from train.checkpoints import network_of_run
from train.runs import read_run
from train.style.training import style_loss, with_attributes

QUICK = ["--batch", "64", "--no-compile", "--threads", "1"]


def habitual_game(rng, piece_type):
    """White moves one kind of piece whenever it can."""
    board = chess.Board()
    while board.ply() < 12 and (moves := list(board.legal_moves)):
        liked = [move for move in moves if board.turn and board.piece_type_at(move.from_square) == piece_type]
        board.push(rng.choice(liked or moves))
    return board


def games_of(path, **habits):
    rng = random.Random(0)
    games = (pgn_of(habitual_game(rng, habit), White=name) for name, habit in habits.items() for _ in range(160))
    path.write_text("".join(games), encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module")
def base(tiny_bundle, tmp_path_factory):
    folder = shutil.copytree(tiny_bundle, tmp_path_factory.mktemp("base") / "base")
    update_manifest(folder, figures={"moves": {"positions": 7}})
    return folder


@pytest.fixture(scope="module")
def styled(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("styled")
    games = games_of(folder / "games.pgn", Horseman=chess.KNIGHT, Philidora=chess.PAWN)
    flags = ["--style", "--from", str(base), "--positions", "7000", "--rate", "0.02", *QUICK]
    assert main(["train", games, "--out", str(folder / "run"), *flags]) == 0
    assert main(["export", str(folder / "run"), "--out", str(folder / "bundle")]) == 0
    return folder / "bundle"


def query(style=None, guided=False, moves=()):
    board = chess.Board()
    for san in moves:
        board.push_san(san)
    return encode(board, Conditions(mover_elo=1500, style=style, guided=guided))


def knight_share(prediction):
    return prediction.probabilities[[move.from_square in (chess.B1, chess.G1) for move in prediction.moves]].sum()


def test_bfloat16_gives_nearly_the_gradients_of_float32(styled):
    network = network_of_bundle(styled, with_style=True).requires_grad_()
    queries = list(sample_queries())[:48]  # in a few, rounding that opens one ReLU can turn the whole gradient
    batch = {name: torch.from_numpy(rows) for name, rows in network_inputs(queries).items()}
    batch |= {"style": torch.tensor([[3, 5], [4, 0]] * 24), "played": torch.zeros(48, dtype=torch.long)}

    def gradient(bf16):
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            loss = style_loss(network, batch)
        parts = torch.autograd.grad(loss, list(network.style.parameters()))
        return torch.cat([part.flatten() for part in parts])

    exact = gradient(False)
    assert 0 < (gradient(True) - exact).norm() < 0.2 * exact.norm()


def test_new_layers_change_nothing_until_their_gates_open(base):
    network = with_attributes(network_of_bundle(base), 5)
    inputs = [torch.from_numpy(values) for values in network_inputs([query()]).values()]
    outputs, inner = network.unstyled(*inputs)
    change = network.style.change(inputs[0], inputs[-1], outputs.policy, outputs.after, inner, torch.tensor([[3, 5]]))
    assert not change.any()


def test_with_no_text_every_output_is_exactly_the_base_models(base, styled):
    plain = [query(), query(moves=["e4", "d5", "exd5"])]
    expected = load_bundle(base).predict(plain)
    alone = load_bundle(styled).predict(plain)
    # A styled position in the batch makes the style layers run.
    beside_a_style = load_bundle(styled).predict([plain[0], query("like Horseman", moves=["e4", "d5", "exd5"])])
    for name in OUTPUT_NAMES:
        for ours, theirs in zip([*alone, beside_a_style[0]], [*expected, expected[0]], strict=True):
            assert np.array_equal(getattr(ours, name), getattr(theirs, name)), name
    assert load_bundle(styled).manifest.figures == {"moves": {"positions": 7}}


def test_a_players_name_brings_their_habit_and_leaves_the_evaluation(styled):
    none, horse, pawn = load_bundle(styled).predict([query(), query("play like Horseman"), query("like philidora")])
    assert knight_share(horse) > 0.6 > knight_share(none) > 2 * knight_share(pawn)
    assert np.allclose(horse.wdl, none.wdl) and np.allclose(horse.after, none.after)


def test_guidance_applies_the_change_again_in_play(styled):
    bundle, text = load_bundle(styled), "play the Reti"
    predictions = bundle.predict([query(), query(text), query(text, guided=True)])
    none, asked, guided = (np.log(prediction.probabilities) for prediction in predictions)
    assert np.ptp(asked - none) > 0.1
    assert np.ptp(guided - none - bundle.read_style(text).strength * (asked - none)) < 1e-3


def test_more_players_can_be_added_without_forgetting_the_first(styled, tmp_path):
    games = games_of(tmp_path / "more.pgn", Newcomer=chess.KNIGHT)
    flags = ["--style", "--from", str(styled), "--positions", "640", *QUICK]
    assert main(["train", games, "--out", str(tmp_path / "run"), *flags]) == 0
    players = parse_style_table(tmp_path / "run" / "style.json").numbers("player")
    assert list(players) == ["Horseman", "Philidora", "Newcomer"]
    before, after = (
        network_of_bundle(styled, with_style=True).state_dict(),
        network_of_run(tmp_path / "run").state_dict(),
    )
    old, new = before.pop("style.attributes.weight"), after["style.attributes.weight"]
    assert torch.equal(new[players["Horseman"]], old[players["Horseman"]]) and new[players["Newcomer"]].any()
    assert all(torch.equal(after[name], value) for name, value in before.items())


def test_resuming_from_another_starting_model_names_the_cause(styled, tmp_path, capsys):
    run = shutil.copytree(styled.parent / "run", tmp_path / "run")
    assert main(["train", "--resume", str(run), "--from", str(styled), "--positions", "8000"]) == 1
    assert "that it started from have changed" in capsys.readouterr().err


def test_a_resumed_run_keeps_its_own_figures_after_its_start_is_replaced(base, styled, tmp_path):
    run, newer = shutil.copytree(styled.parent / "run", tmp_path / "run"), shutil.copytree(base, tmp_path / "newer")
    update_manifest(newer, name="Newer", figures={"moves": {"positions": 8}})
    assert main(["train", "--resume", str(run), "--from", str(newer), "--positions", "7100"]) == 0
    assert read_run(run).figures == {"moves": {"positions": 7}}
    assert read_run(run).name == read_run(styled.parent / "run").name


def test_fine_tuning_leaves_the_style_layers_behind(styled):
    assert network_of_bundle(styled).style is None


def test_predict_reports_what_it_cannot_follow(styled, base, capsys):
    assert main(["predict", "--model", str(styled), "--style", "castle long, and put your rooks on open files"]) == 0
    assert '"put your rooks on open files" is not something' in capsys.readouterr().err
    for model, text, cause in [
        (styled, "play like Horsmanov", "Did you mean Horseman?"),
        (styled, "water the garden", "asks for no style"),
        (styled, "attack " * 100, "at most 500 characters"),
        (base, "attack", "cannot take a style"),
    ]:
        assert main(["predict", "--model", str(model), "--style", text]) != 0
        assert cause in capsys.readouterr().err


def test_a_damaged_table_is_refused_by_name(styled, tmp_path):
    folder = shutil.copytree(styled, tmp_path / "copy")
    (folder / "style.json").write_text("{}")
    with pytest.raises(UserError, match=r"style\.json does not match"):
        load_bundle(folder).read_style("attack")


def test_eval_finds_the_gain_from_names_and_reads_unseen_phrasings(styled, capsys):
    games = str(styled.parent / "games.pgn")
    flags = ["--games", "1", "--workers", "1", "--sides", "40", "--no-plot", "--json"]
    assert main(["eval", "style", games, "--players", games, "--model", str(styled), *flags]) == 0
    figures = json.loads(capsys.readouterr().out)
    named = figures["players"]["whole_game"]
    assert named["right"]["value"] < named["none"]["value"] < named["wrong"]["value"]
    assert figures["reading"]["right"]["value"] > 0.85 and figures["reading"]["refused"]["value"] > 0.8
    assert {"behaviour", "openings", "grandmaster_over_beginner", "descriptions"} < figures.keys()


def test_saving_one_part_of_the_measure_keeps_the_others(styled, tmp_path):
    folder = shutil.copytree(styled, tmp_path / "bundle")
    flags = ["--model", str(folder), "--games", "1", "--workers", "1", "--no-plot", "--save"]
    for part in ("reading", "openings"):
        assert main(["eval", "style", "--only", part, *flags]) == 0
    assert load_bundle(folder).manifest.figures["style"].keys() == {"reading", "openings"}
