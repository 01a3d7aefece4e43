"""From a style's text to its attributes. The twin of `js/style/parsing.js`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from chess_gpt.style.reader import ANY, OTHER, Reading
from chess_gpt.style.table import StyleTable
from chess_gpt.style.traits import MAX_ATTRIBUTES
from chess_gpt.style.words import words_of

MAX_STYLE_CHARACTERS = 500
MIN_TRAIT = 0.3  # the probability at which a trait is applied: a chip too many is seen, and one too few is not
MIN_WISH = 0.5  # and at which a wish is reported as beyond the attributes
MIN_STYLE = 0.9  # and at which a text is taken to hold some wish; below it, no trait is applied
MIN_LIKENESS = 0.5  # of a name that is offered in place of an unknown one
_BETWEEN_CLAUSES = frozenset([*",;:.!?()-–—&", "...", "and", "but", "then"])


@dataclass(frozen=True, kw_only=True)
class ParsedStyle:
    attributes: tuple[int, ...] = ()
    strength: float = 1  # the guidance to play with
    understood: tuple[str, ...] = ()  # each attribute in words
    problems: tuple[str, ...] = ()  # a sentence for each wish that has no effect


NO_STYLE = ParsedStyle()


class _Wish(NamedTuple):
    probability: float
    place: int  # among the words
    attribute: int


def style_of(numbers: Iterable[int], table: StyleTable, problems: Sequence[str] = ()) -> ParsedStyle:
    """Of two attributes that cannot both hold, the later is kept."""
    attributes: list[int] = []
    said = list(problems)
    for number in dict.fromkeys(numbers):
        for earlier in [other for other in attributes if table.clash(other, number)]:
            said.append(f'"{table.attribute(earlier).shown}" gives way to "{table.attribute(number).shown}".')
            attributes.remove(earlier)
        attributes.append(number)
    for number in attributes[MAX_ATTRIBUTES:]:
        said.append(f'"{table.attribute(number).shown}" is left out: a style has at most {MAX_ATTRIBUTES} parts.')
    kept = [table.attribute(number) for number in attributes[:MAX_ATTRIBUTES]]
    return ParsedStyle(
        attributes=tuple(attributes[:MAX_ATTRIBUTES]),
        strength=max((attribute.guidance for attribute in kept), default=1),
        understood=tuple(attribute.shown for attribute in kept),
        problems=tuple(dict.fromkeys(said)),
    )


def listed_style(text: str, table: StyleTable) -> ParsedStyle | None:
    """The style of a text that is only attributes' keys or labels with commas between, and so needs no reader."""
    phrases = [" ".join(words) for part in re.split("[,;\n]", text) if (words := words_of(part))]
    numbers = [table.phrases.get(phrase, 0) for phrase in phrases]
    return style_of(numbers, table) if numbers and all(numbers) else None


def _likeness(a: str, b: str) -> float:
    """The share of letter pairs that two names have in common."""
    first, second = ({f" {name} "[i : i + 2] for i in range(len(name) + 1)} for name in (a, b))
    return 2 * len(first & second) / (len(first) + len(second))


def _unknown_name(typed: str, kind: str, table: StyleTable) -> str:
    name = " ".join(words_of(typed))
    known = [(_likeness(name, other), number) for other, number in table.names[kind].items()]
    likeness, number = max(known, key=lambda pair: pair[0], default=(0, 0))
    hint = f" Did you mean {table.attribute(number).key}?" if likeness >= MIN_LIKENESS else ""
    return f'This model knows no {kind} called "{typed}".{hint}'


def _quote(text: str, reading: Reading, places: Sequence[int]) -> str:
    return text[reading.words[places[0]].start : reading.words[places[-1]].end]


def _named(text: str, reading: Reading, table: StyleTable) -> tuple[list[_Wish], list[str]]:
    """The openings, players and ratings that the reader takes to be wishes, and a message for each that is not met."""
    wishes, problems = [], []
    for role, run in groupby(range(len(reading.words)), reading.roles.__getitem__):
        places, kind = list(run), "opening" if role in ("opening", "avoid") else role.removeprefix("unwanted_")
        if role == "none":
            continue
        touched = [each for each in reading.mentions if getattr(each, kind) and set(each.places) & set(places)]
        if not touched and kind != "rating":
            problems.append(_unknown_name(_quote(text, reading, places), kind, table))
        for mention in (each for each in touched if each.places[0] in places):
            number = table.attribute_of_rating(mention.rating) if kind == "rating" else getattr(mention, kind)
            attribute = table.attribute(number)
            if role == "unwanted_player":
                problems.append(f'There is no opposite of "{attribute.shown}".')
            else:
                wishes.append(_Wish(1, mention.places[0], attribute.opposite if role == "avoid" else number))
    return wishes, problems


def _unmet(text: str, reading: Reading, least: float, names_reported: bool) -> list[str]:
    """A message for each clause with a wish that no attribute stands for, unless its name has had one."""
    runs = groupby(range(len(reading.words)), lambda place: reading.words[place].text in _BETWEEN_CLAUSES)
    clauses = [list(run) for between, run in runs if not between]
    if names_reported:
        clauses = [places for places in clauses if all(reading.roles[place] == "none" for place in places)]
    unmet = [places for places in clauses if max(reading.wishes[OTHER][place] for place in places) >= least]
    return [f'"{_quote(text, reading, places)}" is not something that a style can ask for.' for places in unmet]


def read_style(text: str, reading: Reading, table: StyleTable) -> ParsedStyle:
    """Of two attributes that cannot both hold, the one that the reader is surer of is kept."""
    peaks = {key: max(each, default=0) for key, each in reading.wishes.items()}
    named, problems = _named(text, reading, table)
    least_trait, least_other = MIN_TRAIT, MIN_WISH
    has_wish = peaks[ANY] >= MIN_STYLE
    if has_wish and not named and not problems:  # the likeliest wish is then better than none
        best = max(peak for key, peak in peaks.items() if key != ANY)
        least_trait, least_other = min(best, least_trait), min(best, least_other)
    traits = [
        _Wish(peaks[key], reading.wishes[key].index(peaks[key]), number)
        for key, number in table.numbers("trait").items()
        if has_wish and peaks[key] >= least_trait
    ]
    kept: list[_Wish] = []
    for wish in sorted([*named, *traits], reverse=True):
        if not any(table.clash(wish.attribute, other.attribute) for other in kept):
            kept.append(wish)
    problems += _unmet(text, reading, least_other, bool(problems))
    if not kept and not problems:
        problems = [f'"{text.strip()}" asks for no style.']
    return style_of((wish.attribute for wish in sorted(kept, key=lambda wish: wish.place)), table, problems)
