import json
from collections import Counter

import chess

from chess_gpt.cli.main import run_command
from chess_gpt.core.paths import SITE_SOURCE
from scripts import choose_puzzles

POSITION = "r3k3/p7/8/3N4/8/8/P7/4K3 b - - 0 1,a7a6 d5c7"


def test_the_liked_are_chosen_evenly_over_ratings_and_a_rare_theme_gets_in(tmp_path, monkeypatch):
    monkeypatch.setattr(choose_puzzles, "MAX_PUZZLES", 4)
    rows = [f"common{n},{POSITION},1500,99,900,fork master" for n in range(50)]
    rows += [f"rare,{POSITION},1510,90,900,pin", f"disliked,{POSITION},700,20,900,fork", f"new,{POSITION},700,99,3,pin"]
    rows += [f"easy{n},{POSITION},{rating},90,900,fork" for n, rating in enumerate((350, 420, 450))]
    source, out = tmp_path / "all.csv", tmp_path / "puzzles.json"
    source.write_text("\n".join(["PuzzleId,FEN,Moves,Rating,Popularity,NbPlays,Themes", *rows]))
    assert run_command(choose_puzzles, "choose_puzzles", [str(source), "--out", str(out)]) == 0
    chosen = [(row[0], row[4]) for row in json.loads(out.read_bytes())["puzzles"]]
    assert chosen == [("easy0", "fork"), ("easy1", "fork"), ("common0", "fork"), ("rare", "pin")]


def test_the_sites_puzzles_span_the_ratings_and_their_mates_are_mates():
    puzzles = json.loads((SITE_SOURCE / "data" / "puzzles.json").read_bytes())["puzzles"]
    assert len({row[0] for row in puzzles}) == 10_000
    bands = Counter(row[3] // 100 for row in puzzles)
    assert min(bands[band] for band in range(4, 28)) > 300
    for _, fen, moves, _, themes in puzzles[::10]:
        board = chess.Board(fen)
        for uci in moves.split():
            board.push_uci(uci)
        assert len(board.move_stack) % 2 == 0
        assert board.is_checkmate() or "mate" not in themes.split()
