"""The cast: named opponents, each a level with a style and openings of its own. docs/levels.md describes the file."""

import difflib
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import write_json
from chess_gpt.core.paths import SITE_SOURCE
from chess_gpt.style.openings import OPENINGS
from chess_gpt.style.traits import MAX_ATTRIBUTES, TRAITS

FORMAT = 1
SHIPPED_CAST = SITE_SOURCE / "cast" / "cast.json"
MAX_CHARACTERS = 200
MAX_FILE_BYTES = 1_000_000  # of the cast, and of each file that it names
MAX_NAME, MAX_LINE = 40, 160
MIN_RATING, MAX_RATING = 100, 4000
PICTURE_TYPES = (".svg", ".png", ".jpg", ".jpeg", ".webp")
_GROUP_OF = {trait.key: trait.group for trait in TRAITS}


@dataclass(frozen=True, kw_only=True)
class Character:
    id: str  # under which players' wins are stored
    name: str
    picture: Path
    line: str
    rating: int  # on Lichess's scale
    level: int  # the one at which it has that strength, since a style costs or gains some
    style: tuple[str, ...]  # traits' keys
    white: tuple[str, ...]  # openings' names
    black: tuple[str, ...]

    def openings(self, color: chess.Color) -> tuple[str, ...]:
        return self.white if color else self.black

    def style_text(self, color: chess.Color) -> str:
        """What the model is asked for with that colour."""
        return ", ".join([*self.style, *(f"opening:{name}" for name in self.openings(color))])


@dataclass(frozen=True, kw_only=True)
class PictureCredit:
    name: str
    licence: str
    homepage: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Cast:
    path: Path
    characters: tuple[Character, ...]
    credit: PictureCredit | None


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from error


def _check_known(kind: str, name: object, known: Collection[str]) -> None:
    if not (isinstance(name, str) and name in known):
        near = difflib.get_close_matches(str(name), known, 1)
        advice = f'Did you mean "{near[0]}"?' if near else f"Choose from: {', '.join(known)}."
        raise UserError(f"there is no {kind} {json.dumps(name, ensure_ascii=False):.60}. {advice}")


def _fields(value: object, required: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UserError(f"expected an object with {', '.join(required)}.")
    for name in value:
        _check_known("field", name, [*required, *optional])
    if missing := [name for name in required if name not in value]:
        raise UserError(f'"{missing[0]}" is missing.')
    return value


def _text(fields: Mapping[str, Any], name: str, longest: int = 300) -> str:
    value = fields[name]
    if not (isinstance(value, str) and 0 < len(value.strip()) <= longest):
        raise UserError(f'"{name}" must be text of 1 to {longest} characters.')
    return value.strip()


def _rating(value: object, name: str) -> int:
    if not (isinstance(value, int | float) and MIN_RATING <= value <= MAX_RATING):
        raise UserError(f'"{name}" must be a number from {MIN_RATING} to {MAX_RATING}, with no quotes.')
    return round(value)


def _names(fields: Mapping[str, Any], name: str, kind: str, known: Collection[str]) -> tuple[str, ...]:
    values = fields.get(name, [])
    if not isinstance(values, list):
        raise UserError(f'"{name}" must be a list, such as ["{next(iter(known))}"].')
    for value in values:
        _check_known(kind, value, known)
    return tuple(dict.fromkeys(values))


def _checked_file(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"there is no file {path}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Make it smaller.")
    return path


def _file_beside(cast: Path, name: str) -> Path:
    """It will be published, so a cast from someone else must not name just any file."""
    folder = cast.resolve().parent
    if not (path := (folder / name.replace("\\", "/")).resolve()).is_relative_to(folder):
        raise UserError(f"{name} is outside the cast's folder. Copy it in.")
    return _checked_file(path)


def _character(stored: object, cast: Path) -> Character:
    fields = _fields(stored, ("id", "name", "picture", "line", "rating"), ("level", "style", "white", "black"))
    if not re.fullmatch(r"[a-z0-9-]+", _text(fields, "id", MAX_NAME)):
        raise UserError('"id" may have only small letters, digits and hyphens.')
    if not _text(fields, "picture").lower().endswith(PICTURE_TYPES):
        raise UserError(f'"picture" must end in one of {", ".join(PICTURE_TYPES)}.')
    style = _names(fields, "style", "trait", _GROUP_OF)
    if len({_GROUP_OF[key] for key in style}) < len(style):
        raise UserError(f"two of the traits {', '.join(style)} cannot both hold. Drop one.")
    white, black = (_names(fields, side, "opening", [each.name for each in OPENINGS]) for side in ("white", "black"))
    if len(style) + max(len(white), len(black)) > MAX_ATTRIBUTES:
        raise UserError(f"its traits and one colour's openings may number at most {MAX_ATTRIBUTES}.")
    return Character(
        id=_text(fields, "id"),
        name=_text(fields, "name", MAX_NAME),
        picture=_file_beside(cast, _text(fields, "picture")),
        line=_text(fields, "line", MAX_LINE),
        rating=_rating(fields["rating"], "rating"),
        level=_rating(fields.get("level", fields["rating"]), "level"),
        style=style,
        white=white,
        black=black,
    )


def _credit(stored: object, cast: Path) -> PictureCredit:
    fields = _fields(stored, ("name", "licence", "homepage"), ("notice",))
    if not _text(fields, "homepage").startswith(("https://", "http://")):
        raise UserError('"homepage" must begin with https://.')
    notice = _file_beside(cast, _text(fields, "notice")).read_bytes() if "notice" in fields else b""
    name, licence, homepage = (_text(fields, field) for field in ("name", "licence", "homepage"))
    return PictureCredit(name=name, licence=licence, homepage=homepage, text=notice.decode("utf-8-sig", "replace"))


def _stored(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(_checked_file(path).read_bytes())
    except UnicodeDecodeError as error:
        raise UserError("it is not in UTF-8. Save it as that.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"it is not JSON: {error}.") from error
    if isinstance(stored, dict) and stored.get("format", FORMAT) != FORMAT:
        raise UserError(f"its format is {stored['format']!r:.20}, and this chess-gpt reads only the number {FORMAT}.")
    fields = _fields(stored, ("characters",), ("format", "pictures"))
    if not (isinstance(fields["characters"], list) and len(fields["characters"]) <= MAX_CHARACTERS):
        raise UserError(f'"characters" must be a list of at most {MAX_CHARACTERS}.')
    return fields


def read_cast(name: str | Path = "default") -> Cast:
    """`default` is the shipped cast. Raises UserError, naming the character and the field at fault."""
    path = SHIPPED_CAST if name == "default" else Path(name)
    characters: dict[str, Character] = {}
    with _within(str(path)):
        stored = _stored(path)
        for number, each in enumerate(stored["characters"], 1):
            with _within(f"character {number}"):
                character = _character(each, path)
                if characters.setdefault(character.id, character) is not character:
                    raise UserError(f'another has the id "{character.id}".')
        with _within("pictures"):
            credit = _credit(stored["pictures"], path) if "pictures" in stored else None
    return Cast(path=path, characters=tuple(characters.values()), credit=credit)


def save_levels(cast: Cast, levels: Mapping[str, int]) -> None:
    """Set the `level` of these characters, by id, in the file as it is now."""
    with _within(str(cast.path)):
        stored = _stored(cast.path)
    for each in stored["characters"]:
        if (name := each["id"].strip()) in levels:
            each["level"] = levels[name]
    write_json(cast.path, stored)
