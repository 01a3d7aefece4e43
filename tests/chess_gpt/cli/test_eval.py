import json
import shutil

import pytest

import chess_gpt
from chess_gpt.bundle import DEFAULT_BUNDLE, read_manifest, update_manifest
from chess_gpt.bundle.manifest import is_measured
from chess_gpt.cli.main import main
from chess_gpt.cli.measuring import games_in
from chess_gpt.evaluate.calibration import RATINGS, Calibration, level_at_strength
from chess_gpt.play.cast import SHIPPED_CAST, read_cast
from chess_gpt.play.levels import read_levels
from chess_gpt.search.mcts import STRONGEST_ELO

PUZZLE = "a,6k1/2R5/8/8/8/8/R7/1R2K3 b - - 0 1,g8h8 a2a8,900,80,90,100,mate,,\n"


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(DEFAULT_BUNDLE, tmp_path / "model")


def measured(capsys, *arguments):
    assert main(["eval", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_moves_are_plotted_saved_and_the_same_with_more_workers(bundle, games_file, capsys, tmp_path):
    arguments = ("moves", games_file, "--games", 60, "--model", bundle)
    figures = measured(capsys, *arguments, "--workers", 1, "--save")
    assert figures["top1"]["low"] < figures["top1"]["value"] < figures["top1"]["high"]
    assert figures["top1"]["value"] < figures["top3"]["value"]
    assert read_manifest(bundle).figures["moves"] == figures
    assert (tmp_path / "plots" / "moves.png").read_bytes().startswith(b"\x89PNG")
    assert measured(capsys, *arguments, "--workers", 2, "--no-plot") == figures


def test_search_solves_a_mate_in_one(bundle, capsys, tmp_path):
    (tmp_path / "puzzles.csv").write_text(PUZZLE)
    figures = measured(capsys, "puzzles", "puzzles.csv", "--nodes", 200, "--workers", 1, "--plot", "p.svg")
    assert figures["solved"]["value"] == figures["bands"]["800-1199"]["puzzles"] == 1
    assert figures["elo"] == STRONGEST_ELO
    assert measured(capsys, "puzzles", "puzzles.csv", "--workers", 1, "--no-plot")["elo"] == 3200
    assert "Puzzles solved" in (tmp_path / "p.svg").read_text(encoding="utf-8")


def test_a_levels_rating_is_saved_beside_the_other_levels(bundle, capsys):
    before = {"800": {"judged_moves": 1}}
    update_manifest(bundle, levels=[], figures={"levels": before})
    figures = measured(capsys, "rating", "--level", 1250, "--games", 2, "--workers", 1, "--model", bundle, "--save")
    level = figures["levels"]["1250"]
    assert "Stockfish's scale is not Lichess's" in figures["note"]
    assert level["below"] == 850
    assert sum(map(sum, level["stockfish_wdl"].values())) == 2
    assert 0 < level["people_blunder_rate"]["value"] < level["people_fault_rate"]["value"]
    assert read_manifest(bundle).figures["levels"] == before | {"1250": level}

    again = ["--only", "stockfish", "--stockfish-elo", 1400, "--games", 2, "--workers", 1, "--model", bundle, "--save"]
    later = measured(capsys, "rating", "--level", 1250, *again)["levels"]["1250"]
    saved = read_manifest(bundle).figures["levels"]["1250"]
    assert saved["stockfish_wdl"] == level["stockfish_wdl"] | later["stockfish_wdl"]
    assert saved["blunder_rate"] == level["blunder_rate"]


def test_the_likeliest_move_beats_random_moves(bundle, capsys):
    """Any model that plays like people wins nearly all such games, but may be held to a draw in some."""
    figures = measured(capsys, "match", "temperature=0", "random", "--games", 8, "--workers", 1)
    assert figures["wins"] > figures["losses"]
    assert figures["score"]["value"] == (figures["wins"] + figures["draws"] / 2) / 8


@pytest.fixture
def tuned(bundle, monkeypatch):
    """Three levels and their figures. Calibrating finds the weakest setting for any rating, without a game."""
    monkeypatch.setattr(Calibration, "_level", lambda _, rating, rival: level_at_strength(rating, 0))
    levels = [{"rating": rating, "condition_elo": rating, "nodes": 8 * (rating > 2000)} for rating in (800, 1200, 2400)]
    figures = {
        "moves": {"positions": 1},
        "levels": {"800": {"loss": 1}, "1200": {"loss": 2}, "2400": {"loss": 3, "below": 2000, "score_below": 1}},
        "low": {"first": "level=800 goal=win", "second": "level=800", "wins": 1},
        "usual": {"first": "goal=win", "second": "level=800", "wins": 1},
        "style": {"reading": {"right": 1}, "level": 1500, "behaviour": {}},
    }
    return update_manifest(bundle, levels=levels, figures=figures)


def test_calibrating_one_level_keeps_the_others_and_the_figures_that_still_hold(bundle, tuned):
    assert main(["calibrate", "--model", str(bundle), "--level", "1200", "--no-search"]) == 0
    manifest = read_manifest(bundle)
    assert (manifest.levels[::2], manifest.levels[1]["temperature"]) == (tuned.levels[::2], 1.15)
    assert manifest.figures == {
        "moves": tuned.figures["moves"],
        "levels": {"800": {"loss": 1}, "2400": {"loss": 3}},
        "low": tuned.figures["low"],
        "style": {"reading": {"right": 1}},
    }


def test_calibrating_one_level_of_a_new_bundle_keeps_the_range_that_it_offered(bundle, tuned):
    update_manifest(bundle, levels=[])
    assert main(["calibrate", "--model", str(bundle), "--level", "1200"]) == 0
    marks = {level["rating"]: is_measured(level) for level in read_manifest(bundle).levels}
    assert marks == {800: False, 1200: True, 2000: False}


def test_calibrating_them_all_replaces_the_levels_and_drops_their_figures(bundle, tuned):
    assert main(["calibrate", "--model", str(bundle)]) == 0
    manifest = read_manifest(bundle)
    levels = {level.rating: level for level in read_levels(manifest.levels)}
    assert list(levels) == [*RATINGS, 2600]
    assert levels[1200] == level_at_strength(1200, 0)
    assert levels[1600] in read_levels(read_manifest(DEFAULT_BUNDLE).levels)  # the same network needs no match
    assert manifest.figures == {"moves": tuned.figures["moves"], "style": {"reading": {"right": 1}}}


def test_a_characters_level_is_fitted_and_then_checked(bundle, tmp_path, capsys):
    path = shutil.copytree(SHIPPED_CAST.parent, tmp_path / "cast") / SHIPPED_CAST.name
    stored = json.loads(path.read_bytes())
    stored["characters"][0] |= {"rating": 400, "level": 1800, "style": ["early_queen"]}
    path.write_text(json.dumps(stored))
    first, *others = read_cast(path).characters
    work = ["--only", first.id, "--games", "4", "--workers", "1", "--model", str(bundle)]

    figures = measured(capsys, "cast", path, *work)["characters"][first.id]
    assert figures["strength"]["value"] > 500 and "strength" in figures["misses"]
    assert figures["habits"]["early_queen"]["own"]["value"] >= 0.5
    assert main(["calibrate", "--cast", str(path), *work]) == 0
    fitted, *unchanged = read_cast(path).characters
    assert fitted.level < 1800 and unchanged == others


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cast", "--only", "unicorn"], "no character with the id unicorn"),
        (["moves", "nowhere.pgn"], "nowhere.pgn"),
        (["moves", "short.pgn", "--workers", "1"], "no game reaches ply 10"),
        (["moves", "short.pgn", "--save"], "name the bundle with --model"),
        (["moves", "short.pgn", "--plot", "plot.txt"], ".png"),
        (["rating", "--level", "3900"], "has no level 3900"),
        (["rating", "--stockfish-elo", "5"], "not at 5"),
        (["match", "level=1500", "goal=draw"], "Cannot read the contestant 'goal=draw'"),
    ],
)
def test_a_mistake_is_named(arguments, cause, bundle, capsys, tmp_path):
    (tmp_path / "short.pgn").write_text("1. e4 e5 *")
    assert main(["eval", *arguments]) == 1
    assert cause in capsys.readouterr().err


