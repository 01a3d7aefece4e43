"""The Learn screen: openings, puzzles, lines, and drills with their links, files and sheet."""

import io
import json

import chess.pgn
import pypdf
from playwright.sync_api import expect

from tests.browser.panels import assert_sound_layout
from tests.browser.player import Player
from tests.browser.sites import pgn
from tests.browser.test_saving import BLOCKED

MISTAKES = [
    {"fen": "r3r1k1/pp2b1pp/1q6/4N3/5Q2/8/PP3PPP/3R1RK1 b - - 0 1", "played": "Qxb2", "solution": ["b6f6"]},
    {"fen": "r3k3/6pp/8/3N4/8/8/PP4PP/4K3 w - - 0 9", "played": "a3", "solution": ["d5c7"]},
]
LADDERS = [f"6k1/5ppp/8/8/8/{pawn}/8/K2R4 w - - 0 1" for pawn in ("P7", "1P6", "2P5", "4P3", "5P2", "6P1", "7P")]
LADDERS += [fen.replace("K2R4", "1K1R4") for fen in LADDERS]


def link_to(site, fens):
    return f"{site.url}#v=1" + "".join(f"&drill={fen.replace(' ', '+')},d1d8" for fen in fens)


def store_mistakes(page, format_, drills):
    record = json.dumps({"format": format_, "value": drills})
    page.evaluate("(record) => localStorage.setItem(`chess-gpt:${location.pathname}#mistakes`, record)", record)


def test_an_opening_or_a_line_is_practised_and_replayed(player):
    page = player.page
    player.face("Bxb4")
    player.go("Learn")
    player.tab("Openings")
    page.get_by_label("Find an opening").fill("evans gambit")
    player.press(page.get_by_role("list", name="Openings").get_by_role("button").first)
    expect(page.get_by_role("heading", level=3)).to_contain_text("Evans Gambit")
    for shown in (page.locator("#board"), player.link("Play as White")):
        expect(shown).to_be_in_viewport(ratio=0.9)
    assert_sound_layout(page)
    player.press(player.link("Play as White"))
    player.has_played("e4 e5 Nf3 Nc6 Bc4 Bc5 b4 Bxb4")
    player.play("c3")
    player.face("Bb6")
    player.choose("Replay")
    player.has_played("e4 e5 Nf3 Nc6 Bc4 Bc5 b4 Bb6")

    player.go("Learn")
    page.reload()
    expect(page.get_by_label("Find an opening")).to_have_value("evans gambit")
    expect(page.locator(".moves button").last).to_have_text("b4")
    player.unfold("Paste a line")
    page.get_by_label("Moves or a FEN").fill("1. d4 d4")
    player.choose("Set it up")
    expect(page.get_by_role("alert").filter(has_text="Black's move 1")).to_be_visible()
    page.get_by_label("Moves or a FEN").fill("1.d4 d5 2.Bf4")
    player.choose("Set it up", "Previous move")
    player.type("c4")
    expect(page.get_by_role("heading", level=3)).to_have_text("Queen's Gambit")
    player.press(player.link("Play as Black"))
    expect(player.status).to_have_text("Your move")
    player.has_played("d4 d5 c4")


def test_replays_meet_varied_replies(desktop):
    desktop.goto(f"{desktop.url.partition('#')[0]}#moves=e4&color=w")
    desktop.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    replies = set()
    for _ in range(40):
        Player(desktop).choose("Replay")
        expect(desktop.locator(".moves button")).to_have_count(2)
        replies.add(Player(desktop).state["moves"][1])
        if len(replies) == 3:
            break
    assert len(replies) == 3


