"""One press does one thing, and the page shows what is in force."""

import re

from playwright.sync_api import expect

from tests.browser.harness import wait_until_ready
from tests.browser.panels import assert_sound_layout, play
from tests.browser.player import Player


def overlap(one, other):
    first, second = one.bounding_box(), other.bounding_box()
    return all(
        first[start] < second[start] + second[size] and second[start] < first[start] + first[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_a_notice_covers_nothing_for_long(player):
    page = player.page
    page.clock.install()
    page.get_by_label("Clock", exact=True).select_option(label="30 min")
    player.face("e5", "Nc6")
    player.play("e4", "Nf3")
    player.choose("Draw")
    for part in (*page.get_by_role("timer").all(), page.locator(".panel-bar")):
        assert not overlap(page.locator(".notice"), part)
    page.clock.run_for(6000)
    expect(player.notices).to_be_empty()


def test_a_double_press_does_one_thing(player):
    page = player.page
    player.face("e5", "Nc6")
    player.play("e4", "Nf3")
    player.press_twice(player.button("Resign"))
    expect(player.button("Keep playing")).to_be_focused()
    assert player.state["result"] is None
    player.press_twice(page.get_by_role("dialog").get_by_role("button", name="Resign"))
    assert (player.state["result"], len(player.state["moves"])) == ("0-1", 4)
    assert page.url.endswith("#/play")
    player.press_twice(player.button("Previous move"))
    expect(page.locator(".moves [aria-current]")).to_have_text("e5")


def test_nothing_unrates_a_game_before_the_player_has_agreed(page, device):
    player, terms = Player(page, device), page.locator("#terms")

    def change_level():
        player.menu("Change the opponent")
        page.get_by_label("Level", exact=True).fill("900")
        player.answer("Close")
        expect(page.locator(".pending")).to_contain_text("From your next game you play chess-gpt at 900.")
        player.choose("Change now")

    def begin():
        player.choose("New game")
        play(page, "a3")
        play(page, "h3")
        expect(terms).to_have_text("Rated game.")

    player.go("Play")
    player.choose("Custom opponent")
    acts = [
        (lambda: player.choose("Hint"), "Take a hint", "you took a hint"),
        (lambda: player.choose("Takeback"), "Take the move back", "you took a move back"),
        (lambda: player.menu("Model output"), "Show the model's output", "you saw its analysis"),
        (change_level, "Change the opponent", "the opponent or its level was changed"),
        (lambda: player.menu("Turn the coach on"), "Turn the coach on", "it is a coached game"),
    ]
    for act, agreement, cause in acts:
        begin()
        expect(page.locator("#model-output")).to_have_count(0)
        act()
        player.answer("Keep it rated")
        expect(terms).to_have_text("Rated game.")
        assert len(player.state["moves"]) == 4
        act()
        player.answer(agreement)
        expect(terms).to_have_text(f"Not rated: {cause}.")

    player.menu("Turn the coach off")
    begin()
    for screen in ("Study", "Learn", "Players", "Lab", "Home", "Play"):
        player.go(screen)
    expect(terms).to_have_text("Rated game.")
    player.menu("Open in Study")
    player.answer("Show the analysis")
    player.go("Play")
    expect(terms).to_have_text("Not rated: you saw its analysis.")


def test_the_page_says_what_is_in_force_and_what_a_change_will_do(open_page, site, device):
    page = open_page(f"{site.url}#temperature=2&goal=lose", device)
    player, terms, pending = Player(page, device), page.locator("#terms"), page.locator(".pending").first
    expect(page.locator("#altered")).to_contain_text("Altered by playing to lose, temperature 2")
    play(page, "a3")
    player.menu("Model output")
    expect(page.locator("#model-output")).to_contain_text("at temperature 2")
    page.reload()
    wait_until_ready(page)
    expect(terms).to_have_text(
        "Not rated: the bot has a style or altered settings. The bot: playing to lose, temperature 2."
    )
    player.menu("Change the opponent")
    page.get_by_label("Level", exact=True).fill("900")
    player.answer("Reset")
    player.answer("Close")
    expect(pending).to_contain_text("From your next move you play chess-gpt at 900, with its usual settings.")
    expect(page.locator("#bot-seat")).to_contain_text("1500")
    assert_sound_layout(page)
    player.choose("Undo change")
    expect(pending).to_be_hidden()


def test_a_script_s_game_takes_a_typed_premove_and_waits_after_a_reload(open_page, mock_site):
    page = open_page(f"{mock_site.url}#clock=600%2B0")
    player = Player(page)
    player.face("d5", "Qxd5", held=True)
    player.type("e4")
    player.type("exd5")
    assert player.marked("premove") == ["d5", "e4"]
    page.evaluate("release()")
    player.has_played("e4 d5 exd5 Qxd5")
    player.choose("Takeback")
    player.move("e4e5")
    expect(page.locator(".moves button")).to_have_text(["e4", "d5", "e5", re.compile(".")])

    page.reload()
    player.type("a3")
    expect(page.locator("#absent")).to_contain_text("Stub is no longer loaded")
    expect(player.status).to_have_text("The game is paused")
    player.choose("Play on against Mock model")
    expect(page.locator(".moves button")).to_have_count(6)
    page.evaluate("chessGpt.setModel({ name: 'Lost', predict: () => ({ Qa1b2: 1 }) })")
    play(page, "h3")
    expect(page.locator("#terms")).to_contain_text("was drawn at random")
