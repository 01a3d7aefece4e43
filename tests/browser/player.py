"""A person at the page, with a mouse or a finger."""

import time

from playwright.sync_api import expect

DOUBLE_TAP_S = 0.4  # as in views/presses.js

# A model that plays the first of its moves that is legal. While `held` is true it answers only on `release()`.
STUB_MODEL = """([preferred, held]) => {
    const tokensOf = (move) => {
        const [, nerf, san] = /^(<\\w+>)?(.*)/.exec(move);
        const parts = [/[+#]/, /x/, /=./].flatMap((part) => part.exec(san) ?? []);
        return { nerf, san, tokens: [...parts, san.replace(/[+#x]|=./g, "")] };
    };
    Object.assign(window, { held, asked: [], waiting: [] });
    window.release = () => { window.held = false; waiting.splice(0).forEach((resolve) => resolve()); };
    chessGpt.config.thinkDelayMs = [0, 0];
    chessGpt.setModel({
        name: "Stub",
        async predict(ctx) {
            asked.push(ctx);
            if (window.held) await new Promise((resolve) => waiting.push(resolve));
            const options = [...preferred, ...ctx.legalMoves].map(tokensOf);
            const { nerf, tokens } = options.find(({ san }) => ctx.legalMoves.includes(san));
            return { [nerf && !ctx.quality ? nerf : tokens[ctx.moveTokens.length]]: 3, Qa1b2: 1 };
        },
    });
}"""

PIECES_ON_SHOW = """(fen) => {
    const letters = fen.split(" ")[0].replace(/\\d/g, (run) => ".".repeat(run)).replaceAll("/", "");
    const wanted = [...letters].flatMap((letter, index) => letter === "." ? [] :
        `${"abcdefgh"[index % 8]}${8 - (index >> 3)}${letter < "a" ? "w" : "b"}${letter.toLowerCase()}`);
    const shown = [...document.querySelectorAll("#board g[data-piece]:not([visibility=hidden])")]
        .map(({ dataset }) => dataset.square + dataset.piece);
    return String(shown.sort()) === String(wanted.sort());
}"""


class Player:
    def __init__(self, page, device="desktop"):
        self.page = page
        self.touch = device == "phone"
        self.status = page.locator("#status")
        self.detail = page.locator("#detail")
        self.notices = page.locator("#notices")
        self.next_tap_s = 0

    def wait_to_tap(self):
        """No finger is as quick as Playwright, whose next tap would otherwise be the second half of a double tap."""
        self.page.wait_for_timeout(1000 * max(0, self.next_tap_s - time.monotonic()))

    def press(self, locator, pause_s=DOUBLE_TAP_S):
        if not self.touch:
            locator.click()
            return
        self.wait_to_tap()
        locator.tap()
        self.next_tap_s = time.monotonic() + pause_s

    def press_twice(self, locator):
        """A double click or tap. The events carry their own times, so that it is one however busy the machine is."""
        if not self.touch:
            return locator.dblclick()
        self.wait_to_tap()
        locator.scroll_into_view_if_needed()
        box, session = locator.bounding_box(), self.page.context.new_cdp_session(self.page)
        centre = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        start = time.time()
        for step, (kind, points) in enumerate([("Start", [centre]), ("End", [])] * 2):
            event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": start + 0.05 * step}
            session.send("Input.dispatchTouchEvent", event)
        self.next_tap_s = time.monotonic() + 0.15 + DOUBLE_TAP_S
        return None

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def choose(self, *names):
        for name in names:
            self.press(self.button(name))

    def tick(self, label):
        self.press(self.page.get_by_role("radio", name=label, exact=True))

    def tab(self, name):
        self.press(self.page.get_by_role("tab", name=name, exact=True))

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def go(self, screen):
        self.press(self.page.get_by_role("navigation").get_by_role("link", name=screen, exact=True))
        expect(self.page.locator(f"main[data-screen={screen.lower()}] > *")).to_be_visible()

    def answer(self, name):
        """Press a button of the open dialog."""
        self.press(self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True))

    def menu(self, name):
        """Choose from the menu of the game on Play."""
        self.choose("More")
        self.answer(name)

    def resign(self):
        self.choose("Resign")
        self.answer("Resign")

    def settings(self):
        if self.touch:
            self.menu("Settings")
        else:
            self.choose("Settings")

    def copied(self, name):
        """Press a button that copies, and return what is on the clipboard."""
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page.evaluate("navigator.clipboard.writeText('')")
        self.choose(name)
        expect(self.notices).to_contain_text("copied")
        return self.page.evaluate("navigator.clipboard.readText()")

    def unfold(self, title):
        self.press(self.page.locator("summary", has_text=title))
        expect(self.page.locator("details[open] > .stack:empty")).to_have_count(0)  # its arrival moves all below it

    def square(self, name):
        return self.page.locator(f"rect[data-square={name}]")

    def marked(self, mark):
        cells = self.page.locator(f"[data-marks~={mark}]")
        return sorted(cells.evaluate_all("(cells) => cells.map((cell) => cell.dataset.at)"))

    def move(self, uci):
        self.press(self.square(uci[:2]), pause_s=0)
        self.press(self.square(uci[2:4]), pause_s=0)

    def drag(self, uci):
        self.square(uci[:2]).scroll_into_view_if_needed()
        boxes = [self.square(name).bounding_box() for name in (uci[:2], uci[2:4])]
        start, end = ({"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2} for box in boxes)
        if self.touch:
            session = self.page.context.new_cdp_session(self.page)
            halfway = {axis: (start[axis] + end[axis]) / 2 for axis in start}
            for kind, points in [("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])]:
                session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        else:
            self.page.mouse.move(**start)
            self.page.mouse.down()
            self.page.mouse.move(**end, steps=3)
            self.page.mouse.up()

    def type(self, text):
        self.page.fill("#move-input", text)
        self.page.press("#move-input", "Enter")

    def face(self, *preferred, held=False):
        self.page.evaluate(STUB_MODEL, [preferred, held])

    def play(self, *moves):
        for move in moves:
            self.page.evaluate("(move) => chessGpt.play(move)", move)

    def load(self, fen):
        self.page.evaluate("(fen) => chessGpt.loadFen(fen)", fen)
        self.sees(fen)

    @property
    def state(self):
        return self.page.evaluate("chessGpt.state()")

    def sees(self, fen):
        """Wait for the pieces to stand as in `fen`."""
        self.page.wait_for_function(PIECES_ON_SHOW, arg=fen)

    def has_played(self, moves):
        """Wait for the move list to read `moves`, and for the pieces to agree."""
        expect(self.page.locator(".moves button")).to_have_text(moves.split())
        self.sees(self.state["fen"])
