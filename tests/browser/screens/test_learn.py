import json

from chess_gpt.core.paths import SITE_SOURCE
from tests.browser.test_saving import RELEASED, STORE

# Two of today's puzzles are done, the third is the one given, and the ending is a move from its end.
NEARLY_DONE = """([id, first]) => {
    const put = (area, key, value) =>
        area.setItem(`chess-gpt:${location.pathname}#${key}`, JSON.stringify({ format: 1, value }));
    put(localStorage, "daily", { day: new Date().toLocaleDateString("sv"), puzzles: 2 });
    put(sessionStorage, "screen:learn-daily-puzzles", { id, progress: { moves: [first], clean: true } });
    const moves = "e1f1 g4g3 f1g1 h3h2 g1h1 g3g4".split(" ");
    put(sessionStorage, "screen:learn-endings", { id: "rook-pawn 0", progress: { moves, clean: true } });
}"""


def test_the_daily_set_runs_from_a_line_through_a_puzzle_to_an_ending(user):
    puzzles = json.loads((SITE_SOURCE / "data" / "puzzles.json").read_bytes())["puzzles"]
    name, moves = next((row[0], row[2].split()) for row in puzzles if len(row[2]) == len("e2e4 e7e5"))
    user.open("#/learn?part=lines")
    user.fill("Paste a PGN", "1. e4 c5 *")
    user.press("Drill it")
    user.sees("1 of 1 line due")
    user.run(NEARLY_DONE, [name, moves[0]])
    user.press("Today")
    for task, move in [
        ("Play your line as Black", "c7c5"),
        ("Find the best move", moves[1]),
        ("Hold the draw", "h1h2"),
    ]:
        user.sees(task)
        user.move(move)
        user.sees("Solved!")
        user.press("Next")
    user.sees("Today's set is done")

    user.press("Endings")
    user.press("Play it again")
    user.sees("15 to go")
    taken = user.run("() => [...document.querySelectorAll('#board [data-marks~=occupied]')].map((at) => at.dataset.at)")
    user.move(next(move for move in ("e1f1", "d1c1", "e8f8", "d8c8") if move[:2] in taken))  # however it is turned
    user.sees("14 to go")


def test_what_the_last_release_stored_is_moved_to_the_database_and_its_drills_are_practised(user):
    user.driver.visit(f"{user.url}licences.html")
    user.run(STORE, RELEASED["localStorage"])
    user.open("#/play?view=games")
    user.sees("Ünal & Co")
    user.wait("!Object.keys(localStorage).some((key) => /#(mistakes|review:)/.test(key))")

    user.open("#/learn?part=mistakes")
    user.sees("Find the best move for White.")
    user.press("Hint")
    user.sees("mate in one")
    user.move("d1d8")
    user.sees("Solved, though not at the first try.")
    user.reload()
    user.sees("Again on")
    user.press("Next mistake")
    user.sees("You played Qxh7 here.")

    user.press("Openings")
    user.fill("Find an opening", "najdorf")
    user.press("B90")
    user.press("Play as White")
    user.wait("location.hash === '#/play' && chessGpt.state().moves[9] === 'a6'")
