import json

import chess
import pytest

from chess_gpt.bundle.repertoire import PRIOR_GAMES, Repertoire, with_repertoire
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode
from chess_gpt.core.positions import read_position
from chess_gpt.play.imitation import OwnGame, learn_habits, make_book
from chess_gpt.play.levels import Level
from chess_gpt.play.policy import playing_policy
from tests.repertoire_fixture import FIXTURE, LONG_LINE, cases
from tests.stub_models import favouring

EVEN = favouring({}, rest=1)


def games_of(*lines, color=chess.WHITE):
    return [OwnGame(color=color, moves=read_position(None, line.split()).move_stack) for line in lines]


def forecast(predict, line="", style=None):
    (found,) = predict([encode(read_position(None, line.split()), Conditions(style=style))])
    return dict(zip(map(str, found.moves), found.probabilities.tolist(), strict=True))


def test_the_fixture_that_holds_the_page_is_up_to_date():
    assert json.loads(FIXTURE.read_bytes()) == cases()


def test_the_book_is_blended_with_the_network_and_follows_transpositions():
    predict = with_repertoire(EVEN, Repertoire(name="Ann", book=make_book(games_of(*["e4 e5 Nf3 Nc6 Bc4"] * 12))))
    assert forecast(predict)["e2e4"] == pytest.approx((12 + PRIOR_GAMES / 20) / (12 + PRIOR_GAMES))
    assert forecast(predict, "Nf3 Nc6 e4 e5")["f1c4"] > 0.6
    assert forecast(predict, "e4") == forecast(EVEN, "e4"), "the opponent's moves are not the player's"


def test_a_game_is_followed_past_twelve_moves_only_in_company():
    assert len(make_book(games_of(LONG_LINE))) == 12
    assert len(make_book(games_of(LONG_LINE, LONG_LINE))) == 15


def test_the_book_counts_a_game_once_in_a_position_and_a_game_is_no_company_for_itself():
    shuffle = "e4 e5 Nf3 d6 d4 Nf6 Nc3 Nbd7 Bc4 Be7 Ng5 Rf8 Nf3 Rh8 Ng5 Rf8 Nf3 Rh8 Ng5 Rf8 Nf3 Rh8 Ng5 Rf8 a3"
    assert [times for played in make_book(games_of(shuffle)).values() for times in played.values()] == [1] * 7


def test_a_habit_carries_over_to_a_position_that_is_new():
    games = games_of(*(f"d4 {reply} Bf4" for reply in ("d5", "Nf6", "e6", "c5", "g6", "f5")))
    predict = with_repertoire(EVEN, Repertoire(name="Ann", book=make_book(games), habits=learn_habits(games, EVEN)))
    shares = forecast(predict, "d4 h6")
    assert shares["c1f4"] > 10 * forecast(EVEN, "d4 h6")["c1f4"]
    assert sum(shares.values()) == pytest.approx(1)


def test_a_style_overrules_the_book_and_habits_as_far_as_it_overrules_the_network():
    def network(queries):
        plain, sicilian = favouring({"e7e5": 0.5, "c7c5": 0.2}, 0.3 / 18), favouring({"e7e5": 0.02, "c7c5": 0.98})
        return [(sicilian if query.conditions.style else plain)([query])[0] for query in queries]

    games = games_of(*["e4 e5"] * 200, color=chess.BLACK)
    predict = with_repertoire(
        network, Repertoire(name="Ann", book=make_book(games), habits=learn_habits(games, network))
    )
    assert forecast(predict, "e4")["e7e5"] > 0.98
    assert forecast(predict, "e4", "the Sicilian")["c7c5"] > 0.95


def test_a_strong_level_keeps_the_books_share_but_not_at_the_cost_of_a_mate():
    def shares(line, level):
        games = games_of(*[f"{line} a3"] * PRIOR_GAMES)
        predict = with_repertoire(favouring({"d2d4": 1}), Repertoire(name="Ann", book=make_book(games)))
        board = read_position(None, line.split())
        (found,) = predict([encode(board, Conditions())])
        return dict(zip(map(str, found.moves), playing_policy(board, found, None, level, True).sum(1), strict=True))

    strong = Level(cutoff=0.9).with_temperature(0.1)
    assert shares("e4 e5", strong)["a2a3"] == pytest.approx(0.5)
    assert shares("e4 e5 Bc4 Nc6 Qh5 Nf6", strong)["h5f7"] == pytest.approx(1)
