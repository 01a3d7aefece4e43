"""Turns a stream's bytes into text. The twin of site_src/js/rules/charset.js.

UTF-8 and UTF-16 are known for what they are, even when joined in one file. Any other line is in a code page, which
is not detected: a few names among the moves are too little for a detector, which reads Ibáñez as Ibáńez.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import IO

BLOCK_BYTES = 1 << 20
CODE_PAGE = "windows-1252"  # PGN's standard asks for Latin-1, and ChessBase saves this superset of it.

# A byte order mark that is not part of a word, or ASCII with its zeros.
_UTF_16_START = re.compile(rb"(?<![\xc0-\xff])(?:(\xff\xfe)|\xfe\xff)|([\t-~]\0){4}|(?:\0[\t-~]){4}")
# A tag in single bytes or in the other byte order, or another mark.
_UTF_16_END = re.compile(rb'\[(?:\w+ "|(?<![^\r\n]\[)\0\w)|\xff\xfe.\0|\xfe\xff\0', re.DOTALL)


def as_utf8(file: IO[bytes], code_page: str, on_code_page: Callable[[str], object]) -> Iterator[bytes]:
    """Yield the text in pieces. `on_code_page` is given each line that had to be read in it."""
    utf_16: codecs.IncrementalDecoder | None = None
    little_endian = False
    for block in _blocks(file):
        at = 0
        while at < len(block):
            body = at
            if utf_16 is None:
                start = _UTF_16_START.search(block, at) if b"\0" in block else None
                yield _recoded(block[at : start.start() if start else None], code_page, on_code_page)
                if start is None:
                    break
                little_endian, (at, body) = bool(start[1] or start[2]), start.span()
                utf_16 = codecs.getincrementaldecoder("utf-16-le" if little_endian else "utf-16-be")("replace")
            end = _UTF_16_END.search(block, body)
            stop = len(block)
            if end:  # It ends with its last ASCII character, which is a line's end as a rule.
                zero = block.rfind(b"\0", body, end.start())
                stop = body if zero < 0 else zero + (1 if little_endian else 2)
            yield utf_16.decode(block[at:stop]).encode()
            at, utf_16 = stop, None if end else utf_16


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Cut after a line, or else after a word, so that no letter of UTF-8 is cut in two."""
    rest = b""
    while more := file.read(BLOCK_BYTES):
        block = rest + more
        cut = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1 or block.rfind(b" ") + 1 or len(block)
        yield block[:cut]
        rest = block[cut:]
    yield rest


def _recoded(data: bytes, code_page: str, on_code_page: Callable[[str], object]) -> bytes:
    def recoded(line: bytes) -> bytes:
        on_code_page(text := line.decode(code_page, "replace"))
        return text.encode(errors="replace")

    if _is_utf8(data):
        return data
    return b"".join([line if _is_utf8(line) else recoded(line) for line in data.splitlines(keepends=True)])


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or len(data.decode(errors="ignore").encode()) == len(data)
