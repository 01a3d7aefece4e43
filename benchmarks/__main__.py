"""Runs each benchmark of speed and memory in turn, and prints their main figures as one table. Use an idle machine.

    python -m benchmarks GAMES PLAYER [--only NAME ...]

GAMES is a file of Lichess games with evals, and PLAYER is 2,000 or more games of one player.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.headlines import read_headline
from chess_gpt.evaluate.report import table
from scripts.programs import NODE

FOLDER = Path(__file__).parent
# Each one's arguments. The other files here measure quality, and docs/figures.md gives their commands.
SPEEDS = {
    "page_download.py": "",
    "page_model.py": "",
    "page_search.py": "",
    "page_rules.js": "",
    "page_play.py": "",
    "page_storage.py": "",
    "page_study.py": "",
    "page_style.py": "",
    "page_review.py": "{games}",
    "page_players.py": "{player} --games 500",
    "page_preparation.py": "{player}",
    "player_tree.js": "{player}",
    "predict_many.py": "{games}",
    "score.py": "{games}",
    "search.py": "",
    "uci_games.py": "--games 10",
    "training.py": "{games} --threads 1",
}


def run(script: Path, arguments: list[str]) -> list[list[str]] | None:
    """Its rows of the table, or None if it fails."""
    module = [sys.executable, "-m", f"benchmarks.{script.stem}"]
    command = module if script.suffix == ".py" else [NODE.require(), str(script)]
    rows = []
    with subprocess.Popen([*command, *arguments], cwd=FOLDER.parent, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
            if row := read_headline(line):
                rows.append([script.stem, *row])
    return None if process.returncode else rows


def main() -> None:
    scripts = {Path(name).stem: FOLDER / name for name in SPEEDS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("player", type=Path)
    parser.add_argument("--only", nargs="+", choices=scripts, default=list(scripts), metavar="NAME")
    args = parser.parse_args()
    files = {"games": args.games.resolve(), "player": args.player.resolve()}
    results = {}
    for name in args.only:
        print(f"\n== {name}", flush=True)
        results[name] = run(scripts[name], [word.format_map(files) for word in SPEEDS[scripts[name].name].split()])
    rows = [row for each in results.values() for row in each or ()]
    print("", *table(("Benchmark", "Measures", "Figure", "Ratio"), rows), sep="\n")
    if failed := [name for name, each in results.items() if not each]:
        sys.exit(f"These failed, or gave no figure: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
