import dataclasses
from collections import Counter
from random import Random

import chess
import numpy as np
import pytest

from chess_gpt.core.encoding import History
from chess_gpt.core.errors import UserError
from chess_gpt.play.levels import Level
from chess_gpt.play.player import Player
from chess_gpt.play.policy import goal_policy
from tests.stub_models import aimless, favouring

# Two captures hold most of the weight between them, but a quiet move is the likeliest.
CAPTURES = chess.Board("4k3/8/8/2p1p3/3P4/8/8/4K3 w - - 0 30")
LEANING = favouring({"d4d5": [0.3, 0.1, 0, 0], "d4c5": [0.1, 0, 0, 0.25], "d4e5": 0.25}, rest=0)


def drawn(level=None, draws=1000, **settings):
    player = Player(LEANING, level or Level(), rng=Random(0), manners=False, **settings)
    counts = Counter(" ".join(player.choose(CAPTURES).tokens) for _ in range(draws))
    return {tokens: pytest.approx(count / draws, abs=0.045) for tokens, count in counts.items()}


def test_tokens_are_drawn_with_the_odds_of_whole_moves():
    assert drawn() == {"d5": 0.3, "<inaccuracy> d5": 0.1, "x dc5": 0.1, "<blunder> x dc5": 0.25, "x de5": 0.25}


def test_temperature_0_plays_the_likeliest_move_not_the_likeliest_token():
    assert drawn(Level(temperature=0)) == {"d5": 0.75, "<inaccuracy> d5": 0.25}


def test_the_cutoff_drops_unlikely_moves():
    assert "x de5" not in drawn(Level(cutoff=0.7), 200)


@pytest.mark.parametrize("settings", [{"level": Level(nerf_scale=0)}, {"nerfs": False}])
def test_with_nerfs_off_only_the_good_moves_count(settings):
    assert drawn(**settings) == {"d5": 0.3 / 0.65, "x dc5": 0.1 / 0.65, "x de5": 0.25 / 0.65}


@pytest.mark.parametrize("weight", [0, np.nan])
@pytest.mark.parametrize("settings", [{}, {"goal": "win"}, {"level": Level(nodes=4)}])
def test_a_model_that_gives_no_move_any_weight_is_reported_and_no_move_is_drawn(weight, settings):
    def broken(queries):
        return [dataclasses.replace(found, policy=found.policy * weight) for found in LEANING(queries)]

    with pytest.raises(UserError, match="no legal move any weight in 4k3/8/8/2p1p3/3P4/8/8/4K3"):
        Player(broken, **{"level": Level()} | settings).choose(CAPTURES, among=[chess.Move.from_uci("d4d5")])


def test_a_strict_level_still_varies_its_openings():
    player = Player(favouring({"e2e4": 5, "d2d4": 4}, rest=0), Level(temperature=0), rng=Random(0))
    assert {player.choose(chess.Board()).move.uci() for _ in range(30)} == {"e2e4", "d2d4"}


def test_a_small_search_keeps_the_whole_repertoire():
    repertoire = {"e2e4": 0.4, "d2d4": 0.25, "e2e3": 0.15, "g1f3": 0.1, "c2c4": 0.1}
    model, rng = favouring(repertoire, rest=1e-6), Random(0)
    level = Level(temperature=0.3, cutoff=0.05, nodes=3)
    counts = Counter(Player(model, level, rng=rng).choose(chess.Board()).move.uci() for _ in range(500))
    assert {uci: count / 500 for uci, count in counts.items()} == pytest.approx(repertoire, abs=0.06)


def test_a_style_holds_through_a_long_search_but_gives_no_piece_away():
    def predict(queries):
        """The style asks for a king's move, which is judged a little worse, or else for one that drops the rook."""
        answers = []
        for query in queries:
            (found,) = favouring({query.conditions.style: 30, "h1h2": 3}, rest=1)([query])
            first = query.history.uci_moves[:1]
            lead = {("h1h2",): 0.1, ("h1h7",): -0.6}.get(tuple(first), 0) * (-1) ** len(query.history.uci_moves)
            answers.append(dataclasses.replace(found, chances=lead))
        return answers

    board, level = chess.Board("4k3/r7/8/8/8/8/8/4K2R w - - 0 40"), Level(temperature=0, nodes=300)
    chosen = [Player(predict, level, style=style).choose(board).move.uci() for style in (None, "e1f1", "h1h7")]
    assert chosen == ["h1h2", "e1f1", "h1h2"]


def test_a_goal_conditions_the_moves_but_not_the_evaluation():
    def predict(queries):
        aims = {None: ("e2e4", 0.1), "mover": ("d2d4", 0.9), "opponent": ("f2f3", -0.9)}
        answers = [aims[query.conditions.winner] for query in queries]
        return [
            favouring({uci: 1}, 0, chances)([query])[0] for query, (uci, chances) in zip(queries, answers, strict=True)
        ]

    choices = [Player(predict, Level(), goal=goal).choose(chess.Board()) for goal in (None, "win", "lose")]
    assert [choice.move.uci() for choice in choices] == ["e2e4", "d2d4", "f2f3"]
    assert {choice.prediction.chances for choice in choices} == {0.1}


def test_a_goal_is_magnified_but_lifts_no_move_from_nowhere():
    neutral, aiming = np.array([[0.5], [0.5], [1e-6]]), np.array([[0.55], [0.45], [1e-4]])
    likelier, rarer, unheard_of = goal_policy(neutral, aiming)[:, 0]
    assert likelier / rarer == pytest.approx((0.55 / 0.45) ** 6)
    assert unheard_of < 1e-3


def test_search_finds_a_mate_in_two_that_the_policy_does_not():
    board = chess.Board("7k/8/8/8/8/8/R7/1R2K2n w - - 0 50")
    choice = Player(aimless, Level(nodes=3000), manners=False).choose(board)
    assert choice.move.uci() in ("a2a7", "b1b7")
    assert choice.search.mate == 2


def test_a_model_without_a_value_head_plays_a_searching_level_unsearched():
    def plain(queries):
        return [dataclasses.replace(answer, wdl=None, chances=None, after=None) for answer in aimless(queries)]

    assert Player(plain, Level(nodes=50)).choose(chess.Board()).search is None


def test_the_model_is_told_the_true_history_after_takebacks_and_new_games():
    histories, rng = [], Random(0)

    def predict(queries):
        histories.append(queries[0].history)
        return aimless(queries)

    player, board = Player(predict, Level(), rng=rng), chess.Board()
    for _ in range(120):
        move = player.choose(board).move
        assert histories[-1] == History.of(board)
        if rng.random() < 0.1:
            board = rng.choice([CAPTURES.copy(), chess.Board()])
        elif board.move_stack and rng.random() < 0.3:
            board.pop()
        else:
            board.push(move)
