"""`eval style`: its parts, as figures, tables and charts."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from chess_gpt.evaluate.intervals import Estimate, elo_of, proportion
from chess_gpt.evaluate.report import Chart, Report, table
from chess_gpt.evaluate.style_games import BEHAVIOURS, GameStats, opening_of, play_opening, play_styled
from chess_gpt.evaluate.style_sentences import TEST_FILE, held_out, read_sentences, sentences_report
from chess_gpt.evaluate.workers import bundle_of, run_tasks
from chess_gpt.style.traits import TRAIT_KEYS


def _elo(games: list[GameStats]) -> Estimate:
    return proportion(sum(game.score for game in games), len(games)).map(elo_of)


@dataclass(frozen=True, kw_only=True)
class StyleMeasure:
    model: Path
    level: int
    games: int  # for each prompt
    seed: int = 0
    workers: int = 1
    seconds: float | None = None

    def _play(self, first: str | None, second: str | None = None) -> list[GameStats]:
        play = partial(play_styled, self.model, self.level, self.seed, (first, second))
        title = first or "no style"
        return run_tasks(
            play, range(self.games), workers=self.workers, seconds=self.seconds, title=title, total=self.games
        )

    def reading(self) -> Report:
        """Whether each held-out phrasing is read as its trait and no other, and unfamiliar text as nothing."""
        styles = bundle_of(self.model).styles

        def keys(text: str) -> list[str]:
            return [styles.table.attribute(attribute).key for attribute in styles.parse(text).attributes]

        results = [(text, keys(text) == [key]) for key in TRAIT_KEYS for text in held_out(key)]
        misread = [text for text, right in results if not right]
        refused, strange = sum(not keys(text) for text in held_out("unfamiliar")), len(held_out("unfamiliar"))
        figures = {
            "right": proportion(len(results) - len(misread), len(results)),
            "refused": proportion(refused, strange),
        }
        lines = [
            f"Read as meant: {figures['right']:.0%} of {len(results)} phrasings",
            f"Misread: {'; '.join(misread) or 'none'}",
            f"Reported as unfamiliar: {figures['refused']:.0%} of {strange} texts that ask for no style",
        ]
        return Report({"reading": {**figures, "phrasings": len(results), "misread": misread}}, lines)

    def sentences(self) -> Report:
        styles = bundle_of(self.model).styles
        return sentences_report(read_sentences(TEST_FILE), styles.table, styles.parse)

    def behaviour(self) -> Report:
        plain, rows = self._play(None), []
        figures: dict[str, dict[str, Any]] = {}
        for behaviour in BEHAVIOURS:
            games = self._play(behaviour.trait)
            asked, unasked, elo = behaviour.rate(games), behaviour.rate(plain), _elo(games)
            figures[behaviour.trait] = {"asked": asked, "no_prompt": unasked, "elo": elo, "games": len(games)}
            times = f"{asked.value / unasked.value:.2f}" if unasked.value else "-"
            rows.append((behaviour.title, f"{asked:.1%}", f"{unasked:.1%}", times, f"{elo:+.0f}", len(games)))
        series = {
            label: {trait: of[key] for trait, of in figures.items()}
            for label, key in (("No prompt", "no_prompt"), ("Asked", "asked"))
        }
        charts = [
            Chart("Behaviour", "", "Rate", series, percent=True),
            Chart("Strength against no style", "", "Elo", {"Elo": {trait: of["elo"] for trait, of in figures.items()}}),
        ]
        header = (f"Asked for, at level {self.level}", "Asked", "No prompt", "Times", "Elo against no style", "Games")
        return Report({"level": self.level, "behaviour": figures}, table(header, rows), charts)

    def openings(self) -> Report:
        plays = (partial(play_opening, self.model, self.level, self.seed, asked) for asked in (True, False))
        asked, plain = (run_tasks(play, range(self.games), seconds=self.seconds) for play in plays)
        missed = sorted({opening_of(number).name for number, played in enumerate(asked) if not played})
        figures = {"asked": proportion(sum(asked), len(asked)), "no_prompt": proportion(sum(plain), len(plain))}
        line = (
            f"A named opening, played whole when allowed: {figures['asked']:.1%} of {len(asked)} games; "
            f"with no prompt {figures['no_prompt']:.1%}. Missed: {', '.join(missed) or 'none'}"
        )
        return Report({"openings": {**figures, "games": len(asked), "missed": missed}}, [line])

    def strength(self) -> Report:
        games = self._play("grandmaster", "beginner")
        line = f"A grandmaster against a beginner, at level {self.level}: {_elo(games):+.0f} Elo in {len(games)} games"
        return Report({"grandmaster_over_beginner": {"elo": _elo(games), "games": len(games)}}, [line])
