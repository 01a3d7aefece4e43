"""How strong a level is: against Stockfish, against the level below, and in its faults beside people's."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from chess_gpt.core.vocab import QUALITIES
from chess_gpt.evaluate.contestants import Bot, nearest_stockfish, stockfish_engine
from chess_gpt.evaluate.faults import fault_figures, judge_level, nerf_figures
from chess_gpt.evaluate.intervals import Estimate, performance
from chess_gpt.evaluate.matches import Match, play_match
from chess_gpt.evaluate.report import Chart, Report, as_json, table

STEP = 400
SCALE_GAP = 250  # about how far Stockfish's scale lies under Lichess's
SCALE_STRETCH = 2  # in our matches, a point of UCI_Elo is worth about two of Elo
SCORES = (1, 0.5, 0)  # of a win, a draw and a loss
SCALE_NOTE = (
    "Stockfish's scale is not Lichess's: it is anchored to a rating list of engines, and a weakened engine errs "
    "unlike a person. Compare these ratings with each other, not with yours."
)


@dataclass(frozen=True, kw_only=True)
class Budget:
    """How much to spend on each part of a measurement."""

    games: int
    seed: int = 0
    workers: int = 1
    seconds: float | None = None

    def part(self, games: float, *, seed: str) -> "Budget":
        """For so many of the games, with their share of the time and random numbers of their own."""
        seconds = self.seconds and self.seconds * games / self.games
        own_seed = Random(f"{self.seed} {seed}").getrandbits(32)
        return replace(self, games=math.ceil(games), seed=own_seed, seconds=seconds)


def against_stockfish(bot: Bot, budget: Budget, stockfish_elo: int | None = None) -> dict[str, Any]:
    """Unless a strength is given, a first few games find an opponent that is a fair match for the rest."""
    scouting = 0 if stockfish_elo else budget.games // 8 * 2
    guess = float(stockfish_elo or (bot.settings.rating or 1500) - SCALE_GAP)
    opponents: list[int] = []
    scores: list[float] = []
    for stage, games in enumerate(filter(None, (scouting, budget.games - scouting))):
        opponent = nearest_stockfish(guess)
        seconds = budget.seconds and budget.seconds * games / budget.games
        seed, title = 2 * budget.seed + stage, f"Against Stockfish at {opponent.elo}"
        match = play_match(
            replace(bot, resigning=True),
            opponent,
            games,
            seed=seed,
            workers=budget.workers,
            seconds=seconds,
            title=title,
        )
        opponents += [opponent.elo] * len(match.games)
        scores += match.scores
        guess = opponent.elo + max(-STEP, min(match.elo.value, STEP)) / SCALE_STRETCH
    with stockfish_engine() as engine:
        name = engine.id.get("name", "Stockfish")
    results = {
        elo: [sum(result == (elo, score) for result in zip(opponents, scores, strict=True)) for score in SCORES]
        for elo in sorted(set(opponents))
    }
    return _rated(name, results)


def _rated(stockfish: str, results: Mapping[int, Sequence[int]]) -> dict[str, Any]:
    """`results` has the wins, draws and losses against each strength of that Stockfish."""
    games = [
        (elo, score)
        for elo, wdl in results.items()
        for score, count in zip(SCORES, wdl, strict=True)
        for _ in range(count)
    ]
    return {"stockfish_elo": performance(*zip(*games, strict=True)), "stockfish": stockfish, "stockfish_wdl": results}


def with_saved(saved: Mapping[str, Any], measured: Mapping[str, Any]) -> dict[str, Any]:
    """A level's saved figures, updated. Its rating rests on every match against the same release of Stockfish."""
    if "stockfish" not in measured or saved.get("stockfish") != measured["stockfish"]:
        return {**saved, **measured}
    results: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    for figures in (saved, measured):
        for elo, wdl in figures["stockfish_wdl"].items():
            results[int(elo)] = [before + more for before, more in zip(results[int(elo)], wdl, strict=True)]
    return {**saved, **measured, **as_json(_rated(measured["stockfish"], dict(sorted(results.items()))))}


def duel(bot: Bot, rival: Bot, budget: Budget, *, opening_plies: int = 4, title: str | None = None) -> Match:
    """A match in which both resign, as on the page."""
    return play_match(
        replace(bot, resigning=True),
        replace(rival, resigning=True),
        budget.games,
        seed=budget.seed,
        workers=budget.workers,
        opening_plies=opening_plies,
        seconds=budget.seconds,
        title=title,
    )


def against_level(bot: Bot, below: Bot, budget: Budget) -> dict[str, Any]:
    match = duel(bot, below, budget, title="Against the level below")
    return {"score_below": match.score, "below": below.settings.rating, "games_below": len(match.games)}


def beside_people(bot: Bot, people: Mapping[str, Any] | None, budget: Budget) -> dict[str, Any]:
    judged = judge_level(bot, budget.games, seed=budget.seed, workers=budget.workers, seconds=budget.seconds)
    theirs = {f"people_{name}": figure for name, figure in (people or {}).items()}
    return {**fault_figures(judged), **nerf_figures(judged), **theirs}


def _column(levels: Mapping[Any, Mapping[str, Any]], name: str) -> dict[Any, Estimate]:
    return {rating: figures[name] for rating, figures in levels.items() if name in figures}


def _table(levels: Mapping[Any, Mapping[str, Any]], columns: Mapping[str, tuple[str, str]]) -> list[str]:
    """`columns` maps a heading to a figure's name and format. Those that no level has are left out."""
    shown = {heading: column for heading, column in columns.items() if _column(levels, column[0])}
    rows = [
        [rating, *(format(figures[name], spec) if name in figures else "-" for name, spec in shown.values())]
        for rating, figures in levels.items()
    ]
    return [*table(["Level", *shown], rows), ""] if shown else []


def rating_report(levels: Mapping[Any, Mapping[str, Any]]) -> Report:
    """`levels` maps each rating to whichever of the figures above were measured for it."""
    strength = {
        "On Stockfish's scale": ("stockfish_elo", ".0f"),
        "Score": ("score_below", ".0%"),
        "Against level": ("below", ""),
    }
    faults = {
        "Blunders": ("blunder_rate", ".1%"),
        "People's": ("people_blunder_rate", ".1%"),
        "Mean loss, cp": ("loss", ".0f"),
        "People's, cp": ("people_loss", ".0f"),
        "Nerfs drawn": ("nerf_rate", ".1%"),
        "People's faults": ("people_fault_rate", ".1%"),
    }
    by_nerf = {rating: figures.get("loss_by_nerf", {}) for rating, figures in levels.items()}
    lines = [
        *_table(levels, strength),
        *_table(levels, faults),
        *_table(by_nerf, {f"Loss if drawn as {quality}": (quality, ".0f") for quality in QUALITIES}),
        SCALE_NOTE,
    ]
    plots = (
        ("Strength", "Rating on Stockfish's scale", {"The bot": "stockfish_elo"}, False),
        ("The ladder", "Score against the level below", {"The bot": "score_below"}, True),
        ("Blunders", "Share of moves", {"The bot": "blunder_rate", "People": "people_blunder_rate"}, True),
    )
    charts = [
        Chart(title, "Level", y_label, {label: _column(levels, name) for label, name in series.items()}, percent)
        for title, y_label, series, percent in plots
        if _column(levels, series["The bot"])
    ]
    return Report({"levels": dict(levels), "note": SCALE_NOTE}, lines, charts)
