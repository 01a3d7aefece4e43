"""Calibration against made-up results, in which each setting's true strength is known."""

from random import Random
from types import SimpleNamespace

import chess
import pytest

from chess_gpt.core.positions import read_position
from chess_gpt.evaluate import calibration
from chess_gpt.evaluate.calibration import MAX_STRENGTH, RATINGS, Calibration, level_at_strength, top_level
from chess_gpt.evaluate.fitting import ELO_PER_POINT, Scale, fit
from chess_gpt.evaluate.habits import HABITS, kept_to, moves_of
from chess_gpt.evaluate.intervals import Estimate
from chess_gpt.evaluate.rating import Budget
from tests.stub_models import aimless


def scores_at(lead_elo, games, seed):
    rng = Random(seed)
    return [float(rng.random() < 1 / (1 + 10 ** (-lead_elo / 400))) for _ in range(games)]


@pytest.mark.parametrize("slope", [60, 100, 200])
def test_a_fit_finds_the_lead_from_a_poor_guess_even_if_the_slope_is_not_as_it_assumes(slope):
    def trial(setting, games, seed):
        return scores_at(slope * (setting - 5), games, seed)

    found = fit(trial, Scale(least=0, most=16, elo_per_unit=100), 2, 300, 400)
    assert (slope * (found.setting - 5), found.shortfall_elo) == (pytest.approx(300, abs=60), 0)


def test_a_fit_gives_up_early_at_the_end_of_the_scale():
    tried = []

    def trial(setting, games, seed):
        tried.append(setting)
        return [0] * games

    found = fit(trial, Scale(least=0, most=4, elo_per_unit=100), 2, 0, 400)
    assert (found.setting, tried) == (4, [2, 4]) and found.shortfall_elo > 100


def ladder_of(monkeypatch, handicap=0, max_strength=MAX_STRENGTH, blunder_rate=0.1):
    """Each level's true rating, for a model whose step of strength is worth 200 points."""
    true = {}

    def at_strength(rating, strength, *conditions):
        level = level_at_strength(rating, strength, *conditions)
        true[level] = 200 * strength - handicap
        return level

    def duel(bot, rival, budget):
        lead = true[bot.settings] - (true[rival.settings] if rival.model else rival.settings.rating)
        return SimpleNamespace(scores=scores_at(lead * ELO_PER_POINT, budget.games, budget.seed))

    monkeypatch.setattr(calibration, "level_at_strength", at_strength)
    monkeypatch.setattr(calibration, "duel", duel)
    monkeypatch.setattr(calibration, "judge_level", lambda *_, **__: [])
    monkeypatch.setattr(calibration, "fault_figures", lambda _: {"blunder_rate": Estimate(*[blunder_rate] * 3)})
    settings = {"site": None, "time_control": None, "max_strength": max_strength, "say": print}
    levels = Calibration(model=aimless, budget=Budget(games=500), people_rates={2400: 0.1}, **settings).ladder()
    return {level.rating: true[level] for level in levels}


def test_the_levels_are_spread_from_the_shipped_models_1600(monkeypatch):
    assert ladder_of(monkeypatch) == pytest.approx({rating: rating for rating in RATINGS}, abs=130)


def test_a_weak_model_offers_only_what_it_can_play(monkeypatch):
    assert list(ladder_of(monkeypatch, handicap=300, max_strength=8)) == [400, 800, 1200]
    assert ladder_of(monkeypatch, handicap=2000, max_strength=8) == {}


def test_a_level_that_blunders_too_seldom_is_weakened_only_a_little(monkeypatch):
    assert ladder_of(monkeypatch)[2400] - ladder_of(monkeypatch, blunder_rate=0.01)[2400] == pytest.approx(80)


def test_full_strength_is_offered_only_well_above_a_whole_ladder_and_has_a_temperature():
    top = top_level(level_at_strength(2400, 12))
    assert (top.rating, top.nodes) == (2600, 1100) and top.temperature > 0
    assert top_level(level_at_strength(2400, MAX_STRENGTH), 200) is top_level(level_at_strength(2000, 9)) is None


def game_of(line):
    return read_position(chess.STARTING_FEN, line.split()).move_stack


def test_habits_are_seen_for_the_side_that_has_them():
    moves = game_of("d4 g6 Nc3 Bg7 Bf4 Nf6 Qd2 O-O O-O-O d6 h4 e5 g4 exd4 h5 dxc3 g5 cxd2+ Kb1 Nc6 a3 a6 b3 b6")
    seen = [{key for key, holds in HABITS.items() if holds(list(moves_of(moves, c)), False)} for c in chess.COLORS]
    assert seen == [{"queenside", "early_queen", "storm", "sacrifice"}, {"kingside", "fianchetto"}]


@pytest.mark.parametrize(
    ("line", "color", "kept"),
    [("e4 e5 f4 d5", True, True), ("e4 c5 a3", True, True), ("e4 e5 Nf3", True, False), ("d4 d5", False, None)],
)
def test_an_opening_is_kept_to_until_the_opponent_leaves_it(line, color, kept):
    assert kept_to(["King's Gambit"], game_of(line), color) is kept
