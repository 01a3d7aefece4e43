from random import Random

import chess
import pytest

from chess_gpt.core.positions import read_position
from chess_gpt.play.etiquette import think_s
from chess_gpt.play.levels import Level
from chess_gpt.play.oversights import overlooking
from chess_gpt.play.player import Player
from tests.stub_models import favouring, prediction_of


def after(line):
    return read_position(chess.STARTING_FEN, line.split())


def ruled_out(board):
    moves = list(board.legal_moves)
    blind = overlooking(board, moves)
    return blind and {board.san(move) for move, kept in zip(moves, blind, strict=True) if not kept}


@pytest.mark.parametrize(
    ("line", "missed"),
    [
        ("e4 e5 Bc4 Nc6 Qh5 Nf6", {"Qxf7#", "Kd1", "Ke2", "Kf1"}),
        ("e4 e5 Nf3 Qh4", {"Nxh4", "Ke2"}),
        ("e4 e5 Nf3 Nf6 Bb5 c6", {"Ba4", "Bc4", "Bd3", "Be2", "Bf1", "Ba6", "Bxc6", "Ke2", "Kf1"}),
        ("e4 e5 Nf3 Nc6", None),  # a pawn is not worth seeing
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", None),  # a recapture
        ("d4 e5 dxe5 Bb4+", None),
        ("d4 d5 Nf3 Bg4", None),  # attacked, but defended
    ],
)
def test_a_lapse_misses_the_mate_the_hanging_piece_or_the_threat_and_leaves_the_king_alone(line, missed):
    assert ruled_out(after(line)) == missed


@pytest.mark.parametrize("oversight", [0, 0.4])
def test_a_level_misses_a_mate_as_often_as_it_says_and_then_plays_what_people_would(oversight):
    model = favouring({"h5f7": 1, "e1e2": 0.5, "h5e5": 0.01}, rest=1e-6)
    player = Player(model, Level(cutoff=0.01, oversight=oversight), rng=Random(0))
    played = [player.choose(after("e4 e5 Bc4 Nc6 Qh5 Nf6")).move.uci() for _ in range(200)]
    assert set(played) <= {"h5f7", "h5e5"}
    assert played.count("h5e5") / 200 == pytest.approx(oversight, abs=0.1)


def test_a_forced_move_or_a_recapture_is_quick_however_slow_the_think_time_head():
    def median_s(line, san):
        board = after(line)
        return think_s(board, board.parse_san(san), prediction_of([chess.Move.null()], [[1, 0, 0, 0]]), lambda: 0.5)

    assert median_s("e4 d5", "exd5") == median_s("e4 d5 exd5", "Nf6") == pytest.approx(8.5)
    assert median_s("e4 f6 Qh5+", "g6") < 3 < median_s("e4 d5 exd5", "Qxd5") < 5
