"""A person at the page in any of the three browsers, who finds things by what they say."""

import json
import time

from tests.browser.drivers import TIMEOUT_S

# Marks the control that has the name, once it is in view with nothing over it.
FIND = """([name, selector]) => {
    const plain = (text) => text?.replace(/\\s+/g, " ").trim();
    const names = (node) =>
        [node.getAttribute("aria-label"), node.labels?.[0]?.textContent, node.textContent].map(plain);
    const within = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
    const shown = [...within.querySelectorAll(selector)]
        .filter((node) => node.getClientRects().length > 0 && !node.disabled && !node.hasAttribute("aria-disabled"));
    const found = shown.find((node) => names(node).includes(name)) ??
        shown.find((node) => names(node).some((text) => text?.startsWith(name)));
    if (!found) return false;
    found.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = found.getBoundingClientRect();
    if (!found.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return false;
    document.querySelector("[data-found]")?.removeAttribute("data-found");
    found.dataset.found = "";
    return true;
}"""
PRESSABLE = "button, a, summary, [type=radio], [type=checkbox]"

# Whether the pieces have come to rest where the board's squares say that they are.
BOARD_AT_REST = """() => {
    const pieces = [...document.querySelectorAll("#board g[data-piece]")];
    const squares = [...document.querySelectorAll("#board [data-marks~=occupied]")];
    const standsOn = (square) => (piece) => {
        const [a, b] = [piece, square].map((node) => node.getBoundingClientRect());
        const off = Math.hypot(a.left + a.right - b.left - b.right, a.top + a.bottom - b.top - b.bottom);
        return piece.dataset.square === square.dataset.at && off < b.width && getComputedStyle(piece).opacity === "1";
    };
    return pieces.length > 0 && pieces.length === squares.length && squares.every((at) => pieces.some(standsOn(at)));
}"""


class User:
    def __init__(self, driver, url):
        self.driver = driver
        self.url = url

    def open(self, fragment=""):
        """Load the page afresh at that address, and wait for the bot."""
        self.driver.visit("about:blank")
        self.driver.visit(self.url + fragment)
        self.wait("window.chessGpt !== undefined")
        self.run("async () => { await chessGpt.ready; }")

    def reload(self):
        self.open(self.run("() => new Promise((resolve) => setTimeout(() => resolve(location.hash), 200))"))

    def run(self, function, argument=None):
        """Call a JavaScript function, which may be async, and return its result."""
        return self.driver.run(function, argument)

    def wait(self, condition):
        self._until(f"() => Boolean({condition})", None, condition)

    def sees(self, text):
        self.wait(f"document.body.innerText.toLowerCase().includes({json.dumps(text.lower())})")

    def press(self, name):
        """A button, link, tab, fold, radio button or switch: the one with that name, or else one that begins so."""
        self._until(FIND, [name, PRESSABLE], f"something to press named {name}")
        self.driver.click("[data-found]")

    def fill(self, label, text):
        self._until(FIND, [label, "input, textarea"], f"a field named {label}")
        self.driver.type("[data-found]", text)

    def choose(self, label, option):
        self._until(FIND, [label, "select"], f"a list named {label}")
        self.run(
            """(option) => {
                const list = document.querySelector("[data-found]");
                list.value = [...list.options].find(({ text }) => text === option).value;
                list.dispatchEvent(new Event("change", { bubbles: true }));
            }""",
            option,
        )

    def move(self, uci):
        self._until(BOARD_AT_REST, None, "the board")
        for square in (uci[:2], uci[2:4]):
            self.driver.click(f"rect[data-square={square}]")

    def _until(self, function, argument, what):
        deadline = time.monotonic() + TIMEOUT_S / 2
        while not self.run(function, argument):
            assert time.monotonic() < deadline, f"waited for {what} in:\n{self.run('() => document.body.innerText')}"
            time.sleep(0.05)
