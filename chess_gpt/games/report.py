"""The readers' account of what they kept and what they skipped."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from chess_gpt.core.errors import UserError
from chess_gpt.games.charset import CODE_PAGE

EXAMPLES_PER_REASON = 3


class SkipError(Exception):
    """A game or puzzle that cannot be used: the reason it is counted under, and what was found."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        self.detail = detail


@dataclass
class Report:
    """Counts over any number of files. Puzzles count as games."""

    read: int = 0
    plies: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    guessed: dict[str, str] = field(default_factory=dict)  # A file's first line whose encoding was a guess.

    def skip(self, reason: str, where: str = "", detail: str = "") -> None:
        """Count one skipped game, and remember the first few places for each reason."""
        self.skipped[reason] += 1
        if where and len(self.examples[reason]) < EXAMPLES_PER_REASON:
            self.examples[reason].append(f"{where}: {detail}" if detail else where)

    @contextmanager
    def of_file(self, path: Path) -> Iterator["Report"]:
        """Give a report for one file, add it to this one, and refuse a file with nothing usable."""
        own = Report()
        try:
            yield own
        finally:
            self.read += own.read
            self.plies += own.plies
            self.skipped += own.skipped
            self.guessed |= own.guessed
            for reason, examples in own.examples.items():
                self.examples[reason] = (self.examples[reason] + examples)[:EXAMPLES_PER_REASON]
        if not own.read:
            raise UserError("\n".join([f"{path} has no usable game:", *own.lines()[1:]]))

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
