import io
import random
import re
from pathlib import Path

import chess.pgn
import pytest
from playwright.sync_api import expect

from tests.browser.harness import wait_until_ready
from tests.browser.panels import arrows, assert_sound_layout, drop, link, play, user
from tests.sample_studies import random_study

CASES = Path(__file__).parents[1] / "cases" / "pgn"
LICHESS_STUDY = """[Event "Traps: Elephant"]
[StudyName "Traps"]
[ChapterName "Elephant"]
[Orientation "black"]
[Result "*"]

{ Two lines,
and a “quote” … ½ } 1. d4 d5 2. c4 e6 (2... c6 $1 $14 { Slav } { [%csl Gd5,Rc4][%cal Gc6d5] } 3. Nf3 (3. cxd5)
({ Or first } 3. Nc3 -- 4. cxd5 $146)) { after the line } 3. Nc3!? { <img src=x onerror=alert(1)> [%clk 0:01:02.5] } *

[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40"]
[SetUp "1"]

40... Kd7 (40... Ke7 $2 $255) (40... Kd7 { again }) 1/2-1/2 { agreed }
"""


def games_in(pgn):
    """All that python-chess finds on each node of each game."""

    def node(game_node):
        before = game_node.starting_comments if game_node.parent else []
        return game_node.move, game_node.nags, before, game_node.comments, [*map(node, game_node.variations)]

    file = io.StringIO(pgn)
    games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert games and not any(game.errors for game in games)
    return [(dict(game.headers), node(game)) for game in games]


def moves(page):
    return page.locator(".study-tree button")


def current(page):
    return page.locator(".study-tree [aria-current]")


def exported(page):
    user(page).choose("Name, chapters and export")
    with page.expect_download() as download:
        user(page).answer("Download PGN")
    user(page).answer("Close")
    return download.value.path().read_text(encoding="utf-8")


def test_pgn_goes_in_and_out_whole(open_page, mock_site):
    page = open_page(mock_site.url)
    for pgn in (random_study(random.Random(1), moves=700, chapters=3), LICHESS_STUDY, LICHESS_STUDY):
        assert games_in(page.evaluate("(pgn) => chessGpt.openStudy(pgn)", pgn)) == games_in(pgn)
    expect(page.locator(".study-tree")).to_contain_text("<img src=x")
    assert games_in(exported(page)) == games_in(LICHESS_STUDY)
    moves(page).filter(has_text="c6").click()
    expect(page.locator(".arrows [data-uci=d5d5]")).to_be_attached()
    user(page).choose("Name, chapters and export")
    copied, friend = user(page).copied("Copy a link to the chapter"), open_page(f"{mock_site.url}#/study")
    friend.get_by_label("Paste a PGN").fill(copied)
    user(friend).choose("Open")
    expect(friend.locator(".arrows [data-uci=c6d5]")).to_be_attached()
    friend.close()
    user(page).answer("Close")
    moves(page).filter(has_text="--").click()
    expect(page.locator(".study-lines li").first).to_contain_text("4.")
    for wrong, cause in [("1. e4 e5 2. Ke3", "White's move 2"), (None, "as a string")]:
        with pytest.raises(Exception, match=cause):
            page.evaluate("(pgn) => chessGpt.openStudy(pgn)", wrong)
    user(page).go("Study")
    expect(page.locator(".study-list li")).to_have_count(2)


