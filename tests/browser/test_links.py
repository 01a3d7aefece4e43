"""Games that leave the page or come to it: links, PGN and FEN, and the screens' addresses."""

from urllib.parse import urlencode

import chess.pgn
from playwright.sync_api import expect

from tests.browser.harness import wait_until_ready
from tests.browser.panels import play
from tests.browser.player import Player

FEN = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40"


def test_a_game_goes_out_as_pgn_and_its_position_as_fen(player):
    player.face("<mistake>e4")
    player.load(FEN)
    player.play("Kd7")
    player.menu("Share or download")
    assert player.copied("Copy FEN") == player.state["fen"]
    assert "?" not in player.copied("Copy PGN").partition("\n\n")[2]  # the bot's marks wait for the game's end
    player.answer("Close")
    player.resign()
    player.menu("Share or download")
    with player.page.expect_download() as download:
        player.choose("Download PGN")
    with download.value.path().open(encoding="utf-8") as file:
        game = chess.pgn.read_game(file)
    assert (game.errors, game.end().board().fen(), game.end().nags) == ([], player.state["fen"], {2})


def test_where_the_clipboard_is_refused_the_text_is_shown(open_page, mock_site):
    player = Player(open_page(f"{mock_site.url}#/play"))
    player.page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new Error()); }")
    player.menu("Share or download")
    player.choose("Copy FEN")
    expect(player.page.get_by_role("textbox", name="FEN")).to_have_value(chess.STARTING_FEN)


def test_a_link_carries_the_game_and_its_settings(player, mock_site, open_page, device):
    page, style = player.page, "attack & <b>win</b>"
    page.goto(f"{mock_site.url}#moves=e4+c5&level=1100&clock=300%2B3&style=attack+%26+<b>win</b>")
    player.has_played("e4 c5")
    player.menu("Share or download")
    friend = Player(open_page(player.copied("Link to game") + ".", device), device)
    friend.face("d6")
    friend.play("Nf3")
    friend.has_played("e4 c5 Nf3 d6")
    told = friend.page.evaluate("['level', 'timeControl', 'style'].map((name) => asked[0][name])")
    assert told == [1100, "300+3", style]
    assert friend.page.url.endswith("/#/play")

    friend.page.goto(player.copied("Link to position"))
    friend.has_played("")
    assert friend.state["fen"] == player.state["fen"]
    friend.page.goto(f"{mock_site.url}#moves=e5")
    expect(friend.notices).to_contain_text("illegal")
    assert (friend.state["fen"], friend.page.url) == (player.state["fen"], f"{mock_site.url}#/play")


def test_a_finished_game_s_link_is_signed_opens_in_study_and_leaves_the_game_in_hand(open_page, mock_site):
    sharer, viewer = (Player(open_page(mock_site.url + fragment)) for fragment in ("#level=2200", ""))
    sharer.settings()
    sharer.page.get_by_label("Your name").fill("Ünal <b>")
    sharer.answer("Close")
    play(sharer.page, "e4")
    sharer.resign()
    sharer.menu("Share or download")
    own = play(viewer.page, "d4")
    viewer.page.goto(sharer.copied("Link to game"))
    study = viewer.page.locator("main[data-screen=study]")
    for words in ("Mock model", "2200", "Ünal <b>"):
        expect(study).to_contain_text(words)
    viewer.page.go_back()
    expect(viewer.page.locator("#bot-seat")).to_contain_text("1500")
    assert viewer.state == own


def test_each_screen_has_an_address_that_back_a_reload_and_the_navigation_return_to(player, mock_site):
    page, main = player.page, player.page.get_by_role("main")
    page.get_by_label("Clock", exact=True).select_option(label="10 min")
    begun = play(page, "e4")
    expect(page.locator(".clock.running")).to_have_count(1)
    page.goto(address := f"{mock_site.url}#/learn?part=openings")
    page.clock.install()
    page.clock.fast_forward("20:00")
    player.go("Lab")
    expect(main).to_be_focused()
    expect(page).to_have_title("Lab · chess-gpt")
    page.reload()
    wait_until_ready(page)
    expect(main).to_have_attribute("data-screen", "lab")
    player.go("Learn")
    assert page.url == address
    for screen in ("lab", "learn", "play"):
        page.go_back()
        expect(main).to_have_attribute("data-screen", screen)
    assert player.state == begun


def test_play_takes_up_a_request_in_its_address_once(open_page, mock_site):
    origin = "#/study?moves=e4+e5"
    request = urlencode({"moves": "e4 e5", "color": "w", "level": 1200, "from": origin})
    player = Player(page := open_page(f"{mock_site.url}#/play?{request}"))
    expect(page.locator("#bot-seat")).to_contain_text("1200")
    sparred = play(page, "Nf3")
    page.reload()
    wait_until_ready(page)
    assert player.state == sparred
    assert player.link("Add to the study").get_attribute("href").startswith(f"{origin}&played=")
    for request, cause in (
        ("moves=e5&level=800", "illegal"),
        ("bot=none", "not on this site"),
        ("game=1", "your games"),
    ):
        page.goto(f"{mock_site.url}#/play?{request}")
        expect(player.notices).to_contain_text(cause)
        expect(page.locator(".pending")).to_have_count(0)
        assert player.state == sparred


def test_home_offers_the_game_in_hand_the_earlier_ones_and_the_next_opponent(page, device):
    player = Player(page, device)
    unfinished, opponent = play(page, "d4"), page.locator("#bot-seat").text_content()
    player.choose("New game")
    play(page, "e4")
    player.resign()
    player.go("Home")
    expect(page.locator("#rating-estimate")).to_contain_text("from 1 game")
    player.press(page.locator("#next-opponent").get_by_role("link"))
    expect(page.locator("#bot-seat")).to_contain_text("1400")
    player.go("Home")
    player.press(page.get_by_role("link", name="Unfinished"))
    player.sees(unfinished["fen"])
    expect(page.locator("#terms")).to_have_text("Rated game.")
    expect(page.locator("#bot-seat")).to_have_text(opponent)
