"""From a text to the reader's inputs: word pieces, marked where they may name an opening, a player or a rating.

The twin of `js/style/tokens.js`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chess_gpt.style.words import Speller, Word, split_words

Names = Mapping[str, Mapping[str, int]]  # for "opening" and "player", the attribute that each name stands for

LONGEST_NAME = 6  # words
MAX_TOKENS = 256  # twice what prose of the greatest length takes
MARKS = 5  # none, an opening, a player, either, a rating
_RATING = re.compile(r"[1-9][0-9]{2}|[12][0-9]{3}|3[0-5][0-9]{2}")


class Mention(NamedTuple):
    """Words that are a known name or a rating, unless they are meant in another sense, as "short" mostly is."""

    places: range  # among the words
    opening: int = 0  # its attribute
    player: int = 0
    rating: int = 0


class Encoded(NamedTuple):
    words: list[Word]
    mentions: list[Mention]
    tokens: list[int]
    marks: list[int]  # one for each token
    firsts: list[int]  # each word's first token


class Tokenizer:
    def __init__(self, tokens: Sequence[str], common_words: Sequence[str], names: Names) -> None:
        """An entry of `tokens` may have several words, with spaces between, that are all read alike."""
        self._ids = {token: index for index, alike in enumerate(tokens) for token in alike.split()}
        self._names = names
        in_names = [word for kind in ("opening", "player") for name in names[kind] for word in name.split()]
        self._speller = Speller([*common_words, *in_names])

    def pieces(self, word: str) -> list[int]:
        """WordPiece: the longest token that fits, again and again."""
        pieces: list[int] = []
        while word:
            prefix = "##" if pieces else ""
            length = next((length for length in range(len(word), 0, -1) if prefix + word[:length] in self._ids), 0)
            if not length:
                return [self._ids["[UNK]"]]
            pieces.append(self._ids[prefix + word[:length]])
            word = word[length:]
        return pieces

    def _mention(self, words: Sequence[str], first: int) -> Mention | None:
        for end in range(min(first + LONGEST_NAME, len(words)), first, -1):
            name = " ".join(words[first:end])
            opening, player = (
                self._names[kind].get(name) or self._names[kind].get(name.removesuffix("s"), 0)
                for kind in ("opening", "player")
            )
            if opening or player:
                return Mention(range(first, end), opening, player)
        return Mention(range(first, first + 1), rating=int(words[first])) if _RATING.fullmatch(words[first]) else None

    def encode(self, text: str) -> Encoded:
        words, tokens, firsts = [], [self._ids["[CLS]"]], []
        for word in split_words(text):
            spelt = word.text if word.text in self._ids else self._speller.correct(word.text)
            pieces = self.pieces(spelt)
            if len(tokens) + len(pieces) >= MAX_TOKENS:
                break
            words.append(word._replace(text=spelt))
            firsts.append(len(tokens))
            tokens += pieces
        bounds, spellings = [*firsts, len(tokens)], [word.text for word in words]
        mentions, marks, place = [], [0] * (len(tokens) + 1), 0
        while place < len(words):
            if mention := self._mention(spellings, place):
                mentions.append(mention)
                for token in range(bounds[place], bounds[mention.places.stop]):
                    marks[token] = 4 if mention.rating else bool(mention.opening) + 2 * bool(mention.player)
            place = mention.places.stop if mention else place + 1
        return Encoded(words, mentions, [*tokens, self._ids["[SEP]"]], marks, firsts)
