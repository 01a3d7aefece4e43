"""Using the screens as a person would, by finger on a phone and by mouse on a desktop."""

from urllib.parse import urlencode

from tests.browser.harness import DEVICES
from tests.browser.player import Player
from tests.browser.test_accessibility import AXE, FINDINGS, SPILLS


def user(page):
    return Player(page, "phone" if page.viewport_size == DEVICES["phone"]["viewport"] else "desktop")


def play(page, move):
    return page.evaluate("(move) => { chessGpt.config.thinkDelayMs = [0, 0]; return chessGpt.play(move); }", move)


def link(site, **parameters):
    return f"{site.url}#{urlencode(parameters)}"


def drop(page, *paths):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 150, "y": 200, "data": data})


def arrows(page):
    return page.locator(".arrows [data-uci]")


def assert_sound_layout(page):
    """Nothing runs off the side of the screen, and axe-core finds nothing."""
    assert page.evaluate(SPILLS) == []
    page.evaluate(AXE.read_text(encoding="utf-8"))
    assert page.evaluate(FINDINGS) == []
