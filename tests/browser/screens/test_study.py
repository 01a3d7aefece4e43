import io

import chess.pgn

PGN = '[Event "Réti ideas"]\n\n1. Nf3 d5 (1... Nf6 { Flexible. [%cal Gc2c4] }) 2. c4 $5 *'


def test_a_study_is_imported_annotated_analysed_and_found_again(user):
    user.open()
    exported = user.run("(pgn) => chessGpt.openStudy(pgn)", PGN)
    assert str(chess.pgn.read_game(io.StringIO(exported))) == str(chess.pgn.read_game(io.StringIO(PGN)))
    user.press("1…Nf6")
    user.wait("document.querySelector('.arrows [data-uci=c2c4]')")
    user.move("g2g3")
    user.press("Notes")
    user.fill("Comment on 2. g3", "Then castle.")
    user.press("Good move")
    user.press("Engine")
    user.wait("document.querySelectorAll('.study-lines li').length === 3")
    user.wait("document.querySelector('.study-chances td')?.textContent.includes('%')")

    user.reload()
    user.wait("document.querySelector('.study-tree [aria-current]')?.textContent === '2.g3!'")
    user.open("#/study")
    user.fill("Find a study", "reti")
    user.press("Réti ideas")
    user.sees("Then castle.")


def test_the_coach_says_why_a_move_loses_and_answers_a_second_try(user):
    user.open("#/study?moves=e4+e5+Nf3+Nc6+Nxe5+Nxe5&tab=review")
    user.sees("The game turned on 3. Nxe5, when you lost a knight for a pawn.")
    user.press("Where it turned")
    user.sees("the knight on c6 takes back")
    user.wait("document.querySelector('.arrows [data-uci=c6e5]')")
    user.press("Retry")
    user.move("f1a6")
    user.sees("Not Ba6. Your bishop is not safe on a6: the pawn on b7 takes it.")
