"""Playing a game, on a desktop and on a phone."""

import re

import chess
from playwright.sync_api import expect

from tests.browser.player import Player

ENDINGS = [
    ("6k1/5ppp/8/8/8/8/8/K2R4 w - - 0 1", ["Rd8"], "1-0", "You won", "White wins by checkmate."),
    ("3r3k/8/8/8/8/P7/5PPP/6K1 w - - 0 1", ["a4"], "0-1", "You lost", "Black wins by checkmate."),
    ("k7/8/8/2Q5/8/8/8/6K1 w - - 0 1", ["Qb6"], "1/2-1/2", "Drawn", "Draw by stalemate."),
    ("k7/8/8/8/8/8/r7/K7 w - - 0 1", ["Kxa2"], "1/2-1/2", "Drawn", "Draw by insufficient material."),
    ("k7/8/8/8/8/8/8/K6R w - - 99 80", ["Rh2"], "1/2-1/2", "Drawn", "Draw by the fifty-move rule."),
    (chess.STARTING_FEN, ["Nf3", "Ng1", "Nf3", "Ng1"], "1/2-1/2", "Drawn", "Draw by threefold repetition."),
]


def test_play_shows_the_board_and_the_ladder_or_a_level_and_the_shipped_model_answers(page, device):
    player = Player(page, device)
    player.go("Play")
    assert player.state == {"fen": chess.STARTING_FEN, "moves": [], "result": None, "model": "chess-gpt"}
    expect(page.get_by_role("radiogroup", name="The ladder").locator(":checked")).to_be_in_viewport()
    player.choose("Custom opponent")
    expect(page.locator("#bot-seat")).to_have_text(re.compile(r"chess-gpt\s*1500"))
    for part in (page.locator("#board"), page.get_by_label("Level", exact=True)):
        expect(part).to_be_in_viewport(ratio=1)
    page.evaluate("chessGpt.config.thinkDelayMs = [0, 0]")
    player.move("e2e4")
    expect(page.locator(".moves button")).to_have_count(2)
    expect(player.detail).to_have_text(re.compile(r"^[BC]\d\d · \w"))
    player.choose("Hint")
    player.answer("Take a hint")
    player.choose("Tell me more", "Tell me more")
    hint = page.locator(".arrows .good[data-uci]").first.get_attribute("data-uci")
    assert chess.Move.from_uci(hint) in chess.Board(player.state["fen"]).legal_moves


def test_moves_are_made_by_press_drag_and_typing(player):
    player.face("d5", "Qxd5", "Qe5+", "a6", "a5")
    player.press(player.square("e2"))
    assert (player.marked("selected"), player.marked("target")) == (["e2"], ["e3", "e4"])
    player.press(player.square("e5"))
    player.drag("g1g3")
    player.has_played("")
    player.move("e2e4")
    player.has_played("e4 d5")
    assert (player.marked("last"), player.marked("selected")) == (["d5", "d7"], [])
    player.drag("e4d5")
    player.has_played("e4 d5 exd5 Qxd5")
    player.type("Ke3")
    expect(player.page.locator("#move-error")).to_contain_text("illegal")
    player.type("nf3")
    player.has_played("e4 d5 exd5 Qxd5 Nf3 Qe5+")
    assert player.marked("check") == ["e1"]
    player.move("f3e5")
    expect(player.page.locator("#own-seat .material")).to_have_text("+9")


def test_castling_en_passant_and_promotion(player):
    player.face("d5", "Kb7", "Kb6")
    player.load("k7/3p2P1/8/4P3/8/8/8/4K2R w K - 0 1")
    player.drag("e1h1")
    player.has_played("O-O d5")
    player.drag("e5d6")
    player.has_played("O-O d5 exd6 Kb7")
    player.move("g7g8")
    player.page.locator(".promotion").click(position={"x": 10, "y": 10})
    player.has_played("O-O d5 exd6 Kb7")
    player.drag("g7g8")
    player.choose("knight")
    player.has_played("O-O d5 exd6 Kb7 g8=N Kb6")


