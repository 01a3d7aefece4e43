"""Styles in the page, with the shipped model and the real sentence encoder."""

import re
from urllib.parse import quote

import chess
import pytest
from chess_gpt.style.phrases import held_out
from playwright.sync_api import expect

from chess_gpt.bundle import load_bundle
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.style_sentences import labelled_sentences, text_of
from chess_gpt.style.traits import TRAIT_KEYS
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


def ask_for(player, text):
    player.page.get_by_label("How should it play?").fill(text)
    player.choose("Use this style")


def reply_to(player, san):
    return player.page.evaluate("async (san) => (await chessGpt.play(san), chessGpt.state().moves.at(-1))", san)


def test_an_example_needs_no_download_and_the_style_can_change_in_mid_game(open_page, styled_site, device):
    player = opened(open_page, f"{styled_site.url}#/play", device)
    player.unfold("Playing style")
    player.choose("Play the Sicilian and the London")
    expect(player.verdict).to_contain_text("play the Sicilian Defence; play the London System")
    assert reply_to(player, "e4") == "c5"
    player.menu("Change the opponent")
    player.choose("Bring the queen out early")
    expect(player.button("Bring the queen out early")).to_have_attribute("aria-pressed", "true")
    assert "Q" in reply_to(player, "Nf3") + reply_to(player, "Nc3")
    of_any_game = (".js", ".css", "icon.svg", "openings.tsv")
    assert [name for name in player.fetched if not name.endswith(of_any_game)] == []
    player.choose("No style")
    expect(player.verdict).to_be_empty()


def test_unusual_wording_fetches_the_encoder_once_and_survives_a_failed_download(open_page, styled_site, allow_errors):
    allow_errors("503")
    player = opened(open_page, f"{styled_site.url}#/play")
    player.menu("Change the opponent")
    player.press(player.page.get_by_role("dialog").get_by_text("Playing style"))
    held = []
    player.page.route("**/model_quantized.onnx", lambda route: held.append(route), times=1)
    with player.page.expect_request("**/model_quantized.onnx"):
        ask_for(player, "eliminate the queens")
    expect(player.page.get_by_text(re.compile(r"sentence encoder: \d+ of 24 MB"))).to_be_visible()
    assert reply_to(player, "d4")  # the game goes on meanwhile
    held[0].fulfill(status=503)
    expect(player.verdict).to_contain_text("The sentence encoder did not load")
    player.choose("Try again")
    expect(player.verdict).to_contain_text("trade queens early")
    ask_for(player, "water the garden")
    expect(player.verdict).to_contain_text("is unlike any style that this model knows.The style is unchanged.")
    assert player.fetched.count("model_quantized.onnx") == 2


def test_a_link_carries_the_style_as_text_and_says_what_was_not_understood(open_page, site):
    text = "the French Defence; like <b>Xyzzyson</b>; be savage"
    player = opened(open_page, f"{site.url}#style={quote(text)}")  # a site built without the encoder
    expect(player.page.get_by_label("How should it play?")).to_have_value(text)
    expect(player.verdict).to_contain_text("play the French Defence")
    expect(player.verdict).to_contain_text("built without the sentence encoder")
    assert reply_to(player, "e4") == "e6"
    player.menu("Change the opponent")
    ask_for(player, "play like Kasparow Junior, like Capablanka")
    expect(player.verdict).to_contain_text("Did you mean José Raúl Capablanca?")


def test_the_page_follows_and_reports_each_sentence_as_python_does(open_blank, styled_site):
    styles = load_bundle(MODEL).styles
    texts = [text_of(labelled) for labelled in labelled_sentences("development")]
    answers = open_blank(styled_site).evaluate(
        """async (texts) => {
            const model = await (await load("js/game/site-bots.js")).siteBots(siteConfig)[0].load(() => {});
            const answers = [];
            for (const text of texts) answers.push(await model.readStyle(text));
            return answers;
        }""",
        texts,
    )
    for text, answer in zip(texts, answers, strict=True):
        parsed = styles.parse(text)
        assert (answer["attributes"], answer["problems"]) == (list(parsed.attributes), list(parsed.problems)), text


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
