"""Labelled sentences made from `patterns.toml`, which puts every wish through every way of wanting and refusing it."""

import re
import tomllib
from pathlib import Path
from random import Random

from chess_gpt.evaluate.style_sentences import Sentence
from chess_gpt.style.traits import TRAITS

SOURCE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_OPPOSITES = {trait.key: trait.opposite for trait in TRAITS} | {"other": "other"}
_GAP = re.compile(r"<([-+=?~])(\w+)>")
_ENDINGS = {
    "does": (
        (r"^be$", "is"),
        (r"^have$", "has"),
        (r"([^aeiou])y$", r"\1ies"),
        (r"(s|sh|ch|x|o)$", r"\1es"),
        ("$", "s"),
    ),
    "doing": (
        (r"^(be|see)$", r"\1ing"),
        ("e$", "ing"),
        (r"^([^aeiou]+[aeiou])([bdgmnpt])$", r"\1\2\2ing"),
        ("$", "ing"),
    ),
}
_PRONOUNS = {
    "does": {"your": "his", "yourself": "himself", "you": "he"},
    "mine": {"your": "my", "my": "your", "me": "you", "you": "I", "mine": "yours", "yourself": "myself"},
}


def expand(pattern: str, rng: Random) -> str:
    """Choose once from each {a|b}, and from the list of each @name."""
    while "@" in pattern or "{" in pattern:
        pattern = re.sub(r"\{([^{}]*)\}", lambda choices: rng.choice(choices[1].split("|")), pattern)
        pattern = re.sub(r"@(\w+)", lambda name: "{" + SOURCE["lists"][name[1]] + "}", pattern)
    return " ".join(pattern.split())


def _phrase(wish: str, form: str, rng: Random) -> str:
    phrase = expand(rng.choice(SOURCE["wishes"][wish].get(form) or SOURCE["wishes"][wish]["do"]), rng)
    verb, *rest = phrase.split()
    for ending, changed in _ENDINGS.get(form, ()):
        if re.search(ending, verb):
            verb = re.sub(ending, changed, verb)
            break
    return " ".join([verb, *(_PRONOUNS.get(form, {}).get(word, word) for word in rest)])


def patterned(rng: Random) -> Sentence:
    labels: list[str] = []

    def fill(gap: re.Match[str]) -> str:
        sign, form = gap.groups()
        listed = form if form in ("noun", "adjective", "whole") else "do"
        wishes = {key: wish for key, wish in SOURCE["wishes"].items() if listed in wish}
        if sign in "-~":
            wishes = {key: wish for key, wish in wishes.items() if _OPPOSITES.get(key, key)}
        wish = rng.choices(list(wishes), [each.get("weight", 1) for each in wishes.values()])[0]
        if sign == "~" and labels and _OPPOSITES.get(labels[-1]) in wishes:
            wish = _OPPOSITES[labels[-1]] or wish
        if wish in _OPPOSITES and sign != "=":
            labels.append({"+": wish, "?": f"{wish}?"}.get(sign) or str(_OPPOSITES[wish]))
        return _phrase(wish, form, rng).replace("[*", "[" + {"?": "+", "~": "-"}.get(sign, sign))

    frames = rng.choices(SOURCE["frames"], [each["weight"] for each in SOURCE["frames"]])[0]
    marked = _GAP.sub(fill, expand(rng.choice(frames["patterns"]), rng))
    return Sentence(marked, (*labels, *frames.get("labels", ())))
