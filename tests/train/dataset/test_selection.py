import random
from collections import Counter
from pathlib import Path

import chess
import pytest

from chess_gpt.cli.main import main
from chess_gpt.core.conditions import SPEEDS
from chess_gpt.core.errors import UserError
from tests.sample_games import pgn_of, random_game
from train.dataset.filters import ALL_GAMES, Filters
from train.dataset.preparing import load_shards
from train.dataset.rows import encode_games
from train.dataset.selection import Rules, select
from train.dataset.tables import records_of

REPORTS = Path(__file__).parents[2] / "cases" / "reports"
SET_UP = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"  # no move from it counts for less as an opening move


def shard_of(folder, name, texts, filters=ALL_GAMES):
    path = folder / f"{name}.pgn"
    path.write_text("".join(texts), encoding="utf-8")
    return load_shards([path], filters=filters)[0]


def mixture_of(*sources, shares=None, **rules):
    return select([[shard] for shard in sources], Rules(hold_out=False, **rules), shares=shares).train


def set_up_games(seed, players):
    rng = random.Random(seed)
    return [pgn_of(random_game(rng, 10, SET_UP), White=name, Black=name) for name in players]


def positions_of(parts, by="white"):
    """Each one's ply, and a column of its game."""
    return [
        (value, ply)
        for table, game, plies in parts
        for value, ply in zip(table[by].take(game).to_pylist(), plies.tolist(), strict=True)
    ]


def draws(mixture, count, by="white"):
    return positions_of(mixture.draw(0, count), by)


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
    shard = shard_of(tmp_path, "games", texts, filters)
    drawn = draws(mixture_of(shard, filters=filters), 200, "white_elo")
    assert {f"{[1200, 1900, -1].index(elo)}{'wb'[ply % 2]}" for elo, ply in drawn} == expected
    assert shard.games == 3 - shard.filtered == len({seat[0] for seat in expected})


def test_a_vague_date_passes_only_if_it_is_surely_in_range_and_an_ambiguous_one_is_never_guessed(tmp_path):
    dates = ("01/02/2024", "2024.??.??", "2024.02.??")
    shard = shard_of(tmp_path, "games", [pgn_of(line("e4"), Date=date, White=date) for date in dates])

    def kept(**filters):
        return Filters(**filters).sides(records_of(shard.group(0))).any(1).tolist()

    assert kept(since=20240101, until=20241231) == [True, True, True]
    assert kept(until=20240299) == [True, False, True]
    assert kept(since=20240202) == [False, False, False]
    assert kept(since=20240115, players=dates[1:]) == [False, False, True]
    for filters in ({"since": 20240115}, {"until": 20240115}):
        with pytest.raises(UserError, match=r"01/02/2024.*2024\.02\.01 or 2024\.01\.02"):
            kept(**filters)


