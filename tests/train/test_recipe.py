import dataclasses
import itertools
import json

import pytest

from chess_gpt.bundle import read_manifest
from chess_gpt.bundle.manifest import is_measured
from chess_gpt.cli.main import main
from chess_gpt.core.errors import UserError
from chess_gpt.play.cast import read_cast
from tests.sample_games import sample_pgn
from train.checkpoints import load_checkpoint
from train.recipe import MEASURED_ON, RECORD, SIZES, TRAINED_ON, Recipe, Timed

PUZZLE = "mate1,6k1/5ppp/8/8/8/8/r7/3R2K1 b - - 0 1,a2b2 d1d8,900,80,90,100,mate mateIn1\n"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for seed, kind in enumerate((*TRAINED_ON, *MEASURED_ON)):
        puzzles = kind.startswith("puzzles")
        (folder / f"{kind}.{'csv' if puzzles else 'pgn'}").write_text(PUZZLE if puzzles else sample_pgn(2, seed))
    return folder


def stopping_at(word, commands):
    def run(command):
        commands.append(command)
        if word in command:
            raise KeyboardInterrupt

    return run


def test_the_smoke_size_makes_a_measured_bundle_and_is_not_done_twice(data, tmp_path, capsys):
    command = ["recipe", str(data), "--size", "smoke", "--threads", "1", "--out", str(tmp_path)]
    assert main(command) == 0
    manifest = read_manifest(tmp_path / "80" / "model")
    assert manifest.config["expansion"] == 3 and manifest.style
    assert manifest.trained_on["positions_seen"] == 80
    assert [level["rating"] for level in manifest.levels if is_measured(level)] == [1200]
    assert {"validation", "moves", "puzzles", "searched_puzzles", "goal_win", "style"} < manifest.figures.keys()
    assert sum(map(sum, manifest.figures["levels"]["1200"]["stockfish_wdl"].values())) == 2
    assert list(manifest.figures["cast"]["characters"]) == ["beaver"]
    assert len(read_cast(tmp_path / "80" / "cast" / "cast.json").characters) == len(read_cast().characters)
    level = load_checkpoint(tmp_path / "level")
    assert level.progress.positions == 64 and level.optimiser["shampoo.steps"] == 8
    assert "moves" in read_manifest(tmp_path / "stretch").figures

    capsys.readouterr()
    assert main(command) == 0
    assert "== chess-gpt" not in capsys.readouterr().err
    assert main([*command, "--positions", "40"]) == 1
    assert "Give --positions 80 or more" in capsys.readouterr().err


def test_after_a_stop_it_goes_on_with_the_step_in_hand(data, tmp_path):
    recipe, first, second = Recipe(games=data, folder=tmp_path, size=SIZES["full"]), [], []
    with pytest.raises(KeyboardInterrupt):
        recipe.follow(stopping_at("2000000", first))
    assert [command[0] for command in first] == ["train", "export", "train"]
    with pytest.raises(KeyboardInterrupt):
        recipe.follow(stopping_at("4000000", second))
    assert second[0] == first[-1] and [command[0] for command in second] == ["train", "export", "eval", "train"]
    assert not [word for command in first + second for word in command if "-test." in word]


@pytest.mark.parametrize(("size", "start", "mix"), [("gpu", None, "52,38,10"), ("further", "default", "62,26,12")])
def test_some_sizes_train_no_small_network_first(data, tmp_path, size, start, mix):
    commands = []
    with pytest.raises(KeyboardInterrupt):
        Recipe(games=data, folder=tmp_path, size=SIZES[size]).follow(stopping_at("train", commands))
    flags = dict(itertools.pairwise(commands[0]))
    assert (flags["--preset"], flags.get("--from"), flags["--mix"]) == ("medium", start, mix)


@pytest.mark.parametrize("other", ["smoke", "gpu"])
def test_another_recipes_folder_is_refused(data, tmp_path, other):
    recipe = Recipe(games=data, folder=tmp_path, size=SIZES["full"])
    with pytest.raises(KeyboardInterrupt):
        recipe.follow(stopping_at("train", []))
    with pytest.raises(UserError, match="another --size or --from"):
        dataclasses.replace(recipe, size=SIZES[other]).follow(print)
    (tmp_path / RECORD).write_text(json.dumps({"pancakes": 4}))
    with pytest.raises(UserError, match="not the record of a recipe"):
        recipe.follow(print)


@pytest.mark.parametrize(
    ("timed", "preset", "optimiser"),
    [
        (Timed(20, False, 2), "small", "shampoo"),
        (Timed(20, False, 16), "default", "shampoo"),
        (Timed(20, True, 2), "medium", "muon"),
    ],
)
def test_a_month_is_held_out_from_and_the_network_suits_the_minutes(games_file, tmp_path, timed, preset, optimiser):
    commands, recipe = [], Recipe(games=games_file, folder=tmp_path, size=SIZES["full"], timed=timed)
    recipe.follow(commands.append)
    assert [command[0] for command in commands] == [
        "prepare",
        "train",
        "export",
        "eval",
        "calibrate",
        "train",
        "export",
        "eval",
    ]
    base, style = (" ".join(command) for command in commands if command[0] == "train")
    assert f"--preset {preset} --minutes 18 --optimiser {optimiser}" in base and "--minutes 2 " in style
    valid, test = tmp_path / "held-out" / "valid.pgn.zst", tmp_path / "held-out" / "test.pgn.zst"
    assert all(f"--exclude {valid} --exclude {test}" in command for command in (base, style))
    assert str(test) in commands[-1]


def test_missing_files_are_named(tmp_path, capsys):
    (tmp_path / "lichess-train.pgn").touch()
    assert main(["recipe", str(tmp_path), "--out", str(tmp_path / "out")]) == 1
    assert "begin with masters-train, puzzles-train" in capsys.readouterr().err
