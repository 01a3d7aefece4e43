"""Shards: each input file as flat binary columns on disk, written as a stream, memory-mapped, and cached by content."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from chess_gpt.core.files import atomic_folder, locked, sha256_of, write_json
from chess_gpt.evaluate.workers import run_tasks
from chess_gpt.games.pgn import read_games
from chess_gpt.games.puzzles import is_puzzle_file, read_puzzle_games
from chess_gpt.games.report import Report
from train.dataset.rows import COLUMNS, Array, encode_games

# Part of each shard's name: raise it when the reader or the columns change, and shards are made afresh.
VERSION = 3


class GameText(NamedTuple):
    white: str
    black: str
    opening: str  # the ECO code and the name, where the file gives them


class Shard:
    """The columns of `rows.COLUMNS`. `plies`, `boards` and `moves` have one row for each ply."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.report: list[str] = json.loads((folder / "report.json").read_bytes())
        self.games, self.plies, self.boards, self.moves, self.legal, self.tokens = map(self._map, COLUMNS)

    def _map(self, name: str) -> Array:
        path = self.folder / name
        return np.asarray(np.memmap(path, COLUMNS[name], "r")) if path.stat().st_size else np.empty(0, COLUMNS[name])

    def __reduce__(self) -> tuple[type["Shard"], tuple[Path]]:
        """A loader process maps the files again, rather than being sent a copy."""
        return Shard, (self.folder,)

    def texts(self) -> Iterator[GameText]:
        with (self.folder / "texts.jsonl").open(encoding="ascii") as lines:
            yield from (GameText(*json.loads(line)) for line in lines)


def default_cache() -> Path:
    return Path(os.environ.get("CHESS_GPT_SHARDS") or "runs/.shards")


def write_shard(path: Path, folder: Path, *, encoding: str | None = None, quiet: bool = False) -> None:
    """Read a file of games or puzzles into `folder`, which appears only once it is whole."""
    report, puzzles = Report(), is_puzzle_file(path)
    written = dict.fromkeys(COLUMNS, 0)
    with atomic_folder(folder) as unfinished, ExitStack() as stack:
        files = {name: stack.enter_context((unfinished / name).open("wb")) for name in COLUMNS}
        texts = stack.enter_context((unfinished / "texts.jsonl").open("w", encoding="ascii"))
        bar = stack.enter_context(tqdm(desc=path.name, unit=" games", leave=False, disable=quiet or None))
        for batch in read_puzzle_games(path, report) if puzzles else read_games(path, report, encoding):
            columns = encode_games(batch, puzzles=puzzles)
            columns["games"]["first"] += written["plies"]
            columns["plies"]["first_legal"] += written["legal"]
            columns["plies"]["first_token"] += written["tokens"]
            for name, column in columns.items():
                files[name].write(column.tobytes())
                written[name] += len(column)
            for game in batch.games:
                opening = " ".join(filter(None, map(game.headers.get, ("ECO", "Opening", "Variation", "ECOUrl"))))
                texts.write(json.dumps([game.white or "?", game.black or "?", opening]) + "\n")
            bar.update(len(batch.games))
        write_json(unfinished / "report.json", list(report.lines()))


def _write_if_missing(task: tuple[Path, Path], *, encoding: str | None, quiet: bool) -> None:
    folder, path = task
    with locked(folder):
        if not folder.exists():  # Another command may have written it meanwhile.
            write_shard(path, folder, encoding=encoding, quiet=quiet)


def load_shards(
    paths: Sequence[Path], cache: Path | None = None, *, workers: int = 1, encoding: str | None = None
) -> list[Shard]:
    """A shard for each file, in order. Files that are not in the cache are read, up to `workers` at a time."""
    suffix = f"-{encoding}" if encoding else ""
    folders = [(cache or default_cache()) / f"v{VERSION}-{sha256_of(path)[:24]}{suffix}" for path in paths]
    missing = {folder: path for folder, path in zip(folders, paths, strict=True) if not folder.exists()}
    if min(workers, len(missing)) > 1:
        print(f"Reading {len(missing)} files", file=sys.stderr)
        write = partial(_write_if_missing, encoding=encoding, quiet=True)
        run_tasks(write, missing.items(), workers=workers, title="Files", total=len(missing))
    else:
        for task in missing.items():
            _write_if_missing(task, encoding=encoding, quiet=False)
    return [Shard(folder) for folder in folders]
