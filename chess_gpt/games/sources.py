"""Finds the files that a user names, and opens them as text whatever they are packed in."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, NamedTuple, TextIO, cast

import zstandard

from chess_gpt.core.errors import UserError
from chess_gpt.games.charset import CODE_PAGE, as_utf8

if TYPE_CHECKING:
    from _typeshed import SupportsRead, WriteableBuffer

# In a folder or an archive, a table is more likely a crosstable than puzzles unless its name says so, and Parquet
# is taken for games only if it is named as Lichess's is.
_TEXT_FILE = re.compile(r"(?!\.)(.*\.pgn|.*puzzle.*\.csv)(\.(zst|gz|bz2|xz))?", re.IGNORECASE)
_GAME_FILE = re.compile(rf"{_TEXT_FILE.pattern}|(?!\.).*\.zip|train-\d+-of-\d+\.parquet", re.IGNORECASE)
# Lichess's files open with a skippable frame, which has a magic number of its own.
ZSTD_MAGIC = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_ZIP_MAGIC = (b"PK\3\4", b"PK\5\6", b"PK\7\10")
_DAMAGE = (zstandard.ZstdError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def input_files(paths: Iterable[str | Path]) -> list[Path]:
    """Return the files named, with each folder replaced by the game files under it, each once."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        for file in _expand(path):
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _expand(path: Path) -> list[Path]:
    if path.is_dir():
        if not (found := _files_under(path)):
            raise UserError(f"The folder {path} holds no .pgn file. Name a folder that does.")
        return found
    if path.exists():
        return [path]
    # Windows shells leave wildcards to the program.
    pattern = "/".join(map(_glob_part, path.relative_to(path.anchor).parts))
    matches = sorted(Path(path.anchor).glob(pattern)) if "*" in pattern else []
    matches = [match for match in matches if not match.name.startswith(".")]  # As in a shell.
    if not (found := [file for match in matches for file in (_files_under(match) if match.is_dir() else [match])]):
        raise UserError(f"There is no file or folder {path}. Check the name.")
    return found


def _glob_part(part: str) -> str:
    """`**.pgn` means every such file at any depth, which pathlib spells `**/*.pgn`."""
    single = re.sub(r"\*+", "*", part)
    return part if part == "**" else f"**/{single}" if part.startswith("**") else single


def _files_under(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if _GAME_FILE.fullmatch(file.name) and _has_content(file))


def _has_content(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


class Text(NamedTuple):
    name: str
    stream: TextIO
    position: Callable[[], int]  # how many bytes of the file on disk have been read


def open_texts(
    path: Path, encoding: str | None = None, on_guess: Callable[[str, str], object] = lambda name, line: None
) -> Generator[Text, None, None]:
    """Yield the text of a file, or of each game file in a zip archive.

    `encoding` is for what is neither UTF-8 nor UTF-16. Without it, `on_guess` hears of each such line.
    Read the text inside `explain_damage`, since a fault shows only when it is reached.
    """

    def text(name: str, packed: io.BufferedReader) -> Text:
        pieces = as_utf8(_unpacked(packed), encoding or CODE_PAGE, lambda line: encoding or on_guess(name, line))
        stream = io.TextIOWrapper(io.BufferedReader(_PieceReader(filter(None, pieces))), encoding="utf-8-sig")
        return Text(name, stream, file.tell)

    with explain_damage(str(path)), path.open("rb") as file:
        if not file.peek(4).startswith(_ZIP_MAGIC):
            yield text(str(path), file)
            return
        with zipfile.ZipFile(file) as archive:
            members = [name for name in archive.namelist() if _TEXT_FILE.fullmatch(PurePosixPath(name).name)]
            if not members:
                raise UserError(f"The archive {path} holds no .pgn file. Name one that does.")
            for name in members:
                try:
                    member = archive.open(name)
                except RuntimeError as error:  # A password, or a method that zipfile lacks.
                    raise UserError(f"Cannot unpack {path}: {error}. Unzip it first.") from error
                with member:
                    yield text(f"{path}/{name}", cast(io.BufferedReader, member))


def _unpacked(file: io.BufferedReader) -> IO[bytes]:
    """Goes by the first bytes, since browsers and people unpack files without renaming them."""
    magic = file.peek(6)
    if ZSTD_MAGIC.match(magic):
        return io.BufferedReader(ZstdReader(file))
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(file))
    if re.match(rb"BZh[1-9]", magic):
        return bz2.open(file)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.open(file)
    return file


@contextmanager
def explain_damage(name: str) -> Iterator[None]:
    """Turn a failure to read or unpack into a message that names the file."""
    try:
        yield
    except EOFError as error:
        raise UserError(f"{name} is truncated. Download or copy it again.") from error
    except _DAMAGE as error:
        raise UserError(f"{name} is damaged or truncated ({error}). Download or copy it again.") from error
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror or error}.") from error


def check_is_text(name: str, start: str) -> None:
    """Refuse a file by its first characters if it is empty or is not text."""
    if not start.strip():
        raise UserError(f"{name} is empty. Export or download it again.")
    if start.count("\0", 0, 1024) > 8:
        raise UserError(f"{name} is not PGN or CSV text: it is binary. Export the games as PGN.")


class _PieceReader(io.RawIOBase):
    """A stream of the pieces that an iterator yields, none of them empty."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._piece = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not self._piece:
            self._piece = memoryview(next(self._pieces, b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._piece))
        target[:size] = self._piece[:size]
        self._piece = self._piece[size:]
        return size


class ZstdReader(_PieceReader):
    """Unpacks every frame of a stream. Unlike zstandard's reader, raises EOFError if it is cut."""

    # A step can unpack to 32,768 times its size, so this bounds the memory that a file can take.
    _STEP_BYTES = 2048

    def __init__(self, packed: "SupportsRead[bytes]") -> None:
        super().__init__(self._unpack(packed))

    def _unpack(self, packed: "SupportsRead[bytes]") -> Iterator[bytes]:
        decompressor = zstandard.ZstdDecompressor()
        frame = None
        while data := packed.read(self._STEP_BYTES):
            while data:
                frame = frame or decompressor.decompressobj()
                if piece := frame.decompress(data):
                    yield piece
                data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
        if frame is not None:
            raise EOFError("the data stops inside a frame")
