"""Labelled sentences, and whether they are read as they were meant.

A line is a sentence, a tab and its labels. A label is a trait's key, with `?` if it is only a fair reading; `other`,
for a wish that no attribute stands for; `none`, for a text with no style in it; or `-`. Names are marked in place:
`[+o London]` is an opening to play, `[-o London]` one to avoid and `[=o London]` one that is only mentioned, and so
with `p` for a player and `r` for a rating.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chess_gpt.evaluate.intervals import proportion
from chess_gpt.evaluate.report import Report, table
from chess_gpt.style.parsing import ParsedStyle
from chess_gpt.style.table import StyleTable
from chess_gpt.style.tokens import Tokenizer

TEST_FILE = Path(__file__).with_name("style_test.tsv")  # never fit the reader to it
MARK = re.compile(r"\[([-+=])([opr]) ([^]]+)\]")
OUTCOMES = {
    "main": "Every main wish applied",
    "refused": "Nothing applied",
    "opposite": "The opposite of a wish applied",
    "neighbour": "The next speed or rating applied",
    "added": "Something applied that was not asked for",
    "alarm": "A wish reported that is not there",
    "other": "A wish beyond the attributes: reported",
    "none": "No style: reported",
}
_SCALES = (("bullet", "blitz", "rapid", "classical"), ("beginner", "club", "expert", "grandmaster"))
_NEIGHBOURS = [set(scale[place : place + 2]) for scale in _SCALES for place in range(3)]


class Sentence(NamedTuple):
    marked: str
    labels: tuple[str, ...]

    @property
    def text(self) -> str:
        return MARK.sub(r"\3", self.marked)


def read_sentences(path: Path) -> list[Sentence]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line)
    return [Sentence(marked, tuple(label for label in labels.split() if label != "-")) for marked, labels in rows]


@cache
def held_out(key: str) -> list[str]:
    """Phrasings that the reader is not trained on: of a trait, or "unfamiliar", "openings" or "players"."""
    path = Path(__file__).with_name("style_phrasings.toml")
    phrasings: list[str] = tomllib.loads(path.read_text(encoding="utf-8"))[key]
    return phrasings


def _marked(sentence: Sentence, styles: StyleTable, finder: Tokenizer) -> Iterator[tuple[str, set[int]]]:
    """Each mark's sign and the attributes that it may name: none if the model lacks the name."""
    for sign, letter, name in MARK.findall(sentence.marked):
        found = [
            {"o": each.opening, "p": each.player, "r": each.rating}[letter] for each in finder.encode(name).mentions
        ]
        yield sign, {styles.attribute_of_rating(each) if letter == "r" else each for each in found if each}


def judge(sentence: Sentence, parsed: ParsedStyle, styles: StyleTable, finder: Tokenizer) -> dict[str, bool]:
    """Those of the OUTCOMES that concern the sentence."""
    traits, applied = styles.numbers("trait"), set(parsed.attributes)
    if "none" in sentence.labels:
        return {"none": not applied}
    wishes = [{traits[label]} for label in sentence.labels if label in traits]  # any one of each set will do
    fair = {traits[label[:-1]] for label in sentence.labels if label[:-1] in traits}
    unwanted: set[int] = set()
    beyond = "other" in sentence.labels
    for sign, numbers in _marked(sentence, styles, finder):
        unwanted |= numbers if sign == "-" else set()
        asked = numbers if sign == "+" else {styles.attribute(number).opposite for number in numbers} - {0}
        wishes += [asked] if asked and sign != "=" else []
        beyond |= not asked and sign != "="
    added = applied.difference(fair, *wishes)
    clashes = [
        {styles.attribute(number).key, styles.attribute(wish).key} in _NEIGHBOURS
        for number in added
        for wish in set().union(*wishes)
        if styles.clash(wish, number)
    ]
    outcomes = {"other": bool(parsed.problems)} if beyond else {}
    if wishes:
        outcomes |= {
            "main": all(wish & applied for wish in wishes),
            "refused": not applied,
            "opposite": not all(clashes) or bool(added & unwanted),
            "neighbour": any(clashes),
            "added": bool(added),
            "alarm": bool(applied and parsed.problems) and not beyond,
        }
    return outcomes


def name_finder(styles: StyleTable) -> Tokenizer:
    return Tokenizer(["[UNK]", "[CLS]", "[SEP]"], [], styles.names)


def sentences_report(sentences: Sequence[Sentence], styles: StyleTable, parse: Callable[[str], ParsedStyle]) -> Report:
    """The sentences are not listed, so that nobody fits the reader to them."""
    finder = name_finder(styles)
    verdicts = [judge(sentence, parse(sentence.text), styles, finder) for sentence in sentences]
    results = {name: [verdict[name] for verdict in verdicts if name in verdict] for name in OUTCOMES}
    figures = {name: proportion(sum(each), len(each)) for name, each in results.items()}
    rows = [(OUTCOMES[name], sum(each), len(each), f"{figures[name]:.1%}") for name, each in results.items()]
    lines = table((f"{len(verdicts)} model-written sentences", "Count", "Of", "Share"), rows)
    return Report({"sentences": {**figures, "sentences": len(verdicts)}}, lines)
