import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from chess_gpt.core.files import BusyError, atomic_file, atomic_folder, locked, write_atomically, write_together

KILLED = """
import os, pathlib, sys
from chess_gpt.core.files import atomic_folder
with atomic_folder(pathlib.Path(sys.argv[1])) as folder:
    (folder / "half").touch()
    os._exit(9)
"""


def test_a_killed_writers_folder_is_cleared_by_the_next(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "shard"], check=False)
    assert list(tmp_path.glob("*.partial/half")) and not (tmp_path / "shard").exists()
    with atomic_folder(tmp_path / "shard") as folder:
        (folder / "whole").touch()
    assert list(tmp_path.rglob("*")) == [tmp_path / "shard", tmp_path / "shard" / "whole"]


def test_if_one_file_cannot_be_written_none_is_replaced(tmp_path):
    write_together(tmp_path, {"a": b"old", "b": b"old", "c": b"old"})
    with pytest.raises(TypeError):
        write_together(tmp_path, {"a": b"new", "b": None, "c": b"new"})
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"] * 3


def test_writers_that_take_turns_lose_no_change_and_leave_nothing_behind(tmp_path):
    def count(_):
        with locked(path):
            write_atomically(path, (path.read_bytes() if path.exists() else b"") + b".")

    path = tmp_path / "new" / "count"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(40)))
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"." * 40, [path])


def test_a_file_is_busy_under_any_of_its_names_but_its_neighbour_is_not(tmp_path):
    def take(name):
        with locked(tmp_path / name, wait=False):
            write_atomically(tmp_path / name, b"second")

    (tmp_path / "link").symlink_to("games.pgn.zst")
    with ThreadPoolExecutor(1) as pool, atomic_file(tmp_path / "games.pgn.zst") as partial:
        partial.write_bytes(b"first")
        pool.submit(take, "games.pgn").result()
        with pytest.raises(BusyError, match="link"):
            pool.submit(take, "link").result()
    assert (tmp_path / "link").read_bytes() == b"first"


def test_a_failed_write_leaves_no_folder(tmp_path):
    with pytest.raises(TypeError):
        write_atomically(tmp_path / "a" / "b" / "file", None)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("times", [1, 1000])
def test_a_lock_outlasts_the_last_holder_taking_its_folder_away_but_not_for_ever(times, tmp_path, monkeypatch):
    folder, open_file, removals = tmp_path / "new", os.open, iter(range(times))

    def open_after_removal(path, *arguments):
        if str(path).endswith(".lock") and folder.exists() and next(removals, None) is not None:
            folder.rmdir()
        return open_file(path, *arguments)

    monkeypatch.setattr(os, "open", open_after_removal)
    with pytest.raises(FileNotFoundError) if times > 1 else nullcontext(), locked(folder / "file", wait=False):
        assert folder.exists()
