import os
import re
import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml

from chess_gpt.cli.main import main
from export.site import output, publish
from export.site.output import RECORD, write_site
from export.site.publish import pages_address

DIST = Path("dist")
WORKFLOW = Path(__file__).parents[3] / ".github/workflows/pages.yml"


def git(*arguments):
    return subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(autouse=True)
def newcomer(workplace, monkeypatch):
    """Someone with a built site, who has never configured git."""
    for name in ("GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"):
        monkeypatch.setenv(name, "")  # so that it is put back afterwards
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(workplace.parent))
    write_site(DIST, {"index.html": b"one", "static/app-1/main.js": b"", ".nojekyll": b""})


@pytest.fixture
def remote(tmp_path):
    git("init", "--bare", bare := tmp_path / "remote.git")
    git("init")
    git("remote", "add", "origin", bare)
    return bare


def test_each_release_replaces_the_last_and_keeps_the_history(remote):
    assert main(["publish"]) == 0
    write_site(DIST, {"index.html": b"two", "static/app-2/main.js": b"", ".nojekyll": b""})
    assert main(["publish"]) == 0
    files = git("-C", remote, "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert files == [".nojekyll", RECORD, "index.html", "static/app-2/main.js"]
    assert [git("-C", remote, "show", f"gh-pages~{age}:index.html") for age in (0, 1)] == ["two", "one"]
    assert git("branch") == ""


def test_only_what_the_build_wrote_and_a_cname_are_pushed(remote, capsys):
    for name in (".env", "static/app-1/notes.txt", "CNAME"):
        (DIST / name).write_text("chess.example.org")
    assert main(["publish"]) == 0
    files = git("-C", remote, "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert files == [".nojekyll", "CNAME", RECORD, "index.html", "static/app-1/main.js"]
    assert "no build wrote them: .env, static/app-1/notes.txt." in capsys.readouterr().err


def test_a_site_that_may_hold_more_than_was_asked_for_must_be_built_again(remote, monkeypatch, capsys):
    monkeypatch.setattr(output, "remove_file", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        write_site(DIST, {"index.html": b"two"})
    assert main(["publish"]) == 1
    (DIST / RECORD).write_text('{"format": 1, "files": ["index.html"]}')
    assert main(["publish"]) == 1
    assert capsys.readouterr().err.count("build it again") == 2
    assert git("-C", remote, "branch") == ""


def test_a_file_that_github_would_refuse_is_named_before_any_push(remote, capsys):
    assert publish.MAX_FILE_BYTES == 104_857_600
    os.truncate(DIST / "static/app-1/main.js", publish.MAX_FILE_BYTES + 1)
    assert main(["publish"]) == 1
    assert "main.js is 100.0 MiB, and GitHub takes no file over 100 MiB" in capsys.readouterr().err
    assert git("-C", remote, "branch") == ""


def test_every_bot_that_goes_public_is_named(remote, tiny_bundle, capsys):
    assert main(["build", "--model", str(tiny_bundle), "--model", "default", "--no-encoder", "--no-engine"]) == 0
    assert main(["publish"]) == 0
    assert "holds these bots: chess-gpt, tiny." in capsys.readouterr().err


def test_publishing_from_another_computer_keeps_the_custom_domain(remote, tmp_path, monkeypatch, capsys):
    (DIST / "CNAME").write_text("chess.example.org\n")
    main(["publish"])
    git("init", other := tmp_path / "other")
    monkeypatch.chdir(other)
    write_site(DIST, {"index.html": b"two"})
    capsys.readouterr()
    assert main(["publish", "--remote", str(remote)]) == 0
    assert git("-C", remote, "show", "gh-pages:CNAME") == "chess.example.org"
    assert "https://chess.example.org/" in capsys.readouterr().out


def test_another_site_on_the_branch_is_kept_in_its_history(remote, capsys):
    Path("notes.html").write_text("mine")
    git("add", "notes.html")
    git("-c", "user.name=Ann", "-c", "user.email=ann@example.org", "commit", "-m", "Notes")
    git("push", "origin", "HEAD:refs/heads/gh-pages")
    assert main(["publish"]) == 0
    assert git("rev-parse", "--short", "HEAD") in capsys.readouterr().err
    assert git("-C", remote, "show", "gh-pages~1:notes.html") == "mine"
    assert git("status", "--porcelain") == "?? dist/"


def test_a_github_remote_gets_its_address_printed(remote, capsys):
    git("remote", "set-url", "origin", "git@github.com:Ann/bot.git")
    git("config", f"url.{remote}.insteadOf", "git@github.com:Ann/bot.git")
    assert main(["publish"]) == 0
    assert "https://ann.github.io/bot/" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://github.com/Ann/chess.bot", "https://ann.github.io/chess.bot/"),
        ("https://token@github.com/ann/bot.git/", "https://ann.github.io/bot/"),
        ("ssh://git@ssh.github.com:443/ann/bot.git", "https://ann.github.io/bot/"),
        ("git@github.com:Ann/ann.github.io.git", "https://ann.github.io/"),
        ("https://notgithub.com/ann/bot.git", None),
    ],
)
def test_addresses(url, address):
    assert pages_address(url) == address


def test_without_a_repository_or_a_remote_the_steps_are_given(capsys):
    assert main(["publish"]) == 1
    assert "1. git init" in capsys.readouterr().err
    git("init")
    assert main(["publish"]) == 1
    assert "2. git remote add origin" in capsys.readouterr().err


def test_a_wrong_remote_is_explained(remote, tmp_path, capsys):
    assert main(["publish", "--remote", "orign"]) == 1
    assert "one of: origin" in capsys.readouterr().err
    git("remote", "set-url", "origin", tmp_path / "gone.git")
    assert main(["publish"]) == 1
    assert "Could not reach origin" in capsys.readouterr().err


def test_in_a_clone_of_someone_elses_repository_the_printed_steps_lead_to_a_site(remote, tmp_path, capsys):
    git("config", "remote.origin.receivepack", "echo 'Permission to them/chess-gpt.git denied to ann.' >&2; false")
    assert main(["publish"]) == 1
    message = capsys.readouterr().err
    assert "denied to ann" in message
    git("init", "--bare", own := tmp_path / "own.git")
    git("config", f"url.{own}.insteadOf", "https://github.com/YOUR-NAME/chess-bot.git")
    for step in re.findall(r"\d\. git (.*)", message):
        git(*step.split())
    assert main(["publish"]) == 0
    assert (git("-C", own, "show", "gh-pages:index.html"), git("-C", remote, "branch")) == ("one", "")
    assert "https://your-name.github.io/chess-bot/" in capsys.readouterr().out


def test_the_workflow_stands_aside_once_a_site_is_published_by_hand(remote, tmp_path):
    jobs = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]
    assert (jobs["build"]["if"], jobs["deploy"]["needs"]) == ("needs.look.outputs.by_hand != 'true'", "build")

    def look():
        """Runs the step as GitHub does."""
        (output := tmp_path / "output").write_text("")
        script = jobs["look"]["steps"][-1]["run"]
        subprocess.run(["bash", "-ec", script], env=os.environ | {"GITHUB_OUTPUT": str(output)}, check=True)
        return output.read_text()

    assert look() == ""
    assert main(["publish"]) == 0
    assert look() == "by_hand=true\n"
    git("remote", "set-url", "origin", tmp_path / "gone.git")
    with pytest.raises(subprocess.CalledProcessError):  # Not knowing must not count as there being none.
        look()


@pytest.mark.parametrize("committed", [[], ["ann", "my bot"]])
def test_the_workflow_offers_every_committed_bot(committed):
    for name in committed:
        Path("models", name).mkdir(parents=True)
        Path("models", name, "manifest.json").touch()
    steps = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]["build"]["steps"]
    script = next(step["run"] for step in steps if "chess-gpt build" in step.get("run", ""))
    echoing = f'chess-gpt() {{ printf "%s\\n" "$@"; }}\n{script}'
    words = subprocess.run(["bash", "-ec", echoing], check=True, capture_output=True, text=True).stdout.splitlines()
    assert words[2::2] == [*(f"models/{name}" for name in committed), "default"]


def test_only_a_whole_built_site_is_published(remote, capsys):
    assert main(["publish", "."]) == 1
    assert "no built site" in capsys.readouterr().err
    (DIST / "static/app-1/main.js").unlink()
    assert main(["publish"]) == 1
    assert "lacks static/app-1/main.js" in capsys.readouterr().err
    assert git("-C", remote, "branch") == ""