@pytest.mark.parametrize("count", [20, 40, 80, 800])
def test_every_position_comes_up_once_in_each_pass(tmp_path, count):
    mixture = mixture_of(shard_of(tmp_path, "games", set_up_games(0, "abcdefgh")))
    counts = Counter(positions_of(part for number in range(800 // count) for part in mixture.draw(number, count)))
    assert len(counts) == 80 and set(counts.values()) == {10}


def test_each_source_gets_its_share_whatever_its_size(tmp_path):
    large, small = shard_of(tmp_path, "a", set_up_games(1, "abcdefgh")), shard_of(tmp_path, "b", set_up_games(2, "i"))
    assert sum(name == "i" for name, _ in draws(mixture_of(large, small, shares=[1, 3]), 1000)) == 750


def test_no_player_weighs_more_than_the_cap_and_all_their_games_are_used(tmp_path):
    mixture = mixture_of(shard_of(tmp_path, "games", set_up_games(3, "a" * 9 + "b")), player_cap=2)
    parts = [part for number in range(50) for part in mixture.draw(number, 20)]
    assert sum(name == "b" for name, _ in positions_of(parts)) == pytest.approx(500, abs=20)
    assert len({key for key, _ in positions_of(parts, "key")}) == 10


def test_balancing_gives_a_common_kind_of_game_the_weight_of_twenty(tmp_path):
    kinds = (
        [(1510, 1620, "180+0")] * 40 + [(1650, 1590, "300+0")] * 40 + [(1510, 1620, "900+0"), (2310, 2320, "180+0")] * 5
    )
    texts = [
        pgn_of(line("e4 e5"), White=f"p{number}", WhiteElo=white, BlackElo=black, TimeControl=control)
        for number, (white, black, control) in enumerate(kinds)
    ]
    drawn = draws(mixture_of(shard_of(tmp_path, "games", texts), balance=True), 3000)
    assert sum(int(name[1:]) < 80 for name, _ in drawn) == pytest.approx(2000, abs=50)


def test_copies_are_dropped_and_held_out_games_are_never_drawn(games_file, monkeypatch):
    monkeypatch.setattr("train.dataset.selection.KEYS_AT_ONCE", 30)
    monkeypatch.setattr("train.dataset.selection.PIECE", 17)
    selection = select([load_shards([games_file])] * 2, Rules())
    learned, held = (
        {name for name, _ in draws(selection.train, 5000)},
        set(selection.held_out.table["white"].to_pylist()),
    )
    assert selection.counts.duplicates == 100
    assert held and not learned & held and len(learned | held) == 100


def test_copies_under_another_order_of_a_name_count_once():
    shards = load_shards([REPORTS / "copies-a.pgn", REPORTS / "copies-b-name-order.pgn"])
    counts = select([shards], Rules(filters=Filters(players=("ada rowan",)), hold_out=False)).counts
    assert (counts.games, counts.duplicates) == (3, 3)


def test_validation_leaves_out_copies_of_the_games_that_are_learned_from():
    games, valid = load_shards([REPORTS / "copies-a.pgn", REPORTS / "copies-b-name-order.pgn"])
    _, held_out, counts, _ = select([[games]], Rules(filters=Filters(until=20240302)), valid=[valid])
    assert (counts.games, counts.duplicates, counts.valid_copies) == (2, 0, 2)
    assert held_out.table["key"].to_pylist() == valid.group(0)["key"].to_pylist()[2:]


def test_games_that_are_held_out_to_files_are_the_same_games_and_can_be_excluded(games_file, tmp_path):
    assert main(["prepare", str(games_file), "--hold-out", str(tmp_path)]) == 0
    games, valid, test = load_shards([games_file, tmp_path / "valid.pgn.zst", tmp_path / "test.pgn.zst"])
    held = {game["key"]: game for shard in (valid, test) for game in shard.group(0).to_pylist()}
    originals = {game["key"]: game for game in games.group(0).to_pylist() if game["key"] in held}
    assert len(held) == 8 and repr(sorted(held.items())) == repr(sorted(originals.items()))  # as text, for the NaNs
    selection = select([[games]], Rules(), valid=[valid], exclude=[valid, test])
    assert (selection.counts.games, selection.counts.excluded, len(selection.held_out.table)) == (92, 8, 4)
    assert not held.keys() & {key for key, _ in draws(selection.train, 5000, "key")}


@pytest.mark.parametrize(
    ("filters", "expected", "left_out"),
    [
        (Filters(), {"0w", "0b", "1w"}, 15),
        (Filters(engines=True), {"0w", "0b", "1w", "1b", "2w", "2b"}, 0),
        (Filters(players=("EngineOne",)), {"1b", "2b"}, 0),
    ],
)
def test_the_moves_of_engines_are_learned_only_when_asked_for(filters, expected, left_out):
    shards = load_shards([REPORTS / "bot-accounts.pgn"])
    selection, keys = select([shards], Rules(filters=filters, hold_out=False)), shards[0].group(0)["key"].to_pylist()
    assert {f"{keys.index(key)}{'wb'[ply % 2]}" for key, ply in draws(selection.train, 200, "key")} == expected
    assert selection.counts.engine_moves == left_out


def test_games_with_a_delay_have_a_speed():
    (shard,) = load_shards([REPORTS / "time-controls.pgn"])
    found = {
        speed: Filters(speeds=(speed,)).sides(records_of(shard.group(0)))[:, 0].nonzero()[0].tolist()
        for speed in SPEEDS
    }
    assert found == {"bullet": [], "blitz": [7], "rapid": [6], "classical": [0, 1, 2, 3, 4, 5]}


def test_a_berserk_player_is_given_no_increment():
    (shard,) = load_shards([REPORTS / "berserk.pgn"])
    think_s = encode_games(shard.group(0)).plies["think_s"]
    assert think_s[2::2].tolist() == think_s[3::2].tolist() == [0, 1, 0]


def test_a_file_is_read_afresh_in_another_encoding(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(pgn_of(line("e4"), White="Таль"), encoding="cp1251")
    names = [load_shards([path], encoding=encoding)[0].group(0)["white"][0].as_py() for encoding in (None, "cp1251")]
    assert names == ["Òàëü", "Таль"]
