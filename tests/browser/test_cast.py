"""The first visit, the cast, the end of a game, the coach, and the people who share a device."""

import re

from playwright.sync_api import expect

from tests.browser.harness import wait_until_ready
from tests.browser.panels import arrows, assert_sound_layout, play
from tests.browser.player import Player


def test_a_newcomer_on_a_phone_has_moved_after_three_presses(phone, site):
    player = Player(phone, "phone")
    for target in (player.button("I'm new to chess"), player.square("e2"), player.square("e4")):
        expect(target).to_be_in_viewport(ratio=1)
        player.press(target)
    assert player.state["moves"][0] == "e4"
    expect(phone.locator("#bot-seat")).to_contain_text(site.config["cast"][0]["name"])


def test_a_rating_is_given_once_and_shown_on_its_own_scale_through_a_lost_game(phone, site):
    page, player = phone, Player(phone, "phone")
    assert_sound_layout(page)
    page.get_by_label("Rating", exact=True).fill("strong")
    player.choose("Chess.com")
    expect(page.get_by_role("alert").filter(has_text="whole number")).to_be_visible()
    page.get_by_label("Rating", exact=True).fill("1,100")
    page.keyboard.press("Enter")
    expect(player.button("Lichess")).to_be_focused()
    player.choose("Chess.com")
    expect(page.locator(".home-figure")).to_have_text("1100")

    player.go("Play")
    expect(page.locator("#own-seat")).to_have_text("You1100")
    fox = next(each for each in site.config["cast"] if each["rating"] == 1600)
    player.tick(f"{fox['name']}, 1200")
    expect(page.locator("#character")).to_contain_text(fox["line"])
    assert_sound_layout(page)
    play(page, "a3")
    player.resign()
    change = page.locator("#rating-change")
    expect(change).to_have_text(re.compile(r"Your rating \d+ −\d+"))
    now, lost = map(int, re.findall(r"\d+", change.inner_text()))
    assert now + lost == 1100
    assert_sound_layout(page)
    player.press(player.link("Review"))
    expect(page.locator(".study-summary thead")).to_have_text(f"You White, 1100{fox['name']} Black, 1200")

    page.goto(f"{site.url}#/play?view=games")
    expect(page.get_by_role("list", name="Past games")).to_contain_text(f"{fox['name']} 1200")
    player.go("Home")
    page.reload()
    expect(page.get_by_role("img", name=f"Your rating went from 1100 to {now}.")).to_be_visible()
    expect(page.locator("#question")).to_have_count(0)
    offered = page.locator("#next-opponent h3").inner_text()
    player.press(player.link(f"Play {offered}"))
    expect(page.locator("#bot-seat")).to_contain_text(offered)


def test_every_character_s_style_is_read_whole_with_no_further_download(blank, site):
    assert site.config["encoder"] is None
    unread = blank.evaluate(
        """async () => {
            const model = await (await load("js/game/site-bots.js")).siteBots(siteConfig)[0].load(() => {});
            const odds = async (situation) => JSON.stringify((await model.analyse(situation)).moves);
            const unread = [];
            for (const { id, plays: { level, w, b } } of siteConfig.cast)
                for (const [style, moves] of [[w, []], [b, ["e4"]]])
                    if (await odds({ moves, level, style }) === await odds({ moves, level })) unread.push(id);
            return unread;
        }"""
    )
    assert len(site.config["cast"]) >= 18
    assert unread == []


def test_a_game_ends_with_a_lesson_that_becomes_a_drill_in_the_daily_set(open_page, mock_site):
    page = open_page(f"{mock_site.url}#/play")
    player = Player(page)
    player.face("e5", "Qh4#")
    player.play("f3", "g4")
    expect(page.locator("#lesson")).to_contain_text(re.compile(r"2\. g4: .*Qh4#"))
    player.choose("Show me")
    expect(page.locator(".arrows [data-uci=d8h4]")).to_be_attached()
    expect(page.locator(".moves [aria-current]")).to_have_text("g4")
    player.go("Home")
    expect(page.locator(".home-suggestion", has_text="Today's set")).to_contain_text(re.compile(r"\d drill"))
    player.press(player.link("Practise"))
    expect(page.locator("main[data-screen=learn] #board")).to_be_visible()


def test_a_hint_comes_in_steps(open_page, mock_site):
    page = open_page(f"{mock_site.url}#/play")
    player, coach = Player(page), page.locator("#coach")
    player.load("r3k3/p7/8/3N4/8/8/P7/4K3 w - - 0 1")
    player.choose("Hint")
    expect(coach).to_contain_text("Hint:")
    expect(coach).not_to_contain_text(re.compile("c7|d5"))
    expect(arrows(page)).to_have_count(0)
    player.choose("Tell me more")
    expect(coach).to_contain_text("knight on d5")
    expect(coach).not_to_contain_text("c7")
    player.choose("Tell me more")
    expect(page.locator(".arrows [data-uci=d5c7]")).to_be_attached()
    player.move("d5c7")
    expect(coach).to_have_text("")


def test_the_coach_warns_of_a_threat_and_offers_to_take_a_blunder_back(player):
    page, coach = player.page, player.page.locator("#coach")
    player.face("Qh5", "Bc4", "e4", "a3")
    player.press(page.get_by_label("Coach me"))
    player.tick("Black")
    player.has_played("e4")
    player.play("e5", "Nc6")
    player.has_played("e4 e5 Qh5 Nc6 Bc4")
    expect(coach).to_contain_text("Qxf7#")
    player.play("Qg5")
    expect(coach).to_contain_text(re.compile("Wait! .*(f7|g5)"))
    assert_sound_layout(page)
    player.choose("Take it back")
    player.has_played("e4 e5 Qh5 Nc6 Bc4")
    expect(coach).to_contain_text("Qxf7#")
    player.menu("Turn the coach off")
    expect(coach).to_have_text("")


def test_each_person_finds_their_own_game_and_rating(open_page, mock_site):
    page = open_page(mock_site.url)
    player = Player(page)

    def as_(who, press):
        player.go("Home")
        player.choose(f"Who is playing: {who}")
        with page.expect_event("load"):
            press()
        wait_until_ready(page)

    def add_kim():
        page.get_by_label("Another person's name").fill("<b>Kim</b>")
        page.keyboard.press("Enter")

    player.choose("I'm new to chess")
    play(page, "a3")
    as_("You", add_kim)
    assert player.state["moves"] == []
    player.choose("Skip")
    play(page, "h3")
    expect(page.locator("#own-seat")).to_have_text("<b>Kim</b>")
    as_("<b>Kim</b>", lambda: player.answer("Player 1"))
    assert player.state["moves"][0] == "a3"
    expect(page.locator(".home-figure")).to_have_text("400")
    player.choose("Who is playing: You", "Remove <b>Kim</b>", "Remove")
    expect(page.get_by_role("list", name="People").get_by_role("listitem")).to_have_text(["Player 1"])