def test_every_ending_is_named(player):
    player.face("Rd1#", "Ng8", "Nf6")
    for fen, moves, result, verdict, words in ENDINGS:
        player.load(fen)
        player.play(*moves)
        assert player.state["result"] == result
        expect(player.status).to_have_text(verdict)
        expect(player.detail).to_have_text(words)


def test_takeback_draw_resignation_and_rematch(player):
    player.face("e5", "Nc6", "d4")
    player.play("e4", "Nf3")
    player.choose("Takeback")
    player.has_played("e4 e5")
    player.choose("Draw")
    expect(player.notices).to_contain_text("declined")
    player.resign()
    expect(player.detail).to_have_text("Black wins by resignation.")
    player.choose("Rematch")
    player.has_played("d4")
    expect(player.page.locator(".seat").last).to_contain_text("You")
    player.play("e6", "Bb4", "Bxc3")
    player.load("k7/8/8/8/8/8/8/K6R w - - 0 1")
    player.play("Rh2")
    player.choose("Draw")
    expect(player.detail).to_have_text("Draw by agreement.")


def test_a_premove_waits_for_the_reply_and_a_press_or_escape_cancels_it(player):
    player.face("d5", "Qxd5", held=True)
    player.move("e2e4")
    player.move("g1f3")
    assert player.marked("premove") == ["f3", "g1"]
    player.press(player.square("h5"))
    assert player.marked("premove") == []
    player.drag("g1f3")
    assert player.marked("premove") == ["f3", "g1"]
    player.page.keyboard.press("Escape")
    assert player.marked("premove") == []
    player.drag("e4d5")
    player.page.evaluate("release()")
    player.has_played("e4 d5 exd5 Qxd5")


def test_no_stale_move_lands(player):
    def change_opponent():
        player.menu("Change the opponent")
        player.page.get_by_label("Opponent", exact=True).select_option(label="Mock model")
        player.answer("Close")

    interruptions = [
        (lambda: player.choose("Takeback"), 0),
        (lambda: player.choose("New game"), 0),
        (change_opponent, 2),
    ]
    for interrupt, length in interruptions:
        player.face("<blunder>g5", held=True)
        player.type("e4")
        player.page.wait_for_function("() => waiting.length > 0")
        interrupt()
        assert player.page.evaluate("asked[0].signal.aborted")
        expect(player.status).to_have_text("Your move")
        before = player.state["moves"]
        player.page.evaluate("async () => { release(); await new Promise((resolve) => setTimeout(resolve, 50)); }")
        assert player.state["moves"] == before
        assert len(before) == length


def test_stepping_through_the_game_and_flipping(player):
    player.face("e5", "Nc6")
    player.play("e4", "Nf3")
    current = player.page.locator(".moves [aria-current]")
    player.choose("Previous move")
    player.page.keyboard.press("ArrowLeft")
    expect(current).to_have_text("e5")
    player.choose("First position")
    player.sees(chess.STARTING_FEN)
    player.move("d2d4")
    player.page.keyboard.press("ArrowRight")
    expect(current).to_have_text("e4")
    player.choose("Latest move", "Flip the board")
    player.page.wait_for_function("""() => {
        const [a1, h8] = ["a1", "h8"].map((name) => document.querySelector(`rect[data-square=${name}]`));
        return a1.y.baseVal.value < h8.y.baseVal.value;
    }""")
    player.has_played("e4 e5 Nf3 Nc6")
    assert player.square("a1").bounding_box()["y"] == player.page.locator("[data-at=a1]").bounding_box()["y"]


