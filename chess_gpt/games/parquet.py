"""Reads the Parquet files in which Lichess publishes its games and puzzles, as rows of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from chess_gpt.core.errors import UserError
from chess_gpt.games.sources import explain_damage

TABLE_ROWS = 8192


class Table(NamedTuple):
    """A run of a file's rows."""

    name: str
    rows: Any  # a pyarrow.RecordBatch
    first: int  # its first row's number, from 1
    end: int  # about how many of the file's bytes lie before its end


def is_parquet(path: Path) -> bool:
    if not path.is_file():  # looking into a pipe would use up its start
        return False
    with explain_damage(str(path)), path.open("rb") as file:
        return file.read(4) == b"PAR1"


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import pyarrow.parquet  # slow to import, and most commands never meet Parquet

    try:
        with pyarrow.parquet.ParquetFile(path, pre_buffer=False) as file:
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{path} is damaged or truncated ({error}). Download or copy it again.") from error


def columns_of(path: Path) -> list[str]:
    with _opened(path) as file:
        return list(file.schema_arrow.names)


def tables_of(path: Path, needed: str) -> Iterator[Table]:
    """Raises UserError unless the file has the column `needed`."""
    if needed not in columns_of(path):
        raise UserError(f"{path} has no column {needed}. The Parquet that is read is Lichess's, of games or puzzles.")
    with _opened(path) as file:
        done, size = 0, path.stat().st_size
        for rows in file.iter_batches(TABLE_ROWS, use_threads=False):
            yield Table(str(path), rows, done + 1, size * (done + len(rows)) // file.metadata.num_rows)
            done += len(rows)


def rows_of(table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, and the cells that are not null. A list, such as a puzzle's themes, is joined by spaces."""
    for number, row in enumerate(table.rows.to_pylist(), table.first):
        cells = ((name, cell) for name, cell in row.items() if cell is not None)
        yield number, {name: " ".join(map(str, cell)) if isinstance(cell, list) else str(cell) for name, cell in cells}
