"""window.chessGpt, and what the page shows of models: their failures, downloads, names and levels."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from chess_gpt.bundle import DEFAULT_BUNDLE, update_manifest
from tests.browser.panels import holding
from tests.browser.player import Player
from tests.manual import ROOT, examples

CASES = json.loads((Path(__file__).parents[1] / "cases" / "positions.json").read_text(encoding="utf-8"))
NAME = "</script><b>"
FAULTS = {
    "() => { throw new Error('out of cheese'); }": "out of cheese",
    "() => new Promise(() => {})": "answer",
    "(ctx) => ctx.vocab.map(() => NaN)": "NaN",
    "() => [1, 2, 3]": "length 3",
}


@pytest.fixture
def script(open_page, mock_site):
    return Player(open_page(f"{mock_site.url}#/play"))


def test_the_manuals_example_plays(script):
    (example,) = examples(ROOT / "docs" / "socket.md", "js")
    state = script.page.evaluate(f"async () => {{ {example.content} return chessGpt.state(); }}")
    assert (state["model"], len(state["moves"])) == ("Loves captures", 2)


def test_typed_moves_and_positions_are_taken_or_refused(script):
    for case in (case for case in CASES if isinstance(case["expect"], str)):
        moves = case.get("moves", [])
        attempt = script.page.evaluate(
            """async ({ fen, moves = [], input }) => {
                chessGpt.config.thinkDelayMs = [0, 0];
                chessGpt.setModel({ name: "Script", predict: (ctx) => {
                    const san = moves[ctx.moves.length] ?? ctx.legalMoves[0];
                    const tokens = [...san.match(/[+#]/g) ?? [], ...san.match(/x/g) ?? [], san.replace(/[+#x]/g, "")];
                    return { [tokens[ctx.moveTokens.length]]: 1 };
                } });
                try {
                    chessGpt.loadFen(fen);
                    for (const move of moves.filter((_, ply) => ply % 2 === 0)) await chessGpt.play(move);
                    return (await chessGpt.play(input)).moves[moves.length];
                } catch (error) {
                    return `refuse: ${error.message}`;
                }
            }""",
            case,
        )
        if case["expect"].startswith("refuse"):
            cause = next(word for word in ("ambiguous", "no rook", "in check", "threefold") if word in case["expect"])
            assert attempt.startswith("refuse"), case
            assert cause in attempt
        else:
            assert (attempt, script.state["moves"][: len(moves)]) == (case["expect"], moves)


def test_a_faulty_model_gets_a_message_and_the_game_is_kept(script):
    script.page.evaluate("chessGpt.config.timeoutMs = 300")
    for predict, cause in FAULTS.items():
        script.choose("New game")
        script.page.evaluate(f"chessGpt.setModel({{ name: 'Faulty', predict: {predict} }})")
        with pytest.raises(Error, match=cause):
            script.play("e4")
        expect(script.page.locator(".failure")).to_contain_text(cause)
        script.has_played("e4")
    script.face("e5")
    script.has_played("e4 e5")
    expect(script.page.locator(".failure")).to_be_hidden()


def test_config_steers_the_decoder(script):
    script.face("<blunder>Kg8")
    script.load("3r3k/8/8/8/8/P7/5PPP/6K1 w - - 0 1")
    script.page.evaluate("chessGpt.config.forceMate = true")
    script.play("a4")
    assert (script.state["moves"], script.page.evaluate("asked.length")) == (["a4", "Rd1#"], 0)
    script.page.evaluate("""() => {
        Object.assign(chessGpt.config, { forceMate: false, allowNerfTokens: false, temperature: 0 });
        chessGpt.setModel({ name: "Fixed", predict: () => ({ "<blunder>": 90, Kg8: 6, Kg7: 4 }) });
    }""")
    script.load("7k/8/8/8/8/P7/8/6K1 w - - 0 1")
    script.play("a4")
    script.has_played("a4 Kg8")


def test_the_board_plays_during_the_download_and_a_failed_one_can_be_retried(new_page, site, device, allow_errors):
    allow_errors("model.onnx")
    player = Player(page := new_page(device), device)
    with holding(page, "**/model.onnx") as held:
        page.goto(site.url)
        player.move("e2e4")
    expect(player.detail).to_contain_text(" MB")
    expect(page.get_by_role("progressbar")).to_be_visible()
    held[0].fulfill(status=503)
    expect(page.locator(".failure")).to_contain_text("could not be loaded")
    assert player.state["moves"] == ["e4"]
    player.choose("Retry")
    expect(page.locator(".moves button")).to_have_count(2)
    assert player.state["model"] == "chess-gpt"


@pytest.fixture(scope="module")
def two_bots(make_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    personal, measured = (shutil.copytree(DEFAULT_BUNDLE, folder / name) for name in ("personal", "measured"))
    persona = {"elo": 1917, "site": "lichess", "time_control": None}
    update_manifest(personal, name=NAME, description=f"Plays like {NAME}.", persona=persona, levels=[], figures={})
    levels = [{"rating": 800, "condition_elo": 800}, {"rating": 2400, "condition_elo": 2400, "nodes": 12}]
    update_manifest(measured, name="Measured", levels=levels, figures={})
    return make_site([personal, measured])


def test_several_bots_with_their_names_and_levels(open_page, two_bots, device):
    page = open_page(f"{two_bots.url}#/play", device)
    player, opponent = Player(page, device), page.get_by_label("Opponent", exact=True)
    opponent.select_option(label=NAME)
    expect(page.locator("#bot-seat")).to_have_text(f"{NAME}1917")
    expect(page.locator("#bot-description")).to_have_text(f"Plays like {NAME}.")
    expect(page.locator("#level")).to_contain_text("Plays at their own strength.")
    expect(page.locator("b")).to_have_count(0)

    opponent.select_option(label="Measured")
    page.get_by_label("Level", exact=True).press("End")
    expect(page.locator("#bot-seat")).to_have_text("Measured2400")
    page.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    player.load("r3k3/pp6/8/8/8/8/PP6/4K2R w - - 0 30")
    player.play("a3")
    player.menu("Model output")
    expect(page.locator("#main-line")).to_contain_text("30... ")
