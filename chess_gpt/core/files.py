"""Writing files so that no crash, full disk or second command leaves half of one. See also `outputs.py`.

A writer of NAME holds the lock `.NAME.lock`, and its unfinished work lies in `.NAME.RANDOM.partial`. After a kill, the
next write or removal of NAME clears both.
"""

import glob
import hashlib
import itertools
import json
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from chess_gpt.core.errors import UserError

_RETRY_S, _QUIET_TRIES, _MOST_VANISHINGS = 0.05, 40, 100
_held: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


class BusyError(UserError):
    """Another command holds the lock."""


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Keep other processes and threads from writing `path`, or raise BusyError if one is and `wait` is off.

    It may be nested. The system frees the lock of a process that dies. Folders made for the lock alone go with it.
    """
    from filelock import FileLock, Timeout  # slow to import, and most commands never need it

    if (goal := path.resolve()) in _held.get():
        yield
        return
    missing = [folder for folder in goal.parents if not folder.exists()]
    lock = FileLock(goal.with_name(f".{goal.name}.lock"))
    vanishings = itertools.count(1)
    # Each try makes the folder afresh, since the last holder may take it away, even during the try.
    for tries in itertools.count():
        try:
            lock.acquire(timeout=0)
            break
        except (FileNotFoundError, FileExistsError):
            if next(vanishings) > _MOST_VANISHINGS:  # then it cannot be made at all
                raise
            continue
        except Timeout:
            if not wait:
                raise BusyError(f"Another command is writing {path}.") from None
        if tries == _QUIET_TRIES:
            print(f"Waiting for another command that is writing {path}.", file=sys.stderr)
        time.sleep(_RETRY_S)
    token = _held.set(_held.get() | {goal})
    try:
        yield
    finally:
        _held.reset(token)
        # Before the release, so that whoever has the file open finds it gone. On Windows, filelock removes it.
        if os.name != "nt":
            Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()
        with suppress(OSError):  # not empty
            for folder in missing:
                folder.rmdir()


def is_scaffolding(path: Path, name: str) -> bool:
    """Whether `path` is the lock or the unfinished work of a writer of `name`."""
    return path.name.startswith(f".{name}.") and path.suffix in (".lock", ".partial")


def _remove(partial: Path) -> None:
    if partial.is_dir():
        shutil.rmtree(partial, ignore_errors=True)
    else:
        partial.unlink(missing_ok=True)


@contextmanager
def _partial_of(path: Path) -> Iterator[Path]:
    """A name of its own, since on some network disks a lock binds only one computer."""
    with locked(path):
        for abandoned in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial"):
            _remove(abandoned)
        partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
        try:
            yield partial
        finally:
            _remove(partial)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds. Links and permissions are kept."""
    path = path.resolve()
    with _partial_of(path) as partial:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder, which becomes `path` only if the block succeeds.

    This is for caches. Processes that want the same folder take turns, and the first one's stays.
    """
    with _partial_of(path) as partial:
        partial.mkdir()
        yield partial
        if not path.exists():
            partial.rename(path)


def write_together(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write every file before any takes its place, which they then do in order."""
    with ExitStack() as stack:
        for name in reversed(list(contents)):
            stack.enter_context(atomic_file(folder / name)).write_bytes(contents[name])


def remove_file(path: Path) -> None:
    with _partial_of(path):
        path.unlink(missing_ok=True)


def json_bytes(value: object) -> bytes:
    """Return `value` as indented UTF-8."""
    return json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False).encode() + b"\n"


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json_bytes(value))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as partial:
        partial.write_bytes(content)
