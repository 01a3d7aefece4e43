"""The reader, which says what each word of a text asks for. The twin of `js/style/reader.js`."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime

from chess_gpt.style.tokens import Mention, Names, Tokenizer
from chess_gpt.style.words import Word

READER_FOLDER = Path(__file__).with_name("model")
GRAPH_FILE, VOCABULARY_FILE = "reader.onnx", "reader.json"
READER_FILES = {name: READER_FOLDER / name for name in (GRAPH_FILE, VOCABULARY_FILE)}
OTHER, ANY = "other", "any"  # besides the traits: a wish that no attribute stands for, and a wish of any kind
ROLES = ("none", "opening", "avoid", "player", "unwanted_player", "rating")


class Reading(NamedTuple):
    words: list[Word]
    mentions: list[Mention]
    wishes: dict[str, list[float]]  # for each trait's key, OTHER and ANY: the probability that each word asks for it
    roles: list[str]  # of each word, one of ROLES


@cache
def _load(folder: Path) -> tuple[onnxruntime.InferenceSession, dict[str, Any]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"])
    return session, json.loads((folder / VOCABULARY_FILE).read_bytes())


class Reader:
    def __init__(self, names: Names, folder: Path = READER_FOLDER) -> None:
        self._session, vocabulary = _load(folder)
        self._wishes: list[str] = vocabulary["wishes"]
        self._tokenizer = Tokenizer(vocabulary["tokens"], vocabulary["words"], names)

    def __call__(self, text: str) -> Reading:
        words, mentions, tokens, marks, firsts = self._tokenizer.encode(text)
        inputs = {"tokens": np.array([tokens], np.int32), "marks": np.array([marks], np.int32)}
        wishes, roles = (output[0, firsts] for output in self._session.run(["wishes", "roles"], inputs))
        by_key = dict(zip(self._wishes, wishes.T.tolist(), strict=True))
        return Reading(words, mentions, by_key, [ROLES[role] for role in roles.argmax(axis=1)])
