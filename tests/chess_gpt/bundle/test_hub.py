"""huggingface_hub reads its address on import, so these commands run in a process that knows only the mock."""

import contextlib
import dataclasses
import io
import json
import os
import shutil
import subprocess
import sys

import pytest

from chess_gpt.bundle import DEFAULT_BUNDLE, read_manifest, update_manifest
from chess_gpt.bundle.card import model_card
from chess_gpt.cli.main import main
from tests.chess_gpt.bundle.mock_hub import TOKEN, Repository, serving

RUNNER = """
import contextlib, io, json, os, sys
from chess_gpt.cli.main import main
for line in sys.stdin:
    os.environ["HF_TOKEN"], *arguments = json.loads(line)
    with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
        status = main(arguments)
    print(json.dumps([status, said.getvalue()]), flush=True)
"""


@pytest.fixture(scope="module")
def hub():
    with serving() as server:
        yield server


@contextlib.contextmanager
def client(hub, home, **more):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
    environment |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(home), "HF_HUB_DISABLE_XET": "1", "NO_PROXY": "127.0.0.1"}
    environment |= {"CHESS_GPT_CACHE": str(home / "chess-gpt"), **more}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", RUNNER], env=environment, cwd=home, **pipes) as process:

        def run(*arguments, token=TOKEN):
            print(json.dumps([token, *map(str, arguments)]), file=process.stdin, flush=True)
            return tuple(json.loads(process.stdout.readline()))

        yield run


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def run(hub, home):
    with client(hub, home) as run:
        yield run


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(DEFAULT_BUNDLE, tmp_path / "mine")


def holding(hub, name, files):
    hub.repositories[name] = Repository()
    hub.repositories[name].commit(files)
    return hub.repositories[name]


def shipped():
    return {path.name: path.read_bytes() for path in DEFAULT_BUNDLE.iterdir()}


def test_an_uploaded_bundle_plays_for_anyone_and_then_offline(hub, home, run, bundle):
    (bundle / "notes.txt").write_text("not for sharing")
    update_manifest(bundle, trained_on={"files": ["club-secrets.pgn"], "games": 9})
    status, said = run("upload", bundle, "ann/bot")
    assert (status, f"{hub.url}/ann/bot" in said, "hf:ann/bot" in said) == (0, True, True)
    files = dict(hub.repositories["ann/bot"].files)
    assert 'Bot("hf:ann/bot")' in files.pop("README.md").decode()
    assert files == shipped() | {name: files[name] for name in (".gitattributes", "manifest.json")}
    assert b"club-secrets" not in files["manifest.json"]

    with contextlib.redirect_stdout(expected := io.StringIO()):
        main(["predict"])
    assert run("predict", "--model", "hf:ann/bot", token="")[1].endswith(expected.getvalue())
    hub.asked.clear()
    assert run("predict", "--model", "hf:ann/bot") == (0, expected.getvalue())
    assert hub.asked == ["manifest.json"]
    with client(hub, home, HF_HUB_OFFLINE="1") as offline:
        assert offline("predict", "--model", "hf:ann/bot") == (0, expected.getvalue())
        assert "hub cannot be reached" in offline("predict", "--model", "hf:ann/other")[1]


def test_a_new_upload_is_followed_a_commit_can_be_pinned_and_an_edited_card_is_kept(hub, run, bundle):
    def upload(name):
        update_manifest(bundle, name=name)
        assert run("upload", bundle, "hf:ann/growing")[0] == 0
        return hub.repositories["ann/growing"]

    def name_of(model):
        return run("upload", model, "ann/copy")[1].split(" is at ")[0].splitlines()[-1]

    first = upload("First").head
    assert name_of("hf:ann/growing") == "First"
    repository = upload("Second")
    assert b"# Second" in repository.files["README.md"]
    assert (name_of("hf:ann/growing"), name_of(f"hf:ann/growing@{first}")) == ("Second", "First")
    repository.commit({"README.md": b"My own words"})
    assert upload("Third").files["README.md"] == b"My own words"


def test_private_means_private(hub, run, bundle):
    assert run("upload", bundle, "ann/secret", "--private")[0] == 0
    assert "hf auth login" in run("predict", "--model", "hf:ann/secret", token="")[1]
    assert run("predict", "--model", "hf:ann/secret")[0] == 0
    public = holding(hub, "ann/public", {})
    assert "is public" in run("upload", bundle, "ann/public", "--private")[1]
    assert public.files.keys() == {".gitattributes"}


@pytest.mark.parametrize(
    ("name", "token", "cause"),
    [
        ("ann/new", "", "hf auth login"),
        ("ann/new", "hf_wrong", "write access"),
        ("bob/new", TOKEN, "write access to bob"),
        ("ann/llama", TOKEN, "holds model.onnx"),
        ("new", TOKEN, "hf:USER/REPO"),
    ],
)
def test_a_refused_upload_changes_nothing(hub, run, name, token, cause):
    holding(hub, "ann/llama", {"model.onnx": b"another kind of model"})
    before = {name: repository.head for name, repository in hub.repositories.items()}
    status, said = run("upload", "default", name, token=token)
    assert (status, cause in said) == (1, True), said
    assert {name: repository.head for name, repository in hub.repositories.items()} == before


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("hf:bob/nothing", "has no bob/nothing"),
        ("hf:bob/empty", "it has no manifest.json"),
        ("hf:bob/empty@v2", "no branch, tag or commit called v2"),
        ("hf:bob/altered", "hf:bob/altered is damaged: vocab.json"),
        ("hf:bob", "hf:USER/REPO"),
    ],
)
def test_a_wrong_repository_is_named(hub, run, model, cause):
    holding(hub, "bob/empty", {})
    holding(hub, "bob/altered", shipped() | {"vocab.json": b"[]"})
    status, said = run("predict", "--model", model)
    assert (status, cause in said) == (1, True), said


def test_the_card_has_the_manifests_figures_and_keeps_its_text_as_text():
    figures = {"moves": {"top1": {"value": 0.5, "low": 0.49, "high": 0.512}}}
    words = {"name": "<b>A_nn</b>", "description": "![x](y)\n---\n# Big"}
    card = model_card(dataclasses.replace(read_manifest(DEFAULT_BUNDLE), **words, figures=figures), "ann/bot")
    assert "50.0% (95% interval 49.0% to 51.2%)" in card
    assert "\n# \\<b\\>A\\_nn\\</b\\>\n\n\\!\\[x\\](y) --- \\# Big\n" in card
