"""Which names in game files are one player, and what a person might call that player."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from chess_gpt.style.words import words_of

MIN_GAMES = 150  # with fewer, the style layers learn the games rather than the player
MAX_PLAYERS = 320


@dataclass
class Player:
    name: str  # as shown
    spellings: list[str] = field(default_factory=list)  # as in the files
    games: int = 0
    names: list[str] = field(default_factory=list)  # what they answer to, as `words_of` gives it


def _plain(text: str) -> str:
    return " ".join(words_of(text))


def _parts(spelling: str) -> tuple[str, str | None]:
    """The surname and the given names; an account's name, or one without a comma, is all surname."""
    surname, comma, given = spelling.partition(",")
    return (_plain(surname), _plain(given)) if comma else (spelling.strip().casefold(), None)


def _abbreviates(short: str, full: str) -> bool:
    """Whether "mi" or "ph" can stand for "michael" or "peter heine". A number only tells namesakes apart."""
    short = re.sub(r"\d", "", short)
    return bool(short) and (full.startswith(short) or short == "".join(word[0] for word in full.split()))


@cache
def _listed() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _listed_by_surname() -> dict[str, list[tuple[str | None, str]]]:
    table = defaultdict(list)
    for name, (spellings, _) in _listed().items():
        for surname, given in map(_parts, spellings.split("|")):
            table[surname].append((given, name))
    return dict(table)


def _shown(spelling: str) -> str:
    """ "Geller, Efim P" is Efim Geller, and "Vitiugov,N" is N. Vitiugov."""
    surname, comma, given = (part.strip() for part in spelling.partition(","))
    first = re.sub(r"[\d.]", "", given).split()[:1]
    if not comma or not first:
        return surname
    return f"{first[0]} {surname}" if len(first[0]) > 2 and not first[0].isupper() else f"{first[0][0]}. {surname}"


def gather_players(games: Mapping[str, int]) -> list[Player]:
    """A short spelling joins the most played fuller one that it fits."""
    listed: dict[str, Player] = {}
    families: dict[str, list[tuple[str | None, Player]]] = defaultdict(list)
    for spelling in sorted(games, key=lambda spelling: (len(_parts(spelling)[1] or "") < 4, -games[spelling])):
        surname, given = _parts(spelling)
        entries = _listed_by_surname().get(surname, [])
        name = next((name for start, name in entries if (given or "").startswith(start or "")), None)
        relatives = sorted(families[surname], key=lambda relative: -relative[1].games)
        alike = (
            player
            for other, player in relatives
            if given == other or (given and other and (_abbreviates(given, other) or given.startswith(f"{other} ")))
        )
        player = listed.setdefault(name, Player(name)) if name else next(alike, None) or Player(_shown(spelling))
        families[surname].append((given, player))
        player.spellings.append(spelling)
        player.games += games[spelling]
    return list({id(player): player for family in families.values() for _, player in family}.values())


def _names(player: Player) -> list[str]:
    names = [_plain(player.name), *map(_plain, _listed().get(player.name, ["", ""])[1].split(","))]
    if player.name in _listed() and all("," in spelling for spelling in player.spellings):
        names.append(names[0].split()[-1])
    for spelling in player.spellings:
        surname, given = _parts(spelling)
        names.append(_plain(surname))
        if given and len(first := given.split()[0]) > 3:
            names += [f"{first} {surname}", f"{first} {surname.split()[0]}"]
        if given:
            names.append(f"{given[0]} {surname}")
        if given and len(head := surname.split()[0]) > 3:  # Vallejo, for Vallejo Pons
            names.append(head)
    return [name for name in dict.fromkeys(names) if name]


def known_players(games: Mapping[str, int], min_games: int = MIN_GAMES) -> list[Player]:
    """The players with enough games, given the games of each spelling. A shared name goes to the first of them."""
    players = [player for player in gather_players(games) if player.games >= min_games and _plain(player.name)]
    players.sort(key=lambda player: (player.name not in _listed(), -player.games, player.name))
    taken: set[str] = set()
    for player in players[:MAX_PLAYERS]:
        player.names = [name for name in _names(player) if name not in taken]
        taken.update(player.names)
    return [player for player in players if _plain(player.name) in player.names]
