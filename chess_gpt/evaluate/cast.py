"""The cast against plain levels: how strong each character is, and whether it plays as its line says."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import chess

from chess_gpt.evaluate.contestants import Bot
from chess_gpt.evaluate.fitting import ELO_PER_POINT, Scale, fit
from chess_gpt.evaluate.habits import HABITS, kept_to, moves_of
from chess_gpt.evaluate.intervals import Estimate, proportion
from chess_gpt.evaluate.matches import PlayedGame
from chess_gpt.evaluate.rating import Budget, duel
from chess_gpt.evaluate.report import Report, table
from chess_gpt.evaluate.workers import Model
from chess_gpt.play.cast import Character

STRENGTH_TOLERANCE = 100  # points from the label
HABIT_RATIO = 2  # how many times as often as a plain level a character must show its traits


def fit_level(model: Model, character: Character, offered: tuple[int, int], budget: Budget) -> int:
    """The level, among those `offered`, at which the character holds the plain level of its rating."""

    def trial(level: float, games: int, number: int) -> list[float]:
        lot = budget.part(games, seed=f"fit {character.id} {number}")
        bot = Bot(model, round(level), character=character)
        return duel(bot, Bot(model, character.rating), lot, opening_plies=0).scores

    scale = Scale(least=offered[0], most=offered[1], elo_per_unit=ELO_PER_POINT)
    found = fit(trial, scale, character.level, 0, budget.games)
    return min(max(10 * round(found.setting / 10), offered[0]), offered[1])


def _swapped(game: PlayedGame) -> PlayedGame:
    return dataclasses.replace(game, first_is_white=not game.first_is_white, score=1 - game.score)


def _rate(verdicts: Iterable[bool | None]) -> Estimate:
    known = [verdict for verdict in verdicts if verdict is not None]
    return proportion(sum(known), len(known))


def _habit_rates(character: Character, games: Sequence[PlayedGame]) -> dict[str, Estimate]:
    """How often the first contestant showed each trait that can be seen, and kept to its openings."""
    sides = [(game.board.move_stack, chess.WHITE if game.first_is_white else chess.BLACK) for game in games]
    played = [(list(moves_of(*side)), game.score == 0) for side, game in zip(sides, games, strict=True)]
    rates = {trait: _rate(HABITS[trait](*each) for each in played) for trait in character.style if trait in HABITS}
    named = [(character.openings(color), moves, color) for moves, color in sides if character.openings(color)]
    return rates | {"openings": _rate(kept_to(*each) for each in named)}


def measure_cast(
    model: Model, characters: Sequence[Character], budget: Budget, say: Callable[[str], None]
) -> dict[str, dict[str, Any]]:
    """Each meets the plain level of its rating, whose own habits are counted on both sides of games against itself."""

    @cache
    def plain_games(rating: int) -> list[PlayedGame]:
        plain = Bot(model, rating)
        games = duel(plain, plain, budget.part(budget.games / 2, seed=str(rating)), opening_plies=0).games
        return [*games, *map(_swapped, games)]

    def figures_of(character: Character) -> dict[str, Any]:
        say(f"Measuring {character.name}")
        bot, rating = Bot(model, character.level, character=character), character.rating
        match = duel(bot, Bot(model, rating), budget.part(budget.games, seed=character.id), opening_plies=0)
        strength = match.elo.map(lambda elo: rating + elo / ELO_PER_POINT)
        own, plain = (_habit_rates(character, games) for games in (match.games, plain_games(rating)))
        rare = [trait for trait in own if own[trait].value <= 0 or own[trait].value < HABIT_RATIO * plain[trait].value]
        misses = ["strength"] * (abs(strength.value - rating) > STRENGTH_TOLERANCE) + rare
        return {
            "rating": rating,
            "games": len(match.games),
            "strength": strength,
            "habits": {trait: {"own": own[trait], "plain": plain[trait]} for trait in own},
            "misses": [miss for miss in misses if miss != "openings"],
        }

    return {character.id: figures_of(character) for character in characters}


def cast_report(characters: Mapping[str, Mapping[str, Any]]) -> Report:
    def habits(figures: Mapping[str, Any]) -> str:
        rates = figures["habits"].items()
        return ", ".join(f"{trait} {rate['own'].value:.0%} ({rate['plain'].value:.0%})" for trait, rate in rates)

    rows = [
        (name, each["rating"], f"{each['strength']:.0f}", habits(each), ", ".join(each["misses"]) or "-")
        for name, each in characters.items()
    ]
    true = sum(not each["misses"] for each in characters.values())
    lines = [
        *table(("Character", "Label", "Strength", "Share of games (a plain level's)", "Misses"), rows),
        f"{true} of {len(rows)} are within {STRENGTH_TOLERANCE} points of their labels, "
        f"and show their traits at least {HABIT_RATIO} times as often as a plain level.",
    ]
    return Report({"characters": dict(characters)}, lines, [])
