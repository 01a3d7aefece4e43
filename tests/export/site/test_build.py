import json
import os
import re
import zipfile
from pathlib import Path

import pytest

from chess_gpt.bundle import update_manifest
from chess_gpt.cli.main import main
from chess_gpt.core.errors import UserError
from export.site import modules, packages, puzzles
from export.site.folders import read_tree
from export.site.output import RECORD, write_site

pytestmark = pytest.mark.usefixtures("workplace")
DIST = Path("dist")
PUZZLE = (
    "r6k/pp2r2p/4Rp1Q/3p4/8/1N1P2R1/PqP2bPP/7K b - - 0 24,f2g3 e6e7 b2b1 b3c1 b1c1 h6c1,1913,75,94,6230,crushing long"
)


def build(*arguments):
    return main(["build", "--no-encoder", *map(str, arguments)])


def test_site_is_whole_and_refers_to_nothing_outside_itself():
    assert build() == 0
    site = read_tree(DIST)
    for module in (name for name in site if re.match(r"static/app-\w+/js/", name)):
        modules.static_imports(module, site)  # raises for a bare or broken import
    references = re.findall(r'<(?:link|script|img)[^>]* (?:href|src)="([^"]+)"', site["index.html"].decode())
    assert len(references) > 10
    assert set(references) <= set(site)
    assert (DIST / ".nojekyll").exists()
    assert not [name for name in site if re.search("safetensors|staunty|pyodide|lab/python", name)]


def test_same_input_gives_the_same_bytes():
    build("--zip")
    build("--zip", "--out", "again")
    assert Path("dist.zip").read_bytes() == Path("again.zip").read_bytes()


def test_zip_holds_the_site_at_its_top_and_is_replaced_unless_added_to():
    assert build("--zip") == 0
    (DIST / ".env").write_text("TOKEN=secret")
    (DIST / "CNAME").write_text("chess.example.org")
    assert build("--zip") == 0
    with zipfile.ZipFile("dist.zip", "a") as archive:
        assert set(archive.namelist()) == {*read_tree(DIST), ".nojekyll"}
        archive.writestr("notes.txt", "mine")
    assert build("--zip") == 1


def test_only_the_newest_bot_is_offered_and_then_the_shipped_one(add_bot, built):
    for age, name in enumerate(["default", "new", "older"]):
        os.utime(add_bot(name) / "model.onnx", (1e9 - age, 1e9 - age))
    Path("models/notes").mkdir()
    build()
    assert [model["id"] for model in built()["models"]] == ["default-2", "default"]


@pytest.mark.parametrize(
    ("folder", "name", "bot_id"),
    [("jorg-li-bot", "Li, Jörg bot", "jorg-li-bot"), ("jorg-li-bot", "The Fox", "the-fox"), ("secret", "♞", "bot")],
)
def test_a_bots_id_tells_no_more_than_its_name(add_bot, built, folder, name, bot_id):
    build("--model", add_bot(folder, name=name))
    assert built()["models"][0]["id"] == bot_id


def test_named_bundles_are_offered_once_in_the_order_given(add_bot, built):
    add_bot("unnamed")
    build("--model", "default", "--model", add_bot("ann"), "--model", "models/ann/")
    assert [model["id"] for model in built()["models"]] == ["default", "ann"]


def test_bundles_that_differ_never_share_an_address(add_bot, built):
    bundle = add_bot("ann")
    build("--model", bundle)
    before = built()
    update_manifest(bundle, description="Retrained")
    build("--model", bundle)
    after = built()
    assert after["models"][0]["url"] != before["models"][0]["url"]
    assert after["release"] != before["release"]
    assert after["runtime"] == before["runtime"]
    assert not (DIST / before["models"][0]["url"]).exists()


def test_a_bots_name_stays_text(add_bot, built):
    name = '</script><b>"{{ 7 * 7 }}é'
    build("--model", add_bot("odd", name=name, description=name))
    assert built()["models"][0]["manifest"]["name"] == name
    assert json.loads((DIST / "manifest.webmanifest").read_bytes())["name"] == name
    for page in ("index.html", "licences.html"):
        assert '<b>"' not in (DIST / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda bundle: (bundle / "model.onnx").write_bytes(b"cut"), "does not match its hash"),
        (lambda bundle: (bundle / "model.onnx").unlink(), "model.onnx is missing"),
        (lambda bundle: (bundle / "manifest.json").unlink(), "no manifest.json"),
        (lambda bundle: update_manifest(bundle, format=99), "newer"),
    ],
)
def test_a_bad_bundle_is_refused_by_name(add_bot, capsys, damage, cause):
    damage(add_bot("ann"))
    assert build() == 1
    assert re.search(rf"ann.*{cause}", capsys.readouterr().err)
    assert not DIST.exists()


