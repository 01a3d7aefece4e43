import dataclasses
import math

import chess
import numpy as np
import pytest

from chess_gpt.cli.measuring import games_in
from chess_gpt.core.quality import BLUNDER
from chess_gpt.evaluate.contestants import Bot, Stockfish
from chess_gpt.evaluate.faults import fault_figures, games_at_ratings, judge_people, recorded_people
from chess_gpt.evaluate.matches import play_match
from chess_gpt.evaluate.moves import measure_moves
from chess_gpt.evaluate.puzzles import measure_puzzles
from chess_gpt.games.puzzles import Puzzle
from chess_gpt.play.levels import Level
from tests.stub_models import aimless, favouring, prediction_of

# White drops the queen at ply 12.
GAME = """[White "{white}"]
[Black "b"]
[Site "https://lichess.org/x"]
[WhiteElo "1250"]
[BlackElo "1190"]
[TimeControl "{time_control}"]
[Result "0-1"]

1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d3 d6 {{[%eval 0.3]}} 6. Qb3 O-O 7. Qb6 axb6 8. O-O {{[%eval -9]}} h6 0-1

"""


@pytest.fixture
def games(tmp_path):
    def read(*tags):
        path = tmp_path / "games.pgn"
        path.write_text("".join(GAME.format(white=white, time_control=control) for white, control in tags))
        return list(games_in([path]))

    return read


def test_moves_are_measured_at_every_fifth_ply_from_ten_without_the_result(games):
    asked = []

    def predict(queries):
        asked.extend(queries)
        return favouring({"d1b3": 0.5, "e1g1": 0.3, "c8g4": 0.6, "h7h6": 0.2}, rest=0)(queries)

    figures = measure_moves(predict, games(("a", "600+5"))).figures
    assert [(len(query.history.uci_moves), query.conditions.mover_elo) for query in asked] == [(10, 1250), (15, 1190)]
    assert {(str(query.conditions.time_control), query.conditions.winner) for query in asked} == {("600+5", None)}
    assert (figures["top1"].value, figures["top3"].value) == (0.5, 1)
    assert figures["cross_entropy"].value == pytest.approx(-(math.log(0.5 / 0.8) + math.log(0.2 / 0.8)) / 2)
    assert {band: of["top1"].value for band, of in figures["bands"].items()} == {"1000-1199": 0, "1200-1399": 1}


def test_a_tie_is_no_hit(games):
    assert measure_moves(favouring({}), games(("a", "600+0"))).figures["top1"].value == 0


def test_looking_ahead_is_reported_apart_and_drops_a_move_that_turns_out_badly(games):
    def predict(queries):
        answers = favouring({"d1b3": 0.4, "e1g1": 0.5, "h7h6": 1}, rest=1e-12)(queries)
        views = [0.5 * (query.history.uci_moves[-1] == "e1g1") for query in queries]
        return [
            dataclasses.replace(answer, chances=view, after=np.zeros(len(answer.moves)))
            for answer, view in zip(answers, views, strict=True)
        ]

    figures = measure_moves(predict, games(("a", "600+0")), lookahead=True).figures
    assert (figures["top1"].value, figures["lookahead"]["top1"].value) == (0.5, 1)
    assert figures["lookahead"]["cross_entropy"].value == pytest.approx(math.log(1 + 1.25 / math.e) / 2)


def test_the_evaluator_is_judged_from_the_movers_side(games):
    def oracle(queries):
        views = [(0.92, [1, 0, 0]) if query.state[0] else (0.05, [0, 0, 1]) for query in queries]
        return [prediction_of(q.moves, [[1] * 4] * len(q.moves), *view) for q, view in zip(queries, views, strict=True)]

    figures = measure_moves(oracle, games(("a", "600+0"))).figures
    assert figures["evaluation"]["mean_error"].value < 0.01
    assert figures["results"]["log_loss"].value == figures["results"]["calibration_error"] == 0


def test_a_puzzle_counts_only_if_solved_whole_but_any_mate_will_do():
    ladder = Puzzle(
        id="a", fen="6k1/8/8/8/8/8/R7/1R2K3 b - - 0 1", moves=("g8h8", "a2a7", "h8g8", "b1b8"), rating=900, themes=()
    )
    two_mates = dataclasses.replace(
        ladder, fen="6k1/2R5/8/8/8/8/R7/1R2K3 b - - 0 1", moves=("g8h8", "a2a8"), rating=1300
    )

    def solved(weights):
        bands = measure_puzzles(favouring(weights), [ladder, two_mates]).figures["bands"]
        return [band["solved"].value for band in bands.values()]

    assert solved({"a2a7": 2, "b1b8": 1}) == [1, 0]
    assert solved({"a2a7": 2, "b1b2": 1}) == [0, 0]
    assert solved({"b1b8": 1}) == [0, 1]


def test_a_match_swaps_colours_on_each_opening_and_can_be_replayed():
    def play(seed):
        return play_match(Bot(aimless, Level()), Bot(aimless, 1500), 6, seed=seed, max_plies=12).games

    games = play(0)
    openings = [tuple(game.board.move_stack[:4]) for game in games]
    assert [game.first_is_white for game in games] == [True, False] * 3
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 3
    assert [game.board for game in play(0)] == [game.board for game in games] != [game.board for game in play(1)]


def test_stockfish_beats_an_aimless_bot_with_either_colour_which_resigns():
    match = play_match(Bot(aimless, Level(), resigning=True), Stockfish(1900), 2)
    assert [game.score for game in match.games] == [0, 0]
    assert all(game.board.turn == game.first_is_white for game in match.games)
    assert {game.ending for game in match.games} <= {"resignation", "checkmate"}


@pytest.mark.parametrize(("elo", "move_number", "turn"), [(2100, 60, 8), (2100, 1, None), (1400, 60, None)])
def test_a_strong_stockfish_adjudicates_a_long_dead_draw(elo, move_number, turn):
    board = chess.Board(f"8/8/4k3/4p3/4P3/4K3/8/8 w - - 0 {move_number}")
    with Stockfish(elo).new_game("") as mover:
        assert next((number for number in range(1, 10) if mover(board).drawn), None) == turn


def test_the_judge_sees_a_dropped_queen_and_ignores_what_follows(games):
    (judged,) = judge_people(games(("a", "600+0")))
    assert [quality == BLUNDER for quality in judged.quality] == [False, False, True]
    assert fault_figures([judged])["loss"].value > 200


def test_people_are_taken_at_their_rating_without_bullet_and_a_few_games_each(games):
    found = games_at_ratings(games(("bullet", "60+0"), *[("a", "600+0")] * 5), [1200, 1600], 10)
    assert [game.info.white for game in found[1200]] == ["a"] * 3
    assert found[1600] == []


def test_recorded_people_blunder_less_as_their_rating_rises():
    rates = [recorded_people(rating)["blunder_rate"].value for rating in range(800, 2801, 200)]
    assert rates == sorted(rates, reverse=True)
    assert recorded_people(3000) is None
