"""The readers' account of what they kept and what they skipped."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from chess_gpt.core.errors import UserError
from chess_gpt.games.charset import CODE_PAGE

EXAMPLES_PER_REASON = 3


class SkipError(Exception):
    """A game or puzzle that cannot be used: the reason it is counted under, and what was found."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        self.detail = detail


class Example(NamedTuple):
    where: str  # such as "club.pgn, game"
    number: int
    detail: str

    def __str__(self) -> str:
        return f"{self.where} {self.number}" + (self.detail and f": {self.detail}")


@dataclass
class Report:
    """Counts over any number of files. Puzzles count as games."""

    read: int = 0
    plies: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[Example]] = field(default_factory=lambda: defaultdict(list))
    guessed: dict[str, str] = field(default_factory=dict)  # A file's first line whose encoding was a guess.

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Report":
        """The inverse of `vars`, after a trip through JSON."""
        report = cls(fields["read"], fields["plies"], Counter(fields["skipped"]), guessed=fields["guessed"])
        report.examples |= {reason: [Example(*each) for each in some] for reason, some in fields["examples"].items()}
        return report

    def skip(self, skip: SkipError, where: str, number: int) -> None:
        """Count one skipped game, and remember the first few places for each reason."""
        self.skipped[skip.reason] += 1
        if len(self.examples[skip.reason]) < EXAMPLES_PER_REASON:
            self.examples[skip.reason].append(Example(where, number, skip.detail))

    def add(self, other: "Report", numbered_after: int = 0) -> None:
        self.read += other.read
        self.plies += other.plies
        self.skipped += other.skipped
        self.guessed |= other.guessed
        for reason, examples in other.examples.items():
            renumbered = [example._replace(number=numbered_after + example.number) for example in examples]
            self.examples[reason] = (self.examples[reason] + renumbered)[:EXAMPLES_PER_REASON]

    def check_usable(self, path: Path, *, puzzles: bool) -> None:
        """Refuse the file that this is the report of, if nothing in it could be read."""
        if self.read:
            return
        if self.skipped:
            raise UserError("\n".join([f"{path} has no usable game:", *self.lines()[1:]]))
        if puzzles:
            raise UserError(f"{path} has a header but no puzzles. Download it again.")
        raise UserError(
            f'{path} is not PGN: it has no tags such as [White "..."] and no moves such as '
            "1. e4. Export the games as PGN."
        )

    @contextmanager
    def of_file(self, path: Path, *, puzzles: bool = False) -> Iterator["Report"]:
        """Give a report for one file, add it to this one, and refuse a file with nothing usable."""
        own = Report()
        try:
            yield own
        finally:
            self.add(own)
        own.check_usable(path, puzzles=puzzles)

    def lines(self) -> list[str]:
        """Return the totals, then each reason with its count and its first few games, then any guesses."""
        lines = [f"{self.read:,} read ({self.plies:,} plies), {self.skipped.total():,} skipped"]
        for reason, count in self.skipped.most_common():
            lines.append(f"  {reason}: {count:,}")
            lines += [f"    {example}" for example in self.examples[reason]]
        for name, line in list(self.guessed.items())[:EXAMPLES_PER_REASON]:
            lines.append(f"{name} has text that is not UTF-8, which was read as {CODE_PAGE}: {quoted(line.strip())}")
        if self.guessed:
            lines.append("If that looks wrong, add --encoding cp1250 (Central European), cp1251 (Cyrillic) or another.")
        return lines


def quoted(text: str, limit: int = 100) -> str:
    """Return a file's text fit for a terminal: short, and with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
