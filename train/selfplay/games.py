"""The games of self-play: those that are learned from, and those of a match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.encoding import Query, encode
from chess_gpt.core.prediction import Predict
from chess_gpt.search.mcts import STRONGEST, Search
from chess_gpt.search.tree import Node, Tree

# Root noise, after Gumbel AlphaZero: a few moves drawn from the prior share most of it, so that even a small search
# compares them. Dirichlet noise would spend its playouts on moves that nobody plays.
LEAST_DRAWN, NOISE_SHARE = 4, 0.85
GREED = 20  # a move is played by the logarithm of its prior, plus this many times its value
SAMPLED_PLIES = 16  # are drawn by that score; later moves are the best by it
LOOK_AHEAD = 0.5  # the lambda of TD(lambda): how much of a position's value comes from the next one's
# Little is learned once a game is decided, so most end when one side has had this value for so many plies.
DECIDED_VALUE, DECIDED_PLIES, PLAYED_OUT_SHARE = 0.75, 4, 0.2
RANDOM_PLIES = 4  # open a match's games, which would otherwise all be the same
PAWNS_OF = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


@dataclass(frozen=True, kw_only=True)
class Example:
    """A position and what its search found, from the mover's side. Arrays follow `query.moves`."""

    query: Query
    visits: NDArray[np.float32]  # (M,): as shares
    after: NDArray[np.float32]  # (M,): each move's value, which is a guess if it had no visit
    value: float


@dataclass(frozen=True)
class Game:
    examples: list[Example]  # one for each ply
    white_score: float


def _rooted(predict: Predict, tree: Tree, board: chess.Board) -> Node:
    if leaf := tree.move_root(board, STRONGEST):
        tree.expand(leaf, *predict([leaf.query]))
    assert tree.root
    return tree.root


def _search(predict: Predict, tree: Tree, nodes: int) -> None:
    """Unlike `Search.run`, it adds `nodes` to the playouts that were kept, and passes quickly over a forced move."""
    root = tree.root
    assert root
    for _ in range(nodes if len(root.moves) > 1 else 1):
        if root.proof is None and (leaf := tree.select_leaf()):
            tree.expand(leaf, *predict([leaf.query]))


def _white_score(board: chess.Board, max_plies: int) -> float | None:
    """None while the game goes on."""
    if outcome := board.outcome():
        return 0.5 if outcome.winner is None else float(outcome.winner)
    if board.is_fifty_moves() or board.is_repetition(3):
        return 0.5
    return _adjudicated(board) if board.ply() >= max_plies else None


def _adjudicated(board: chess.Board) -> float:
    """A lead of a rook wins. A new network seldom mates, and would learn nothing from games that are all drawn."""
    lead = sum(PAWNS_OF.get(piece.piece_type, 0) * (1 if piece.color else -1) for piece in board.piece_map().values())
    return 0.5 if abs(lead) < PAWNS_OF[chess.ROOK] else float(lead > 0)


def _noise(logits: NDArray[np.float64], count: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Equal shares for `count` moves, drawn without replacement."""
    drawn = np.argsort(logits + rng.gumbel(size=len(logits)))[-count:]
    return np.bincount(drawn, minlength=len(logits)) / len(drawn)


def _resigned(examples: Sequence[Example]) -> float | None:
    """White's score, if the latest searches agree on who has won."""
    for_white = [-each.value if each.query.state[0] else each.value for each in examples[-DECIDED_PLIES:]]
    if len(for_white) < DECIDED_PLIES:
        return None
    return 1.0 if min(for_white) > DECIDED_VALUE else 0.0 if max(for_white) < -DECIDED_VALUE else None


def with_hindsight(examples: Sequence[Example]) -> list[Example]:
    """Each value blended with those that followed it."""
    blended = list(examples[-1:])
    for example in reversed(examples[:-1]):
        blended.append(replace(example, value=(1 - LOOK_AHEAD) * example.value - LOOK_AHEAD * blended[-1].value))
    return blended[::-1]


def self_play_game(predict: Predict, nodes: int, max_plies: int, rng: np.random.Generator) -> Game:
    board, tree, may_resign = chess.Board(), Tree(), rng.random() >= PLAYED_OUT_SHARE
    examples: list[Example] = []
    while (white_score := _white_score(board, max_plies)) is None:
        if may_resign and (white_score := _resigned(examples)) is not None:
            break
        root = _rooted(predict, tree, board)
        logits = np.log(root.prior + 1e-12)
        root.mix_prior(_noise(logits, max(LEAST_DRAWN, nodes // 4), rng), NOISE_SHARE)
        _search(predict, tree, nodes)
        visits = np.array(root.visits, np.float32)
        after = np.array([root.value_of(index) for index in range(len(visits))], np.float32)
        scores = logits + GREED * after + (rng.gumbel(size=len(visits)) if board.ply() < SAMPLED_PLIES else 0)
        played = int(np.where(visits > 0, scores, -np.inf).argmax()) if root.proof is None else root.ranking()[0]
        query = encode(board, STRONGEST, root.history)
        examples.append(Example(query=query, visits=visits / visits.sum(), after=after, value=float(after[played])))
        board.push(root.moves[played])
    return Game(with_hindsight(examples), white_score)


def match_game(first: Predict, second: Predict, number: int, nodes: int, max_plies: int, seed: Sequence[int]) -> float:
    """The first's score. Games 2n and 2n + 1 share an opening, and the first has White in the even one."""
    board, rng, first_is_white = chess.Board(), np.random.default_rng([*seed, number // 2]), number % 2 == 0
    for _ in range(RANDOM_PLIES):
        moves = list(board.legal_moves)
        board.push(moves[rng.integers(len(moves))])
    searches = {first_is_white: Search(first), not first_is_white: Search(second)}
    while (white_score := _white_score(board, max_plies)) is None:
        board.push(searches[board.turn].run(board, STRONGEST, nodes).moves[0].move)
    return white_score if first_is_white else 1 - white_score
