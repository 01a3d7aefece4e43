"""A text's words, in the one spelling that names and the reader's vocabulary have. The twin of `js/style/words.js`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

SHORTEST_CORRECTED = 5  # letters; a shorter word is one slip away from too many others

_WORD = re.compile(
    r"[0-9]{3,4}(?![0-9])"  # the number in "1500elo"
    r"|[^\W_](?:[^\W_]|[\u0300-\u036f'‘’`])*"
    r"|[^\s_-]|\n|(?<= )-(?= )"  # a mark, but not a hyphen
)


class Word(NamedTuple):
    """A word or a mark, and where it was typed."""

    text: str
    start: int
    end: int


def _fold(text: str) -> str:
    plain = re.sub(r"[\u0300-\u036f\ufe0f'‘’`]", "", unicodedata.normalize("NFKD", text).lower())
    return re.sub("[👎🚫❌⛔🤮]", " no ", plain).replace("defense", "defence")


def words_of(text: str) -> list[str]:
    """Lower case, with no accents, apostrophes or punctuation: "Réti's" is "retis"."""
    return re.findall(r"[^\W_]+", _fold(text))


def split_words(text: str) -> list[Word]:
    words = (Word(_fold(found[0]).replace("\n", ".").strip(), *found.span()) for found in _WORD.finditer(text))
    return [word for word in words if word.text]


def _slips(word: str) -> list[str]:
    """Two words share one of these if a letter after the first was added, dropped, changed or moved."""
    return [word, *(word[:place] + word[place + 1 :] for place in range(1, len(word)))]


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        """Where a slip could be of several `words`, the first is taken."""
        self._words = dict.fromkeys(words)
        self._meant = {slip: word for word in reversed(self._words) for slip in _slips(word)}

    def correct(self, word: str) -> str:
        if len(word) < SHORTEST_CORRECTED or word in self._words or not re.fullmatch("[a-z]+", word):
            return word
        return next((self._meant[slip] for slip in _slips(word) if slip in self._meant), word)
