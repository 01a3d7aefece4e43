"""Monte Carlo tree search, with the policy as prior. `site_src/js/search/mcts.js` is the page's twin."""

import math
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

import chess

from chess_gpt.core.conditions import Conditions
from chess_gpt.core.prediction import Predict
from chess_gpt.search.tree import Node, Tree

# Under which the search plays best. At PUZZLE_ELO, which has seen nothing but puzzles, it does worse.
STRONGEST_ELO = 2600
STRONGEST = Conditions(mover_elo=STRONGEST_ELO, opponent_elo=STRONGEST_ELO)
MAX_NODES = 50_000  # a node takes about 10 kB
# A batch is faster, but its leaves are chosen blind to each other's values, so batches grow only with the tree.
# Up to this size the search is the page's, playout for playout.
NODES_PER_EXTRA_LEAF = 1000
MAX_BATCH = 8


@dataclass(frozen=True)
class SearchedMove:
    move: chess.Move
    prior: float
    visits: int
    value: float  # the mover's chances after it, -1 to 1
    mate: int | None  # proven: the mover mates in this many moves, or is mated if negative


@dataclass(frozen=True)
class SearchReport:
    moves: list[SearchedMove]  # every move that was allowed, best first
    line: list[chess.Move]
    value: float  # the best move's
    mate: int | None  # the best move's
    nodes: int  # playouts through the root, those kept from earlier searches included


def _moves_to_mate(proof: int | None) -> int | None:
    return math.ceil(proof / 2) if proof else None


def report_of(root: Node) -> SearchReport:
    moves = [
        SearchedMove(
            root.moves[i], float(root.prior[i]), root.visits[i], root.value_of(i), _moves_to_mate(root.proofs.get(i))
        )
        for i in root.ranking()
    ]
    line: list[chess.Move] = []
    node: Node | None = root
    while node and (node is root or node.count > 1 or node.proof):
        best = node.ranking()[0]
        line.append(node.moves[best])
        node = node.children.get(best)
    return SearchReport(moves, line, moves[0].value, moves[0].mate, root.count - 1)


def _is_decided(root: Node, playouts_left: float) -> bool:
    """Whether the best move is also the most visited, and would stay so if its rival got every playout that is left."""
    visits = sorted(count for index, count in enumerate(root.visits) if root.proofs.get(index, 0) >= 0)
    if root.count == 1 or len(visits) < 2:
        return root.count > 1
    return visits[-1] - visits[-2] > playouts_left and root.visits[root.ranking()[0]] == visits[-1]


class Search:
    """Keep one for a whole game: each run goes on from the part of the last tree that is still in play."""

    def __init__(self, predict: Predict, tree: Tree | None = None, max_batch: int = MAX_BATCH) -> None:
        self._predict, self._tree, self._max_batch = predict, tree or Tree(), max_batch

    def run(
        self,
        board: chess.Board,
        conditions: Conditions,
        nodes: int | None = None,
        seconds: float | None = None,
        stop: Callable[[], bool] | None = None,
        smart_stop: bool = False,
        among: Collection[chess.Move] = (),
    ) -> SearchReport:
        """Search until the tree has `nodes` playouts, `seconds` have passed, `stop()` is true or the result is proven.

        With `smart_stop`, also once the best move's visits cannot be overtaken. If `among` names any moves, the search
        starts with no other. Raises ValueError if there is no legal move.
        """
        start, tree = time.monotonic(), self._tree
        if leaf := tree.move_root(board, conditions, partial=bool(among)):
            (prediction,) = self._predict([leaf.query])
            tree.expand(leaf, prediction.only(among) if among else prediction)
        root = tree.root
        assert root
        if among and root.proof is None:  # until a move is tried, its value is that of the whole position
            self._play_out(root, 1)
        limit, kept = MAX_NODES if nodes is None else min(nodes, MAX_NODES), root.count
        while root.proof is None and (left := limit - (root.count - 1)) > 0 and not (stop and stop()):
            spent_s = time.monotonic() - start
            if seconds is not None and spent_s >= seconds:
                break
            if seconds is not None and spent_s > seconds / 10:
                left = min(left, math.ceil((root.count - kept + 1) / spent_s * (seconds - spent_s)))
            if smart_stop and _is_decided(root, left):
                break
            self._play_out(root, min(left, self._max_batch, 1 + root.count // NODES_PER_EXTRA_LEAF))
        return report_of(root)

    def _play_out(self, root: Node, playouts: int) -> None:
        leaves = [leaf for _ in range(playouts) if root.proof is None and (leaf := self._tree.select_leaf())]
        if not leaves:
            return
        try:
            for leaf, prediction in zip(leaves, self._predict([leaf.query for leaf in leaves]), strict=True):
                self._tree.expand(leaf, prediction)
        except BaseException:
            self._tree.root = None  # its leaves would be waited for in vain
            raise
