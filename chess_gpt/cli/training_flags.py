"""Flags that the commands which train have in common. One that is not given stays None."""

import argparse
import dataclasses
import re
from collections.abc import Callable
from typing import Any

from chess_gpt.cli.arguments import cores, positive_int
from chess_gpt.core.conditions import SPEEDS

AddArgument = Callable[..., object]


def _date(last: bool) -> Callable[[str], int]:
    """A year or a month stands for its first day, or its `last`."""

    def date(text: str) -> int:
        match = re.fullmatch(r"(\d{4})(?:[-./](0?[1-9]|1[0-2])(?:[-./](0?[1-9]|[12]\d|3[01]))?)?", text)
        if not match:
            raise argparse.ArgumentTypeError(f"{text} is not a date such as 2024, 2024-03 or 2024-03-31")
        year, month, day = (int(part) if part else 99 * last for part in match.groups())
        return year * 10_000 + month * 100 + day

    return date


def add_filters(add: AddArgument) -> None:
    """The fields of `Filters`, but for `players` and `engines`."""
    add("--min-elo", type=positive_int, metavar="N", help="the mover's least rating, on Lichess's scale")
    add("--max-elo", type=positive_int, metavar="N")
    add("--speed", dest="speeds", action="append", choices=SPEEDS, help="repeatable")
    add("--min-plies", type=positive_int, metavar="N", help="the least length of a game, in half-moves")
    add("--max-plies", type=positive_int, metavar="N")
    add("--since", type=_date(last=False), metavar="DATE", help="such as 2024 or 2024-03-31")
    add("--until", type=_date(last=True), metavar="DATE")
    add("--opening", help='first moves ("e4 c5"), or part of the ECO or Opening tag ("B2", "Sicilian")')


def add_machine(add: AddArgument) -> None:
    add("--device", choices=["cpu", "cuda", "mps"], help="default: a GPU that works, else the CPU")
    add("--threads", type=cores, metavar="N", help="default: all cores")


def given_fields(args: argparse.Namespace, kind: type) -> dict[str, Any]:
    """The flags that were given and are fields of the dataclass `kind`."""
    values = {field.name: getattr(args, field.name, None) for field in dataclasses.fields(kind)}
    return {name: value for name, value in values.items() if value is not None and value != []}
