"""The tree of a Monte Carlo search. `site_src/js/search/tree.js` is the page's twin.

It never calls the network: `select_leaf` hands out a leaf and `expand` takes the answer, so a caller may gather leaves
from one tree or from many into a batch. Values run from -1 to 1, for the side to move at the node that holds them.
"""

import dataclasses
import math
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import History, Query, encode
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import Prediction
from chess_gpt.core.vocab import QUALITIES
from chess_gpt.search.terminal import is_drawn, mates_in_one

DRAW = 0  # as a proof; any other is the number of plies to mate, negative if the mover is the one mated
PROVEN_LOSS = -1e9
_EVERY_QUALITY = np.ones(len(QUALITIES))


@dataclass(frozen=True, kw_only=True)
class SearchConfig:
    """Tuned with benchmarks/tune_search.py; docs/search.md explains each."""

    c_puct: float = 1.3  # the exploration constant
    prior_temperature: float = 1.6
    chances_share: float = 0.85  # of a position's value; win less loss makes up the rest
    after_share: float = 0.6  # how far the network's guess at each move's outcome is trusted before the move is tried
    fpu_reduction: float = 0.05  # first-play urgency: an untried move starts this far below its parent's value
    value_weight: float = 12.0

    def weight_of(self, visits: int, value: float) -> float:
        """What a move's visits count for in the final choice."""
        return visits * math.exp(self.value_weight * value)


SEARCH_CONFIG = SearchConfig()


class Node:
    """A position that has been evaluated."""

    def __init__(
        self,
        board: chess.Board,
        history: History,
        moves: list[chess.Move],
        prior: NDArray[np.float64],  # (M,)
        offsets: NDArray[np.float64],  # (M,): each untried move's value, less the node's
        value: float,
        config: SearchConfig,
    ) -> None:
        self.board, self.history, self.moves, self.prior, self._config = board, history, moves, prior, config
        self.visits, self.totals = [0] * len(moves), [0.0] * len(moves)
        self.count, self.total = 1, value
        self.children: dict[int, Node] = {}
        self.proofs: dict[int, int] = {}
        self.proof: int | None = None
        self.pending: list[int] = []  # the moves below which a leaf is out for evaluation, once for each leaf
        # The terms of each move's PUCT score are kept up to date, so that choosing one takes few array operations.
        self._values, self._untried, self._exploration_terms = offsets, np.ones(len(moves)), prior.copy()

    def select(self) -> int:
        scores = self._exploration_terms * (self._config.c_puct * math.sqrt(self.count))
        for index in self.pending:
            scores[index] /= 2
        scores += self._values
        scores += self._untried * (self.total / self.count)
        return int(scores.argmax())

    def value_of(self, index: int) -> float:
        if index in self.proofs:
            return float(np.sign(self.proofs[index]))
        return max(-1.0, min(1.0, float(self._values[index] + self._untried[index] * self.total / self.count)))

    def record(self, index: int, value: float) -> None:
        self.count += 1
        self.total += value
        visits = self.visits[index] = self.visits[index] + 1
        self.totals[index] += value
        self._values[index] = PROVEN_LOSS if self.proofs.get(index, DRAW) < 0 else self.totals[index] / visits
        self._untried[index] = 0
        self._exploration_terms[index] = self.prior[index] / (1 + visits)

    def prove(self, index: int, proof: int) -> None:
        """One winning move wins the node; otherwise it is settled only once every move is."""
        self.proofs[index] = proof
        if proof > 0 or len(self.proofs) == len(self.moves):
            self.proof = max(self.proofs.values(), key=_worth)

    def ranking(self) -> list[int]:
        """The moves' indices, best first: quick wins, then by visits and value or else by prior, then slow losses."""

        def merit(i: int) -> tuple[float, float, float]:
            weight = self._config.weight_of(self.visits[i], self.value_of(i))
            return _worth(self.proofs.get(i, DRAW)), weight, self.prior[i]

        return sorted(range(len(self.moves)), key=merit, reverse=True)

    def mix_prior(self, noise: NDArray[np.float64], share: float) -> None:
        self.prior = (1 - share) * self.prior + share * noise
        self._exploration_terms = self.prior / (1 + np.array(self.visits))


def _worth(proof: int) -> float:
    return 1 / proof if proof else 0


def _proof_above(proof: int) -> int:
    """A position's proof, as that of the move which led to it."""
    return -proof - (proof > 0) + (proof < 0)


def _history_after(node: Node, moves: list[chess.Move]) -> History:
    board, history = node.board.copy(stack=False), node.history
    for move in moves:
        history = history.after(board, move)
        board.push(move)
    return history


@dataclass(frozen=True, slots=True)
class Leaf:
    path: list[tuple[Node, int]]  # from the root; empty for the root itself
    board: chess.Board
    query: Query


