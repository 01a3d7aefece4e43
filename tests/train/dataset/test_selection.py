import random
from collections import Counter
from pathlib import Path

import chess
import numpy as np
import pytest

from chess_gpt.core.conditions import SPEEDS
from chess_gpt.core.errors import UserError
from tests.sample_games import pgn_of, random_game
from train.dataset.batches import Batches
from train.dataset.filters import Filters
from train.dataset.preparing import load_shards
from train.dataset.selection import select

REPORTS = Path(__file__).parents[2] / "cases" / "reports"
SET_UP = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"  # no move from it counts for less as an opening move


def shard_of(folder, name, texts):
    path = folder / f"{name}.pgn"
    path.write_text("".join(texts), encoding="utf-8")
    return load_shards([path])[0]


def set_up_games(seed, players):
    rng = random.Random(seed)
    return [pgn_of(random_game(rng, 10, SET_UP), White=name, Black=name) for name in players]


def draws(mixture, count):
    return [
        (rows.shard, game, ply)
        for rows in mixture.draw(np.arange(count))
        for game, ply in zip(rows.game.tolist(), rows.ply.tolist(), strict=True)
    ]


def line(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(), {"0w", "0b", "1w", "1b", "2w", "2b"}),
        (Filters(players=("ANN",)), {"0w", "1b"}),
        (Filters(min_elo=1500), {"0b", "1w"}),
        (Filters(max_elo=1500), {"0w", "1b"}),
        (Filters(speeds=("bullet",)), {"1w", "1b"}),
        (Filters(min_plies=5), {"2w", "2b"}),
        (Filters(since=20240101), {"1w", "1b"}),
        (Filters(until=20231231), {"0w", "0b"}),
        (Filters(opening="1. e4 c5"), {"0w", "0b"}),
        (Filters(opening="queens gambit"), {"1w", "1b"}),
    ],
)
def test_filters_choose_sides_and_drop_games_that_lack_the_fact(tmp_path, filters, expected):
    first = {"White": "Ann", "WhiteElo": 1200, "BlackElo": 1800, "TimeControl": "600+0", "Date": "2023.05.01"}
    second = {"Black": "Ann", "WhiteElo": 1900, "BlackElo": 1250, "TimeControl": "60+0", "Date": "2024.05.01"}
    texts = [
        pgn_of(line("e4 c5 Nf3 d6"), **first),
        pgn_of(line("d4 d5 c4 e6"), **second, Opening="Queen's Gambit Declined"),
        pgn_of(line("e4 e5 Nf3 Nc6 Bb5 a6")),
    ]
    mixture = select([[shard_of(tmp_path, "games", texts)]], filters, tmp_path, hold_out=False).train
    assert {f"{game}{'wb'[ply % 2]}" for _, game, ply in draws(mixture, 200)} == expected


def test_a_vague_date_passes_only_if_it_is_surely_in_range_and_an_ambiguous_one_is_never_guessed(tmp_path):
    dates = ("01/02/2024", "2024.??.??", "2024.02.??")
    shard = shard_of(tmp_path, "games", [pgn_of(line("e4"), Date=date, White=date) for date in dates])

    def kept(**filters):
        return Filters(**filters).sides(shard, shard.games, []).any(1).tolist()

    assert kept(since=20240101, until=20241231) == [True, True, True]
    assert kept(until=20240299) == [True, False, True]
    assert kept(since=20240202) == [False, False, False]
    assert kept(since=20240115, players=dates[1:]) == [False, False, True]
    for filters in ({"since": 20240115}, {"until": 20240115}):
        with pytest.raises(UserError, match=r"01/02/2024.*2024\.02\.01 or 2024\.01\.02"):
            kept(**filters)


def test_every_position_comes_up_about_equally_often(tmp_path):
    shard = shard_of(tmp_path, "games", set_up_games(0, "abcdefgh"))
    mixture = select([[shard]], Filters(), tmp_path, hold_out=False).train
    counts = Counter((game, ply) for _, game, ply in draws(mixture, 800))
    assert len(counts) == 80
    assert 8 <= min(counts.values()) <= max(counts.values()) <= 12