def test_a_bundle_cannot_pull_in_files_from_outside_itself(add_bot, capsys):
    bundle = add_bot("ann")
    files = json.loads((bundle / "manifest.json").read_bytes())["files"]
    update_manifest(bundle, files=files | {"../ann/vocab.json": files["vocab.json"]})
    assert build() == 1
    assert "not a plain file name" in capsys.readouterr().err


def test_a_folder_that_no_build_made_is_left_alone(capsys):
    DIST.mkdir()
    (DIST / "index.html").write_text("mine")
    assert build() == 1
    assert "no build made" in capsys.readouterr().err
    assert read_tree(DIST) == {"index.html": b"mine"}


def test_a_rebuild_keeps_files_added_by_hand_and_mends_its_own():
    build()
    clean = read_tree(DIST)
    build("--python")
    (DIST / "CNAME").write_text("chess.example.org")
    next(DIST.rglob("main.js")).write_text("damaged")
    build()
    assert read_tree(DIST) == clean | {"CNAME": b"chess.example.org"}
    assert not list(DIST.glob("static/pyodide*"))


def test_a_file_added_by_hand_is_not_replaced_by_one_that_a_later_build_brings():
    write_site(DIST, {"index.html": b"one"})
    (DIST / "python.html").write_text("mine")
    with pytest.raises(UserError, match=r"python\.html exists already"):
        write_site(DIST, {"index.html": b"two", "python.html": b"two"})
    assert [(DIST / name).read_text() for name in ("index.html", "python.html")] == ["one", "mine"]


def test_what_a_killed_build_left_is_cleared_by_the_next():
    write_site(DIST, {"static/app-1/main.js": b"one"})
    (DIST / "static/app-1/main.js").rename(DIST / "static/app-1/.main.js.0123abcd.partial")
    write_site(DIST, {"index.html": b"two"})
    assert {path.name for path in DIST.rglob("*")} == {"index.html", RECORD}


def test_an_edited_record_cannot_delete_outside_the_site():
    DIST.mkdir()
    Path("games.pgn").write_text("1. e4 *")
    (DIST / RECORD).write_text(json.dumps({"format": 1, "files": ["../games.pgn"]}))
    assert build() == 0
    assert Path("games.pgn").exists()


def test_a_site_of_a_newer_format_is_refused(capsys):
    DIST.mkdir()
    (DIST / RECORD).write_text('{"format": 3}')
    assert build() == 1
    assert "newer chess-gpt" in capsys.readouterr().err


def test_puzzles_come_from_the_file_given(built):
    Path("mine.csv").write_text(f"00008,{PUZZLE}\n")
    build("--puzzles", "mine.csv")
    [puzzle] = json.loads((DIST / built()["data"]["puzzles"]).read_bytes())["puzzles"]
    assert puzzle == ["00008", *PUZZLE.split(",")[:2], 1913, "crushing long"]
    assert built()["data"]["puzzles"] not in (DIST / "sw.js").read_text(), "they are stored only when first needed"


def test_a_long_puzzle_file_is_sampled_throughout(monkeypatch):
    monkeypatch.setattr(puzzles, "MAX_PUZZLES", 20)
    Path("long.csv").write_text("".join(f"{number},{PUZZLE}\n" for number in range(200)))
    numbers = {int(puzzle[0]) for puzzle in json.loads(puzzles.site_puzzles(Path("long.csv")))["puzzles"]}
    assert len(numbers) == 20
    assert min(numbers) < 100 < max(numbers)


def test_a_file_without_puzzles_is_refused(capsys):
    Path("notes.csv").write_text("name,phone\n")
    assert build("--puzzles", "notes.csv") == 1
    assert "notes.csv" in capsys.readouterr().err


def test_the_reader_of_styles_is_shipped_but_not_stored_on_a_first_visit(add_bot, built):
    main(["build", "--model", str(add_bot("ann", style={"format": 1}))])
    encoder = built()["encoder"]
    sizes = {name: {"bytes": (DIST / encoder["url"] / name).stat().st_size} for name in ("reader.onnx", "reader.json")}
    assert encoder["files"] == sizes
    assert sum(file["bytes"] for file in sizes.values()) <= 6e6
    assert "reader.onnx" not in (DIST / "sw.js").read_text(encoding="utf-8")
    assert "all-MiniLM-L6-v2" in (DIST / "licences.html").read_text(encoding="utf-8")


def test_licences_cover_every_library_shipped():
    build("--python")
    page = (DIST / "licences.html").read_text(encoding="utf-8")
    shipped = [package.name for package in vars(packages).values() if isinstance(package, packages.Package)]
    for name in [*shipped, "python-chess", "GNU GENERAL PUBLIC LICENSE", "CC BY-SA"]:
        assert name in page