class Tree:
    def __init__(self, config: SearchConfig = SEARCH_CONFIG) -> None:
        self.config = config
        self.root: Node | None = None
        self._start_fen = ""
        self._partial = False
        self._played: list[chess.Move] = []
        self._conditions = (Conditions(), Conditions())  # the root's side's, and its opponent's

    def move_root(self, board: chess.Board, conditions: Conditions, *, partial: bool = False) -> Leaf | None:
        """Start from this position, keeping what is known of it. Returns the root as a leaf if nothing is.

        A `partial` root will hold only some of its moves, so it is made afresh and is never a root again.
        """
        # The value heads mean nothing once a winner is named, and the clock would differ at every move of the tree.
        own = dataclasses.replace(conditions, winner=None, clock_s=None)
        theirs = dataclasses.replace(own, mover_elo=own.opponent_elo, opponent_elo=own.mover_elo, style=None)
        start_fen, since = board.root().fen(), board.move_stack[len(self._played) :]
        same_game = start_fen == self._start_fen and board.move_stack[: len(self._played)] == self._played
        last = self.root if same_game else None
        node = last if self._conditions == ((theirs, own) if len(since) % 2 else (own, theirs)) else None
        for move in since:
            node = node.children.get(node.moves.index(move)) if node and move in node.moves else None
        self._start_fen, self._played, self._conditions = start_fen, list(board.move_stack), (own, theirs)
        # A node that mates in one holds no other move, and a root must hold them all.
        whole = node and node.proof != 1 and not (self._partial and node is last)
        self.root, self._partial = node if whole and not partial else None, partial
        if self.root:
            return None
        return Leaf([], board.copy(stack=False), encode(board, own, _history_after(last, since) if last else None))

    def select_leaf(self) -> Leaf | None:
        """Begin one playout. None if it needed no evaluation, or ran into a leaf that is already out for one."""
        node = self.root
        assert node and node.proof is None
        path = []
        while True:
            index = node.select()
            path.append((node, index))
            if index in node.proofs:
                self._back_up(path, proof=node.proofs[index])
                return None
            if index not in node.children:
                return None if index in node.pending else self._open(path)
            node = node.children[index]

    def expand(self, leaf: Leaf, prediction: Prediction) -> None:
        """Finish the playout that found this leaf."""
        node = self._evaluated(leaf, prediction)
        if not leaf.path:
            self.root = node
            for move in mates_in_one(leaf.board, node.moves):
                node.prove(node.moves.index(move), 1)
                node.record(node.moves.index(move), 1)
            return
        for above, index in leaf.path:
            above.pending.remove(index)
        parent, index = leaf.path[-1]
        parent.children[index] = node
        self._back_up(leaf.path, value=-node.total)

    def _open(self, path: list[tuple[Node, int]]) -> Leaf | None:
        parent, index = path[-1]
        found = self._look(parent, parent.moves[index], len(path))
        if isinstance(found, int):
            self._back_up(path, proof=found)
            return None
        board, query, mates = found
        if mates:
            child = parent.children[index] = Node(
                board, query.history, [mates[0]], np.ones(1), np.zeros(1), 1, self.config
            )
            child.prove(0, 1)
            self._back_up(path, proof=_proof_above(1))
            return None
        for node, index in path:
            node.pending.append(index)
        return Leaf(path, board, query)

    def _look(self, parent: Node, move: chess.Move, depth: int) -> int | tuple[chess.Board, Query, list[chess.Move]]:
        """The move's proof if it ends the game, or else the position after it, and any mates in one there."""
        board = parent.board.copy(stack=False)
        history = parent.history.after(board, move)
        board.push(move)
        try:
            query = encode(board, self._conditions[depth % 2], history)
        except ValueError:  # no legal move
            return 1 if board.is_check() else DRAW
        return DRAW if is_drawn(board, query, depth) else (board, query, mates_in_one(board, query.moves))

    def _evaluated(self, leaf: Leaf, prediction: Prediction) -> Node:
        if prediction.wdl is None or prediction.chances is None or prediction.after is None:
            raise UserError("This model cannot search: a plain GPT has no value head. Set the search's nodes to 0.")
        config, (win, _, loss) = self.config, prediction.wdl.tolist()
        value = config.chances_share * prediction.chances + (1 - config.chances_share) * (win - loss)
        prior = (prediction.policy @ _EVERY_QUALITY) ** (1 / config.prior_temperature)
        prior /= sum(prior.tolist())
        offsets = prediction.after.astype(np.float64) * config.after_share
        offsets -= offsets.dot(prior) + config.fpu_reduction
        return Node(leaf.board, leaf.query.history, prediction.moves, prior, offsets, value, config)

    @staticmethod
    def _back_up(path: list[tuple[Node, int]], value: float = 0, proof: int | None = None) -> None:
        """Either is that of the path's last move."""
        for node, index in reversed(path):
            if proof is not None:
                node.prove(index, proof)
                value = (proof > 0) - (proof < 0)
                proof = None if node.proof is None else _proof_above(node.proof)
            node.record(index, value)
            value = -value
