"""Cuts a stream of PGN into games' tags and move text, in bounded memory."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from chess_gpt.games.movetext import MAX_COMMENT_CHARS, holds_no_game

MAX_GAME_CHARS = 1_000_000

_QUOTE = '["“”]'
_TAG_START = re.compile(rf"\[ *\w+[ \t]*{_QUOTE}")
# The value runs to a quote before the bracket, since many programs leave inner quotes unescaped.
_TAG = re.compile(rf"\[ *(\w+)[ \t]*{_QUOTE}(.*?)(?<![^\\]\\){_QUOTE} *\][ \t]*\n?[ \t]*")
_RESULT_LINE_END = re.compile(r"(?:1-0|0-1|1/2-1/2|\*) *\n")
_MOVES_LINE = re.compile(r"(?!\s*[\[{;%]).*?\b\d+\.|.*(?:1-0|0-1|1/2-1/2|\*)\s*$")
_BRACE = re.compile("[{}]")


class Section(NamedTuple):
    """A run of tags and the text up to the next. Text with no tags may hold several games."""

    tags: dict[str, str]
    text: str
    too_large: bool = False


def split_sections(blocks: Iterable[str]) -> Iterator[Section]:
    """Yield the sections of a text that arrives in blocks cut anywhere."""
    held: Section | None = None
    for section in _cut(blocks):
        if held is None:
            held = section
        elif _is_continued_by(held, section):
            held = section._replace(tags=held.tags | section.tags)
        else:
            yield held
            held = section
    if held is not None:
        yield held


def rest_of_game(text: TextIO, before: str) -> tuple[str, str]:
    """Read on from the text `before` to where a game surely starts. Return what lies between, and its first line."""
    lines = [text.readline(MAX_GAME_CHARS)]
    seen, last, length = before[-MAX_COMMENT_CHARS:] + lines[0], "", 0
    while length < 2 * MAX_GAME_CHARS and (line := text.readline(MAX_GAME_CHARS)):
        after_moves = _TAG_START.match(line) and _MOVES_LINE.match(last)
        after_result = line.startswith("1.") and not last.startswith("[") and _RESULT_LINE_END.search(last)
        if (after_moves or after_result) and seen.rfind("{") <= seen.rfind("}"):
            return "".join(lines), line
        lines.append(line)
        seen, last, length = seen[-MAX_COMMENT_CHARS:] + line, line if line.strip() else last, length + len(line)
    return "".join(lines), ""


def _is_continued_by(first: Section, second: Section) -> bool:
    """Blank lines and comments may stand among one game's tags."""
    return (
        first.tags.keys().isdisjoint(second.tags)
        and len(first.tags) < 1000
        and not first.too_large
        and holds_no_game(first.text)
    )


def _cut(blocks: Iterable[str]) -> Iterator[Section]:
    blocks = iter(blocks)
    text, start, more = "", 0, True
    discarding = False
    while True:
        # Enough to see a whole game and the end of a comment that starts at its limit.
        while more and len(text) - start < MAX_GAME_CHARS + MAX_COMMENT_CHARS:
            block = next(blocks, "")
            text, start, more = text[start:] + block, 0, bool(block)
        if start >= len(text):
            return
        limit = start + MAX_GAME_CHARS
        tags, start = _read_tags(text, start, limit)
        end = _next_tag(text, start, limit)
        if end is None and len(text) <= limit:
            end = len(text)
        if end is None and not discarding:
            end = max((m.end() for m in _RESULT_LINE_END.finditer(text, start, limit)), default=None)
        if tags or not discarding:
            yield Section(tags, text[start : end or limit], too_large=end is None)
        discarding = end is None
        # Stepping back a little finds a tag that the limit cut in two.
        start = max(start, limit - 100) if end is None else end


def _read_tags(text: str, start: int, limit: int) -> tuple[dict[str, str], int]:
    tags: dict[str, str] = {}
    while tag := _TAG.match(text, start, limit):
        name, value = tag.groups()
        if name == "Event" and name in tags:
            return tags, start
        tags[name] = re.sub(r'\\([\\"])', r"\1", value) if "\\" in value else value
        start = tag.end()
    if broken := _TAG_START.match(text, start, limit):  # No closing quote or bracket.
        line_end = text.find("\n", start, limit)
        start = line_end + 1 if line_end >= 0 else min(limit, len(text))
        name = broken[0].strip('[ \t"“”')
        tags[name] = text[broken.end() : start].strip(' \n]"“”')
    return tags, start


def _next_tag(text: str, start: int, limit: int) -> int | None:
    """Return where the next tag starts, passing over any that a comment quotes."""
    while tag := _TAG_START.search(text, start, limit):
        at = tag.start()
        if text.rfind("{", start, at) > text.rfind("}", start, at):
            # A comment that was never closed must not swallow the games after it.
            brace = _BRACE.search(text, at, at + MAX_COMMENT_CHARS)
            if brace and brace[0] == "}":
                start = brace.end()
                continue
        line = text[max(start, text.rfind("\n", start, at) + 1) : at]
        if not line.startswith("%") and line.rfind(";") <= line.rfind("}"):
            return at
        start = text.find("\n", at, limit)
        if start < 0:
            break
    return None
