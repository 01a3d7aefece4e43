"""What a game is taken for. games.test.js holds the page to the same games.json."""

import io
import itertools
import json
import math
from pathlib import Path

import pytest

from chess_gpt.core.conditions import TimeControl
from chess_gpt.games import charset
from chess_gpt.games.pgn import Report, read_games
from train.dataset.rows import encode_games
from train.dataset.tables import records_of, table_of

SHARED = json.loads(Path(__file__).with_name("games.json").read_bytes())


def pgn_of(tags, moves="1. e4 e5"):
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} 1-0\n\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "games.pgn").write_bytes(content.encode() if isinstance(content, str) else content)
        (batch,) = read_games(tmp_path / "games.pgn", report := Report())
        return batch, report

    return read


def saved(part, line_end):
    text = "\ufeff" * part["mark"] + pgn_of({"Event": "Club", "White": part["white"]})
    return text.replace("\n", line_end).encode(part["encoding"])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_joined_in_any_encodings_keep_every_game_and_name(read, line_end):
    for outer, inner in itertools.product(SHARED["encodings"], repeat=2):
        parts = [outer, inner, outer]
        batch, report = read(b"".join(saved(part, line_end) for part in parts))
        assert [game.white for game in batch.games] == [part["white"] for part in parts]
        assert not report.skipped
        assert bool(report.guessed) == any(part["encoding"] == "latin-1" for part in parts)


def test_the_text_does_not_depend_on_where_blocks_are_cut(monkeypatch):
    def text(data):
        return b"".join(charset.as_utf8(io.BytesIO(data), charset.CODE_PAGE, str)).decode().replace("\ufeff", "")

    for parts in itertools.product(SHARED["encodings"], repeat=2):
        expected = "".join(pgn_of({"Event": "Club", "White": part["white"]}) for part in parts)
        for size in range(50, 130):
            monkeypatch.setattr(charset, "BLOCK_BYTES", size)
            assert text(b"".join(saved(part, "\n") for part in parts)) == expected, (parts, size)


@pytest.mark.parametrize(("tags", "site"), SHARED["sites"])
def test_ratings_are_fides_only_where_the_game_is_not_lichesss_own(read, tags, site):
    batch, _ = read(pgn_of(tags | {"WhiteElo": 2300}))
    assert batch.games[0].site == site
    assert (records_of(table_of(batch))["elo"][0, 0] == 2300) == (site == "lichess")


@pytest.mark.parametrize(("tags", "engines"), SHARED["engines"])
def test_engines_are_told_from_people(read, tags, engines):
    assert records_of(table_of(read(pgn_of(tags))[0]))["engine"].tolist() == [engines]


@pytest.mark.parametrize(("tags", "practice"), SHARED["practice"])
def test_practice_games_are_skipped(read, tags, practice):
    _, report = read(pgn_of({"Event": "Club"}) + pgn_of(tags))
    assert report.skipped == ({"against a coach or computer": 1} if practice else {})


@pytest.mark.parametrize(("site", "text", "expected"), SHARED["time_controls"])
def test_delays_and_minutes_are_read_as_time_controls(read, site, text, expected):
    batch, _ = read(pgn_of({"Site": site, "TimeControl": text}))
    assert batch.games[0].time_control == (expected and TimeControl(*expected))


def test_a_think_time_includes_the_increment_only_of_a_player_who_had_it(read):
    def moves(clocks_s):
        sans = itertools.cycle(["Nf3", "Nf6", "Ng1", "Ng8"])
        return " ".join(next(sans) + ("" if s is None else f" {{[%clk 0:{s // 60}:{s % 60}]}}") for s in clocks_s)

    cases = SHARED["think_times"]
    batch, _ = read("".join(pgn_of(case["tags"], moves(case["clocks_s"])) for case in cases))
    for index, case in enumerate(cases):
        found = encode_games(table_of(batch)).plies["think_s"][batch.plies(index)].tolist()
        assert [None if math.isnan(s) else s for s in found] == case["think_s"], case["note"]


@pytest.mark.parametrize(("changes", "is_copy"), SHARED["copies"])
def test_a_copy_is_found_whatever_its_round_and_the_spelling_of_its_names(read, changes, is_copy):
    batch, _ = read(pgn_of(SHARED["original"]) + pgn_of(SHARED["original"] | changes))
    first, second = records_of(table_of(batch))["key"]
    assert (first == second) == is_copy
