"""The README and the manual: their links lead somewhere, and their examples run, on budgets of seconds."""

import io
import re
import shlex
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import zstandard

from chess_gpt.bundle import DEFAULT_BUNDLE
from chess_gpt.cli.main import main
from tests.chess_gpt.bundle import mock_hub
from tests.chess_gpt.bundle.test_hub import client
from tests.chess_gpt.games import services
from tests.manual import PAGES, ROOT, examples, tokens_of
from tests.sample_games import sample_pgn

# These install into the environment that the tests run in, or log in to a real service.
NOT_RUN = ("pip install ", "python scripts/", "hf auth login")
TRAIN = "--positions 128 --batch 32 --no-compile --threads 1"
SMALLER = {
    "train": TRAIN,
    "clone": "--no-preview --threads 1",
    "selfplay": "--generations 1 --games 2 --match-games 2 --nodes 2 --max-plies 8 --threads 1",
    "finish": "--only styles --positions 64 --threads 1",
    "label": "--nodes 10 --workers 1",
    "score": "--workers 1",
    "eval": "--workers 1",
}
PUZZLES = "PuzzleId,FEN,Moves,Rating,Themes\n1,6k1/r4ppp/8/8/8/8/8/1R4K1 b - - 0 1,a7a6 b1b8,900,mateIn1\n"


def named(page):
    return page.name


def anchors(page):
    """As GitHub makes them."""
    tokens = tokens_of(page)
    titles = [after.content for token, after in pairwise(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_no_link_is_broken(page):
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    links = [urlsplit(link) for token in inline if (link := token.attrGet("href") or token.attrGet("src"))]
    targets = [(page.parent / unquote(link.path) if link.path else page, link) for link in links if not link.scheme]
    broken = [
        link.geturl()
        for target, link in targets
        if not target.exists() or (link.fragment and link.fragment not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name}" not in readme] == []


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """The files that the examples name, a remote to publish to, and stand-ins for Lichess and Chess.com."""
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(sample_pgn(12), encoding="utf-8")
    Path("puzzles.csv.zst").write_bytes(zstandard.compress(PUZZLES.encode()))
    shutil.copytree(DEFAULT_BUNDLE, "models/mine")
    for line in ("init -q", "init -q --bare remote.git", "remote add origin remote.git"):
        subprocess.run(["git", *line.split()], check=True)
    with services.serving(monkeypatch) as server:
        server.games = 20
        month = zstandard.compress(sample_pgn(40).encode())
        server.files["/standard/lichess_db_standard_rated_2024-01.pgn.zst"] = month
        yield tmp_path


def shrunk(words):
    if "--minutes" in words:
        del words[(at := words.index("--minutes")) : at + 2]
    from_nothing = words[0] == "train" and not {"--from", "--style", "--resume", "--preset"} & {*words}
    words = [word.replace("YOUR_NAME", "ann") for word in words if word != "--serve"]
    return [*words, *SMALLER.get(words[0], "").split(), *["--preset", "smoke"] * from_nothing]


def run_line(line, monkeypatch):
    words = shlex.split(line, comments=True)
    if words[0] == "echo":
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{words[1]}\n".encode())))
        words = words[3:]
    assert words[0] == "chess-gpt", line
    if words[1] != "upload":
        return main(shrunk(words[1:]))
    with mock_hub.serving() as hub, client(hub, Path.cwd()) as run:
        return run(*words[1:])[0]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "sh", "python")], ids=named)
def test_the_examples_run(page, workplace, monkeypatch):
    names = {}
    for example in examples(page, "sh", "python"):
        if example.info == "python":
            exec(example.content, names)
            continue
        for line in example.content.replace("\\\n", " ").splitlines():
            if not line.startswith(NOT_RUN):
                assert run_line(line, monkeypatch) == 0, line
