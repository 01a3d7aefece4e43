from tests.browser.harness import PLAY_TO_THE_END, assert_played_out
from tests.browser.user import User


def begin(user, site):
    """Make a first move on Home, which leads to Play."""
    user.open()
    user.move("e2e4")
    user.wait("chessGpt.state().moves.length === 2 && location.hash === '#/play'")
    opening = user.run("() => chessGpt.state()")
    assert (opening["moves"][0], opening["model"]) == ("e4", site.config["models"][0]["manifest"]["name"])
    return opening


def test_a_game_is_begun_online_then_finished_and_reviewed_offline(driver, serve_site, site, allow_errors):
    with serve_site() as url:
        opening = begin(user := User(driver, url), site)
        assert user.run("() => document.getElementById('unsupported').hidden")
        assert user.run("() => getComputedStyle(document.body).backgroundColor") == "rgb(245, 243, 238)"
        user.wait("navigator.serviceWorker.controller !== null")

    allow_errors("ERR_")  # Stockfish was never fetched, so the model judges
    user.open()
    user.press("Go on")
    assert user.run("() => chessGpt.state()") == opening
    assert_played_out(user.run(PLAY_TO_THE_END, 1))
    user.press("Review")
    user.sees("Accuracy")
    driver.visit("about:blank")


def test_a_newcomer_is_asked_once_meets_the_cast_and_shares_the_device(user, site):
    weakest = site.config["cast"][0]["name"]
    user.open()
    user.press("I'm new to chess")
    user.sees(weakest)
    user.move("e2e4")
    user.wait("chessGpt.state().moves.length === 2")
    user.press("Resign")
    user.press("Resign")
    user.sees("Next opponent")
    user.wait("document.querySelector('#rating-change [data-sign=\"-1\"]')")
    user.press("Home")
    user.wait("document.querySelector('.home-chart')")
    user.press("Who is playing")
    user.fill("Another person's name", "Kim")
    user.press("Add")
    user.sees("How strong are you?")
    assert user.run("() => chessGpt.state().moves") == []
