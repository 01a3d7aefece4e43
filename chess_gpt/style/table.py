"""`style.json`: everything that a bundle's style can ask for. The twin of `js/style/table.js`."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Literal

from chess_gpt.style.words import words_of

STYLE_FILE = "style.json"
STYLE_FORMAT = 3  # 1 and 2 also have what read a text in their day, which is ignored
_VERBS = {"opening": "play the", "avoid": "avoid the", "player": "play like"}


@dataclass(frozen=True, kw_only=True)
class Attribute:
    """One thing that a style can ask for. The network knows it by its place in `StyleTable.attributes`, plus 1."""

    key: str
    kind: Literal["trait", "opening", "avoid", "player"] = "player"
    label: str = ""  # a player's is made from the key, which is their name
    names: list[str] = field(default_factory=list)  # what an opening or a player is called, as `words_of` gives it
    group: str = ""
    opposite: int = 0
    guidance: float = 1

    @property
    def shown(self) -> str:
        return self.label or f"play like {self.key}"

    @property
    def full_key(self) -> str:
        """What tells it from every other attribute: `queenside`, `opening:NAME`, `avoid:NAME` or `player:NAME`."""
        return self.key if self.kind == "trait" else f"{self.kind}:{self.key}"


@dataclass(frozen=True, kw_only=True)
class StyleTable:
    attributes: list[Attribute]  # the traits come first
    rating_floors: list[list[int]]  # [least rating, attribute], ascending

    def to_json(self) -> bytes:
        defaults = asdict(Attribute(key=""))
        wishes = [{k: v for k, v in asdict(each).items() if v != defaults[k]} for each in self.attributes]
        stored = {"format": STYLE_FORMAT, "wishes": wishes, "rating_floors": self.rating_floors}
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "StyleTable":
        """Raises ValueError if it is of a newer format."""
        fields = json.loads(data)
        if fields["format"] > STYLE_FORMAT:
            raise ValueError(f"its format is {fields['format']}, newer than this chess-gpt reads ({STYLE_FORMAT})")
        return cls(attributes=[Attribute(**each) for each in fields["wishes"]], rating_floors=fields["rating_floors"])

    def attribute(self, number: int) -> Attribute:
        return self.attributes[number - 1]

    def attribute_of_rating(self, rating: int) -> int:
        return [number for floor, number in self.rating_floors if floor <= rating][-1]

    def clash(self, a: int, b: int) -> bool:
        """Whether two attributes cannot both hold."""
        first, second = self.attribute(a), self.attribute(b)
        return a != b and (first.opposite == b or (first.group != "" and first.group == second.group))

    def numbers(self, kind: str) -> dict[str, int]:
        """The number of each attribute of one kind, by key."""
        return {attribute.key: number for number, attribute in enumerate(self.attributes, 1) if attribute.kind == kind}

    @cached_property
    def names(self) -> dict[str, dict[str, int]]:
        """For "opening" and "player", the attribute that each name stands for."""
        return {
            kind: {name: number for number in self.numbers(kind).values() for name in self.attribute(number).names}
            for kind in ("opening", "player")
        }

    @cached_property
    def phrases(self) -> dict[str, int]:
        """The attribute of each key and label, with any of its names, as `words_of` gives them."""
        phrases: dict[str, int] = {}
        for number, each in enumerate(self.attributes, 1):
            names = self.attribute(each.opposite).names if each.kind == "avoid" else each.names
            phrases |= {f"{start} {name}": number for name in names for start in (each.kind, _VERBS[each.kind])}
            phrases |= {" ".join(words_of(text)): number for text in (each.full_key, each.shown)}
        return phrases
