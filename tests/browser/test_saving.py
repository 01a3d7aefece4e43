"""What outlasts the page: games in two tabs, past games, backups, and storage that is full, refused or at risk."""

import copy
import json
import random
from pathlib import Path

import chess.pgn
import pytest
from playwright.sync_api import expect

from tests.browser.harness import wait_until_ready
from tests.browser.panels import assert_sound_layout
from tests.browser.player import Player

FORMAT_2 = (Path(__file__).parents[1] / "fixtures" / "page-format-2.json").read_text(encoding="utf-8")
RELEASED = json.loads(FORMAT_2.replace("2027-01-05T", "2127-01-05T"))  # so that its solved drill never falls due
# Chromium's errors, when it is told to block a site's data.
BLOCKED = """const refuse = () => { throw new DOMException("", "SecurityError"); };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: refuse });
    IDBFactory.prototype.open = refuse;"""
FULL = """for (let size = 1 << 22, key = 0; size > 0; size >>= 1)
    try { for (;;) localStorage.setItem(key++, "x".repeat(size)); } catch {}"""
STORE = """(items) => {
    const path = new URL(".", location.href).pathname;
    for (const key in items) localStorage.setItem(key.replace("/chess/", path), items[key]);
}"""


def reopened(player, url):
    page = player.page.context.new_page()
    page.goto(url)
    wait_until_ready(page)
    return Player(page, "phone" if player.touch else "desktop")


def past_games(player):
    player.page.evaluate("location.hash = '#/play?view=games'")
    return player.page.get_by_role("list", name="Past games").get_by_role("listitem")


def open_backup(player):
    player.go("Home")
    player.choose("Settings")
    player.unfold("Backup")
    return player.page.get_by_role("dialog")


def as_file(backup):
    return {"name": "backup.json", "mimeType": "application/json", "buffer": json.dumps(backup).encode()}


def test_the_game_survives_a_reload_and_a_closed_tab_and_two_tabs_keep_their_own(player):
    player.page.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    player.play("a3")
    begun, url = player.state, player.page.url
    player.page.reload()
    wait_until_ready(player.page)
    assert player.state == begun
    second = reopened(player, url)
    second.page.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    assert second.state == begun
    player.play("h3")
    second.play("g3")
    player.page.reload()
    wait_until_ready(player.page)
    assert player.state["moves"][2] == "h3"
    rows = past_games(player)
    expect(rows).to_contain_text(["2 moves", "2 moves"])
    second.play("Bg2")
    expect(rows.filter(has_text="3 moves")).to_have_count(1)
    latest = second.state
    second.page.close()
    assert reopened(player, url).state == latest


@pytest.mark.parametrize(("script", "words"), [(BLOCKED, "blocks storage"), (FULL, "is full")], ids=["blocked", "full"])
def test_without_storage_there_is_a_notice_and_the_game_can_be_played_and_saved(new_page, mock_site, script, words):
    player = Player(page := new_page())
    page.add_init_script(script)
    page.goto(f"{mock_site.url}#/play")
    expect(player.notices.get_by_text(words)).to_have_count(1)
    player.face("e5")
    player.move("e2e4")
    player.has_played("e4 e5")
    expect(past_games(player)).to_have_count(1)
    open_backup(player)
    with page.expect_download() as download:
        player.answer("Save a backup")
    records = json.loads(download.value.path().read_bytes())["people"][0]["records"]
    assert [record["value"]["moves"] for key, record in records.items() if key.startswith("game:")] == [["e4", "e5"]]


