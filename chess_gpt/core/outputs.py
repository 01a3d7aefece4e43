"""The one rule for what a command may replace: only a file of the same kind that chess-gpt made, and never an input.

Before it starts work, a command checks all that it will write, and claims what no second command may write meanwhile.
Other files in a folder are left alone.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import BusyError, locked

# Says from its content, or from its folder's record, whether a file that exists is an earlier output of this kind.
Recogniser = Callable[[Path], bool]


def _check_place(path: Path, flag: str) -> None:
    if blocking := [parent for parent in path.parents if parent.exists() and not parent.is_dir()]:
        raise UserError(f"{blocking[0]} is a file, not a folder. Choose another {flag}.")
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is a folder or a device, not a file. Choose another {flag}.")


def check_outputs(
    paths: Iterable[Path], is_earlier: Recogniser | None = None, *, inputs: Iterable[Path] = (), flag: str = "--out"
) -> None:
    """Raise UserError unless each path is free or holds an earlier output. `flag` is how the user names another."""
    inputs = list(inputs)
    for path in paths:
        _check_place(path, flag)
        if path.exists() and any(map(path.samefile, inputs)):
            raise UserError(f"{path} is one of the inputs, and is never replaced. Choose another {flag}.")
        if not _may_write(path, is_earlier):
            foreign = ", and is not what this command writes" if is_earlier else ""
            raise UserError(f"{path} exists already{foreign}. Move it, or choose another {flag}.")


@contextmanager
def claim_outputs(
    paths: Iterable[Path], is_earlier: Recogniser | None = None, *, inputs: Iterable[Path] = (), flag: str = "--out"
) -> Iterator[None]:
    """`check_outputs`, and hold the paths for the block. Raises BusyError at once if another command holds one."""
    paths = list(paths)
    with ExitStack() as claims:
        for path in paths:
            _check_place(path, flag)
            try:
                claims.enter_context(locked(path, wait=False))
            except BusyError as error:
                raise BusyError(f"{error} Wait for it to end, or choose another {flag}.") from None
        check_outputs(paths, is_earlier, inputs=inputs, flag=flag)
        yield


def default_output(path: Path, is_earlier: Recogniser) -> Path:
    """Return `path`, or NAME-2.EXT and so on if the user keeps something else under that name."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if _may_write(each, is_earlier))


def _may_write(path: Path, is_earlier: Recogniser | None) -> bool:
    if not path.is_file():
        return not path.exists()
    # An empty file, such as `mktemp` makes, holds nothing to lose.
    return path.stat().st_size == 0 or (is_earlier is not None and is_earlier(path))