def test_puzzles_by_rating_and_theme(player):
    page, prompt = player.page, player.page.locator("#learn-prompt")
    player.face("e5")
    player.play("e4")
    player.go("Learn")
    player.tab("Puzzles")
    expect(prompt).to_have_text("Find the best move for White.")
    for shown in (prompt, page.locator("#board"), player.button("Next puzzle")):
        expect(shown).to_be_in_viewport(ratio=1)
    player.sees("2r3k1/5ppp/p7/8/8/8/4RPPP/4R1K1")
    player.move("e2e8")
    player.sees("4r1k1/5ppp/p7/8/8/8/5PPP/4R1K1")
    page.reload()
    player.sees("4r1k1/5ppp/p7/8/8/8/5PPP/4R1K1")
    player.move("e1e8")
    expect(prompt).to_have_text("Solved!")
    expect(page.locator("#learn-about")).to_have_text("Rated 1500 · Back rank mate")
    expect(page.locator("#puzzle-rating dd")).to_have_text(["1617 +117", "1"])
    assert_sound_layout(page)

    page.get_by_label("Theme").select_option(label="Fork")
    player.sees(start := "r3k3/8/p7/3N4/8/8/P7/4K3")
    player.move("d5f6")
    expect(prompt).to_contain_text("not it")
    expect(page.locator("[data-marks~=occupied][data-at=d5]")).to_have_count(1)
    player.sees(start)
    player.choose("Hint", "Show the piece")
    expect(page.locator(".arrows .good")).to_have_attribute("data-uci", "d5d5")
    player.go("Play")
    player.has_played("e4 e5")
    page.go_back()
    expect(page.locator("#learn-note")).to_contain_text("knight on d5")


def test_puzzles_load_after_a_failure_and_say_when_none_is_near(open_page, mock_site, allow_errors):
    allow_errors("puzzles.json")
    player = Player(page := open_page(mock_site.url))
    page.route("**/puzzles.json", lambda route: route.abort(), times=1)
    player.go("Learn")
    expect(page.get_by_text("The puzzles could not be loaded")).to_be_visible()
    player.choose("Try again")
    player.choose("Skip")
    expect(page.locator("#learn-about")).to_have_text("No new puzzle is near 1500")


def test_a_repertoire_shows_its_gaps_and_where_a_game_left_it(phone):
    player, page = Player(phone, "phone"), phone
    page.evaluate("location.hash = '#/play'")
    player.face("e5")
    page.evaluate("async () => { await chessGpt.play('e4'); await chessGpt.play('Bc4'); }")
    player.go("Learn")
    player.tab("Lines")
    page.get_by_label("Paste a PGN").fill("1. e4 e5 (1... e6 2. d4) 2. Nf3 *")
    player.choose("Drill it")
    expect(page.locator("#learn-about")).to_have_text("2 of 2 lines due")
    player.unfold("Where your games left it")
    expect(page.get_by_role("list", name="Where your games left it")).to_contain_text("2. Bc4 by you, not Nf3")
    player.unfold("Likeliest replies not covered")
    sicilian = page.get_by_role("list", name="Not covered").get_by_role("link", name="1… c5")
    expect(sicilian).to_be_visible()
    assert_sound_layout(page)
    player.press(sicilian)
    player.sees("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR")
    player.type("c5")
    player.type("c3")
    page.go_back()
    expect(page.locator("#learn-about")).to_have_text("3 of 3 lines due")


def test_a_rival_answers_a_repertoire_as_in_their_games(desktop):
    player, page = Player(desktop), desktop
    games = "".join(pgn(number, "1. e4 h5 2. d4 Rh6", "Bo", "Ann") for number in range(30))
    page.evaluate("(pgn) => chessGpt.addPlayer(pgn, 'Ann')", games)
    page.evaluate("() => { Math.random = () => 0.5; location.hash = '#/learn?part=lines'; }")
    page.get_by_label("Paste a PGN").fill("1. e4 e5 (1... h5 2. d4 h4 3. Nf3) 2. Nf3 *")
    player.choose("Drill it")
    page.get_by_label("Against").select_option(index=1)
    player.unfold("Likeliest replies not covered")
    expect(page.get_by_role("list", name="Not covered").get_by_role("link").first).to_contain_text("2… Rh6")
    player.type("e4")
    player.sees("rnbqkbnr/ppppppp1/8/7p/4P3/8/PPPP1PPP/RNBQKBNR")

    player.tick("Black")
    player.unfold("Where your games left it")
    page.get_by_label("My games").select_option(index=1)
    expect(page.get_by_role("list", name="Where your games left it")).to_contain_text("30 games2… Rh6 by you, not h4")
    player.choose("Open the latest game with Rh6")
    expect(page.locator("main[data-screen=study]")).to_contain_text("Rh6")


