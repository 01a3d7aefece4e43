import hashlib
import json
import re
import shutil

import chess
import pytest
from playwright.sync_api import expect

from chess_gpt.bundle import DEFAULT_BUNDLE, load_bundle, read_manifest, update_manifest
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode
from tests.browser.panels import arrows, assert_sound_layout, drop, play, user

ODD_NAME = "</script><b>Ann"


def moves_of(page):
    return page.locator(".moves button")


@pytest.fixture
def own_bundle(tmp_path):
    folder = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "mine")
    update_manifest(folder, name=ODD_NAME)
    return folder


def test_probabilities_score_and_attention_are_the_networks_own(open_page, site, device):
    moves = ["e4", "e5", "Qh5", "Nc6", "Qxe5+"]  # Black is about to win a queen
    page = open_page(f"{site.url}#/lab?moves={' '.join(moves).replace('+', '')}", device)
    rows = page.locator(".lab-probabilities tbody tr")
    for part in (page.locator("#board"), rows.first, rows.nth(1)):
        expect(part).to_be_in_viewport(ratio=1)
    board = chess.Board()
    for san in moves:
        board.push_san(san)
    [expected] = load_bundle().predict([encode(board, Conditions(mover_elo=1500, opponent_elo=1500))])
    best = expected.moves[expected.probabilities.argmax()]

    move, probability, _ = rows.first.locator("th, td").all_inner_texts()
    assert move == board.san(best)
    assert float(probability.rstrip("%")) == pytest.approx(100 * expected.probabilities.max(), abs=1)
    shown = [float(share.strip("<%")) for share in page.locator(".lab-wdl-key b").all_inner_texts()]
    assert shown == pytest.approx(100 * expected.wdl[::-1], abs=1)
    expect(page.locator(".lab-score b")).to_contain_text("−" if expected.chances > 0 else "+")
    expect(page.locator(f".arrows [data-uci={best.uci()}]")).to_be_attached()
    assert_sound_layout(page)

    user(page).tick("Attention")
    expect(page.get_by_role("list", name="Earlier moves").locator("li").last).to_contain_text("3. Qxe5+")
    expect(arrows(page)).to_have_count(0)
    expect(page.locator('#board [style*="--heat: 1"]').first).to_be_attached()
    assert_sound_layout(page)
    user(page).go("Play")
    expect(page.locator('#board [style*="--heat"]')).to_have_count(0)


def test_my_game_is_brought_over_with_its_output_once_i_agree_to_unrate_it(desktop):
    player = user(desktop)
    reply = play(desktop, "a3")["moves"][1]
    player.go("Lab")
    player.unfold("Another position")
    player.choose("My game")
    player.answer("Keep it rated")
    expect(moves_of(desktop)).to_have_count(0)
    player.choose("My game")
    player.answer("Show the analysis")
    player.tick("Model output")
    expect(desktop.locator("#model-output strong")).to_contain_text(f"1… {reply}")
    player.tick("Moves")
    player.choose("First position")
    expect(desktop.locator(".lab-probabilities")).to_contain_text("a3 played")
    player.choose("All 20 moves")
    expect(desktop.locator(".lab-probabilities tbody tr")).to_have_count(20)
    player.choose("h4")
    expect(moves_of(desktop)).to_have_text(["h4"])
    assert player.state["moves"] == ["a3", reply]

    field = desktop.get_by_label("A FEN, or moves")
    field.fill("1. e5")
    field.press("Enter")
    expect(player.notices).to_contain_text("e5")
    field.fill("1. f3 e5 2. g4 Qh4#")
    field.press("Enter")
    expect(desktop.locator("main")).to_contain_text("The game is over.")
    expect(player.button("Let it move")).to_be_disabled()


def test_the_controls_reach_the_model(open_page, mock_site, device):
    page = open_page(f"{mock_site.url}#/lab?tab=models", device)
    page.get_by_role("slider", name="Temperature").fill("0")
    user(page).press(page.get_by_role("switch", name="Nerf tokens"))
    user(page).press(page.get_by_role("switch", name="Manners"))
    user(page).tick("To lose")
    assert_sound_layout(page)
    user(page).tab("Position")
    page.evaluate(
        """() => chessGpt.setModel({ name: "Spy", predict(ctx) {
            window.asked = ctx;
            return { "<blunder>": 1000, a6: 1.01, h6: 1, b6: 1, g6: 1 };
        } })"""
    )
    expect(page.locator("main")).to_contain_text("Spy answers token by token only")
    assert play(page, "e4")["moves"] == ["e4", "a6"]
    assert page.evaluate("[asked.goal, asked.manners, asked.quality]") == ["lose", False, None]


def test_one_model_plays_another_and_each_side_is_shown_as_its_own_sees_it(open_page, site, device):
    page = open_page(f"{site.url}#/lab?tab=match", device)
    page.evaluate("chessGpt.config.thinkDelayMs = [700, 700]")
    page.get_by_label("Black", exact=True).select_option(label="Mock model")
    page.get_by_label("White's level").select_option("1000")
    user(page).choose("Watch them play")
    expect(moves_of(page).nth(1)).to_be_attached()
    user(page).choose("Pause")
    expect(page.locator(".lab-pairing")).to_have_text("chess-gpt 1000 – Mock model 1500 Paused.")
    user(page).choose("First position", "Next move")
    expect(page.locator("caption")).to_have_text("What Mock model expects of Black")
    assert_sound_layout(page)
    assert user(page).state["moves"] == []