def test_past_games_can_be_searched_opened_deleted_and_downloaded(player):
    page = player.page
    page.evaluate(STORE, RELEASED["localStorage"])
    player.face("e5")
    player.play("c4")
    rows = past_games(player)
    expect(rows).to_have_count(4)
    page.get_by_label("Search the games").fill("chess-gpt")
    expect(rows).to_have_count(2)
    player.press(page.get_by_label("Select all"))
    assert_sound_layout(page)
    with page.expect_download() as download:
        player.choose("Download")
    with download.value.path().open(encoding="utf-8") as file:
        assert [chess.pgn.read_game(file).headers["Result"] for _ in range(2)] == ["0-1", "*"]
    player.choose("Delete")
    player.answer("Delete")
    expect(page.get_by_text("No game matches")).to_be_visible()
    player.choose("Undo")
    expect(rows).to_have_count(2)

    page.get_by_label("Search the games").fill("")
    player.press(rows.filter(has_text="Ünal").get_by_role("checkbox"))
    player.press_twice(player.button("Delete"))
    expect(rows).to_have_count(3)
    player.press(rows.filter(has_text="On the board").get_by_role("checkbox"))
    expect(player.button("Delete")).to_have_count(0)
    player.press(rows.filter(has_text="Open").filter(has_text="1100").get_by_role("link"))
    player.has_played("e4 c5 Nf3 d6")
    player.press(past_games(player).filter(has_text="Lost").get_by_role("link"))
    expect(page.locator("main[data-screen=study]")).to_contain_text("Qxh7")


def test_a_restore_says_what_it_added(open_page, site):
    player = Player(page := open_page(device="phone"), "phone")
    dialog = open_backup(player)
    page.get_by_label("Restore one").set_input_files(as_file(RELEASED["backup"]))
    expect(dialog).to_contain_text("Added 3 games, 2 reviews, 3 drills and 2 games of players. All of the backup")
    assert_sound_layout(page)
    player.answer("Close")
    expect(page.get_by_role("link", name="Unfinished")).to_be_visible()
    expect(page.locator(".home-suggestion", has_text="Today's set")).to_contain_text("2 drills")
    player.go("Play")
    player.choose("Custom opponent")
    expect(page.locator("option", has_text="Bo bot")).to_have_count(1)


def test_a_restore_says_what_there_was_no_room_for(new_page, mock_site):
    player = Player(page := new_page())
    origin = "/".join(mock_site.url.split("/")[:3])
    page.goto(f"{mock_site.url}licences.html")
    session = page.context.new_cdp_session(page)
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 500_000})
    page.goto(mock_site.url)
    dialog, backup = open_backup(player), copy.deepcopy(RELEASED["backup"])
    noise = random.Random(1)  # the browser compresses what it stores
    drills = [{"fen": noise.randbytes(500).hex(), "solution": []} for _ in range(1800)]
    backup["records"]["mistakes"]["value"] = drills
    page.get_by_label("Restore one").set_input_files(as_file(backup))
    expect(dialog).to_contain_text("Its 1,800 drills could not be kept. This browser's storage is full")
    expect(dialog).to_contain_text("Added 3 games, 2 reviews and 2 games of players. Keep the file")


@pytest.mark.parametrize("kept", [True, False])
def test_the_browser_is_asked_to_keep_a_finished_game_or_else_a_backup_is_offered(new_page, mock_site, kept):
    player = Player(page := new_page("phone"), "phone")
    page.add_init_script(f"window.asks = 0; navigator.storage.persist = async () => (asks++, {json.dumps(kept)});")
    page.goto(f"{mock_site.url}#/play")
    wait_until_ready(page)
    player.face("e5")
    player.play("e4", "d4")
    expect(past_games(player)).to_have_count(1)
    assert page.evaluate("asks") == 0
    player.go("Play")
    player.resign()
    page.wait_for_function("() => asks === 1")
    player.go("Home")
    offer = page.get_by_role("heading", name="Keep your games safe")
    expect(page.locator("#rating-estimate")).to_be_visible()
    expect(offer).to_have_count(0 if kept else 1)
    if kept:
        return
    player.choose("Install")
    expect(page.get_by_role("dialog")).to_contain_text("Add to Home Screen")
    player.answer("Close")
    assert_sound_layout(page)
    with page.expect_download():
        player.choose("Save a backup")
    expect(offer).to_have_count(0)
