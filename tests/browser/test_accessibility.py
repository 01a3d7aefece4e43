"""Play by keyboard and with a screen reader, and axe-core's audit of each screen."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.player import Player

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FINDINGS = """async () => (await axe.run({ preload: false, resultTypes: ["violations"] })).violations
    .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`)"""

SPILLS = """() => [...document.querySelectorAll("html, main, .panel-body, .dialog-body")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className || box.tagName)"""


def test_a_game_by_keyboard_alone_is_announced(open_page, mock_site):
    page = open_page(mock_site.url)
    player, log = Player(page), page.get_by_role("log")
    player.face("<blunder>Kd7")
    player.load("4k3/6P1/8/8/8/8/4P3/4K3 w - - 0 1")

    def keys(names):
        for name in names.split():
            page.keyboard.press(f"Arrow{name}" if name in ("Up", "Down", "Left", "Right") else name)

    keys("Tab")  # a new screen takes the focus
    expect(page.get_by_role("gridcell", name="e2, white pawn")).to_be_focused()
    keys("Enter Up Up")
    expect(page.get_by_role("gridcell", name="e4, empty, possible move")).to_be_focused()
    keys("Space")
    expect(log).to_contain_text("White: pawn to e4.")
    expect(log).to_contain_text("Black: king to d7.")  # that it is a blunder is kept until the end
    keys("Right Right Up Up Up Enter Up Enter")
    expect(player.button("queen")).to_be_focused()
    keys("Down Enter")
    expect(log).to_contain_text("White: pawn to g8 promotes to knight.")
    expect(page.get_by_role("gridcell", name="g8, white knight")).to_be_focused()
    expect(page.locator(".moves button")).to_have_count(4)
    for _ in range(20):
        if not page.evaluate("document.activeElement.id === 'move-input'"):
            keys("Tab")
    keys("e 5 Enter")
    expect(log).to_contain_text("White: pawn to e5.")
    player.link("Learn").focus()
    keys("Enter")
    expect(page.get_by_role("main", name="Learn")).to_be_focused()


@pytest.mark.parametrize(("device", "scheme"), [("desktop", "light"), ("phone", "dark")])
def test_axe_finds_nothing_and_nothing_spills_sideways(open_page, mock_site, device, scheme):
    page = open_page(f"{mock_site.url}#clock=300%2B0", device, color_scheme=scheme)
    player = Player(page, device)
    page.evaluate(AXE.read_text(encoding="utf-8"))

    def audit():
        assert page.evaluate(FINDINGS) == []
        assert page.evaluate(SPILLS) == []

    audit()
    player.face("<inaccuracy>d5", "<mistake>a6", "<blunder>h6")
    player.play("e4", "exd5", "d4")
    player.settings()
    expect(page.get_by_label("Allow premoves")).to_be_visible()
    audit()
    player.answer("Close")
    player.menu("Share or download")
    expect(player.button("Copy PGN")).to_be_visible()
    audit()
    player.answer("Close")
    player.resign()
    player.menu("Model output")
    expect(page.locator("#model-output")).to_be_visible()
    audit()
    player.load("4k3/6P1/8/8/8/8/8/4K3 w - - 0 1")
    player.move("g7g8")
    expect(player.button("queen")).to_be_visible()
    audit()
    for screen in ("Home", "Study", "Learn", "Players", "Lab"):
        player.go(screen)
        audit()