def test_old_mistakes_are_judged_again_listed_and_sent_on(open_page, mock_site):
    player = Player(page := open_page(f"{mock_site.url}#/learn?part=mistakes", "phone"), "phone")
    expect(page.get_by_text("No drills yet")).to_be_visible()
    store_mistakes(page, 1, MISTAKES)
    page.reload()
    prompt, count = page.locator("#learn-prompt"), page.locator("#drill-count")
    rows = page.get_by_role("list", name="My mistakes").get_by_role("listitem")
    expect(prompt).to_contain_text("You played Qxb2 here")
    for uci, said in [("b6f6", "not it"), ("b6e6", "Solved, though")]:
        expect(page.locator("[data-marks~=occupied][data-at=b6]")).to_have_count(1)
        player.sees(MISTAKES[0]["fen"])
        player.move(uci)
        expect(prompt).to_contain_text(said)
    expect(rows.last).to_contain_text("Missed a fork")
    player.press(rows.last.get_by_role("button").first)
    player.sees(MISTAKES[1]["fen"])
    expect(prompt).to_be_in_viewport()
    player.press_twice(player.button("Delete 1… Qxb2"))
    expect(count).to_have_text("1 of 1 due")
    player.choose("Undo")
    expect(count).to_have_text("1 of 2 due")
    page.get_by_label("Show", exact=True).select_option(label="Missed a fork")
    page.reload()
    expect(rows).to_have_count(1)
    page.get_by_label("Show", exact=True).select_option(index=0)
    expect(rows).to_have_count(2)

    player.unfold("Send, print or add drills")
    assert_sound_layout(page)
    link = player.copied("Copy a link")
    with page.expect_download() as download:
        player.choose("Download PGN")
    first = chess.pgn.read_game(io.StringIO(download.value.path().read_text()))
    assert [node.san() for node in first.variations] == ["Qe6", "Qxb2"]

    pupil = Player(open_page(link))
    pupil.choose("Add 2 drills")
    expect(pupil.page.locator("#drill-count")).to_have_text("2 of 2 due")
    expect(pupil.page.locator("#learn-prompt")).to_contain_text("Black played Qxb2 here")
    pupil.unfold("Send, print or add drills")
    pupil.page.get_by_label("Add a PGN").set_input_files(download.value.path())
    expect(pupil.notices).to_contain_text("You already had 2")

    player.press(page.get_by_label("Tick 9. a3"))
    with page.expect_download() as download:
        player.choose("Download PGN")
    titled = download.value.path().read_text().replace("Drill 1", "Вилка").encode("cp1251")
    reader = Player(open_page(f"{mock_site.url}#/study"))
    reader.page.get_by_label("Choose files").set_input_files({"name": "a.pgn", "mimeType": "", "buffer": titled})
    reader.page.get_by_label("Alphabet").select_option(label="Cyrillic")
    expect(reader.page.get_by_role("dialog")).to_contain_text("Вилка")
    reader.answer("It looks right")
    reader.answer("Add 1 drill")
    expect(reader.page.locator("#learn-about")).to_have_text("Вилка · 1 due")
    expect(reader.page.locator("main")).not_to_contain_text("Nc7")
    reader.unfold("Send, print or add drills")
    reader.page.get_by_label("Add a PGN").set_input_files({"name": "a.pgn", "mimeType": "", "buffer": titled})
    expect(reader.page.get_by_role("dialog")).to_contain_text("Âèëêà")


