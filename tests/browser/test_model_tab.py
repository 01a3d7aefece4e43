import re
import shutil

import chess
import pytest
from playwright.sync_api import expect

from chess_gpt.bundle import load_bundle, update_manifest
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode
from tests.browser.panels import arrows, assert_sound_layout, drop, link, play, user

ODD_NAME = "</script><b>Ann"


def open_model_tab(page, fold=None):
    user(page).tab("Model")
    page.wait_for_selector("table.probabilities")
    if fold:
        user(page).unfold(fold)


@pytest.fixture
def own_bundle(tiny_bundle, tmp_path):
    folder = shutil.copytree(tiny_bundle, tmp_path / "mine")
    update_manifest(folder, name=ODD_NAME)
    return folder


def test_probabilities_score_and_attention_are_the_networks_own(open_page, site, device):
    moves = ["e4", "e5", "Qh5", "Nc6", "Qxe5+"]  # Black is about to win a queen
    page = open_page(link(site, moves=" ".join(moves), result="*"), device)
    open_model_tab(page)
    board = chess.Board()
    for san in moves:
        board.push_san(san)
    [expected] = load_bundle().predict([encode(board, Conditions(mover_elo=1500))])
    best = expected.moves[expected.probabilities.argmax()]

    move, probability, _ = page.locator("table.probabilities tbody tr").first.locator("th, td").all_inner_texts()
    assert move == board.san(best)
    assert float(probability.rstrip("%")) == pytest.approx(100 * expected.probabilities.max(), abs=1)
    shown = [float(share.strip("<%")) for share in page.locator(".wdl-key b").all_inner_texts()]
    assert shown == pytest.approx(100 * expected.wdl[::-1], abs=1)
    expect(page.locator(".score b")).to_contain_text("−" if expected.chances > 0 else "+")
    expect(page.locator(f".arrows [data-uci={best.uci()}]")).to_be_attached()
    expect(page.locator(".attended-moves li").last).to_contain_text("3. Qxe5+")

    user(page).press(page.get_by_role("radio", name="Attention"))
    expect(arrows(page)).to_have_count(0)
    expect(page.locator('#board [style*="--heat: 1.00"]').first).to_be_attached()
    assert_sound_layout(page)
    user(page).tab("Play")
    expect(page.locator('#board [style*="--heat"]')).to_have_count(0)


def test_the_table_follows_the_board_to_past_moves(open_page, mock_site):
    page = open_page(mock_site.url)
    play(page, "a3")
    open_model_tab(page)
    for _ in range(2):
        page.keyboard.press("ArrowLeft")
    expect(page.locator("table.probabilities")).to_contain_text("a3 played")
    user(page).choose("All 20 moves")
    expect(page.locator("table.probabilities tbody tr")).to_have_count(20)
    expect(page.locator("#attention")).to_be_hidden()


def test_the_controls_reach_the_model(open_page, mock_site, device):
    page = open_page(mock_site.url, device)
    open_model_tab(page, "How the bot chooses")
    page.get_by_role("slider", name="Temperature").fill("0")
    user(page).press(page.get_by_role("switch", name="Nerf tokens"))
    user(page).press(page.get_by_role("switch", name="Manners"))
    user(page).press(page.get_by_role("radio", name="To lose"))
    assert_sound_layout(page)
    page.evaluate(
        """() => chessGpt.setModel({ name: "Spy", predict(ctx) {
            window.asked = ctx;
            return { "<blunder>": 1000, a6: 1.01, h6: 1, b6: 1, g6: 1 };
        } })"""
    )
    assert play(page, "e4")["moves"] == ["e4", "a6"]
    assert page.evaluate("[asked.goal, asked.manners, asked.quality]") == ["lose", False, None]
    expect(page.locator(".model-tab")).to_contain_text("Spy answers token by token only")
    expect(page.locator("table.probabilities")).to_be_hidden()


def test_one_model_plays_another(page):
    page.evaluate("chessGpt.config.thinkDelayMs = [20, 20]")
    open_model_tab(page, "Model against model")
    page.get_by_role("combobox", name="Black", exact=True).select_option(label="Mock model")
    page.get_by_role("combobox", name="White's level").select_option("1000")
    user(page).choose("Watch them play")
    page.wait_for_function("() => chessGpt.state().moves.length >= 4")
    page.evaluate("chessGpt.config.thinkDelayMs = [3000, 3000]")  # or the game may end before it is paused
    expect(page.locator("#top-player")).to_contain_text("Mock model")
    expect(page.locator("#bottom-player")).to_contain_text("1000")
    user(page).choose("Pause")
    expect(page.locator("#status")).to_have_text("The game is paused")
    page.evaluate("chessGpt.config.thinkDelayMs = [20, 20]")
    user(page).choose("First position", "Next move")
    expect(page.locator("#move-probabilities h2")).to_have_text("What Mock model expects of Black")
    user(page).choose("Stop and play myself")
    assert play(page, "h3")["moves"][:-1] == ["h3"]


def test_a_dropped_folder_becomes_the_opponent(open_page, mock_site, own_bundle):
    page = open_page(mock_site.url)
    (readme := own_bundle / "README.txt").write_text("My first bot")
    drop(page, readme)
    expect(refusal := page.locator("#import-fold .error")).not_to_be_empty()
    drop(page, readme, *sorted(set(own_bundle.iterdir()) - {readme}))
    expect(page.locator("#notices")).to_contain_text(f"{ODD_NAME} is your opponent")
    expect(refusal).to_be_empty()
    drop(page, own_bundle)
    expect(page.locator(".notice p")).to_have_text(f"{ODD_NAME} was here already, and is your opponent.")
    state = play(page, "e4")
    assert (state["model"], len(state["moves"])) == (ODD_NAME, 2)


def test_a_bundle_can_be_chosen_on_a_phone(open_page, mock_site, own_bundle):
    page = open_page(mock_site.url, "phone")
    open_model_tab(page, "Play your own model")
    with page.expect_file_chooser() as chooser:
        user(page).choose("Choose files")
    chooser.value.set_files(list(own_bundle.iterdir()))
    expect(page.locator("#top-player")).to_contain_text(ODD_NAME)
    assert len(play(page, "e4")["moves"]) == 2


def test_a_bad_bundle_is_refused_and_the_opponent_stays(open_page, mock_site, own_bundle):
    page = open_page(mock_site.url)
    drop(page, own_bundle / "model.onnx")
    expect(page.locator("#notices")).to_contain_text("manifest.json is missing")
    (own_bundle / "model.onnx").write_bytes(b"cut short")
    drop(page, own_bundle)
    expect(page.locator("#notices")).to_contain_text(re.compile(r"Ann.* damaged"))
    (own_bundle / "manifest.json").write_text("{")
    drop(page, own_bundle)
    expect(page.locator(".notice p")).to_have_text('The model bundle "mine" is damaged: manifest.json is not JSON.')
    assert play(page, "e4")["model"] == "Mock model"


def test_a_dropped_pgn_is_opened(open_page, mock_site, tmp_path):
    page = open_page(mock_site.url)
    (pgn := tmp_path / "game.PGN").write_text("1. d4 f5 *")
    drop(page, pgn)
    page.wait_for_function("() => chessGpt.state().moves.join() === 'd4,f5'")