def test_each_source_gets_its_share_whatever_its_size(tmp_path):
    large, small = shard_of(tmp_path, "a", set_up_games(1, "abcdefgh")), shard_of(tmp_path, "b", set_up_games(2, "i"))
    mixture = select([[large], [small]], Filters(), tmp_path, shares=[1, 3], hold_out=False).train
    assert sum(shard is small for shard, _, _ in draws(mixture, 1000)) == pytest.approx(750, abs=5)


def test_no_player_weighs_more_than_the_cap(tmp_path):
    shard = shard_of(tmp_path, "games", set_up_games(3, "a" * 9 + "b"))
    mixture = select([[shard]], Filters(), tmp_path, player_cap=2, hold_out=False).train
    assert sum(game == 9 for _, game, _ in draws(mixture, 1000)) == pytest.approx(500, abs=5)


def test_copies_are_dropped_and_held_out_games_are_never_drawn(games_file, tmp_path):
    (shard,) = load_shards([games_file])
    selection = select([[shard], [shard]], Filters(), tmp_path)
    learned, held = ({game for _, game, _ in draws(mixture, 5000)} for mixture in selection[:2])
    assert selection.duplicates == 100
    assert held and not learned & held and len(learned | held) == 100


def test_copies_under_another_order_of_a_name_count_once(tmp_path):
    shards = load_shards([REPORTS / "copies-a.pgn", REPORTS / "copies-b-name-order.pgn"])
    selection = select([shards], Filters(players=("ada rowan",)), tmp_path, hold_out=False)
    assert (selection.train.games, selection.duplicates) == (3, 3)


def test_validation_leaves_out_copies_of_the_games_that_are_learned_from(tmp_path):
    games, valid = load_shards([REPORTS / "copies-a.pgn", REPORTS / "copies-b-name-order.pgn"])
    selection = select([[games]], Filters(until=20240302), tmp_path, valid=[valid])
    assert (selection.train.games, selection.duplicates, selection.valid_copies) == (2, 0, 2)
    assert {(shard, game) for shard, game, _ in draws(selection.held_out, 50)} == {(valid, 2)}


@pytest.mark.parametrize(
    ("filters", "expected", "left_out"),
    [
        (Filters(), {"0w", "0b", "1w"}, 15),
        (Filters(engines=True), {"0w", "0b", "1w", "1b", "2w", "2b"}, 0),
        (Filters(players=("EngineOne",)), {"1b", "2b"}, 0),
    ],
)
def test_the_moves_of_engines_are_learned_only_when_asked_for(tmp_path, filters, expected, left_out):
    selection = select([load_shards([REPORTS / "bot-accounts.pgn"])], filters, tmp_path, hold_out=False)
    assert {f"{game}{'wb'[ply % 2]}" for _, game, ply in draws(selection.train, 200)} == expected
    assert selection.engine_moves == left_out


def test_games_with_a_delay_have_a_speed():
    (shard,) = load_shards([REPORTS / "time-controls.pgn"])
    found = {
        speed: Filters(speeds=(speed,)).sides(shard, shard.games, [])[:, 0].nonzero()[0].tolist() for speed in SPEEDS
    }
    assert found == {"bullet": [], "blitz": [7], "rapid": [6], "classical": [0, 1, 2, 3, 4, 5]}


def test_a_berserk_player_is_given_no_increment():
    (shard,) = load_shards([REPORTS / "berserk.pgn"])
    assert shard.plies["think_s"][2::2].tolist() == [0, 1, 0]
    assert shard.plies["think_s"][3::2].tolist() == [0, 1, 0]


def test_a_file_is_read_afresh_in_another_encoding(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(pgn_of(line("e4"), White="Таль"), encoding="cp1251")
    names = [next(load_shards([path], encoding=encoding)[0].texts()).white for encoding in (None, "cp1251")]
    assert names == ["Òàëü", "Таль"]


def test_ranks_split_the_very_batch_that_one_process_gets(games_file, tmp_path):
    mixture = select([load_shards([games_file])], Filters(), tmp_path).train
    whole = Batches(mixture, 32, seed=4)[7]
    for rank in range(2):
        for name, values in Batches(mixture, 32, 4, rank, 2)[7].items():
            np.testing.assert_array_equal(values, whole[name][rank::2])
