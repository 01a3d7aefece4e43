from tests.browser.sites import pgn

SICILIAN = "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 Nf6 Nc3"
GAMES = [
    pgn(0, f"{SICILIAN} e5 Ndb5 d6 Bg5 a6 Na3 b5", black="Bo"),
    *(pgn(n, f"{SICILIAN} e6 Ndb5 d6 Bf4 e5 Bg5 a6 Na3 b5", black="Cy", result="0-1") for n in (1, 2, 3)),
]
CHOOSE_FILE = """(text) => {
    const [input, chosen] = [document.querySelector("main [type=file]"), new DataTransfer()];
    chosen.items.add(new File([text], "ann.pgn"));
    input.files = chosen.files;
    input.dispatchEvent(new Event("change"));
}"""


def test_a_file_gives_a_tree_that_outlasts_a_reload_its_games_and_a_bot(user):
    user.open("#/players")
    user.sees("Open PGN files")
    user.run(CHOOSE_FILE, "".join(GAMES))
    user.sees("Ann's moves, in 4 games")
    user.press("e4")
    user.sees("Their opponents' moves, in 4 games")
    user.move("c7c5")
    user.sees("Sicilian Defense")
    user.reload()
    user.press("4 games with Nf3")
    user.sees("Against Bo")

    user.open(f"#/players?id=name:ann&moves={SICILIAN} e5 Ndb5 d6 Bg5 a6".replace(" ", "+"))
    user.sees("Ann's moves, in 4 games")
    user.sees("25%")
    user.press("4 games with Na3")
    user.press("Against Cy")
    user.wait("document.querySelector('main[data-screen=study] [data-at=a3][data-marks~=last]')")
    user.run("() => history.back()")
    user.press("Play their bot")
    user.wait("chessGpt.state().model === 'Ann bot' && chessGpt.state().moves.length === 1")


def test_an_error_that_they_repeat_is_found_explained_and_sparred_from(user):
    user.open("#/players")
    user.sees("Open PGN files")
    user.run(CHOOSE_FILE, "".join(pgn(n, "e4 e5 Nf3 Qh4 d3", f"Rival {n}", "Ann") for n in range(3)))
    user.press("Prepare")
    user.press("1. e4 e5 2. Nf3 Qh4??")
    user.sees("3. Nxh4")
    user.sees("Against Rival 2")
    user.press("Spar from here")
    user.wait("chessGpt.state().model === 'Ann bot' && chessGpt.state().moves.join() === 'e4,e5,Nf3,Qh4'")
