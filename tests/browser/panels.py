"""Using the screens as a person would, by finger on a phone and by mouse on a desktop."""

from contextlib import contextmanager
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
    """On the navigation, which stays: Chromium loses a drop whose element is replaced, as a loading screen's are."""
    box = page.get_by_role("navigation").bounding_box()
    middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, **middle, "data": data})


@contextmanager
def holding(page, pattern):
    """Keeps the next such request waiting. After the block, the list that it gave holds its route."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    with page.expect_request(pattern):
        yield held
    while not held:  # the route is handed over after the request is announced
        page.wait_for_timeout(10)


def arrows(page):
    return page.locator(".arrows [data-uci]")


def assert_sound_layout(page):
    """Nothing runs off the side of the screen, and axe-core finds nothing."""
    assert page.evaluate(SPILLS) == []
    page.evaluate(AXE.read_text(encoding="utf-8"))
    assert page.evaluate(FINDINGS) == []