def test_a_line_is_reshaped_and_drawn_on_and_outlasts_a_reload(open_page, mock_site, device):
    page = open_page(f"{mock_site.url}#/study?moves=e4+e5", device)
    player = user(page)
    player.choose("Previous move")
    player.move("c7c5")
    player.type("Nf3")
    expect(moves(page)).to_have_text(["1.e4", "e5", "1…c5", "2.Nf3"])
    player.choose("Promote the variation", "Delete from here")
    expect(moves(page)).to_have_text(["1.e4", "c5", "1…e5"])
    player.choose("Undo")
    player.press(moves(page).filter(has_text="e5"))
    for part in ("#board", ".study-tree", ".stepper"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert_sound_layout(page)

    player.tab("Notes")
    page.get_by_label("Comment on 1… e5").press_sequentially("Open game")
    player.tick("Red")
    player.drag("g1f3")
    expect(arrows(page)).to_have_attribute("data-uci", "g1f3")
    assert_sound_layout(page)
    page.wait_for_url(re.compile("turns=1-1.*tab=notes"))
    page.reload()
    expect(page.get_by_label("Comment on 1… e5")).to_have_value("Open game")
    assert "1. e4 c5 ( 1... e5 { Open game } { [%cal Rg1f3] } ) 2. Nf3 *" in exported(page)

    player.choose("Name, chapters and export")
    page.get_by_label("Name of the study").fill("Answers to e4")
    assert_sound_layout(page)
    player.answer("From this position")
    page.get_by_label("Chapter", exact=True).select_option(index=0)
    player.sees(chess.STARTING_FEN)
    player.go("Study")
    player.choose("Delete Answers to e4")
    expect(page.get_by_text("No studies yet")).to_be_visible()
    player.choose("Undo")
    expect(page.locator(".study-list")).to_contain_text("Answers to e4")
    assert_sound_layout(page)


def test_the_engine_finds_the_elephant_trap_and_people_are_shown_by_rating_and_by_name(open_page, site):
    line = "d4 d5 c4 e6 Nc3 Nf6 Bg5 Nbd7 cxd5"
    page = open_page(f"{site.url}#/study?moves={line.replace(' ', '+')}")
    page.wait_for_selector(".study-chances[data-done]", timeout=120_000)
    expect(page.locator(".study-chances tbody tr")).to_have_text(re.compile(r"^exd5.*\d%Nxd5\?\d+%"))
    expect(page.locator(".study-lines li").first).to_contain_text("5… exd5")
    expect(arrows(page)).to_have_attribute("data-uci", "e6d5")
    assert_sound_layout(page)
    user(page).choose("Nxd5?")
    expect(current(page)).to_have_text("6.Nxd5")
    user(page).choose("Previous move", "Previous move")

    page.evaluate("(pgn) => chessGpt.addPlayer(pgn, 'Venn')", f'[White "Quill"]\n[Black "Venn"]\n{line} Nxd5 1-0')
    user(page).tab("People")
    expect(page.locator(".study-people").first).to_contain_text("exd5 (played)")
    expect(page.locator(".study-by-rating th[scope=col]")).to_contain_text(["800", "2300"])
    assert len(set(page.locator(".study-by-rating tr", has_text="exd5").locator("td").all_text_contents())) > 1
    share = page.locator(".study-people:not([inert]) .study-bar").first
    usual = share.text_content()
    expect(page.get_by_text("Queen's Gambit Declined")).to_be_visible()
    page.get_by_label("Rating on Lichess").select_option("2600")
    expect(page.locator("[data-series='0'] .study-bar")).not_to_have_text(usual)
    expect(page.locator(".study-player")).to_contain_text(re.compile("Venn has been here in 1 game.*Nxd5"))
    assert_sound_layout(page)
    user(page).unfold("Their latest games")
    user(page).press(page.get_by_role("button", name="Quill – Venn"))
    expect(page.locator(".study-title")).to_contain_text("Quill – Venn")
    expect(current(page)).to_have_text("5.cxd5")
    page.go_back()
    expect(moves(page).last).to_have_text("6.Nxd5")


def test_notes_on_a_played_game_point_to_it_and_a_game_played_on_joins_the_study(open_page, mock_site):
    page = open_page(mock_site.url)
    player = user(page)
    player.face("e5", "Qh4#", "d5")
    play(page, "f3")
    play(page, "g4")
    player.press(player.link("Review"))
    expect(player.button("Delete from here")).to_be_disabled()
    address = re.search(r"#/study\?game=[^&]+", page.url)[0]
    assert page.evaluate("(pgn) => chessGpt.openStudy(pgn)", pgn := exported(page)) == pgn
    assert address in page.url
    player.go("Study")
    expect(page.get_by_text("No studies yet")).to_be_visible()

    page.evaluate("(address) => { location.hash = `${address}&ply=2`; }", address)
    player.sees("rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR")
    player.move("g2g3")
    expect(player.button("Promote the variation")).to_be_disabled()
    assert player.state["moves"] == ["f3", "e5", "g4", "Qh4#"]
    player.press(player.link("Play on as White"))
    player.has_played("f3 e5 g3 d5")
    player.play("a3")
    player.resign()
    player.press(page.get_by_text("Add to the study"))
    expect(page.get_by_label("Chapter", exact=True).locator("option")).to_have_count(2)
    expect(page.locator(".study-tree")).to_contain_text("3.a3")
    page.wait_for_url(re.compile("chapter="))
    page.reload()
    assert [str(game[0]["Result"]) for game in games_in(exported(page))] == ["0-1", "0-1"]
    player.go("Study")
    expect(page.locator(".study-list li")).to_have_text([re.compile("Notes on a game")])


def test_a_rated_game_is_not_shown_until_the_player_agrees(desktop):
    play(desktop, "e4")
    user(desktop).go("Study")
    user(desktop).press(user(desktop).link("Review your latest game"))
    expect(desktop.get_by_role("dialog")).to_contain_text("no longer count")
    expect(desktop.locator(".study-tree")).to_have_count(0)
    user(desktop).answer("Keep it rated")
    desktop.wait_for_url(re.compile("#/play$"))


def test_pasted_and_dropped_things_open_or_say_why_not(open_page, mock_site):
    page = open_page(f"{mock_site.url}#/study")
    player, box = user(page), page.get_by_label("Paste a PGN")
    box.fill("1. e4 e5 2. Ke3")
    player.choose("Open")
    expect(page.get_by_role("alert").filter(has_text="White's move 2")).to_be_visible()
    box.fill(fen := "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40")
    player.choose("Open")
    player.sees(fen)
    player.go("Study")
    box.fill(f"Look: {link(mock_site, moves='c4 e5', result='1-0')}")
    player.choose("Open")
    expect(moves(page)).to_have_text(["1.c4", "e5"])

    player.go("Learn")
    drop(page, CASES / "illegal-move-mid-file.pgn")
    expect(player.notices).to_contain_text(re.compile("One game was left out. Game 2: .*Bb6"))
    expect(page.get_by_label("Chapter", exact=True).locator("option")).to_have_count(2)
    player.go("Study")
    page.get_by_label("Choose files").set_input_files(CASES / "windows-1251.pgn")
    page.get_by_label("Alphabet").select_option(label="Cyrillic")
    expect(page.locator("dialog code")).to_contain_text("Иванов")
    player.answer("It looks right")
    expect(page.locator(".study-title")).to_contain_text("Иванов")
    page.goto(f"{mock_site.url}#/study?id=gone")
    expect(page.get_by_role("alert").filter(has_text="not stored in this browser")).to_be_visible()


def test_two_tabs_that_change_one_study_each_keep_their_own(open_page, mock_site):
    first = open_page(f"{mock_site.url}#/study")
    user(first).choose("New study")
    first.wait_for_url(re.compile("id="))
    second = first.context.new_page()
    second.goto(first.url)
    wait_until_ready(second)
    expect(second.locator(".study-tree")).to_be_visible()
    user(first).type("e4")
    user(first).go("Study")
    expect(first.locator(".study-list li")).to_have_count(1)
    user(second).type("d4")
    expect(first.locator(".study-list li")).to_have_count(2)
    user(first).press(first.locator(".study-list a").filter(has_text="(copy)"))
    expect(moves(first)).to_have_count(1)
    copied = moves(first).text_content()
    user(first).go("Study")
    user(first).press(first.locator(".study-list a").filter(has_not_text="(copy)"))
    assert {copied, moves(first).text_content()} == {"1.e4", "1.d4"}
