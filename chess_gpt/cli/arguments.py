"""Types for command-line arguments. Every number has a range, so that no flag can overflow what it is passed to."""

import argparse
import codecs
import math
from dataclasses import dataclass

from chess_gpt.core.request import MAX_ELO

MODEL_HELP = "a bundle's folder or zip, or hf:USER/REPO"


@dataclass(frozen=True)
class WholeNumber:
    """It may be written 100000, 100,000 or 100_000."""

    least: int
    most: int

    def __call__(self, text: str) -> int:
        try:
            value = int(text.replace(",", "").replace("_", ""))
        except ValueError:
            value = self.least - 1
        if not self.least <= value <= self.most:
            raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a whole number from {self.least} to {self.most:,}")
        return value


@dataclass(frozen=True)
class Number:
    least: float
    most: float

    def __call__(self, text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not self.least <= value <= self.most:
            raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a number from {self.least:g} to {self.most:,}")
        return value


def _encoding(text: str) -> str:
    try:
        b"\xff".decode(text, "replace")  # which refuses the codecs that are not for text
        return codecs.lookup(text).name
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not an encoding such as cp1250 or cp1251") from None


def add_encoding(parser: argparse.ArgumentParser) -> None:
    """For every command that reads players' names."""
    about = "of text that is not UTF-8 or UTF-16, such as cp1251 for Cyrillic (default: cp1252, Western European)"
    parser.add_argument("--encoding", type=_encoding, metavar="NAME", help=about)


count = WholeNumber(0, 10**9)  # within the 32-bit arrays that counts are compared with
positive_int = WholeNumber(1, count.most)
positive_float = Number(1e-12, 10**9)
share = Number(0, 1)
rating = WholeNumber(1, MAX_ELO)
seed = WholeNumber(0, 2**63 - 1)
port = WholeNumber(0, 65_535)
cores = WholeNumber(1, 1024)  # threads or processes
batch_size = WholeNumber(1, 2**20)  # of anything that is held in memory all at once