def test_a_match_gives_the_style_to_one_side_waits_for_a_model_that_is_gone_and_is_kept(open_page, mock_site):
    page = open_page(f"{mock_site.url}#/play")
    player, fools_mate = user(page), ("Qh4#", "f3", "g4", "e5")
    player.unfold("Playing style")
    page.get_by_label("How should it play?").fill("attack")
    player.choose("Use this style")
    player.face(*fools_mate)
    page.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    player.go("Lab")
    player.tab("Match")
    player.press(page.get_by_role("switch", name="White takes the style “attack”"))
    player.choose("Watch them play")
    expect(page.locator(".lab-pairing")).to_contain_text("Black wins by checkmate.")
    assert page.evaluate("[...new Set(asked.map(({ turn, style }) => `${turn} ${style}`))]") == ["w attack", "b null"]

    page.evaluate("() => void Object.defineProperty(window, 'held', { get: () => asked.at(-1).turn === 'b' })")
    player.choose("Play again")
    expect(moves_of(page)).to_have_text(["f3"])
    page.reload()
    player.choose("Go on")
    expect(page.get_by_role("alert")).to_contain_text("Stub is no longer loaded.")
    player.face(*fools_mate)
    player.choose("Go on")
    expect(moves_of(page)).to_have_text(["f3", "e5", "g4", "Qh4#"])
    page.goto(f"{mock_site.url}#/play?view=games")
    expect(page.locator("main")).to_contain_text(re.compile("Stub.*Stub"))


def test_a_level_claims_only_what_was_measured_of_it(open_page, make_site, tmp_path):
    older = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "older")
    figures = {"levels": {"2400": {"blunder_rate": {"value": 0.012, "low": 0.01, "high": 0.02}}}}
    figures["moves"] = {"bands": {"2400-2599": {"top1": {"value": 0.56, "low": 0.5, "high": 0.6}}}}
    levels = [{"rating": 800, "condition_elo": 800}, {"rating": 2400, "condition_elo": 2400, "nodes": 12}]
    update_manifest(older, name="Older", levels=levels, figures=figures)
    page = open_page(f"{make_site(['default', str(older)]).url}#/lab?tab=models")
    about, level = page.locator("#level-figures"), page.get_by_label("Level", exact=True)
    expect(about).to_contain_text(re.compile(r"moves foreseen.*blunders; people.*Stockfish's own.*A Lichess rating"))
    page.get_by_label("Model", exact=True).select_option(label="Older")
    expect(about).not_to_contain_text("moves foreseen")
    level.press("End")
    expect(about.locator("dd")).to_have_text(["56%50% to 60%", "1.2%1.0% to 2.0%"])
    expect(about).to_contain_text("not matched to people. Searches up to 12 positions")

    page.goto(page.url.partition("#")[0] + "#/lab?show=output&fen=r3k3/pp6/8/8/8/8/PP6/4K2R b - - 0 30")
    page.get_by_label("Model", exact=True).select_option(label="Older")
    page.get_by_label("Level", exact=True).select_option("2400")
    user(page).choose("Let it move")
    expect(page.locator("#main-line")).to_contain_text("30... ")


def test_a_dropped_folder_becomes_the_opponent(open_page, mock_site, own_bundle):
    page = open_page(mock_site.url)
    (own_bundle / "README.txt").write_text("My first bot")
    drop(page, *sorted(own_bundle.iterdir()))
    expect(page.locator("#notices")).to_contain_text(f"{ODD_NAME} is your opponent")
    drop(page, own_bundle)
    expect(page.locator(".notice p")).to_have_text(f"{ODD_NAME} was here already, and is your opponent.")
    state = play(page, "e4")
    assert (state["model"], len(state["moves"])) == (ODD_NAME, 2)


def with_book(folder, name, uci):
    """A personal bot on the shipped network, which nearly always opens with that move."""
    shutil.copytree(DEFAULT_BUNDLE, folder)
    book = {"RNBQKBNRPPPPPPPP32pppppppprnbqkbnr w": {uci: 10**6}}
    content = json.dumps({"format": 1, "name": name, "book": book, "habits": {}}).encode()
    (folder / "repertoire.json").write_bytes(content)
    entry = {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
    update_manifest(folder, name=name, files=read_manifest(folder).files | {"repertoire.json": entry})
    return folder


def test_bundles_on_one_network_stay_apart_and_an_updated_one_plays(open_page, mock_site, tmp_path):
    page = open_page(f"{mock_site.url}#/lab?tab=models")
    for name, uci, offered in (("Ann", "a2a3", "Ann"), ("Bo", "b2b3", "Bo"), ("Ann", "h2h3", "Ann (2)")):
        drop(page, with_book(tmp_path / uci, name, uci))
        expect(page.locator(".notice p")).to_contain_text(f"{offered} is your opponent")
        assert page.evaluate("chessGpt.forecast({})")["moves"][uci] > 0.99
    expect(page.locator(".lab-models b")).to_have_text(["Mock model", "Ann", "Bo", "Ann (2)"])


def test_a_zipped_bundle_is_chosen_or_dropped_and_a_zip_of_games_is_named(open_page, mock_site, own_bundle, tmp_path):
    page = open_page(f"{mock_site.url}#/lab?tab=models", "phone")
    zipped = shutil.make_archive(tmp_path / "bot", "zip", own_bundle.parent, own_bundle.name)
    page.get_by_label("Choose files").set_input_files(zipped)
    expect(page.locator("#notices")).to_contain_text(f"{ODD_NAME} is your opponent")
    assert len(play(page, "e4")["moves"]) == 2
    drop(page, zipped)
    expect(page.locator("#notices")).to_contain_text("was here already")
    (games := tmp_path / "games").mkdir()
    (games / "week.pgn").write_text("1. e4 *")
    drop(page, shutil.make_archive(games, "zip", games))
    expect(page.locator("#notices")).to_contain_text("games.zip is not a model bundle")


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
    expect(page.locator("main[data-screen=study]")).to_contain_text("f5")
