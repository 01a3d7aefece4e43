"""Reads the main line of a game's move text, with the evals and clocks in its comments."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from chess_gpt.core.score import MATE, MAX_CP
from chess_gpt.games.report import SkipError, quoted

MAX_PLIES = 2_000
MAX_COMMENT_CHARS = 100_000
MAX_NESTING = 100

RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "1/2": "1/2-1/2", "*": None}

_SAN = r"((?:[NBRQK][a-h]?[1-8]?x?|[a-h]x)?[a-h][1-8](?:=[NBRQ])?|O-O(?:-O)?)[+#]?[?!]{0,2}"
_NUMBERS = [f"{ply // 2 + 1}{'...' if ply % 2 else '.'}" for ply in range(MAX_PLIES)]
# Text as Lichess, Chess.com and most databases write it takes one match a ply. The last group
# takes whatever is left, and unless that is the result the text goes to the general reader.
_PLAIN_PLY = re.compile(
    r"\s*(?:(?:\A1|[2-9]|\d\d+|1\.\.)\.+\s*)?"
    rf"{_SAN}(?=\s|\Z)"
    r"(?:\s\{\s?(?:\[%eval ([-#.\d]{1,12})\]\s?)?(?:\[%clk\s([:.\d]{1,16})\]\s?)?\})?"
    r"|(.+)",
    re.DOTALL,
)
_TYPOGRAPHY = str.maketrans(
    dict(zip("♔♕♖♗♘♚♛♜♝♞×‐‑–—−", "KQRBNKQRBNx-----", strict=True))
    | dict.fromkeys("♙♟\ufe0f", "")
    | dict.fromkeys("\ufeff\u200b\x1a\0", " ")
    | {"…": "...", "½": "1/2", "˝": "1/2"}  # One byte is ½ in Windows-1252 and ˝ in Windows-1250.
)
_TOKEN = re.compile(
    r"""(?P<brace>\{)
    |;(?P<remark>.*)
    |(?P<open>\()
    |(?P<close>\))
    |(?P<castle>[O0o]-?[O0o](?:-?[O0o])?(?!\w))
    |(?P<result>1\ ?[-:]\ ?0|0\ ?[-:]\ ?1|1/2(?:\ ?[-:]\ ?1/2)?|0\.5-0\.5|\*)(?!\w)
    |(?P<number>\d+)\ ?(?P<dots>\.*)
    |(?P<move>[NBRQKPnrqk]?[a-h]?[1-8]?[-x:]?[a-h][1-8])
        (?:[=/(]?(?P<promotion>[NBRQnbrq])\)?)?(?:e\.?p\.?|N)?(?!\w)
    |(?P<null>(?<![-+=/])--(?![-+=/])|Z0|@@@@)
    |^%.*|\$\d+|\[%[^][]*\]|(?:e\.p\.|(?:ep|N|TN|D|RR|mate)(?!\w))
    |(?P<word>[^\W\d_][^\s{}();]*|\})""",
    re.VERBOSE | re.MULTILINE,
)
_GAME_START = re.compile(r"\s*(?:[a-h][34]|N[acfh]3|[a-h]2-?[a-h][34]|N?[bg]1-?[acfh]3)(?!\w)")
_NOT_MOVES = re.compile(r"\s*(?:(?:\{[^}]*\}|[;%].*)\s*)*")
_BRACE = re.compile("[{}]")
_EVAL = re.compile(r"\[%eval\s+(#?[-+]?[.\d]{1,12})")
_CLOCK = re.compile(r"\[%clk\s+([:.\d]{1,16})")


@dataclass
class MainLine:
    """One game's moves as written, not yet checked against the rules."""

    sans: list[str] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)  # White's; NaN where absent.
    clocks: list[float] = field(default_factory=list)
    result: str | None = None
    fault: SkipError | None = None


def holds_no_game(text: str) -> bool:
    """Whether the text is only space and comments."""
    match = _NOT_MOVES.match(text)
    return match is not None and match.end() == len(text)


def read_main_lines(text: str, *, after_tags: bool) -> Iterator[MainLine]:
    """Yield the game that follows the tags, if there were any, then each game that has none.

    Prose before and between games is passed over.
    """
    if after_tags and (line := _read_clocked(text) or _read_plain(text)):
        yield line
        return
    tokens = _tokens(text.translate(_TYPOGRAPHY))
    yield from _Reader(after_tags).read(tokens)


def _read_clocked(text: str) -> MainLine | None:
    """Nine in ten games of Lichess's months are six words a ply, `1. e4 { [%clk 0:03:00] }`, which need no search."""
    if not text.startswith(" { [%clk ", text.find(" {")):
        return None
    *words, result = text.strip().split(" ")
    plies = len(words) // 6
    if result not in RESULTS or words[::6] != _NUMBERS[:plies]:
        return None
    if any(words[at::6] != [word] * plies for at, word in ((2, "{"), (3, "[%clk"), (5, "}"))):
        return None
    try:
        sans, clocks = list(map(_bare_san, words[1::6])), list(map(_closed_clock, words[4::6]))
    except ValueError:
        return None
    return MainLine(sans, [math.nan] * plies, clocks, RESULTS[result])


@lru_cache(maxsize=1 << 15)
def _bare_san(word: str) -> str:
    if found := re.fullmatch(_SAN, word):
        return found[1]
    raise ValueError(word)


