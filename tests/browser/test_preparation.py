"""Preparing for a player: `prepare`, and the plan as a study, a drill and a printed page."""

import io

import chess
import pypdf
import pytest
from playwright.sync_api import Error, expect

from tests.browser.panels import assert_sound_layout
from tests.browser.player import Player
from tests.browser.sites import pgn

ERRORS = ["e4 e5 Nf3 Qh4", "d4 e6 c4 Ba3", "c4 d6 Nf3 Bh3", "Nf3 e6 d4 Qg5", "b3 d5 g3 Bh3"]
GAMES = "".join(pgn(n, line, f"Rival {n}", "Ann") for n, line in enumerate([*ERRORS * 2, ERRORS[0]]))


def test_a_plan_is_found_printed_drilled_and_kept(desktop):
    page, player, screen = desktop, Player(desktop), desktop.locator("main")
    with pytest.raises(Error, match="Call addPlayer first"):
        page.evaluate("chessGpt.prepare({ color: 'b' })")
    page.evaluate("(pgn) => chessGpt.addPlayer(pgn, 'Ann')", GAMES)
    with pytest.raises(Error, match="takes their colour"):
        page.evaluate("chessGpt.prepare({ color: 'black' })")
    finds = page.evaluate("chessGpt.prepare({ color: 'b' })")
    seen = {" ".join(find["moves"]): find["times"] for find in finds if find["times"]}
    assert seen == dict(zip(ERRORS, (3, 2, 2, 2, 2), strict=True))
    assert len(finds) > len(seen)
    for find in finds:
        board = chess.Board()
        for san in find["moves"] + find["refutation"]:
            board.push_san(san)
        assert len(find["moves"]) % 2 == 0
        assert find["lossCp"] >= 80

    page.route("**/stockfish*", lambda route: route.abort())  # the plan is stored, so none is asked for
    page.evaluate("location.hash = '#/players?id=name:ann&tab=prepare'")
    page.reload()
    expect(screen).to_contain_text("Where Ann goes wrong as Black.")
    expect(screen).to_contain_text("Predicted, not seen")
    page.unroute("**/stockfish*")
    assert_sound_layout(page)
    lines = page.locator(".plan-finds").first.locator("li").count()

    page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    player.choose("Print")
    page.wait_for_function("() => window.printed")
    for paper in ("A4", "Letter"):
        printed = page.pdf(format=paper, margin=dict.fromkeys(["top", "right", "bottom", "left"], "12mm"))
        (text,) = (sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(printed)).pages)
        assert "Against Ann, as White" in text
        assert "Answer 3. Nxh4" in text
        assert text.count("Their best is") == lines

    player.choose("Make a study")
    expect(page.locator("main[data-screen=study]")).to_contain_text("Against Ann, as White")
    page.go_back()
    player.choose("Drill it")
    expect(screen).to_contain_text("Play your line as White.")
    expect(page.get_by_label("Against")).to_have_value("name:ann")
    page.go_back()

    player.press(page.get_by_role("switch", name="These are my own games"))
    expect(screen).to_contain_text("Holes in my openings")
    player.choose("Drill it")
    expect(screen).to_contain_text("Play your line as Black.")
