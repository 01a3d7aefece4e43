"""A shard is one input file's games, in the cache: a folder of Parquet files, the chunks, and an index of them.

A chunk's row groups are small, so that a loader can take a few games from each of many places at little cost.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import atomic_file
from chess_gpt.games.report import Report
from train.dataset.tables import Array, Table, joined

INDEX = "_index.json"  # readers of Parquet folders pass over names that begin so
GROUP_GAMES = 256
_ALL_DIFFERENT = ("moves", "key", "white", "black", "white_player", "black_player", "fen")  # no use for a dictionary


def default_cache() -> Path:
    return Path(os.environ.get("CHESS_GPT_SHARDS") or "runs/.shards")


def chunk_path(folder: Path, number: int) -> Path:
    return folder / f"{number:06}.parquet"


def write_chunk(path: Path, table: Table, note: dict[str, Any]) -> None:
    """The file appears only once it is whole."""
    repetitive = [name for name in table.column_names if name not in _ALL_DIFFERENT]
    with atomic_file(path) as partial:
        pq.write_table(
            table.replace_schema_metadata({"note": json.dumps(note)}),
            partial,
            row_group_size=GROUP_GAMES,
            compression="zstd",
            use_dictionary=[*repetitive, "clocks.list.element", "scores.list.element"],
            write_statistics=False,
            write_page_checksum=True,
        )


def read_note(path: Path) -> dict[str, Any]:
    note: dict[str, Any] = json.loads(pq.read_schema(path).metadata[b"note"])
    return note


def read_chunk(path: Path, group: int | None = None, columns: Sequence[str] | None = None) -> Table:
    try:
        with pq.ParquetFile(path, pre_buffer=False, page_checksum_verification=True) as file:
            groups = range(file.num_row_groups) if group is None else [group]
            return file.read_row_groups(groups, columns, use_threads=False).replace_schema_metadata()
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"{path} is damaged ({error}). Delete its folder, and the games are prepared again.") from error


class Shard:
    def __init__(self, folder: Path) -> None:
        index = json.loads((folder / INDEX).read_bytes())
        self.folder, self.report, self.filtered = folder, Report.from_json(index["report"]), int(index["filtered"])
        sizes = np.array(index["games"])  # of each chunk
        self.games, groups = int(sizes.sum()), -(-sizes // GROUP_GAMES)
        self._chunk = np.repeat(np.arange(len(sizes)), groups)
        self._within = np.arange(groups.sum()) - (np.cumsum(groups) - groups)[self._chunk]
        self.group_sizes: Array = np.minimum(sizes[self._chunk] - GROUP_GAMES * self._within, GROUP_GAMES)

    def chunks(self, columns: Sequence[str] | None = None) -> Iterator[Table]:
        """All the games, in the file's order."""
        for number in np.unique(self._chunk).tolist():
            yield read_chunk(chunk_path(self.folder, number), columns=columns)

    def group(self, number: int) -> Table:
        return read_chunk(chunk_path(self.folder, int(self._chunk[number])), int(self._within[number]))

    def take(self, games: Array) -> Table:
        """The games with these numbers, which ascend."""
        starts = np.cumsum(self.group_sizes) - self.group_sizes
        groups = np.searchsorted(starts, games, "right") - 1
        return joined(self.group(at).take(games[groups == at] - starts[at]) for at in np.unique(groups))

    def spread(self, most: int) -> Iterable[Table]:
        """All the games, or else about `most`, from all through the file."""
        if self.games <= most:
            return self.chunks()
        count = max(1, len(self.group_sizes) * most // self.games)
        return (self.group(at * len(self.group_sizes) // count) for at in range(count))


def take_games(shards: Sequence[Shard], games: Array) -> Table:
    """The games with these ascending numbers, which run on from one shard to the next."""
    starts = np.cumsum([0, *(shard.games for shard in shards)])
    spans = zip(shards, starts, starts[1:], strict=False)
    return joined(shard.take(games[(games >= start) & (games < end)] - start) for shard, start, end in spans)
