"""Sets up all that the checks need, and runs them. A skipped test is a failure."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from chess_gpt.core.programs import COMPILER, STOCKFISH
from scripts.environment import PROGRAMS, PYTHON, ROOT, announce, install, stamp, succeeds
from scripts.programs import CHROMIUM, FIREFOX, GIT, NODE, NPM, WEBKIT, XVFB

TORCH = "torch==2.13.0"  # the release that the checks are known to pass with
OLDEST_NODE = (20, 19)
NEEDED = (GIT, COMPILER, NODE, NPM, CHROMIUM, FIREFOX, STOCKFISH, *((WEBKIT, XVFB) if sys.platform == "linux" else ()))
RESULTS = ROOT / "test-results"


def install_programs() -> None:
    missing = [program for program in NEEDED if not program.find()]
    if missing and sys.platform == "linux" and shutil.which("apt-get"):
        announce(f"Installing with apt: {', '.join(program.debian for program in missing)}")
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        succeeds(*apt, "update")
        for program in missing:  # one at a time, since not every distribution has them all
            succeeds(*apt, "install", "--yes", "--no-install-recommends", program.debian)
    if advice := [program.advice for program in NEEDED if not program.find()]:
        sys.exit("\n".join(advice))


def install_node_packages() -> None:
    version = subprocess.check_output([NODE.require(), "--version"], text=True).strip()
    if tuple(map(int, version.lstrip("v").split(".")[:2])) < OLDEST_NODE:
        sys.exit(f"The checks need Node 20.19 or newer, and this is {version}. Get it from {NODE.homepage}.")
    done = stamp(ROOT / "node_modules", ROOT / "package-lock.json")
    if not done.exists():
        announce("Installing into node_modules")
        if not succeeds(NPM.require(), "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"):
            sys.exit("`npm ci` failed; npm says why above.")
        done.touch()


def all_ran(report: Path) -> bool:
    """Whether a JUnit report holds tests, none of them skipped or expected to fail."""
    cases = list(ElementTree.parse(report).iter("testcase"))
    skipped = [case.get("name") for case in cases if case.find("skipped") is not None]
    for name in skipped:
        print(f"Skipped, which counts as failed: {name}", file=sys.stderr)
    return bool(cases) and not skipped


def node_tests() -> bool:
    report = RESULTS / "node.xml"
    reporters = ["--test-reporter=spec", "--test-reporter-destination=stdout"]
    reporters += ["--test-reporter=junit", f"--test-reporter-destination={report}"]
    files = sorted((ROOT / "tests").rglob("*.test.js"))
    return succeeds(NODE.require(), "--test", "--test-timeout=600000", *reporters, *files) and all_ran(report)


def python_tests(name: str, *selection: str) -> bool:
    report = RESULTS / f"{name}.xml"
    flags = ["-q", "--durations=5", f"--junitxml={report}"]
    return succeeds(PYTHON, "-m", "pytest", *flags, *selection) and all_ran(report)


def npm_script(name: str) -> bool:
    return succeeds(NPM.require(), "run", "--silent", name)


CHECKS: dict[str, Callable[[], bool]] = {
    "ruff": partial(succeeds, PYTHON, "-m", "ruff", "check", "."),
    "format": partial(succeeds, PYTHON, "-m", "ruff", "format", "--check", "."),
    "eslint": partial(npm_script, "lint"),
    "prettier": partial(npm_script, "format"),
    "mypy": partial(succeeds, PYTHON, "-m", "mypy"),
    "tsc": partial(npm_script, "types"),
    "imports": partial(succeeds, PROGRAMS / "lint-imports", "--no-cache"),
    "node": node_tests,
    "pytest": partial(python_tests, "pytest", "--ignore=tests/browser"),
    "screens": partial(python_tests, "screens", "tests/browser/screens"),
    "browser": partial(python_tests, "browser", "tests/browser", "--ignore=tests/browser/screens"),
}
ASIDE = ("pytest", "screens")  # take as long as all the others together, so they run beside them


def run_in_turn(names: list[str]) -> bool:
    summary, passed = [], []
    for name in names:
        announce(name)
        started = time.monotonic()
        passed.append(CHECKS[name]())
        summary.append(f"{name:8} {'passed' if passed[-1] else 'FAILED'} {time.monotonic() - started:5.0f} s")
    print("", *summary, sep="\n", flush=True)
    return all(passed)


def run_checks(names: list[str]) -> bool:
    beside, others = [name for name in names if name in ASIDE], [name for name in names if name not in ASIDE]
    if not beside or not others:
        return run_in_turn(names)
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen([sys.executable, __file__, *beside], stdout=output, stderr=subprocess.STDOUT) as aside:
            passed = run_in_turn(others)
        output.seek(0)
        shutil.copyfileobj(output, sys.stdout.buffer)
    return passed and aside.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"only these, of: {', '.join(CHECKS)}")
    names = parser.parse_args().checks or list(CHECKS)
    if unknown := [name for name in names if name not in CHECKS]:
        parser.error(f"there is no check named {unknown[0]}; choose from {', '.join(CHECKS)}")

    install_programs()
    install("--editable", ".[train,dev]", TORCH)
    install_node_packages()
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ["PATH"], str(Path(STOCKFISH.require()).parent)])
    RESULTS.mkdir(exist_ok=True)
    if not run_checks(names):
        sys.exit("A check FAILED: see above.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
