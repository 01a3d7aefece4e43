"""The facts measured in games, the batches made from them, the phrasings and the table of players."""

import chess
import numpy as np
import pytest

from chess_gpt.core.errors import UserError
from chess_gpt.style.openings import OPENINGS
from chess_gpt.style.parsing import listed_style
from chess_gpt.style.traits import TRAIT_KEYS
from train.dataset.filters import Filters
from train.dataset.preparing import load_shards
from train.style import facts as style_facts
from train.style.attributes import FIRST_AVOID, FIRST_OPENING, FIRST_PLAYER, make_table, trait_number
from train.style.batches import StyleBatches
from train.style.games import DescribedGames, extend_roster, recognise_players
from train.style.players import known_players

# Morphy at the Paris Opera in 1858, and the Dragon with the queens traded.
OPERA = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8 "
    "Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)
DRAGON = (
    "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 g6 Be3 Bg7 f3 O-O Qd2 Nc6 O-O-O Bd7 g4 Rc8 h4 Ne5 h5 Qa5 "
    "hxg6 fxg6 Nd5 Qxd2+ Rxd2 Nxd5 exd5"
)


def described(tmp_path, *games):
    path = tmp_path / "games.pgn"
    path.write_text("".join(f'[White "W"]\n[Black "B"]\n{tags}\n\n{moves}\n\n' for tags, moves in games))
    return DescribedGames(load_shards([path]), Filters())


@pytest.fixture
def two_games(tmp_path):
    tags = '[Site "https://lichess.org/x"]\n[WhiteElo "2600"]\n[BlackElo "900"]\n[TimeControl "180+2"]\n[Result "1-0"]'
    return described(tmp_path, (tags, f"{OPERA} 1-0"), ('[Result "*"]', f"{DRAGON} *"))


def traits_of(games, game, side):
    return {TRAIT_KEYS[index] for index in np.flatnonzero(games.facts.traits[game, side])}


def test_each_side_gets_what_it_did(two_games):
    morphy = {"castle", "queenside", "attack", "sacrifice", "early_queen", "short_game", "grandmaster"}
    both = {"no_fianchetto", "blitz"}
    assert traits_of(two_games, 0, 0) == morphy | both
    assert traits_of(two_games, 0, 1) == {"king_centre", "beginner"} | both
    both = {"castle", "opposite_sides", "trade_queens"}
    assert traits_of(two_games, 1, 0) == both | {"queenside", "storm", "no_fianchetto"}
    assert traits_of(two_games, 1, 1) == both | {"kingside", "fianchetto"}


def test_a_game_is_in_every_opening_that_it_passes_through(two_games):
    left_at = {opening.name: two_games.facts.left_at[1, index] for index, opening in enumerate(OPENINGS)}
    reached = {name for name, ply in left_at.items() if ply == style_facts.REACHED}
    assert reached == {"King's Pawn Opening", "Sicilian Defence", "Open Sicilian", "Dragon Variation"}
    assert (left_at["Najdorf Variation"], left_at["French Defence"], left_at["London System"]) == (9, 1, 0)


def test_facts_do_not_depend_on_how_games_are_grouped(games_file, monkeypatch):
    (shard,) = load_shards([games_file])
    whole = style_facts.measure(shard.group(0)).traits
    monkeypatch.setattr(style_facts, "GAMES_AT_ONCE", 1)
    assert np.array_equal(style_facts.measure(shard.group(0)).traits, whole)


def test_games_from_a_set_position_cannot_be_described(tmp_path):
    with pytest.raises(UserError, match="usual start"):
        described(tmp_path, ('[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]', "e4 *"))


def test_attributes_are_true_of_the_side_to_move(two_games):
    size = 20_000  # avoiding one given opening is drawn about once in a thousand
    batch = StyleBatches(two_games, two_games.usable, np.array([FIRST_PLAYER, 0, 0, 0]), size, seed=0)[0]
    black, can_castle = batch["state"][:, 0] == 1, batch["state"][:, 1:3].any(1)

    def asked(number):
        rows = (batch["style"] == number).any(1)
        assert rows.any()
        return rows

    assert not black[asked(FIRST_PLAYER) | asked(trait_number("storm"))].any()
    assert black[asked(trait_number("fianchetto"))].all()
    assert not black[asked(trait_number("queenside")) & can_castle].any()
    # After 1.e4 the Sicilian's attribute comes only with c5, and its avoidance only with another move.
    sicilian = next(index for index, opening in enumerate(OPENINGS) if opening.name == "Sicilian Defence")
    reply, source = batch["state"][:, 6] == 1, batch["moves"][np.arange(size), batch["played"], 0]
    assert set(source[reply & asked(FIRST_OPENING + sicilian)]) == {chess.C2}
    assert set(source[reply & asked(FIRST_AVOID + sicilian)]) == {chess.E2}


def test_a_rating_in_words_often_comes_with_another_in_the_conditions(two_games):
    batch = StyleBatches(two_games, two_games.usable, np.zeros(4, int), 4000, seed=0)[0]
    elos = batch["conditions"][batch["style"][:, 0] == trait_number("grandmaster"), 0]
    assert 0.2 < np.mean(elos == 2600) < 0.6
    assert (batch["conditions"][:, -1] == -1).all()


def test_every_opening_is_found_by_its_name():
    table = make_table([])
    for number, opening in enumerate(OPENINGS, FIRST_OPENING):
        assert listed_style(f"Play the {opening.name}", table).attributes == (number,)


SPELLINGS = {
    "Kortschnoj, Viktor": 100,
    "Korchnoi,V": 60,
    "Adams, Michael": 100,
    "Adams,Mi": 100,
    "Adams, Weaver": 20,
    "Petrosian, Tigran V": 200,
    "Petrosian,TL": 40,
    "Dr_Knight": 100,
    "dr_knight": 70,
}


def test_spellings_of_one_player_are_joined_and_namesakes_are_not():
    players = {player.name: player for player in known_players(SPELLINGS)}
    games = {name: player.games for name, player in players.items()}
    assert games == {"Viktor Korchnoi": 160, "Michael Adams": 200, "Tigran Petrosian": 200, "Dr_Knight": 170}
    assert {"korchnoi", "kortschnoj", "viktor korchnoi"} <= set(players["Viktor Korchnoi"].names)


def test_a_models_players_keep_their_places_when_more_are_added():
    known = extend_roster(SPELLINGS).players
    roster = extend_roster({"Adams, Michael": 300, "Newcomer": 150}, known)
    assert roster.players[:-1] == known
    assert {name: roster.players[place].key for name, place in roster.place_of_spelling.items()} == {
        "Adams, Michael": "Michael Adams",
        "Newcomer": "Newcomer",
    }


def test_only_spellings_beyond_doubt_are_recognised_in_other_files():
    table = make_table(extend_roster(SPELLINGS).players)
    found = recognise_players({"Adams,Mi": 1, "Adams, Weaver": 1, "Korchnoi, Viktor": 1, "Petrosian,DG": 1}, table)
    assert {name: table.attribute(attribute).key for name, attribute in found.items()} == {
        "Adams,Mi": "Michael Adams",
        "Korchnoi, Viktor": "Viktor Korchnoi",
    }
