"""Interprets a game's PGN tags. The twin of site_src/js/rules/tags.js."""

import re
from functools import lru_cache

import chess

from chess_gpt.core.conditions import Site
from chess_gpt.core.positions import fen_fields
from chess_gpt.games.batch import GameInfo
from chess_gpt.games.clocks import parse_time_control
from chess_gpt.games.movetext import parse_result
from chess_gpt.games.report import SkipError, quoted

_STANDARD = {"", "?", "-", "standard", "chess", "normal", "regular", "orthodox", "classical", "fromposition"}
_SPELLINGS = {
    name.lower(): name
    for name in (
        *("Event", "Site", "Date", "White", "Black", "Result", "WhiteElo", "BlackElo"),
        *("FEN", "Variant", "TimeControl", "UTCDate", "UTCTime", "ECO", "Opening"),
    )
}
_THOUSANDS = re.compile(r"[,.'\s](?=\d{3}$)")
_DATE = re.compile(r"\s*(\d{4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?(?!\d)")
_YEAR_LAST = re.compile(r"\s*(\d\d?)([-./])(\d\d?)\2(\d{4})")
_FEN = re.compile(r"[\w/]+( [-\w]+)*", re.ASCII)
_ONLINE = re.compile(r"https?:|freechess|\bfics\b")
_LICHESS_GAME = re.compile(r"lichess\.org/\w{8}\b")
_PRACTICE = re.compile(r"play vs\.? (?:coach|bot)|computer opponent|vs\.? computer", re.IGNORECASE)
_OFF_THE_BOARD = re.compile(r"(?:^time forfeit|on time|abandoned|abandonment)$", re.IGNORECASE)
# Lichess titles an engine's account BOT. PGN's standard has Type for this, and FICS has IsComp.
_ENGINE_TAGS = {
    side: {f"{side}Title": "bot", f"{side}Type": "program", f"{side}IsComp": "yes"} for side in ("White", "Black")
}


def game_info(number: int, tags: dict[str, str], result: str | None) -> GameInfo:
    """Return what the tags say, or raise SkipError. `result` is the one that ends the moves."""
    tags = {_SPELLINGS.get(name.lower(), name): value for name, value in tags.items()}
    variant = tags.get("Variant", "")
    if variant.lower().replace(" ", "") not in _STANDARD:
        raise SkipError("variant", quoted(variant))
    if is_practice(tags):
        raise SkipError("against a coach or computer")
    site = _site(tags)
    date, ambiguous = _date(tags.get("UTCDate", "")) or _date(tags.get("Date", "")) or (None, False)
    return GameInfo(
        number=number,
        white=tags.get("White", "?").strip(),
        black=tags.get("Black", "?").strip(),
        white_elo=parse_rating(tags.get("WhiteElo", "")),
        black_elo=parse_rating(tags.get("BlackElo", "")),
        white_is_engine=_is_engine(tags, "White"),
        black_is_engine=_is_engine(tags, "Black"),
        site=site,
        result=_result(tags.get("Result", "*")) or result,
        fen=start_fen(tags.get("FEN", "")),
        time_control=parse_time_control(tags.get("TimeControl", ""), over_the_board=site == "fide"),
        date=date,
        date_is_ambiguous=ambiguous,
        headers=tags,
    )


def is_practice(tags: dict[str, str]) -> bool:
    """Chess.com's games against its coach or its bots allow hints and takebacks, so no move is a person's own."""
    return bool(_PRACTICE.fullmatch(tags.get("Event", "").strip()))


def ended_off_the_board(tags: dict[str, str]) -> bool:
    """On time, or because a player left. Chess.com writes "Ann won on time", where the name could hold any word."""
    return bool(_OFF_THE_BOARD.search(tags.get("Termination", "").strip()))


def _is_engine(tags: dict[str, str], side: str) -> bool:
    for name, value in _ENGINE_TAGS[side].items():
        if name in tags and tags[name].strip().lower() == value:
            return True
    return tags.get(side, "").startswith("lichess AI level")


@lru_cache(maxsize=4096)
def parse_rating(text: str) -> int | None:
    """Return a rating, or None for the many ways to write that there is none."""
    try:
        rating = float(_THOUSANDS.sub("", text.strip()).rstrip("?").replace(",", "."))  # "1500?" is provisional.
    except ValueError:
        return None
    return round(rating) if 100 <= rating <= 4000 else None


def start_fen(text: str) -> str | None:
    """Return a tidy FEN, or None for the usual starting position."""
    fields = fen_fields(text)
    if fields in ([], ["?"]) or fields[:4] == chess.STARTING_FEN.split()[:4]:
        return None
    fen = " ".join(fields)
    if not _FEN.fullmatch(fen):
        raise SkipError("bad FEN", quoted(text))
    return fen


_result = lru_cache(maxsize=64)(parse_result)


def _site(tags: dict[str, str]) -> Site | None:
    """Whose ratings these are. Masters' events carry FIDE's even when they are played online."""
    site = tags.get("Site", "").strip().lower()
    # Lichess also gives FIDE ids in its own games of titled players, beside its own ratings.
    has_ids = "WhiteFideId" in tags or "BlackFideId" in tags
    relayed = has_ids and ("BroadcastURL" in tags or not _LICHESS_GAME.search(site))
    if "/broadcast/" in site or relayed or site.endswith(" int"):
        return "fide"
    if "lichess.org" in site and ("/" in site or "TimeControl" in tags):
        return "lichess"
    if "chess.com" in site and ("/" in site or "TimeControl" in tags or "Link" in tags):
        return "chess.com"
    return None if site in ("", "?", "-") or _ONLINE.search(site) else "fide"


@lru_cache(maxsize=1024)
def _date(text: str) -> tuple[int, bool] | None:
    """The date, and whether its day and month could as well be the other way round."""
    ambiguous = False
    if found := _DATE.match(text):
        year, month, day = (int(part or 0) for part in found.groups())
    elif found := _YEAR_LAST.match(text):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        if month > 12:
            day, month = month, day
        # 01/02/2024 is January in some countries and February in others.
        ambiguous = found[2] != "." and 0 < day <= 12 and day != month
    else:
        return None
    return (year * 10_000 + month * 100 + day, ambiguous) if year and month <= 12 and day <= 31 else None
