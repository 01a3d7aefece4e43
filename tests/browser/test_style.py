"""Styles in the page, with the shipped model and the shipped reader."""

import re
from urllib.parse import quote

import chess
import pytest
from playwright.sync_api import expect

from chess_gpt.bundle import load_bundle
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.style_sentences import held_out
from chess_gpt.style.traits import TRAIT_KEYS
from tests.browser.panels import holding
from tests.browser.player import Player

MODEL = "default"


@pytest.fixture(scope="module")
def styled_site(make_site):
    return make_site([MODEL], encoder=True)


def opened(open_page, url, device="desktop"):
    player = Player(open_page(url, device), device)
    player.page.evaluate("Object.assign(chessGpt.config, { thinkDelayMs: [0, 0], temperature: 0 })")
    player.verdict, player.fetched = player.page.locator("#style-verdict"), []
    player.page.on("request", lambda request: player.fetched.append(request.url.rpartition("/")[2]))
    return player


def at_the_style_box(open_page, site, device="desktop"):
    player = opened(open_page, f"{site.url}#/play", device)
    player.choose("Custom opponent")
    player.unfold("Playing style")
    player.chips = player.page.locator(".style-chip > span")
    return player


def ask_for(player, text):
    player.page.get_by_label("How should it play?").fill(text)
    player.page.keyboard.press("Enter")


def reply_to(player, san):
    return player.page.evaluate("async (san) => (await chessGpt.play(san), chessGpt.state().moves.at(-1))", san)


def test_an_example_needs_no_download_and_the_style_can_change_in_mid_game(open_page, styled_site, device):
    player = at_the_style_box(open_page, styled_site, device)
    player.choose("Play the Sicilian and the London")
    expect(player.verdict).to_contain_text("play the Sicilian Defence; play the London System")
    assert reply_to(player, "e4") == "c5"
    player.menu("Change the opponent")
    player.choose("Bring the queen out early")
    expect(player.button("Bring the queen out early")).to_have_attribute("aria-pressed", "true")
    assert "Q" in reply_to(player, "Nf3") + reply_to(player, "Nc3")
    of_any_game = (".js", ".css", ".svg", "openings.tsv", "style.json")
    assert [name for name in player.fetched if not name.endswith(of_any_game)] == []
    player.choose("No style")
    expect(player.verdict).to_be_empty()


def test_free_wording_fetches_the_reader_once_and_survives_a_failed_download(open_page, styled_site, allow_errors):
    allow_errors("503")
    player = at_the_style_box(open_page, styled_site)
    with holding(player.page, "**/reader.onnx") as held:
        ask_for(player, "eliminate the queens")
    expect(player.page.get_by_text(re.compile(r"sentence reader: \d of 6 MB"))).to_be_visible()
    held[0].fulfill(status=503)
    expect(player.verdict).to_contain_text("The sentence reader did not load")
    player.choose("Try again")
    expect(player.chips).to_have_text(["trade queens early"])
    ask_for(player, "water the <b>garden</b>")
    expect(player.verdict).to_contain_text('"water the <b>garden</b>" asks for no style.The style is unchanged.')
    expect(player.chips).to_have_text(["trade queens early"])
    assert player.fetched.count("reader.onnx") == 2


def test_an_opening_for_the_other_colour_says_so_in_view(open_page, site, device):
    player = at_the_style_box(open_page, site, device)
    ask_for(player, "play the London")
    expect(player.verdict.get_by_text("The London System is White's choice.")).to_be_in_viewport(ratio=1)
    player.choose("Give it White")
    expect(player.verdict.get_by_text("White's choice")).to_have_count(0)
    player.page.wait_for_function("() => chessGpt.state().moves[0] === 'd4'")


def test_a_link_carries_the_style_as_text_and_says_what_was_not_understood(open_page, styled_site):
    text = "I'd like the French Defence, and play like Kasperoff"
    player = opened(open_page, f"{styled_site.url}#style={quote(text)}")
    expect(player.page.get_by_label("How should it play?")).to_have_value(text)
    expect(player.verdict).to_contain_text("Did you mean Garry Kasparov?")
    assert reply_to(player, "e4") == "e6"


def test_a_site_without_the_reader_says_so(open_page, site):
    player = at_the_style_box(open_page, site)
    ask_for(player, "be savage")
    expect(player.verdict).to_contain_text("built without the sentence reader")


def test_the_page_reads_and_predicts_as_python_does(open_blank, styled_site):
    bundle = load_bundle(MODEL)
    texts = [held_out(key)[0] for key in TRAIT_KEYS] + ["attack like Tal, never castle", "dance the tango"]
    answers = open_blank(styled_site).evaluate(
        """async (texts) => {
            const model = await (await load("js/game/site-bots.js")).siteBots(siteConfig)[0].load(() => {});
            const answers = [];
            for (const style of texts) {
                const { moves } = await model.analyse({ moves: ["e4", "e5"], level: 1500, style });
                answers.push([(await model.readStyle(style)).attributes, moves]);
            }
            return answers;
        }""",
        texts,
    )
    board = chess.Board()
    board.push_san("e4")
    board.push_san("e5")
    for text, (attributes, moves) in zip(texts, answers, strict=True):
        try:
            expected = list(bundle.read_style(text).attributes)
        except UserError:
            expected = []
        assert attributes == expected, text
        (prediction,) = bundle.predict([encode(board, Conditions(mover_elo=1500, style=text if attributes else None))])
        ours = {move.uci(): share for move, share in zip(prediction.moves, prediction.probabilities, strict=True)}
        assert {move["uci"]: move["probability"] for move in moves} == pytest.approx(ours, abs=1e-4)