@lru_cache(maxsize=1 << 15)
def _closed_clock(word: str) -> float:
    if found := re.fullmatch(r"([:.\d]{1,16})\]", word):
        return _seconds(found[1])
    raise ValueError(word)


def _read_plain(text: str) -> MainLine | None:
    plies = _PLAIN_PLY.findall(text.strip())
    result = plies.pop()[3].strip() if plies and plies[-1][3] else "*"
    if result not in RESULTS or not 0 < len(plies) <= MAX_PLIES:
        return None
    sans, scores, clocks, _ = zip(*plies, strict=True)
    return MainLine(list(sans), list(map(_score, scores)), list(map(_seconds, clocks)), RESULTS[result])


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    """Yield kinds and values. Signs such as `+=` and `±` match nothing, and so drop out."""
    # The standard has no comments within comments, but people type them.
    nested = text.count("{") == text.count("}")
    at = 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        if token["brace"]:
            kind, at = _comment_end(text, at, nested)
            yield kind, text[token.end() : at]
        elif token["number"]:
            first = token["number"] == "1" and len(token["dots"]) < 2
            if first and _GAME_START.match(text, at):
                yield "first", ""
        elif token["castle"]:
            yield "move", "O-O" if len(token["castle"].replace("-", "")) == 2 else "O-O-O"
        elif move := token["move"]:
            move = move.replace("-", "").replace(":", "x").removeprefix("P")
            promotion = f"={token['promotion'].upper()}" if token["promotion"] else ""
            if move[-1] not in "18":  # Then the N marks a novelty.
                promotion = ""
            # No pawn's step is written cc3 or bb4, though the rules' parsers would take it for one.
            kind = "word" if re.fullmatch(r"([ac-h])\1\d", move) else "move"
            yield kind, (move.capitalize() if move.startswith(("n", "r", "q", "k", "bb")) else move) + promotion
        elif token.lastgroup:
            yield token.lastgroup, token[token.lastgroup]


def _comment_end(text: str, start: int, nested: bool) -> tuple[str, int]:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += -1 if brace[0] == "}" else nested
        if depth > MAX_NESTING:
            return "deep", len(text)
        if depth == 0:
            return "long" if brace.start() - start > MAX_COMMENT_CHARS else "remark", brace.end()
    return "unclosed", len(text)


def parse_result(text: str) -> str | None:
    """Return a result in its standard spelling, or None for an unfinished game."""
    text = text.translate(_TYPOGRAPHY).replace(" ", "").replace(":", "-").replace("0.5", "1/2")
    return RESULTS.get(text)


_FAULTS = {
    "null": ("null move", ""),
    "long": ("comment too long", f"the limit is {MAX_COMMENT_CHARS:,} characters"),
    "deep": ("nested too deeply", f"the limit is {MAX_NESTING} levels"),
    "unclosed": ("unclosed comment", "a { has no }"),
}


class _Reader:
    """Follows tokens through side lines and from one game into the next."""

    def __init__(self, after_tags: bool) -> None:
        self.line = MainLine() if after_tags else None
        self.depth = 0

    def read(self, tokens: Iterator[tuple[str, str]]) -> Iterator[MainLine]:
        for kind, value in tokens:
            if kind == "first" and self.depth == 0:
                if self.line and self.line.sans:
                    yield self.line
                    self.line = None
                self.line = self.line or MainLine()
            elif self.line is None:
                continue
            elif kind == "result" and self.depth == 0:
                self.line.result = parse_result(value)
                yield self.line
                self.line = None
            else:
                self._take(self.line, kind, value)
                if self.depth > MAX_NESTING or len(self.line.sans) > MAX_PLIES:
                    break
        if self.line is not None:
            if self.depth:
                self.line.fault = self.line.fault or SkipError("unclosed side line", "a ( has no )")
            yield self.line

    def _take(self, line: MainLine, kind: str, value: str) -> None:
        fault = None
        if kind == "open":
            self.depth += 1
            fault = _FAULTS["deep"] if self.depth > MAX_NESTING else None
        elif kind == "close":
            self.depth = max(0, self.depth - 1)
        elif self.depth and kind not in ("long", "deep", "unclosed"):
            return
        elif kind == "move":
            line.sans.append(value)
            line.scores.append(math.nan)
            line.clocks.append(math.nan)
            if len(line.sans) > MAX_PLIES:
                fault = "game too long", f"the limit is {MAX_PLIES:,} plies"
        elif kind == "remark" and line.sans:
            if found := _EVAL.search(value):
                line.scores[-1] = _score(found[1])
            if found := _CLOCK.search(value):
                line.clocks[-1] = _seconds(found[1])
        elif kind == "word":
            fault = "unreadable move", f"{quoted(value)} is not a move in English notation"
        else:
            fault = _FAULTS.get(kind)
        if fault and line.fault is None:
            line.fault = SkipError(*fault)


@lru_cache(maxsize=1 << 15)
def _score(text: str) -> float:
    try:
        if text.startswith("#"):
            moves = float(text[1:])
            return math.copysign(MATE - min(abs(moves), 1000), moves)
        return max(-MAX_CP, min(MAX_CP, round(float(text) * 100)))
    except ValueError:
        return math.nan


@lru_cache(maxsize=1 << 15)
def _seconds(text: str) -> float:
    try:
        return sum(float(part) * 60.0**i for i, part in enumerate(reversed(text.split(":"))))
    except ValueError:
        return math.nan
