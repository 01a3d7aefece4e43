"""Only what was asked for goes public. The hub's side is in test_hub.py, and git's in test_publish.py."""

import dataclasses
import re
import shutil
from pathlib import Path

import pytest

from chess_gpt import run
from chess_gpt.bundle import DEFAULT_BUNDLE, Manifest, load_bundle, read_manifest, update_manifest
from chess_gpt.bundle.manifest import describe_content
from chess_gpt.bundle.public import PUBLIC, public_files
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE, Repertoire
from tests.browser.harness import Site

GAME = '[White "{}"]\n[Black "?"]\n[Date "{}.01.01"]\n\n1. a3 a6 2. h3 h6 3. Ra2 Ra7 *\n\n'
CLONE = ["clone", "realname.pgn", "alt.pgn", "--player", "Realname, Jane", "--player", "secret_alt99"]
SITE = ["--no-preview", "--no-encoder"]
BRIEFLY = ["--positions", 16, "--batch", 16, "--no-compile", "--threads", 1]


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, name, first in (("realname.pgn", "Realname, Jane", 1900), ("alt.pgn", "secret_alt99", 1950)):
        Path(file).write_text("".join(GAME.format(name, year) for year in range(first, first + 8)))


def naming(folder, names=b"realname|secret_alt99"):
    """The files under `folder` that hold any of the names."""
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    assert files
    return [path for path in files if re.search(names, path.read_bytes(), re.IGNORECASE)]


def offered():
    return [model["id"] for model in Site("", Path("dist")).config["models"]]


@pytest.mark.parametrize("way", [["--no-training"], ["--minutes", 1e-9, "--threads", 1]])
def test_a_bot_that_was_given_a_name_carries_no_other(way, tiny_bundle, no_graph):
    run(*CLONE, "--name", "Mystery Bot", "--from", tiny_bundle, *way, *SITE)
    assert (naming("dist"), naming("models"), offered()) == ([], [], ["mystery-bot", "default"])
    assert load_bundle(Path("dist", Site("", Path("dist")).config["models"][0]["url"])).repertoire.book


def test_a_bot_shows_only_its_first_name_until_it_is_given_another(tiny_bundle):
    run(*CLONE, "--from", tiny_bundle, "--no-training", *SITE)
    assert (naming("dist", b"secret_alt99"), offered()) == ([], ["realname-jane-bot", "default"])
    run(*CLONE, "--name", "Mystery Bot", "--from", tiny_bundle, "--no-training", *SITE)
    assert naming("dist") == []


def test_a_trained_bot_names_neither_its_files_nor_its_run(no_graph):
    run("train", "realname.pgn", "--preset", "smoke", "--name", "The Club", *BRIEFLY)
    run("export")
    run("build", "--no-encoder")
    assert (naming("dist"), naming("models"), offered()) == ([], [], ["the-club", "default"])


@pytest.mark.parametrize(
    "description",
    ["Plays like Realname, Jane, from whose games it learned.", "Generation 2 of self-play, from the model realname."],
)
def test_an_older_bundles_names_stay_behind(description, tiny_bundle):
    folder = shutil.copytree(tiny_bundle, Path("old"))
    (folder / REPERTOIRE_FILE).write_bytes(book := Repertoire(name="Realname", book={"key": {"e2e4": 1}}).to_json())
    names = {"files": ["realname.pgn"], "players": ["secret_alt99"], "games": 3}
    update_manifest(
        folder,
        name="Mystery Bot",
        description=description,
        files=read_manifest(folder).files | {REPERTOIRE_FILE: describe_content(book)},
        trained_on=names | {"from": "Realname bot", "style": names, "repertoire": names},
        figures={"against_realname": {"wins": 1}, "goal_win": {"first": "model=/home/realname/bot", "wins": 1}},
    )
    Path("public").mkdir()
    for name, content in public_files(load_bundle(folder))[1].items():
        Path("public", name).write_bytes(content)
    public = load_bundle("public")
    assert naming("public") == []
    assert public.manifest.trained_on == {"games": 3, "style": {"games": 3}, "repertoire": {"games": 3}}
    assert (public.manifest.figures, public.repertoire.book) == ({"goal_win": {"wins": 1}}, {"key": {"e2e4": 1}})


def test_every_field_is_listed_and_the_shipped_model_loses_nothing_that_the_page_shows():
    assert PUBLIC.keys() == {field.name for field in dataclasses.fields(Manifest)}
    shipped, (public, _) = read_manifest(DEFAULT_BUNDLE), public_files(load_bundle())
    assert dataclasses.replace(public, trained_on=shipped.trained_on, figures=shipped.figures) == shipped
    assert shipped.figures.keys() ^ public.figures.keys() == {"cast"}  # whose ids could name people
    assert [public.figures[name] for name in ("moves", "levels")] == [shipped.figures[n] for n in ("moves", "levels")]


def test_other_bots_join_a_site_only_when_they_are_named(tiny_bundle):
    update_manifest(shutil.copytree(tiny_bundle, Path("models/rival")), name="Rival")
    clone = [*CLONE, "--name", "Mine", "--from", tiny_bundle, "--no-training", *SITE]
    run(*clone)
    assert offered() == ["mine", "default"]
    run(*clone, "--model", "models/rival")
    assert offered() == ["mine", "rival"]


def test_a_player_is_laid_over_the_shipped_model_not_the_newest(tiny_bundle):
    shutil.copytree(tiny_bundle, Path("models/smoke"))
    run("build", "--player", "alt.pgn", "--no-encoder")
    player, _ = Site("", Path("dist")).config["models"]
    assert offered() == ["secret_alt99-bot", "default"]
    assert player["manifest"]["files"]["model.onnx"] == read_manifest(DEFAULT_BUNDLE).files["model.onnx"]
