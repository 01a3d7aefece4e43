import random
from importlib.metadata import version
from pathlib import Path

import pytest
import zstandard

from chess_gpt.cli.main import main
from chess_gpt.core.errors import UserError
from chess_gpt.games.fetch.accounts import fetch_account
from chess_gpt.games.fetch.client import TRIES, Client
from chess_gpt.games.fetch.database import fetch_month, fetch_puzzles, fetch_whole_month
from chess_gpt.games.pgn import Report, read_games
from tests.chess_gpt.games.services import account_game, serving

MONTH = "/standard/lichess_db_standard_rated_2024-01.pgn.zst"
PUZZLES = "/lichess_db_puzzle.csv.zst"
OUT = Path("ann.pgn")
both_sites = pytest.mark.parametrize("site", ["lichess", "chess.com"])


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with serving(monkeypatch) as server:
        server.games = 12
        yield server


@pytest.fixture
def waits():
    return []


@pytest.fixture
def client(waits):
    with Client(sleep=waits.append) as client:
        yield client


def numbers(path=OUT):
    """Which games a file holds, with any repeats."""
    report = Report()
    found = sorted(int(game.black[5:]) for batch in read_games(Path(path), report) for game in batch.games)
    assert not report.skipped
    return found


def month_file(games):
    frames = [zstandard.compress((account_game(n, "lichess") + "\n").encode()) for n in range(games)]
    return b"".join(b"\x50\x2a\x4d\x18\x04\0\0\0size" + frame for frame in frames)


@both_sites
def test_command_fetches_an_account_then_only_its_new_games(server, site, capsys):
    assert main(["fetch", site, "@Ann"]) == 0
    server.games, server.games_sent = 14, 0
    assert main(["fetch", site, "ann"]) == 0
    assert numbers(f"games/{site}-ann.pgn") == list(range(14))
    assert server.games_sent < 10
    assert "2 new games, 14 in all" in capsys.readouterr().out
    assert [path.name for path in Path("games").glob("[!.]*")] == [f"{site}-ann.pgn"]
    # Ann may be a rival, and then is no one to write to.
    assert {headers["User-Agent"] for *_, headers in server.requests} == {f"chess-gpt/{version('chess-gpt')}"}


@both_sites
def test_a_limit_takes_the_latest_games_and_can_be_raised(server, client, site):
    fetch_account(client, site, "ann", OUT, most=5)
    assert numbers() == list(range(7, 12))
    fetch_account(client, site, "ann", OUT, most=8)
    assert numbers() == list(range(4, 12))


@both_sites
def test_games_that_the_user_keeps_in_the_file_stay(server, client, site):
    OUT.write_text('[White "Ann"]\n[Black "Rival99"]\n[Date "2030.01.01"]\n\n1. d4 *')
    fetch_account(client, site, "ann", OUT)
    assert numbers() == [*range(12), 99]


@both_sites
def test_an_unknown_or_empty_account_is_named_and_leaves_no_file(server, client, site):
    with pytest.raises(UserError, match="no account named bob"):
        fetch_account(client, site, "bob", OUT)
    server.games = 0
    with pytest.raises(UserError, match="ann has no finished games"):
        fetch_account(client, site, "ann", OUT)
    assert not list(Path().iterdir())


@both_sites
def test_too_many_requests_waits_a_minute_and_in_the_end_gives_up(server, client, waits, site):
    server.faults = [429] * TRIES
    with pytest.raises(UserError, match="429"):
        fetch_account(client, site, "ann", OUT)
    server.faults = [429]
    fetch_account(client, site, "ann", OUT)
    assert waits == [60] * TRIES
    assert numbers() == list(range(12))


@both_sites
def test_a_dropped_connection_is_taken_up_again(server, client, site):
    server.faults = ([None] if site == "lichess" else []) + [0.5, 503, 0.5, None, 0.5]
    fetch_account(client, site, "ann", OUT)
    assert numbers() == list(range(12))


@both_sites
@pytest.mark.parametrize("earlier", [0, 3])
def test_a_cut_off_download_never_looks_whole_and_resumes(server, client, site, earlier):
    if earlier:
        server.games = earlier
        fetch_account(client, site, "ann", OUT)
    server.games = 12
    server.faults = ([None, 0.5] if site == "lichess" else [None, None]) + [0.0] * TRIES
    with pytest.raises(UserError, match="again"):
        fetch_account(client, site, "ann", OUT)
    assert (numbers() if OUT.exists() else []) == list(range(earlier))
    assert numbers("ann.pgn.part")[-1] == 11
    with Path("ann.pgn.part").open("a") as part:  # As a kill in mid-write leaves it.
        part.write(account_game(4, site)[:-12])
    server.games, server.faults = 14, []
    fetch_account(client, site, "ann", OUT)
    assert numbers() == list(range(14))


