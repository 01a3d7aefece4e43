"""Seeded random studies, as python-chess writes them."""

import random

import chess.pgn

COMMENTS = [
    "A plan (or two); 1-0 soon.",
    "Ещё ход… ½",
    "[%cal Ge2e4,Rd7d5] [%csl Ya1]",
    "A long remark, " * 9 + "that ends here. [%eval -0.31]",
    "Two\nlines",
]


def random_study(rng: random.Random, *, moves: int, chapters: int = 1, longest_line: int = 12) -> str:
    """Each chapter has `moves` moves, in lines that begin anywhere in it."""
    games = []
    for _ in range(chapters):
        game = chess.pgn.Game()
        places: list[tuple[chess.pgn.GameNode, chess.Board]] = [(game, chess.Board())]
        while len(places) <= moves:
            node, board = rng.choice(places)
            for _ in range(min(rng.randint(1, longest_line), moves + 1 - len(places))):
                if not (fresh := [move for move in board.legal_moves if not node.has_variation(move)]):
                    break
                node, board = node.add_variation(move := rng.choice(fresh)), board.copy(stack=False)
                board.push(move)
                places.append((node, board))
                if rng.random() < 0.2:
                    node.comments, node.nags = [rng.choice(COMMENTS)], set(rng.sample(range(1, 20), rng.randint(0, 2)))
        games.append(str(game))
    return "\n\n".join(games)
