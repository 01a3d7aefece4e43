import io
import re

import chess.pgn
import pytest
from playwright.sync_api import expect

from chess_gpt.core.ratings import to_lichess
from tests.browser.harness import serving, wait_until_ready
from tests.browser.panels import arrows, assert_sound_layout, holding, link, play, user

# White hangs the queen on move 3, where almost anything else would do.
HUNG_QUEEN = "e4 e5 Qh5 Nc6 Qxe5+ Nxe5 d3 d6"
SCHOLARS_MATE = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"
DRILLS = """async ({ assets }) => {
    const load = (path) => import(new URL(`${assets}js/${path}`, location.href).href);
    const [{ siteConfig }, { openStorage }] = await Promise.all([load("config.js"), load("storage/index.js")]);
    return openStorage(siteConfig().id, console.error).drills.list();
}"""


def review(open_page, site, moves, device="desktop", **parameters):
    page = open_page(link(site, moves=moves, result="*", **parameters), device)
    wait_for_review(page)
    return page


def wait_for_review(page):
    page.wait_for_selector(".study-review[data-stage=done]")


def graph(page):
    return page.get_by_role("slider", name="Winning chances")


def whites_chances(page):
    return int(re.search(r"White (\d+)%", graph(page).get_attribute("aria-valuetext"))[1])


def blunders(page):
    return page.locator(".study-tree [data-nag='4']")


def paste(page, pgn):
    page.evaluate("location.hash = '#/study'")
    page.get_by_label("Paste a PGN").fill(pgn)
    user(page).choose("Open")


def test_a_review_marks_explains_and_exports_a_hung_queen(open_page, site):
    page = review(open_page, site, HUNG_QUEEN, "phone")
    user(page).tab("Moves")
    expect(blunders(page)).to_have_text("3.Qxe5+??")
    user(page).tab("Review")
    assert whites_chances(page) < 25
    page.wait_for_selector(".study-review[data-explained]")
    expect(page.locator(".study-stage")).to_contain_text("Judged by Stockfish")
    expect(page.locator(".study-lessons")).to_contain_text(
        re.compile(r"3\. Qxe5\+\?\?.*bad trade\. Played by .* rated \d+")
    )
    expect(page.locator(".study-story li").first).to_contain_text("The game turned on 3. Qxe5+")
    white, black = page.locator(".study-summary tr", has_text="Accuracy").locator("td").all_text_contents()
    assert int(white[:-1]) < int(black[:-1])
    expect(page.locator(".study-summary tr", has_text="look like")).to_contain_text(re.compile(r"\d+ \d+–\d+"))

    graph(page).tap(position={"x": 1, "y": 20})
    expect(graph(page)).to_have_attribute("aria-valuetext", re.compile("^Start"))
    assert 40 < whites_chances(page) < 65
    expect(arrows(page)).to_have_count(1)
    assert_sound_layout(page)

    user(page).choose("Next mistake")
    expect(page.locator(".study-why")).to_contain_text(re.compile("knight on c6 takes.*Refuted byNxe5.*most often"))
    expect(page.locator(".arrows .bad")).to_have_attribute("data-uci", "c6e5")
    assert_sound_layout(page)

    user(page).choose("Done")
    with page.expect_download() as download:
        user(page).choose("Download the reviewed game")
    game = chess.pgn.read_game(io.StringIO(download.value.path().read_text()))
    moves = list(game.mainline())
    assert not game.errors and [move.san() for move in moves] == HUNG_QUEEN.split()
    assert moves[4].nags == {chess.pgn.NAG_BLUNDER} and len(moves[3].variations) == 2
    assert "Black wins a queen for a pawn." in moves[4].comments[0] and moves[4].arrows()[0].head == chess.E5
    assert abs(moves[3].eval().white().score()) < 150 and moves[4].eval().white().score() < -500


def test_retry_and_my_mistakes_take_the_same_moves(open_page, mock_site, device):
    page = review(open_page, mock_site, SCHOLARS_MATE, device, black="Tomas")
    player, verdict = user(page), page.locator(".study-response")
    player.press(page.locator(".study-faults").get_by_role("button", name="Retry 3… Nf6??"))
    expect(page.get_by_role("gridcell").first).to_have_attribute("data-at", "h1")
    player.sees("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR")
    for uci, said in [("g8f6", "the move from the game"), ("a7a6", "Qxf7# mates"), ("d8e7", "Yes!"), ("d8f6", "Yes!")]:
        player.move(uci)
        expect(verdict).to_contain_text(said)
        expect(page.locator(".study-lesson")).to_be_in_viewport(ratio=1)
        player.choose("Try again")
    assert_sound_layout(page)
    player.choose("Show the answer")
    expect(page.locator(".study-why")).to_contain_text("Qxf7#")
    player.choose("Done", "Add Black's to My mistakes")
    expect(player.notices).to_contain_text("now in My mistakes")
    player.go("Study")
    expect(page.get_by_text("No studies yet")).to_be_visible()  # the tries were not stored

    page.evaluate("location.hash = '#/learn?part=mistakes'")
    expect(page.get_by_text("Tomas played Nf6 here. Find a better move for Black.")).to_be_visible()
    player.move("d8f6")
    expect(page.get_by_text("Solved!", exact=True).first).to_be_visible()
    expect(page.locator("#learn-about")).to_contain_text("Again on")
    player.press(page.get_by_text("Review its game"))
    expect(page.locator(".study-faults")).to_contain_text("3… Nf6??")