def test_variants_are_left_out_and_do_not_count_toward_a_limit(server, client):
    server.variants = {5, 7, 8, 9, 10, 11}
    fetch_account(client, "lichess", "ann", OUT, most=2)
    assert numbers() == [4, 6]
    fetch_account(client, "lichess", "ann", OUT)
    assert numbers() == [0, 1, 2, 3, 4, 6]


def test_games_against_the_coach_are_left_out_and_do_not_count_toward_a_limit(server, client):
    server.coached = {9, 11}
    fetch_account(client, "chess.com", "ann", OUT, most=3)
    assert numbers() == [7, 8, 10]


def test_a_player_who_left_is_told_from_one_whose_flag_fell(server, client):
    server.games, server.left, server.flagged = 3, {0}, {1}
    fetch_account(client, "lichess", "ann", OUT)
    (batch,) = read_games(OUT, Report())
    assert [game.headers.get("Termination") for game in batch.games] == [None, "Lost on time", "Abandoned"]


@pytest.mark.parametrize(("month", "missing"), [("2024/01", range(4)), ("2024/02", (4, 5)), ("2024/04", (10, 11))])
def test_a_month_that_is_not_found_is_passed_over_and_fetched_once_it_is(server, client, capsys, month, missing):
    server.withheld = {month: 404}
    for _ in range(2):
        fetch_account(client, "chess.com", "ann", OUT)
        assert numbers() == [n for n in range(12) if n not in missing]
        assert capsys.readouterr().err.count(f"games for {month} but will not send them") == 1
    server.withheld = {}
    assert fetch_account(client, "chess.com", "ann", OUT).new == len(missing)
    assert numbers() == list(range(12))


def test_a_month_that_is_gone_is_not_asked_for_again(server, client):
    server.withheld = {"2024/02": 410}
    for _ in range(2):
        fetch_account(client, "chess.com", "ann", OUT)
    assert numbers() == [n for n in range(12) if n not in (4, 5)]
    assert sum(path.endswith("2024/02") for path, *_ in server.requests) == 1


def test_a_month_that_was_not_found_is_remembered_when_the_download_is_cut_off(server, client):
    server.withheld = {"2024/03": 404, "2024/01": 503}
    with pytest.raises(UserError, match="503"):
        fetch_account(client, "chess.com", "ann", OUT)
    server.withheld = {}
    fetch_account(client, "chess.com", "ann", OUT)
    assert numbers() == list(range(12))


def test_a_long_game_does_not_make_a_resumed_fetch_skip_those_since_its_start(server, client):
    server.slow, server.faults = {1}, [None, 0.4]
    fetch_account(client, "lichess", "ann", OUT)
    assert numbers() == list(range(12))


@pytest.mark.parametrize(("most", "oldest"), [(None, 0), (5, 5)])
def test_a_correspondence_game_is_fetched_once_it_ends(server, client, most, oldest):
    server.ongoing = server.slow = {2, 7, 11}
    fetch_account(client, "lichess", "ann", OUT, most)
    assert numbers() == [n for n in range(oldest, 12) if n not in server.ongoing]
    server.games, server.ongoing, server.games_sent = 14, {7}, 0
    fetch_account(client, "lichess", "ann", OUT, most)
    assert numbers() == [n for n in range(oldest, 14) if n != 7]
    assert server.games_sent < 10
    server.ongoing = set()
    fetch_account(client, "lichess", "ann", OUT)
    assert numbers() == list(range(14))


@pytest.mark.parametrize("earlier", [0, 3])
def test_a_game_that_ends_while_a_download_lies_cut_off_is_not_missed(server, client, earlier):
    if earlier:
        server.games = earlier
        fetch_account(client, "lichess", "ann", OUT)
    server.games, server.ongoing, server.faults = 12, {4, 10}, [None, 0.5] + [0.0] * TRIES
    with pytest.raises(UserError, match="again"):
        fetch_account(client, "lichess", "ann", OUT)
    server.ongoing, server.faults = set(), []
    fetch_account(client, "lichess", "ann", OUT)
    assert numbers() == list(range(12))


@both_sites
def test_a_file_from_elsewhere_is_checked_once_for_gaps(server, client, site):
    OUT.write_text("".join(account_game(n, site) + "\n" for n in (11, 6, 0)))
    assert fetch_account(client, site, "ann", OUT).new == 9
    assert numbers() == list(range(12))
    server.games_sent = 0
    fetch_account(client, site, "ann", OUT)
    assert server.games_sent < 10


