"""A bundle's style: parsing a text as attributes, and the network inputs that they make."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.bundle.manifest import Manifest, check_file
from chess_gpt.core.errors import UserError
from chess_gpt.style.openings import opening_sides
from chess_gpt.style.parsing import MAX_STYLE_CHARACTERS, ParsedStyle, listed_style, read_style, style_of
from chess_gpt.style.reader import Reader
from chess_gpt.style.table import STYLE_FILE, STYLE_FORMAT, StyleTable
from chess_gpt.style.traits import MAX_ATTRIBUTES, STYLE_INPUT_NAMES

# Offered in the page, if the model understands all of the text.
EXAMPLES = (
    "Castle queenside and storm the king",
    "Play like Tal",
    "Trade queens early",
    "Attack and sacrifice",
    "Play solidly, like Petrosian",
    "Bring the queen out early",
    "Never castle",
    "Play the Sicilian and the London",
)


def describe_style(table: StyleTable) -> dict[str, Any]:
    """`Manifest.style`. The examples are read now, so that the page plays them without the reader."""
    reader = Reader(table.names)
    styles = {text: read_style(text, reader(text), table) for text in EXAMPLES}
    examples = [
        {"text": text, "wishes": list(parsed.attributes), "strength": parsed.strength, "understood": parsed.understood}
        for text, parsed in styles.items()
        if not parsed.problems
    ]
    return {"format": STYLE_FORMAT, "players": len(table.numbers("player")), "examples": examples}


def parse_style_table(path: Path) -> StyleTable:
    try:
        return StyleTable.from_json(path.read_bytes())
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} cannot be read: {error}. Upgrade chess-gpt, or make it again.") from error


def read_style_table(folder: Path, manifest: Manifest) -> StyleTable:
    if manifest.style is None:
        raise UserError(
            f"The model {manifest.name} cannot take a style. Teach it with: chess-gpt finish {folder} --only styles"
        )
    return parse_style_table(check_file(folder, manifest, STYLE_FILE))


class Styles:
    """Reads texts for one bundle, and remembers the latest."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        self.read = lru_cache(maxsize=256)(self._read)

    @cached_property
    def table(self) -> StyleTable:
        return read_style_table(self._folder, self._manifest)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.table.names)

    def parse(self, text: str) -> ParsedStyle:
        """As `read`, but a text of which nothing is understood is no error."""
        table = self.table
        if len(text) > MAX_STYLE_CHARACTERS:
            raise UserError(
                f"A style may have at most {MAX_STYLE_CHARACTERS} characters, not {len(text):,}. Shorten it."
            )
        for example in (self._manifest.style or {}).get("examples", ()):
            if example["text"].lower() == text.strip().lower():
                return style_of(example["wishes"], table)
        return listed_style(text, table) or read_style(text, self._reader(text), table)

    def for_other_side(self, text: str | None, color: chess.Color) -> list[str]:
        """A message for each opening that the style names, if every one of them is the other side's to choose."""
        asked = [self.table.attribute(number) for number in self.read(text).attributes] if text else []
        names = [attribute.key for attribute in asked if attribute.kind == "opening"]
        own, other = ("White", "Black") if color else ("Black", "White")
        if any(opening_sides().get(name) != other[0].lower() for name in names):
            return []
        return [f"The {name} is {other}'s choice. With {own}, the bot can only allow it." for name in names]

    def _read(self, text: str) -> ParsedStyle:
        parsed = self.parse(text)
        if not parsed.attributes:
            raise UserError(f'{" ".join(parsed.problems)} Try something like "{EXAMPLES[0]}".')
        return parsed


def style_inputs(styles: Sequence[ParsedStyle], guided: Sequence[bool]) -> dict[str, NDArray[Any]]:
    attributes = [(*parsed.attributes, *[0] * MAX_ATTRIBUTES)[:MAX_ATTRIBUTES] for parsed in styles]
    strengths = [parsed.strength if guide else 1 for parsed, guide in zip(styles, guided, strict=True)]
    return dict(zip(STYLE_INPUT_NAMES, (np.array(attributes, np.int32), np.array(strengths, np.float32)), strict=True))
