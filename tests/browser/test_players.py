"""The Players screen, `addPlayer` and `forecast`. Lichess and Chess.com are the stand-ins of sites.py."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from chess_gpt.bundle import DEFAULT_BUNDLE
from export.imitating import imitate
from tests.browser.harness import serving, wait_until_ready
from tests.browser.panels import assert_sound_layout, drop
from tests.browser.player import Player
from tests.browser.sites import HOSTS, Sites, pgn
from tests.browser.test_offline import visit, wait_for_worker
from train.dataset.filters import Filters

NAME = "<img src=x onerror=alert(1)>"
GAMES = [
    *(pgn(n, "1. e4 h5 2. d4 Rh6", "Bo", "Ann") for n in range(14)),
    *(pgn(n, "1. Nh3 e5 2. Ng1", TimeControl="60+0") for n in range(14, 40)),
]


def test_from_a_link_to_a_game_against_the_players_bot(new_page, site, device, allowed_hosts, allow_errors):
    allowed_hosts += HOSTS
    page = new_page(device)
    sites, player, screen = Sites(page.context, GAMES), Player(page, device), page.locator("main")
    visit(page, f"{site.url}#v=1&player=lichess:ann")
    expect(screen).to_contain_text("This link offers a bot of ann")
    assert_sound_layout(page)
    assert not sites.requests

    player.choose("Fetch from Lichess")
    expect(screen.get_by_role("heading", name="Ann (Lichess)")).to_be_visible()
    expect(screen).to_contain_text("40 games · rated 1410")
    player.choose("Dismiss")
    player.tab("Games")
    player.choose("Blitz")
    expect(screen).to_contain_text("14 of 40 games chosen")
    assert_sound_layout(page)

    player.tab("Openings")
    expect(page.get_by_role("radio", name="As Black")).to_be_checked()
    player.choose("e4")
    expect(screen.get_by_role("table").get_by_role("row", name="h5")).to_contain_text("14")
    page.wait_for_function("() => location.hash.includes('moves=e4')")
    page.reload()
    wait_until_ready(page)
    expect(screen).to_contain_text("14 of 40 games chosen")
    expect(screen.get_by_role("table").get_by_role("row", name="e5")).to_contain_text(re.compile(r"Never.*%"))
    for part in (page.locator("#board"), player.button("h5"), player.button("e5")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(screen).to_contain_text("1. e4 h5 2. d4 Rh6")
    assert_sound_layout(page)

    page.evaluate("chessGpt.config = { thinkDelayMs: [0, 0], temperature: 0 }")
    player.press(player.link("Play on from here"))
    page.wait_for_function("() => chessGpt.state().moves.join() === 'e4,h5'")
    expect(page.locator("#bot-seat")).to_have_text("Ann bot1410")
    expect(screen).to_contain_text("Ann has been here 14 times.")
    page.reload()
    wait_until_ready(page)
    player.play("a3")
    expect(screen).to_contain_text("This leaves Ann's games.")

    visit(page, f"{site.url}#v=1&player=lichess:ann&speeds=bullet&side=w")
    player.choose("Fetch from Lichess")
    expect(screen).to_contain_text("26 of 40 games chosen")
    player.press(player.link("Play their bot"))
    page.wait_for_function("() => chessGpt.state().moves.length === 1")


@pytest.mark.parametrize(
    ("name", "faults", "cause"),
    [("Lichess", [0.3], "was cut short"), ("Chess.com", [1.0, 1.0, 429], "too many requests")],
)
def test_a_download_that_stops_goes_on_after_a_reload(phone, allowed_hosts, allow_errors, name, faults, cause):
    allowed_hosts += HOSTS
    allow_errors("status of (404|429)")
    sites, player, screen = Sites(phone.context, GAMES), Player(phone, "phone"), phone.locator("main")
    player.go("Players")
    phone.get_by_label("Username").fill("nobody")
    player.choose(f"Fetch from {name}")
    expect(screen).to_contain_text(f"{name} has no account of that name")

    sites.faults = faults
    phone.get_by_label("Username").fill("ann")
    player.choose(f"Fetch from {name}")
    expect(screen).to_contain_text(cause)
    expect(player.button(f"Go on fetching from {name}")).to_be_in_viewport()
    asked = len(sites.requests)
    phone.reload()
    expect(screen).to_contain_text(re.compile(r"The download of Ann's games stopped at \d\d?\."))
    assert len(sites.requests) == asked
    player.choose(f"Go on fetching from {name}")
    expect(screen).to_contain_text("40 games · rated")
    expect(screen).not_to_contain_text("stopped at")


def test_lichess_minute_outlasts_a_reload_and_a_withheld_month_is_named(desktop, allowed_hosts, allow_errors):
    allowed_hosts += HOSTS
    allow_errors("status of (404|429)")
    sites, player, screen = Sites(desktop.context, GAMES), Player(desktop), desktop.locator("main")
    player.go("Players")
    desktop.get_by_label("Username").fill("ann")
    sites.faults = [429]
    player.choose("Fetch from Lichess")
    expect(screen).to_contain_text("too many requests")
    desktop.reload()
    player.choose("Fetch from Lichess")
    expect(screen).to_contain_text(re.compile(r"Waiting \d+ s, as Lichess asks"))
    player.choose("Stop")
    assert len(sites.requests) == 1

    desktop.get_by_label("Username").fill("https://www.chess.com/member/Ann")
    expect(player.button("Fetch from Lichess")).to_have_count(0)
    sites.faults = [1.0, 404]
    player.choose("Fetch from Chess.com")
    expect(screen).to_contain_text("Chess.com lists games for 2024/02, but does not send them.")
    expect(screen).to_contain_text("31 games · rated")
    player.tab("Games")
    player.choose("Ask Chess.com again")
    expect(screen).to_contain_text("Saved 9 new games from Chess.com. Left out: 1")
    expect(screen).not_to_contain_text("does not send")


def test_files_give_a_report_and_drills_with_the_server_gone(new_page, site, device, tmp_path):
    page = new_page(device, service_workers="allow")
    player, screen = Player(page, device), page.locator("main")
    moves = "1. e4 {[%clk 0:05:00]} e5 {[%clk 0:05:00]} 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#"
    (games := tmp_path / "club.pgn").write_text("".join(pgn(n, moves, black=NAME) for n in range(2)))
    with serving(site.folder.parent) as host:
        wait_for_worker(visit(page, f"{host}{site.folder.name}/"), "active")
        page.wait_for_function("() => navigator.serviceWorker.controller")
        page.evaluate("chessGpt.review('1. e4')")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()

    player.go("Players")
    page.get_by_label("Open PGN files").set_input_files(games)
    page.get_by_label("Whose games?").select_option(NAME)
    player.answer("Add this player")
    expect(screen.get_by_role("heading", name=NAME)).to_be_visible()
    player.tab("Report")
    player.choose("Review")
    expect(screen).to_contain_text("2 of 2 games reviewed, judged by Stockfish.")
    expect(screen.get_by_role("heading", level=4).first).to_have_text("Be ready for 3… Nf6")
    expect(screen.get_by_role("table")).to_have_count(0)
    player.unfold("The figures behind this")
    for finding in ("Allowed a mate", "Checkmate", "3… Nf6", "Wrong in 2 games.", "No weakness stands out"):
        expect(screen).to_contain_text(finding)
    assert_sound_layout(page)
    player.choose("Add these mistakes to my drills")
    expect(player.notices).to_contain_text("Added 1 drill.")
    player.press(page.get_by_role("button", name="3… Nf6"))
    expect(page.locator("main[data-screen=study]")).to_be_visible()
    player.sees("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR")
    page.go_back()

    player.press(player.link("Play their bot"))
    expect(page.locator("#bot-seat")).to_contain_text(f"{NAME} bot")
    page.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    player.play("e4")
    expect(screen).to_contain_text(f"{NAME} has been here 2 times.")
    expect(page.locator("main img")).to_have_count(0)

    player.go("Players")
    player.tab("Games")
    with page.expect_download() as saved:
        player.choose("Download the chosen games")
    assert saved.value.path().read_text().count("4. Qxf7# 1-0") == 2
    player.choose("Delete this player")
    player.answer("Delete")
    expect(player.notices).to_contain_text(f"Deleted {NAME}.")
    assert page.evaluate("chessGpt.state().model") == "chess-gpt"


def test_a_report_goes_on_after_a_reload_whichever_player_is_shown(desktop):
    player, screen = Player(desktop), desktop.locator("main")
    for name in ("Bo", "Ann"):
        desktop.evaluate("([pgn, name]) => chessGpt.addPlayer(pgn, name)", ["".join(GAMES[:2]), name])
    desktop.route("**/stockfish*.wasm", lambda _route: None, times=1)  # never answered, so the review cannot begin
    player.go("Players")
    player.press(bo := screen.get_by_role("link", name="Bo 2 games"))
    player.tab("Report")
    with desktop.expect_request("**/stockfish*.wasm"):
        player.choose("Review")
    player.choose("All players")
    player.press(screen.get_by_role("link", name="Ann 2 games"))
    with desktop.expect_request("**/stockfish*.wasm"):
        desktop.reload()
    player.choose("All players")
    player.press(bo)
    player.tab("Report")
    expect(screen).to_contain_text("2 of 2 games reviewed")


def test_dropped_files_wait_for_their_alphabet_and_owner_and_leave_a_rated_game_alone(desktop, tmp_path):
    player, screen, dialog = Player(desktop), desktop.locator("main"), desktop.get_by_role("dialog")
    files = [tmp_path / "first.pgn", tmp_path / "second.pgn"]
    for number, (file, encoding) in enumerate(zip(files, ("utf-8", "cp1251"), strict=True)):
        file.write_text(pgn(number, "1. h4 a5", "Таль", "Bo"), encoding=encoding)
    desktop.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    player.play("e4")
    before = player.state
    player.go("Players")
    for name, tree in (("Bo", "Their opponents' moves, in 2 games"), ("Таль", "Таль's moves, in 2 games")):
        drop(desktop, *files)
        expect(dialog).to_contain_text(re.compile(r'second.pgn does not say.*\[White "Òàëü"\]'))
        desktop.get_by_label("Alphabet").select_option(label="Cyrillic")
        expect(dialog).to_contain_text('[White "Таль"]')
        desktop.get_by_label("Whose games?").select_option(name)
        player.answer("Add this player")
        expect(player.notices).to_contain_text(f"saved 2 new games of {name}.")
        expect(screen).to_contain_text(tree)
    player.move("d2d4")
    expect(screen).to_contain_text("No game of Таль goes on from here")
    player.go("Play")
    player.sees(before["fen"])
    player.choose("Hint")
    expect(dialog).to_contain_text("Keep it rated")
    player.answer("Keep it rated")

    player.go("Players")
    drop(desktop, DEFAULT_BUNDLE)
    expect(player.notices).to_contain_text("chess-gpt was here already")


def test_a_script_gets_the_bot_and_the_forecasts_of_the_command_line(desktop, tmp_path):
    text = "".join(GAMES[10:18]) + pgn(50, "1. e5") + pgn(51, "1. d4", "Cy", "Di")
    (games := tmp_path / "ann.pgn").write_text(text)
    imitate([games], Filters(players=("ann",)), None, tmp_path / "bot")
    requests = [
        {},
        {"moves": ["e4"], "elo": 1100, "opponent_elo": 1200, "site": "chess.com", "time_control": "60+1", "clock_s": 9},
        {"moves": "1. e4 h5 2. Nf3"},
        {"moves": ["e4"], "style": "Play the Sicilian and the London"},
        {"fen": "4k3/P7/8/8/8/8/8/4K3 w - - 0 60"},
        *({"moves": ["e5"]}, {"elo": "high"}, {"site": "mars"}, {"moves": "f3 e5 g4 Qh4#"}, []),
    ]
    command = [sys.executable, "-m", "chess_gpt", "predict", "--jsonl", "--model", tmp_path / "bot"]
    printed = subprocess.run(
        command, input="\n".join(map(json.dumps, requests)), capture_output=True, text=True, check=False
    )

    assert desktop.evaluate("(pgn) => chessGpt.addPlayer(pgn, 'ann')", text) == {"read": 9, "skipped": 1}
    assert desktop.evaluate("chessGpt.state().model") == "Ann bot"
    for request, line in zip(requests, printed.stdout.splitlines(), strict=True):
        answer, expected = desktop.evaluate("(request) => chessGpt.forecast(request)", request), json.loads(line)
        assert answer.keys() == expected.keys(), request
        for part in expected.keys() - {"error"}:
            assert answer[part] == pytest.approx(expected[part], abs=0.005), request

    Player(desktop).face("d4")
    assert desktop.evaluate("chessGpt.forecast({})")["moves"]["d2d4"] == 1
    assert "connect-src 'self' blob: https://lichess.org https://api.chess.com;" in desktop.content()
