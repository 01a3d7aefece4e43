"""How much better real games are predicted with a true description or name than with none or a false one."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from chess_gpt.bundle.style import style_inputs
from chess_gpt.core.encoding import INPUT_NAMES
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.intervals import ratio
from chess_gpt.evaluate.moves import FIRST_PLY, PLY_STEP
from chess_gpt.evaluate.report import Report, table
from chess_gpt.evaluate.style import StyleMeasure
from chess_gpt.evaluate.style_games import if_understood
from chess_gpt.evaluate.style_sentences import held_out
from chess_gpt.evaluate.workers import bundle_of, chunked, run_tasks
from chess_gpt.style.openings import OPENINGS, lines_of
from chess_gpt.style.parsing import MAX_STYLE_CHARACTERS, NO_STYLE
from chess_gpt.style.traits import MAX_ATTRIBUTES, TRAIT_KEYS
from train.dataset.batches import make_batch
from train.dataset.rows import rows_at
from train.dataset.tables import Array, Table
from train.style.facts import REACHED
from train.style.games import DescribedGames, recognise_players

SEATS_PER_TASK = 40
# A description has room for MAX_ATTRIBUTES. These say least, so they go first.
_LEAST_TELLING = ("castle", "no_fianchetto", "no_storm", "bullet", "blitz", "rapid", "classical", "club", "expert")
_SPANS = {"whole_game": "whole game", "from_ply_10": "from ply 10"}


class Sample(NamedTuple):
    """One side of one game."""

    game: Table
    plies: Array  # every fifth, from the first
    right: str
    wrong: str


def _description(games: DescribedGames, seat: int, rng: Random) -> str:
    """All that the side did, and the deepest named opening of the game, in held-out words."""
    keys = [TRAIT_KEYS[index] for index in np.flatnonzero(games.facts.traits[seat // 2, seat % 2])]
    keys.sort(key=lambda key: key in _LEAST_TELLING)
    clauses = [rng.choice(held_out(key)) for key in keys[: MAX_ATTRIBUTES - 1]]
    reached = [OPENINGS[index] for index in np.flatnonzero(games.facts.left_at[seat // 2] == REACHED)]
    if reached:
        deepest = max(reached, key=lambda opening: len(lines_of(opening)[0]))
        clauses.insert(0, rng.choice(held_out("openings")).format(deepest.name))
    while len(", ".join(clauses)) > MAX_STYLE_CHARACTERS:
        clauses.pop()
    return ", ".join(clauses)


def _samples(games: DescribedGames, texts: dict[int, str], sources: Array, rng: Random) -> Iterator[Sample]:
    """The wrong text is that of another seat, whose entry in `sources` differs."""
    seats = list(texts)
    for seat in seats:
        plies = np.arange(seat % 2 * PLY_STEP, games.plies[seat // 2], 2 * PLY_STEP)
        other = next((other for other in rng.choices(seats, k=50) if sources[other] != sources[seat]), None)
        if other is not None:
            yield Sample(games.table.take([seat // 2]), plies, texts[seat], texts[other])


def described_samples(games: DescribedGames, seed: int) -> list[Sample]:
    rng = Random(seed)
    texts = {seat: _description(games, seat, rng) for seat in np.flatnonzero(games.usable).tolist()}
    return list(_samples(games, texts, np.arange(len(games.usable)) // 2, rng))


def named_samples(model: Path, games: DescribedGames, seed: int) -> list[Sample]:
    rng, styles = Random(seed), bundle_of(model).styles.table
    players = games.attribute_of_seat(recognise_players(games.spellings(games.usable), styles))
    texts = {
        seat: rng.choice(held_out("players")).format(styles.attribute(players[seat]).key)
        for seat in np.flatnonzero(games.usable & (players > 0)).tolist()
    }
    return list(_samples(games, texts, players, rng))


def _cross_entropies(model: Path, samples: list[Sample]) -> list[Array]:
    """For each sample, (2, 4): over all its positions and those from FIRST_PLY, their count and three sums."""
    bundle, sums = bundle_of(model), []
    for game, plies, right, wrong in samples:
        (rows,) = rows_at(game, np.zeros_like(plies), plies)
        batch = make_batch([rows])
        inputs = {name: batch[name].astype(np.float32 if name == "conditions" else np.int32) for name in INPUT_NAMES}
        columns = [np.ones(len(rows.ply))]
        for text in (None, if_understood(model, right), if_understood(model, wrong)):
            style = style_inputs(
                [bundle.read_style(text) if text else NO_STYLE] * len(rows.ply), [False] * len(rows.ply)
            )
            policy = bundle.session.run(["policy"], inputs | style)[0]
            columns.append(-np.logaddexp.reduce(policy[np.arange(len(policy)), batch["played"]], axis=1))
        sums.append(np.array([rows.ply >= 0, rows.ply >= FIRST_PLY]) @ np.column_stack(columns))
    return sums


def _measure(model: Path, samples: Sequence[Sample], workers: int, seconds: float | None) -> dict[str, Any]:
    """With no guidance. `gain` and `wrong_loss` are differences from no text, on the same positions."""
    tasks = list(chunked(samples, SEATS_PER_TASK))
    done = run_tasks(
        partial(_cross_entropies, model), tasks, workers=workers, seconds=seconds, title="Moves", total=len(tasks)
    )
    sums = np.array([each for task in done for each in task])  # (sides, 2, 4)
    figures: dict[str, Any] = {"sides": len(sums)}
    for span, (count, none, right, wrong) in zip(("whole_game", "from_ply_10"), sums.transpose(1, 2, 0), strict=True):
        totals = {"none": none, "right": right, "wrong": wrong, "gain": none - right, "wrong_loss": wrong - none}
        figures[span] = {"positions": int(count.sum())} | {name: ratio(total, count) for name, total in totals.items()}
    return figures


def entropy_report(style: StyleMeasure, games: DescribedGames, kind: str, max_sides: int | None) -> Report:
    """`kind` is "descriptions" or "players"."""
    samples = (
        named_samples(style.model, games, style.seed) if kind == "players" else described_samples(games, style.seed)
    )
    if not samples:
        needed = "games of two players that this model knows" if kind == "players" else "two whole games"
        raise UserError(f"Measuring {kind} needs at least {needed}. Name another file.")
    figures: dict[str, Any] = _measure(style.model, samples[:max_sides], style.workers, style.seconds)
    rows = [
        (
            label,
            f"{figures[span]['positions']:,}",
            *(f"{figures[span][name].value:.3f}" for name in ("none", "right", "wrong")),
            *(f"{figures[span][name]:.3f}" for name in ("gain", "wrong_loss")),
        )
        for span, label in _SPANS.items()
    ]
    header = (
        f"Cross-entropy, {kind}",
        "Positions",
        "None",
        "Right",
        "Wrong",
        "Right is lower by",
        "Wrong is higher by",
    )
    return Report({kind: figures}, table(header, rows))
