"""The entry points. A command is a module of this folder with `add_arguments(parser)` and `run(args)`.

Only the command asked for is imported, so that each starts quickly and only those that train or export need torch.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from chess_gpt.cli.shadowing import check_not_shadowed
from chess_gpt.core.errors import UserError

TRAINING_LIBRARIES = {"torch", "onnx", "onnxscript"}
# Each with its summary, and the packages beside chess_gpt that its module imports.
COMMANDS: dict[str, tuple[str, tuple[str, ...]]] = {
    "clone": ("make a bot of one player's games, from download to preview", ("train", "export")),
    "fetch": ("download games or puzzles", ()),
    "games": ("say what the reader finds in PGN files", ()),
    "label": ("add Stockfish evals to games", ()),
    "prepare": ("prepare games for training, and hold some out", ("train",)),
    "train": ("train a model, or fine-tune one", ("train",)),
    "recipe": ("make a whole model, from training to its figures", ("train", "export")),
    "plot": ("draw several runs together", ("train",)),
    "selfplay": ("improve a model against itself", ("train",)),
    "export": ("turn a run into a model bundle", ("train", "export")),
    "finish": ("give a newly trained bundle its styles and levels", ("train", "export")),
    "calibrate": ("tune a bundle's levels to play like their ratings", ()),
    "eval": ("measure a bundle", ()),
    "predict": ("print the move probabilities in a position", ()),
    "score": ("write a table of each move in some games, as the model sees it", ()),
    "uci": ("run as a UCI engine", ()),
    "build": ("build the static site", ("train", "export")),
    "preview": ("serve a built site on this computer", ("export",)),
    "publish": ("push a built site to GitHub Pages", ("export",)),
    "upload": ("put a bundle on the Hugging Face hub", ()),
}


class _PrintVersion(argparse.Action):
    """Looks it up only when asked, which is slow, and fails in a checkout that was never installed."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version("chess-gpt"))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """The `chess-gpt` executable: run one command, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="chess-gpt", description="A chess bot that plays like the people you choose.")
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, _) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(arguments[:1]).command
    try:
        for package in COMMANDS[name][1]:
            check_not_shadowed(package)
    except UserError as error:
        return _fail(name, str(error))
    return run_command(importlib.import_module(f"chess_gpt.cli.{name}"), name, arguments[1:])


def run_command(module: ModuleType, name: str, arguments: Sequence[str]) -> int:
    """Return the command's exit status. A user's mistake becomes one line on stderr."""
    parser = argparse.ArgumentParser(prog=f"chess-gpt {name}", description=module.__doc__)
    module.add_arguments(parser)
    args = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack a letter of a player's name
    try:
        module.run(args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except ModuleNotFoundError as error:
        if error.name not in TRAINING_LIBRARIES:
            raise
        return _fail(name, missing_library(error.name))
    except (UserError, OSError) as error:
        return _fail(name, str(error))
    return 0


def missing_library(name: str) -> str:
    return f'This needs {name}. In the chess-gpt folder, run: pip install ".[train]"'


def uci() -> int:
    """The `chess-gpt-uci` executable, for programs that cannot pass arguments."""
    return main(["uci", *sys.argv[1:]])


def run(command: str, *arguments: str | os.PathLike[str] | float) -> None:
    """Run `chess-gpt COMMAND ARGUMENTS...` in this process. If it fails, it prints the cause and raises UserError."""
    try:
        status = main([command, *map(str, arguments)])
    except SystemExit as stop:  # how argparse ends, after a bad flag or --help
        status = int(bool(stop.code))
    if status == 130:
        raise KeyboardInterrupt
    if status:
        raise UserError(f"chess-gpt {command} failed; its message is on stderr.")


def _fail(command: str, message: str) -> int:
    print(f"chess-gpt {command}: {message}", file=sys.stderr)
    return 1
