from collections import Counter

import pytest

from chess_gpt.core.errors import UserError
from chess_gpt.play.imitation import persona_of
from train.dataset.filters import Filters
from train.dataset.preparing import load_shards
from train.dataset.tables import records_of
from train.personal.players import count_names, find_names, find_owner, player_games, split_games

NAMES = Counter({"Carlsen, Magnus": 30, "Carlsen,M": 9, "Müller": 5, "ann_b": 3, "ANN_B": 2, "b_ann": 1})

UNKNOWN = {"pace": None, "resigns": None}


def game(number, white="Ann", **tags):
    black = "Ann" if white != "Ann" else f"Rival {number}"
    tags = {"White": white, "Black": black} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 e5 2. Nf3 *\n\n"


@pytest.fixture
def games_of_ann(tmp_path):
    def read(*texts):
        paths = [tmp_path / f"{number}.pgn" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return player_games(load_shards(paths), Filters(players=("ann",)))

    return read


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        (["magnus carlsen"], ("Carlsen, Magnus",)),
        (["CARLSEN,MAGNUS", "Carlsen, M"], ("Carlsen, Magnus", "Carlsen,M")),
        (["Mu\u0308ller"], ("Müller",)),
        (["muller"], ("Müller",)),
        ([" Ann_b "], ("ann_b", "ANN_B")),
    ],
)
def test_names_match_whatever_their_case_order_and_accents(asked, found):
    assert find_names(asked, NAMES) == found


@pytest.mark.parametrize(("asked", "first"), [("Mueller", "Müller"), ("nobody", "Carlsen, Magnus")])
def test_an_unknown_name_lists_the_likeliest(asked, first):
    with pytest.raises(UserError, match=f"named '{asked}'. The likeliest are: '{first}'"):
        find_names(["ann_b", asked], NAMES)


def test_games_with_no_names_say_so(tmp_path):
    (tmp_path / "bare.pgn").write_text("1. e4 e5 *")
    with pytest.raises(UserError, match="no White and Black tags"):
        find_names(["?"], count_names(load_shards([tmp_path / "bare.pgn"])))


def test_the_latest_games_by_date_are_held_back(games_of_ann):
    newest_first = "".join(game(day, Date=f"2024.01.{day:02}") for day in range(20, 0, -1))
    learning, stopping, held_back = split_games(games_of_ann(newest_first))
    assert records_of(learning.table)["date"].tolist() == list(range(20240101, 20240117))
    assert records_of(stopping.table)["date"].tolist() == [20240117, 20240118]
    assert records_of(held_back.table)["date"].tolist() == [20240119, 20240120]


def test_with_no_dates_the_last_games_are_held_back_and_copies_count_once(games_of_ann):
    text = "".join(map(game, range(20)))
    split = split_games(games_of_ann(text, game(3) + text))
    assert split.held_back.table["black"].to_pylist() == ["Rival 18", "Rival 19"]
    assert len(split.learning) == 16


def test_only_the_players_own_moves_are_learned_and_measured(games_of_ann):
    games = games_of_ann(game(0) + game(1, white="Bo") + game(2).replace("Ann", "Cy"))
    measured, drawn = games.positions(), games.weighted().spread(100)
    own = {(0, 0), (0, 2), (1, 1)}
    assert set(zip(measured.game, measured.ply, strict=True)) == set(zip(drawn.game, drawn.ply, strict=True)) == own


def test_too_few_games_are_refused(games_of_ann):
    with pytest.raises(UserError, match="only 9 different games"):
        split_games(games_of_ann("".join(map(game, range(9)))))


def test_the_persona_is_the_players_recent_usual_self(games_of_ann):
    lichess = {"Site": "https://lichess.org/x", "BlackElo": 900}
    old = [game(n, WhiteElo=1000, TimeControl="600+0", **lichess) for n in range(300)]
    new = [game(300 + n, WhiteElo=1700, TimeControl="180+2", **lichess) for n in range(120)]
    bullet = [game(500 + n, WhiteElo=1300, TimeControl="60+0", **lichess) for n in range(80)]
    games = games_of_ann("".join(old + new + bullet))
    assert persona_of(games.own_games()) == {"elo": 1700, "site": "lichess", "time_control": "180+2"} | UNKNOWN
    assert persona_of(games_of_ann(game(0)).own_games()) == {"elo": None, "site": None, "time_control": None} | UNKNOWN


def test_own_games_say_the_players_clocks_and_how_they_lost(games_of_ann):
    clocked = "1. f3 {[%clk 0:01:00]} e5 {[%clk 0:00:59]} 2. g4 {[%clk 0:00:52]}"
    endings = [("Normal", " Qh4# 0-1"), ("Normal", " 0-1"), ("Bo won on time", " 0-1"), ("Normal", " 1-0")]
    texts = (
        f'[White "Ann"]\n[Black "{n}"]\n[Termination "{how}"]\n\n{clocked}{end}\n\n'
        for n, (how, end) in enumerate(endings)
    )
    games = games_of_ann("".join(texts) + f'[Black "Ann"]\n\n{clocked} 1-0').own_games()
    assert [game.resigned for game in games] == [False, True, None, None, True]
    assert (games[0].clocks_s, games[-1].clocks_s) == ([60, 52], [59])


def test_own_games_hold_the_moves_from_the_usual_start(games_of_ann):
    promotion = (
        '[White "Bo"]\n[Black "Ann"]\n[BlackElo "1234"]\n\n1. e4 a6 2. e5 f5 3. exf6 a5 4. fxg7 a4 5. gxh8=N *\n\n'
    )
    ending = '[White "Ann"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. e4 *\n\n'
    first, second = games_of_ann(promotion + ending).own_games()
    assert (first.color, first.elo, first.opponent_elo, first.moves[-1].uci()) == (False, 1234, None, "g7h8n")
    assert (second.color, second.moves) == (True, [])


def test_a_files_owner_played_nearly_all_of_it():
    assert find_names([find_owner(Counter({"Ann": 5, "ANN": 4, "Bo": 6}), 10)], Counter(["Ann", "Bo"])) == ("Ann",)
    for names in ({"Ann": 8, "Bo": 2}, {"Ann": 10, "Bo": 10}, {}):
        with pytest.raises(UserError, match="not one player's games"):
            find_owner(Counter(names), 10)
