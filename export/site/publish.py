"""Pushes a built site to a remote's gh-pages branch."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import ghp_import

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import locked
from export.site.bots import bot_names
from export.site.output import DOMAIN, LITTER, RECORD, read_site

BRANCH = "gh-pages"
STAGE = "chess-gpt-publish"  # a passing branch, so that a local gh-pages is never rewritten
MAX_FILE_BYTES = 100 << 20  # GitHub refuses a push that holds a larger file
_NEW_REPOSITORY = 'Make an empty public repository at https://github.com/new, say "chess-bot".'
_LAST_STEPS = (
    "git remote add origin https://github.com/YOUR-NAME/chess-bot.git",
    "chess-gpt publish",
    f"In the repository's Settings, under Pages, choose the branch {BRANCH}, unless GitHub already has.",
)


def publish(folder: Path, remote: str) -> str | None:
    """Add the site in `folder` as a commit on the remote's gh-pages, and return its address if that can be known.

    The branch's history and its custom domain are kept. The working tree and local branches are not touched.
    """
    site = read_site(folder)
    _check_sizes(site)
    _check_repository(remote)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, content in site.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        print(f"Publishing {folder}, which holds these bots: {', '.join(bot_names(Path(scratch)))}.", file=sys.stderr)
        found = (path for path in folder.rglob("*") if path.is_file() and path.name not in LITTER)
        if strays := sorted({path.relative_to(folder).as_posix() for path in found} - site.keys()):
            listed = ", ".join(strays[:3]) + " and more" * (len(strays) > 3)
            print(f"Left out, as no build wrote them: {listed}.", file=sys.stderr)
        with locked(Path(_git("rev-parse", "--git-common-dir"), STAGE)):
            domain = _commit(Path(scratch), remote)
    return f"https://{domain}/" if domain else pages_address(_ask_git("config", f"remote.{remote}.url") or remote)


def _commit(folder: Path, remote: str) -> str | None:
    """Push all of `folder`, and return the site's custom domain if it has one."""
    domain = None
    try:
        _git("update-ref", "-d", f"refs/heads/{STAGE}")
        if _git("ls-remote", "--heads", "--", remote, f"refs/heads/{BRANCH}", doing=f"reach {remote}"):
            _git("fetch", "--", remote, f"refs/heads/{BRANCH}:refs/heads/{STAGE}", doing=f"fetch from {remote}")
            domain = _ask_git("show", f"{STAGE}:{DOMAIN}")
            if _ask_git("cat-file", "-e", f"{STAGE}:{RECORD}") is None:
                commit = _git("rev-parse", "--short", STAGE)
                print(f"{BRANCH} held something else; it stays in the branch's history, at {commit}.", file=sys.stderr)
        if (folder / DOMAIN).is_file():
            domain = (folder / DOMAIN).read_text(encoding="utf-8-sig").strip()
        if not (_ask_git("config", "user.name") and _ask_git("config", "user.email")):
            os.environ.setdefault("GIT_COMMITTER_NAME", "chess-gpt")
            os.environ.setdefault("GIT_COMMITTER_EMAIL", "chess-gpt@localhost")
        ghp_import.ghp_import(str(folder), branch=STAGE, mesg="Publish the site", nojekyll=True, cname=domain)
        _push(remote)
    finally:
        _ask_git("update-ref", "-d", f"refs/heads/{STAGE}")
    return domain


def _push(remote: str) -> None:
    done = _run_git("push", "--", remote, f"refs/heads/{STAGE}:refs/heads/{BRANCH}")
    if done.returncode == 0:
        return
    # After `git clone`, origin is the repository that was cloned, which is seldom the user's own.
    remotes = _git("remote").split()
    spare = next(name for name in ("upstream", *(f"upstream-{n}" for n in range(len(remotes)))) if name not in remotes)
    rename = [f"git remote rename origin {spare}"] if "origin" in remotes else []
    raise UserError(
        f"Could not push to {remote}. git said:\n{done.stderr.strip()}\n\n"
        "If that repository is yours, check that git is signed in to it. If you cloned it from someone else, "
        f"publish to one of your own:\n{_steps(_NEW_REPOSITORY, *rename)}"
    )


def _steps(*first: str) -> str:
    numbered = (f"  {number}. {step}" for number, step in enumerate((*first, *_LAST_STEPS), 1))
    return "\n".join([*numbered, "Or run `chess-gpt build --zip` and upload the file to any static host."])


def pages_address(remote_url: str) -> str | None:
    """Return where GitHub Pages serves a repository, or None if it is not on GitHub."""
    match = re.search(r"(?:^|[/@.])github\.com(?::\d+)?[:/]([\w-]+)/([\w.-]+?)(?:\.git)?/?$", remote_url, re.IGNORECASE)
    if not match:
        return None
    host, repository = f"{match[1].lower()}.github.io", match[2]
    return f"https://{host}/" if repository.lower() == host else f"https://{host}/{repository}/"


def _check_sizes(site: Mapping[str, bytes]) -> None:
    for name, content in site.items():
        if len(content) > MAX_FILE_BYTES:
            raise UserError(
                f"{name} is {len(content) / (1 << 20):.1f} MiB, and GitHub takes no file over "
                f"{MAX_FILE_BYTES >> 20} MiB. Build with a smaller model, or take `build --zip` to another host."
            )


def _check_repository(remote: str) -> None:
    if shutil.which("git") is None:
        raise UserError("Publishing needs git: install it from https://git-scm.com, or use `chess-gpt build --zip`.")
    if _ask_git("rev-parse", "--git-dir") is None:
        steps = _steps("git init", _NEW_REPOSITORY)
        raise UserError(f"This folder is not a git repository. To publish on GitHub Pages:\n{steps}")
    remotes = _git("remote").split()
    if remote in remotes or re.search(r"[:/\\]", remote):  # git also takes an address in place of a name
        return
    if remotes:
        raise UserError(f"This repository has no remote named {remote}; give --remote one of: {', '.join(remotes)}.")
    raise UserError(f"This repository has no remote. To publish on GitHub Pages:\n{_steps(_NEW_REPOSITORY)}")


def _run_git(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8", errors="replace", check=False)


def _ask_git(*arguments: str) -> str | None:
    done = _run_git(*arguments)
    return None if done.returncode else done.stdout.strip()


def _git(*arguments: str, doing: str = "use this repository") -> str:
    done = _run_git(*arguments)
    if done.returncode:
        raise UserError(f"Could not {doing}; check its address and your access to it. git said:\n{done.stderr.strip()}")
    return done.stdout.strip()
