"""The table of attributes for a set of players: the traits, each opening and its avoidance, then the players."""

from collections.abc import Sequence

from chess_gpt.style.openings import OPENINGS
from chess_gpt.style.table import Attribute, StyleTable
from chess_gpt.style.traits import RATING_FLOORS, TRAIT_KEYS, TRAITS
from chess_gpt.style.words import words_of

FIRST_OPENING = len(TRAITS) + 1
FIRST_AVOID = FIRST_OPENING + len(OPENINGS)
FIRST_PLAYER = FIRST_AVOID + len(OPENINGS)
OPENING_GUIDANCE = 2

_LAST_WORDS = ("opening", "defence", "attack", "variation", "game", "gambit", "countergambit", "system")


def _opening_names() -> list[list[str]]:
    """Full names and listed spellings come first; a short form goes to the first opening that has it."""
    names = [
        [" ".join(words_of(name)) for name in (opening.name, *opening.spellings.split(",")) if name]
        for opening in OPENINGS
    ]
    taken = {"kings", "queens", "bishops"}.union(*names)
    for known in names:
        short, _, last = known[0].rpartition(" ")
        if last in _LAST_WORDS:
            forms = [short, *(f"{spelling} {last}" for spelling in known[1:])]
            known += [form for form in forms if form not in taken]
            taken.update(known)
    return names


def trait_number(key: str) -> int:
    return TRAIT_KEYS.index(key) + 1


def make_table(players: Sequence[Attribute]) -> StyleTable:
    traits = [
        Attribute(
            key=trait.key,
            kind="trait",
            label=trait.label,
            group=trait.group,
            opposite=trait_number(trait.opposite) if trait.opposite else 0,
            guidance=trait.guidance,
        )
        for trait in TRAITS
    ]
    openings = [
        Attribute(
            key=opening.name,
            kind="opening",
            label=f"play the {opening.name}",
            names=names,
            opposite=FIRST_AVOID + index,
            guidance=OPENING_GUIDANCE,
        )
        for index, (opening, names) in enumerate(zip(OPENINGS, _opening_names(), strict=True))
    ]
    avoided = [
        Attribute(key=opening.name, kind="avoid", label=f"avoid the {opening.name}", opposite=number, guidance=2)
        for number, opening in enumerate(OPENINGS, FIRST_OPENING)
    ]
    return StyleTable(
        attributes=[*traits, *openings, *avoided, *players],
        rating_floors=[[floor, trait_number(key)] for key, floor in RATING_FLOORS.items()],
    )