def test_a_solved_drill_gives_its_answer_and_opens_its_game(open_page, mock_site):
    player = Player(page := open_page(mock_site.url))
    moves = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"
    game = {"white": "Ann", "black": "Tomas", "result": "1-0", "startFen": chess.STARTING_FEN, "moves": moves, "ply": 5}
    fen = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
    found = {"solution": ["g7g6"], "refutation": ["h5f7"], "theme": "allowedMate", "nodes": 1_000_000}
    store_mistakes(page, 2, [{"fen": fen, "played": "Nf6", "game": game, **found}])
    page.reload()
    player.go("Learn")
    player.tab("Mistakes")
    expect(page.locator("#learn-prompt")).to_have_text("Tomas played Nf6 here. Find a better move for Black.")
    player.type("d6")
    expect(page.locator("#learn-note")).to_contain_text("f7")
    player.choose("Show me")
    expect(page.locator(".arrows .bad").first).to_have_attribute("data-uci", "h5f7")
    player.choose("Back")
    player.type("Qf6")
    expect(page.locator("#learn-note")).to_contain_text("Best is 3... g6.")
    expect(page.locator("#learn-about")).to_contain_text("Again on")
    player.choose("Review its game")
    expect(page.locator("main[data-screen=study]")).to_contain_text("Nf6??")
    player.sees(fen)
    player.go("Learn")
    player.choose("Done")
    expect(page.get_by_text("The next drill is due on")).to_be_visible()


def test_a_link_adds_nothing_unasked_and_a_damaged_one_says_how(open_page, mock_site):
    player = Player(page := open_page(link_to(mock_site, LADDERS[:1])))
    player.answer("No thanks")
    expect(page.get_by_text("No drills yet")).to_be_visible()
    page.goto(link_to(mock_site, LADDERS[:1]).replace("d1d8", "d1e8"))
    expect(player.notices).to_contain_text("Drill 1 cannot be read")


def test_a_links_drills_can_be_practised_where_storage_is_blocked(new_page, mock_site):
    player = Player(page := new_page())
    page.add_init_script(BLOCKED)
    page.goto(link_to(mock_site, LADDERS[:2]))
    player.answer("Add 2 drills")
    expect(player.notices).to_contain_text("they were not kept")
    for fen, onward in zip(LADDERS, ["Next mistake", "Done"], strict=False):
        player.sees(fen)
        expect(page.locator("#learn-prompt")).to_contain_text("Find the best move")
        player.type("Rd8")
        player.choose(onward)


def test_the_sheet_prints_twelve_diagrams_a_page_and_the_answers_apart(open_page, mock_site):
    titled = link_to(mock_site, LADDERS).replace("d1d8", "d1d8,,,,Ladder")
    player = Player(page := open_page(titled, color_scheme="dark"))
    player.answer("Add 14 drills")
    page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    expect(page.locator("#drill-count")).to_have_text("14 of 14 due")
    player.unfold("Send, print or add drills")
    player.choose("Print a sheet")
    page.wait_for_function("() => window.printed")
    margins = dict.fromkeys(["top", "right", "bottom", "left"], "12mm")
    for paper in ("A4", "Letter"):
        pages = pypdf.PdfReader(io.BytesIO(page.pdf(format=paper, margin=margins))).pages
        texts = [sheet.extract_text() for sheet in pages]
        assert [text.count("White to move") for text in texts] == [12, 2, 0]
        assert [text.count("Ladder") for text in texts] == [12, 2, 0]
        assert [text.count("1. Rd8#") for text in texts] == [0, 0, 14]
        assert "Openings" not in "".join(texts)
    page.emulate_media(media="print")
    drawn = page.locator(".sheet figure").first.locator("use")
    assert drawn.evaluate_all("(pieces) => pieces.map((piece) => piece.getBBox().width > 10)") == [True] * 7
