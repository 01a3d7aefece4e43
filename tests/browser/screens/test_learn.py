from tests.browser.test_saving import RELEASED, STORE


def test_what_the_last_release_stored_is_moved_to_the_database_and_its_drills_are_practised(user):
    user.driver.visit(f"{user.url}licences.html")
    user.run(STORE, RELEASED["localStorage"])
    user.open("#/play?view=games")
    user.sees("Ünal & Co")
    user.wait("!Object.keys(localStorage).some((key) => /#(mistakes|review:)/.test(key))")

    user.open("#/learn?part=mistakes")
    user.sees("Find the best move for White.")
    user.press("Show the move")
    user.move("d1d8")
    user.sees("Solved, though not at the first try.")
    user.reload()
    user.sees("Best is 1. Rd8#. Again on")
    user.press("Next mistake")
    user.sees("You played Qxh7 here.")

    user.press("Openings")
    user.fill("Find an opening", "najdorf")
    user.press("B90")
    user.press("Play as White")
    user.wait("location.hash === '#/play' && chessGpt.state().moves[9] === 'a6'")