def test_without_stockfish_it_says_how_to_get_it(bundle, capsys, monkeypatch):
    monkeypatch.setenv("STOCKFISH", "no-such-stockfish")
    assert main(["eval", "rating"]) == 1
    assert "apt install stockfish" in capsys.readouterr().err


def test_a_script_gets_the_figures_of_the_bundle_as_it_is_now(bundle, games_file, tiny_bundle, capsys, tmp_path):
    arguments = ("moves", games_file, "--games", 5, "--workers", 1, "--model", bundle)
    figures = chess_gpt.measure(*arguments)
    assert (capsys.readouterr().out, list(tmp_path.iterdir())) == ("", [bundle])
    assert figures == measured(capsys, *arguments, "--no-plot")
    shutil.copytree(tiny_bundle, bundle, dirs_exist_ok=True)
    assert chess_gpt.measure(*arguments)["cross_entropy"] != figures["cross_entropy"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["moves", "nowhere.pgn"], "nowhere.pgn"), (["moves", "a.pgn", "--games", 0], "--games"), (["luck"], "luck")],
)
def test_a_script_gets_the_cause_of_a_failure(arguments, cause):
    with pytest.raises(chess_gpt.UserError, match=cause):
        chess_gpt.measure(*arguments)


def test_a_matchs_games_are_written_as_they_were_counted(bundle, tmp_path):
    first, second = 'goal="win"  temperature=0', "temperature=50 cutoff=0"
    figures = chess_gpt.measure("match", first, second, "--games", 2, "--workers", 1, "--pgn", "match.pgn")
    games = list(games_in([tmp_path / "match.pgn"]))
    names = ('goal="win" temperature=0', second)
    assert [(game.info.white, game.info.black) for game in games] == [names, names[::-1]]
    assert [games[0].info.result == "1-0", games[1].info.result == "0-1"].count(True) == figures["wins"]
    assert [game.info.result for game in games].count("1/2-1/2") == figures["draws"]
    for game in games:
        board = game.start
        for move in game.moves:
            board.push(move)
        assert (board.result() if board.is_checkmate() else "1/2-1/2") == game.info.result


@pytest.mark.parametrize(
    ("flags", "owners", "kept"),
    [([], 1400, [800, 1200, 2400]), (["--level", "1200"], 1200, [800, 2400]), (["--no-search"], 1400, [800, 1200])],
)
def test_calibrating_a_personal_bot_keeps_its_other_levels(flags, owners, kept, bundle, tuned):
    update_manifest(bundle, persona={"elo": 1400, "site": "lichess", "time_control": "300+0"})
    assert main(["calibrate", "--model", str(bundle), *flags]) == 0
    levels = read_levels(read_manifest(bundle).levels)
    assert {level.rating: level.temperature for level in levels} == {owners: 1.15} | dict.fromkeys(kept, 1)