def test_the_players_blunder_is_kept_and_a_deeper_look_outlasts_a_reload(open_page, mock_site):
    page = open_page(mock_site.url)
    user(page).face("e5", "Qh4#")
    play(page, "f3")
    assert play(page, "g4")["result"] == "0-1"
    user(page).press(user(page).link("Review"))
    expect(page.locator(".study-faults")).to_contain_text("2. g4??")
    user(page).choose("Look deeper")
    page.reload()
    expect(page.get_by_text("Searched deeply by Stockfish.")).to_be_visible(timeout=120_000)
    [kept] = page.evaluate(DRILLS, mock_site.config)
    assert (kept["played"], kept["refutation"], kept["nodes"]) == ("g4", ["d8h4"], 400_000)
    graph(page).press("ArrowLeft")
    expect(graph(page)).to_have_attribute("aria-valuetext", re.compile(r"^After 2\. g4"))


def test_scripts_get_a_review_and_the_engine_then_works_offline(new_page, mock_site):
    page = new_page(service_workers="allow")
    ask = "(pgn) => chessGpt.review(pgn)"
    with serving(mock_site.folder.parent) as host:
        page.goto(f"{host}{mock_site.folder.name}/")
        wait_until_ready(page)
        marks = page.evaluate(ask, '[FEN "3qk3/7p/8/8/8/8/7P/3QK3 b - - 0 30"]\n\n30... Qd4 31. Qxd4 *')
        assert [mark["quality"] for mark in marks] == ["blunder", "good"]
        assert marks[0]["motifs"] == ["hangingPiece"] and "the queen on d1 takes it" in marks[0]["text"]
        assert marks[0]["best"] != "d8d4" and marks[1] == {"quality": "good", "best": "d1d4"}
        with pytest.raises(Exception, match="holds 2 games"):
            page.evaluate(ask, "1. e4 * 1. d4 *")
        files = [mock_site.config["engine"]["script"], mock_site.config["engine"]["wasm"]["url"]]
        page.evaluate(
            "async (files) => { for (const file of files) while (!(await caches.match(file))) await fetch('./'); }",
            files,
        )
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto(f"{page.url}licences.html")
    expect(page.locator("section", has_text="stockfish 19")).to_contain_text("GNU GENERAL PUBLIC LICENSE")
    page.goto(f"{page.url.removesuffix('licences.html')}#moves=f3+e5+g4+Qh4")
    expect(page.get_by_text("Judged by Stockfish.")).to_be_visible()


def test_a_games_own_evals_mark_it_while_stockfish_is_still_on_its_way(open_page, mock_site, allow_errors):
    allow_errors("stockfish")
    page = open_page(mock_site.url)
    with holding(page, "**/stockfish-*.wasm") as held:
        paste(page, "1. h4 {[%eval 0]} a5 {[%eval 0.1]} 2. Rh3 {[%eval -4]} d5 {[%eval -4]} *")
    expect(blunders(page)).to_have_text("2.Rh3??")
    expect(page.locator(".study-stage")).to_contain_text("Loading the judge")
    held[0].abort()
    expect(page.locator(".study-review")).to_contain_text("Stockfish could not be loaded")
    user(page).choose("Try again")
    expect(page.get_by_text("Judged by Stockfish.")).to_be_visible()
    expect(blunders(page)).to_have_text("2.Rh3??")


def test_the_opening_list_is_tried_again_and_a_chess_com_rating_is_translated(new_page, mock_site, allow_errors):
    allow_errors("openings")
    page = new_page()
    page.route("**/openings*.tsv", lambda route: route.abort())
    page.goto(mock_site.url)
    wait_until_ready(page)
    ask = "async () => (await chessGpt.review('1. e4 e5 2. f4'))[2].quality"  # the King's Gambit
    assert page.evaluate(ask) != "good"
    page.unroute("**/openings*.tsv")
    assert page.evaluate(ask) == "good"

    tags = '[Site "Chess.com"]\n[TimeControl "300"]\n[WhiteElo "800"]\n'
    paste(page, f"{tags}\n1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 *")
    page.locator(".study-faults .study-fault", has_text="Qxe5").click()
    rating = 50 * round(to_lichess(800, "chess.com") / 50)
    expect(page.locator(".study-why")).to_contain_text(f"rated {rating} on Lichess")


def test_without_the_engine_the_model_judges_and_says_so(open_page, make_site):
    site = make_site([], engine=False)
    assert not list(site.folder.rglob("stockfish*"))
    page = review(open_page, site, "Qd4 Qxd4", fen="3qk3/7p/8/8/8/8/7P/3QK3 b - - 0 30")
    expect(page.locator(".study-faults")).to_contain_text("30… Qd4??")
    expect(page.locator(".study-review")).to_contain_text("built without Stockfish. So these marks are the model's.")
    assert whites_chances(page) > 90
    user(page).tab("Engine")
    expect(page.locator(".study-lines li")).to_have_count(3)
    expect(page.get_by_text("So these lines are the model's")).to_be_visible()
    user(page).press(user(page).link("Play on as Black"))
    user(page).choose("Hint")
    expect(user(page).notices).to_contain_text("So this hint is the model's")
