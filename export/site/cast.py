"""The cast as a site offers it: each character with its picture, and the bot that plays it."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import chess

from chess_gpt.play.cast import Cast, Character
from chess_gpt.play.levels import level_range
from export.site.bots import SHIPPED_ID, Bot
from export.site.credits import Credit
from export.site.folders import Folder

_COLORS = {"w": chess.WHITE, "b": chess.BLACK}


@dataclass(frozen=True, kw_only=True)
class SiteCast:
    pictures: Folder
    characters: list[dict[str, Any]]  # as site_src/js/config.js describes them
    credits: list[Credit]


def _picture_name(character: Character) -> str:
    return character.id + character.picture.suffix.lower()


def site_cast(casts: Sequence[Cast], bots: Sequence[Bot]) -> SiteCast:
    """A later cast's character replaces an earlier one of the same id.

    They are played by the shipped model, or without it by the first that takes a style and copies no one person.
    """
    able = [bot for bot in bots if bot.manifest.style and bot.manifest.persona is None]
    player = min(able, key=lambda bot: bot.id != SHIPPED_ID, default=None)
    if player is None:
        return SiteCast(pictures=Folder(label="cast", files={}), characters=[], credits=[])
    low, high = level_range(player.manifest.levels, None)
    everyone = {character.id: character for cast in casts for character in cast.characters}.values()
    kept = sorted((each for each in everyone if low <= each.rating <= high), key=lambda each: each.rating)
    if left_out := ", ".join(each.name for each in everyone if each not in kept):
        print(
            f"{player.manifest.name} plays from {low} to {high}, so the cast goes without {left_out}.", file=sys.stderr
        )
    pictures = Folder(label="cast", files={_picture_name(each): each.picture.read_bytes() for each in kept})
    characters = [
        {
            "id": each.id,
            "name": each.name,
            "picture": pictures.url_of(_picture_name(each)),
            "line": each.line,
            "rating": each.rating,
            "botId": player.id,
            "openings": {side: each.openings(color) for side, color in _COLORS.items()},
            "plays": {"level": each.level, **{side: each.style_text(color) for side, color in _COLORS.items()}},
        }
        for each in kept
    ]
    credits = [Credit(**vars(credit)) for credit in dict.fromkeys(cast.credit for cast in casts) if credit]
    return SiteCast(pictures=pictures, characters=characters, credits=credits)