def test_premoves_can_be_switched_off(player):
    player.settings()
    player.press(player.page.get_by_label("Allow premoves"))
    player.answer("Close")
    player.face(held=True)
    player.type("e4")
    player.move("g1f3")
    assert player.marked("premove") == []
    player.type("d4")
    expect(player.page.locator("#move-error")).to_have_text("It is not your turn.")


def test_the_right_button_draws_and_removes_arrows(open_page, mock_site):
    page = open_page(mock_site.url)
    for count in (1, 0):
        Player(page).square("g1").hover()
        page.mouse.down(button="right")
        Player(page).square("f3").hover()
        page.mouse.up(button="right")
        expect(page.locator(".arrows [data-uci=g1f3]")).to_have_count(count)


def test_the_clock_runs_and_the_flag_falls(player):
    page = player.page
    page.clock.install()
    player.face("e4", "d4")
    page.get_by_label("Clock", exact=True).select_option(label="3 min + 2 s")
    player.tick("Black")
    player.has_played("e4")
    expect(page.get_by_role("timer")).to_have_text([re.compile("3:02"), "3:00"])
    player.play("e5")
    page.clock.fast_forward(60_000)
    expect(page.get_by_label("Black's clock")).to_have_text(re.compile(r"2:0\d|1:[345]\d"))
    page.clock.fast_forward(130_000)
    expect(player.detail).to_have_text("White wins on time.")


def test_nerf_marks_and_model_output_for_any_move_and_the_switch_that_shows_them(player):
    page, output = player.page, player.page.locator("#model-output")
    player.face("<inaccuracy>d5", "<blunder>Qxd5")
    player.play("e4", "exd5")
    player.has_played("e4 d5 exd5 Qxd5")
    player.menu("Model output")
    expect(output.locator(".token")).to_have_text(["<blunder>", "x", "Qd5"])
    expect(output).to_contain_text("Masking removed 25%")
    player.choose("Previous move", "Previous move")
    expect(output.locator(".token")).to_have_text(["<inaccuracy>", "d5"])
    player.choose("Latest move")

    player.choose("Close the model's output")
    expect(output).to_have_count(0)

    for shown in ("e4 d5?! exd5 Qxd5??", "e4 d5 exd5 Qxd5"):
        player.settings()
        player.press(page.get_by_label("Show the bot's ?? marks"))
        player.answer("Close")
        player.has_played(shown)
    player.resign()
    player.has_played("e4 d5?! exd5 Qxd5??")


def test_a_rating_is_translated_and_the_level_follows_it(player):
    page = player.page
    player.face()
    player.settings()
    page.get_by_label("Your rating", exact=True).fill("strong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").filter(has_text="whole number")).to_be_visible()
    page.get_by_label("Your rating", exact=True).fill(" 1,200 ")
    page.keyboard.press("Enter")
    page.get_by_label("Rating site").select_option("chess.com")
    expect(page.locator("#rating-note")).to_contain_text("1200 on Chess.com is about 1600")
    player.answer("Close")
    player.play("e4")
    player.menu("Change the opponent")
    page.get_by_label("Level", exact=True).fill("900")
    player.play("d4")
    told = page.evaluate("[asked[0], asked.at(-1)].map(({ level, opponent }) => [level, opponent])")
    assert told == [[level, {"rating": 1200, "site": "chess.com"}] for level in (1600, 900)]


def test_moves_sound_until_muted_and_the_theme_is_remembered(player):
    page = player.page
    page.evaluate("""() => {
        const start = OscillatorNode.prototype.start;
        window.notes = 0;
        OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
    }""")
    player.face("e5", "d5", "c5")
    player.move("a2a3")
    player.has_played("a3 e5")
    player.play("b3")
    player.settings()
    player.press(page.get_by_label("Sound"))
    player.tick("Dark")
    player.answer("Close")
    heard = page.evaluate("notes")
    player.play("c3")
    assert page.evaluate("notes") == heard > 0
    page.reload()
    player.settings()
    expect(page.get_by_label("Sound")).not_to_be_checked()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