@pytest.mark.parametrize("name", ["ann.pgn", "ann.pgn.zst", "ann.pgn.gz", "ann.pgn.bz2", "ann.pgn.xz"])
def test_one_file_takes_the_same_name_on_both_sites(server, client, name):
    for site in ("lichess", "chess.com"):
        assert fetch_account(client, site, "ann", Path(name)).new == 12
    assert numbers(name) == sorted(2 * list(range(12)))


def test_lichess_is_asked_for_clocks_and_evals_and_alone_gets_the_token(server, monkeypatch):
    monkeypatch.setenv("LICHESS_TOKEN", "lip_example")
    main(["fetch", "lichess", "ann"])
    _, query, headers = server.requests[-1]
    assert (query["clocks"].lower(), query["evals"].lower()) == ("true", "true")
    assert headers["Authorization"] == "Bearer lip_example"
    main(["fetch", "chess.com", "ann", "--contact", "ann@example.com"])
    assert "Authorization" not in server.requests[-1][2]
    assert "contact: ann@example.com" in server.requests[-1][2]["User-Agent"]


@pytest.mark.parametrize("user", ["../account", "ann?max=1", "a b", "ann\r\nX: y"])
def test_what_is_not_a_username_is_never_sent(server, user, capsys):
    assert main(["fetch", "lichess", user]) == 1
    assert "is not a username" in capsys.readouterr().err
    assert not server.requests


def test_a_month_is_downloaded_only_as_far_as_needed(server):
    server.files[MONTH] = month_file(50) + zstandard.compress(random.Random(0).randbytes(40_000_000))
    assert main(["fetch", "month", "2024-1", "--games", "20"]) == 0
    assert numbers("games/lichess-2024-01.pgn.zst") == list(range(20))
    assert server.bytes_sent < 20_000_000


def test_a_month_resumes_at_the_byte_where_it_dropped(server, client):
    server.files[MONTH] = month_file(200)
    server.faults = [0.3, 0.5]
    assert fetch_month(client, "2024-01", 1000, OUT) == 200
    assert numbers() == list(range(200))
    assert server.bytes_sent < 1.2 * len(server.files[MONTH])


@pytest.mark.parametrize(
    ("content", "faults", "cause"),
    [
        (None, [], "no games for 2024-01"),
        (month_file(50), [0.5] + [0.0] * 10, "cut off"),
        (month_file(50)[:-5], [], "cut off"),
        (b"<html>Sign in to this network</html>", [], "not send a zstd file"),
    ],
    ids=["missing", "dropped", "short", "portal"],
)
def test_a_failed_month_leaves_no_file(server, client, content, faults, cause):
    server.files[MONTH], server.faults = content, faults
    with pytest.raises(UserError, match=cause):
        fetch_month(client, "2024-01", 1000, OUT)
    assert not list(Path().iterdir())


def test_a_whole_month_is_lichesss_own_file_and_goes_on_after_a_stop(server, client):
    server.files[MONTH], server.faults = (
        month_file(50) + zstandard.compress(random.Random(0).randbytes(400_000)),
        [0.8] + [0.0] * 3,
    )
    path = Path("games/lichess-2024-01.pgn.zst")
    path.parent.mkdir()
    with pytest.raises(UserError, match="goes on from there"):
        fetch_whole_month(client, "2024-01", path)
    (part,) = path.parent.iterdir()
    had = part.stat().st_size
    assert had and main(["fetch", "month", "2024-01", "--games", "all"]) == 0
    assert server.requests[-1][2]["Range"] == f"bytes={had}-"
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == server.files[MONTH]


def test_a_balanced_month_takes_twenty_of_a_kind_from_each_run_of_games(server, monkeypatch):
    monkeypatch.setattr("chess_gpt.games.balance.RUN_GAMES", 50)
    games = [account_game(n, "lichess").replace("1400", "2200" if n % 10 == 9 else "1400") + "\n" for n in range(100)]
    server.files[MONTH] = zstandard.compress("".join(games).encode())
    assert main(["fetch", "month", "2024-01", "--balance", "--games", "30"]) == 0
    assert numbers("games/lichess-2024-01.pgn.zst") == [*range(22), 29, 39, 49, *range(50, 55)]


def test_puzzles_arrive_whole_or_in_part(server, client):
    table = b"PuzzleId,FEN,Moves\n" + b"".join(b"%d,fen,moves\n" % n for n in range(100))
    server.files[PUZZLES] = zstandard.compress(table)
    assert main(["fetch", "puzzles"]) == 0
    with zstandard.open("games/lichess-puzzles.csv.zst") as file:
        assert file.read() == table
    assert fetch_puzzles(client, Path("few.csv"), most=2) == 2
    assert Path("few.csv").read_bytes().splitlines() == table.splitlines()[:3]
