"""What the reader is trained on: sentences joined together, with other names in them and typing errors."""

import re
from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from chess_gpt.evaluate.style_sentences import MARK, Sentence
from chess_gpt.style.reader import ANY, OTHER, ROLES
from chess_gpt.style.table import StyleTable
from chess_gpt.style.tokens import Tokenizer
from train.style.reader.network import WISHES
from train.style.reader.patterns import expand, patterned

MOST_PARTS = 4
PATTERNED = 0.36  # the share of sentences that come from patterns
FAIR_READING = 0.55  # the target for a label with a question mark
UNKNOWN = -100  # a role that is not trained
_JOINERS = [
    *[". ", ", "] * 4,
    *[" and ", ", and "] * 2,
    "; ",
    " but ",
    ", then ",
    " ",
    " - ",
    ": ",
    ". Also ",
    "\n",
    " & ",
]
_ROLE_OF_MARK = {"+o": "opening", "-o": "avoid", "+p": "player", "-p": "unwanted_player", "+r": "rating"}
_RATINGS = {"beginner", "club", "expert", "grandmaster"}


class Example(NamedTuple):
    tokens: list[int]
    marks: list[int]
    parts: list[int]  # for the first token of each word, which of the joined sentences it is in; -1 for other tokens
    roles: list[int]  # for each token
    wishes: list[list[float]]  # (MOST_PARTS, WISHES)


def _mistyped(word: str, rng: Random) -> str:
    place, letter = rng.randrange(1, len(word)), rng.choice("aeiostnrlc")
    start, here, rest = word[:place], word[place], word[place + 1 :]
    return start + rng.choice([rest, here * 2 + rest, rest[:1] + here + rest[1:], letter + rest])


def _targets(sentence: Sentence) -> list[float]:
    targets = {label.rstrip("?"): FAIR_READING if label.endswith("?") else 1.0 for label in sentence.labels}
    targets.pop("none", None)
    targets[ANY] = max([0, *targets.values(), *(sign != "=" for sign, _, _ in MARK.findall(sentence.marked))])
    return [float(targets.get(wish, 0)) for wish in WISHES]


class Examples:
    def __init__(self, written: Sequence[Sentence], table: StyleTable, tokenizer: Tokenizer, rng: Random) -> None:
        self._written, self._table, self._tokenizer, self._rng = written, table, tokenizer, rng
        self._traits = table.numbers("trait")
        self._names = {kind[0]: list(names) for kind, names in table.names.items()}
        self._unread: list[Sentence] = []

    def _next_sentence(self) -> Sentence:
        if self._rng.random() < PATTERNED:
            return patterned(self._rng)
        self._unread = self._unread or self._rng.sample(self._written, len(self._written))
        return self._unread.pop()

    def _agree(self, sentences: Sequence[Sentence]) -> bool:
        traits = [self._traits.get(label) for sentence in sentences for label in sentence.labels]
        return not any(a and b and self._table.clash(a, b) for a, b in combinations(traits, 2))

    def _renamed(self, letter: str, name: str, labels: Sequence[str]) -> str:
        """Often another name, which may be one that no model knows."""
        rng, stand_in = self._rng, name == "X"
        if letter == "r":
            return (
                name
                if name != "1" and (_RATINGS & set(labels) or not name.isdigit())
                else str(rng.randrange(40, 300) * 10)
            )
        if not stand_in and (rng.random() < 0.5 or re.fullmatch(r"(1\.* ?)?N?[a-h][1-8]", name)):
            return name
        if letter == "p" and rng.random() < 0.08:  # a surname that nobody has, which may begin as any word does
            return rng.choice(rng.choice(self._written).text.split())[:5] + rng.choice(self._names["p"])[-4:]
        if rng.random() < 0.12:
            return expand("@unknown_openings" if letter == "o" else "@unknown_players", rng)
        return rng.choice(self._names[letter]) if letter == "o" or rng.random() < 0.6 else expand("@famous", rng)

    def draw(self) -> Example:
        rng = self._rng
        count = rng.choices(range(1, MOST_PARTS + 1), (52, 33, 11, 4))[0]
        while not self._agree(sentences := [self._next_sentence() for _ in range(count)]):
            pass
        slips = rng.choice((0, 0, 0, 0.04, 0.15))
        text = ""
        owners: list[tuple[int, int]] = []  # of each character: its sentence and its role
        for index, sentence in enumerate(sentences):
            marked = re.sub(r"(\[.o )(the |an? )", r"\2\1", sentence.marked, flags=re.IGNORECASE)
            last = index == count - 1
            marked = marked.rstrip(".") + ("." * (rng.random() < 0.3) if last else rng.choice(_JOINERS))
            bare = rng.random() < 0.08
            plain = UNKNOWN if OTHER in sentence.labels else 0  # the wish may be an unmarked name
            pieces = MARK.split(marked)
            for start in range(0, len(pieces), 4):
                between = re.sub("[,;:]", "", pieces[start]) if bare else pieces[start]
                spans = [(between, plain)]
                if mark := pieces[start + 1 : start + 4]:
                    role = ROLES.index(_ROLE_OF_MARK.get(mark[0] + mark[1], "none"))
                    spans.append((self._renamed(mark[1], mark[2], sentence.labels), role))
                for span, role in spans:
                    typed = re.sub(r"[a-z]{4,}", lambda w: _mistyped(w[0], rng) if rng.random() < slips else w[0], span)
                    text += typed
                    owners += [(index, role)] * len(typed)
        words, mentions, tokens, marks, firsts = self._tokenizer.encode(text)
        parts, roles = [-1] * len(tokens), [UNKNOWN] * len(tokens)
        known = {place for mention in mentions for place in mention.places}
        for place, (word, first) in enumerate(zip(words, firsts, strict=True)):
            parts[first], role = owners[word.start]
            roles[first] = 0 if role == UNKNOWN and place in known else role
        wishes = [_targets(sentence) for sentence in sentences] + [[0.0] * len(WISHES)] * (MOST_PARTS - count)
        return Example(tokens, marks, parts, roles, wishes)
