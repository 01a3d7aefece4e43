"""What a model says about a position. M is the number of legal moves."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.encoding import Query, board_of
from chess_gpt.core.errors import UserError

# The network's outputs, each with a leading batch axis.
OUTPUT_NAMES = ("policy", "after", "wdl", "chances", "think", "token_attention", "square_attention")
LOG_OUTPUTS = ("policy", "wdl", "think")  # natural logs of probabilities

# Bin i of the think-time head holds the times from edge i up to edge i + 1. Most clocks are recorded in whole seconds.
THINK_EDGES_S = (0, 0.5, 1.5, 2.5, 3.5, 5.5, 8.5, 12.5, 20.5, 32.5, 60.5, 120.5, 300)


@dataclass(frozen=True, slots=True, kw_only=True)
class Prediction:
    """All from the mover's side. A plain GPT gives only `moves` and `policy`."""

    moves: list[chess.Move]
    policy: NDArray[np.float32]  # (M, 4): the probability of each move with each of QUALITIES; sums to 1
    after: NDArray[np.float32] | None = None  # (M,): an engine's winning chances after each move, -1 to 1
    wdl: NDArray[np.float32] | None = None  # (3,): how the game ends between these players
    chances: float | None = None  # an engine's winning chances now, -1 to 1
    think: NDArray[np.float32] | None = None  # the probability of each bin of THINK_EDGES_S
    token_attention: NDArray[np.float32] | None = None  # (TOKEN_WINDOW,): where the GPT's last token looks
    square_attention: NDArray[np.float32] | None = None  # (64, 64): [looking, looked at], as the mover sees them
    book: NDArray[np.float64] | None = None  # (M,): the part of each move's probability that a player's book gave it

    @property
    def probabilities(self) -> NDArray[np.float32]:  # (M,)
        """The probability of each move, whatever its quality."""
        total: NDArray[np.float32] = self.policy.sum(axis=1)
        return total

    def only(self, moves: Collection[chess.Move]) -> "Prediction":
        """As if no other move were legal. The position's own values stay, and the policy no longer sums to 1."""
        kept = [index for index, move in enumerate(self.moves) if move in moves]
        return replace(
            self,
            moves=[self.moves[index] for index in kept],
            policy=self.policy[kept] + np.float32(1e-30),  # these may all have rounded to 0
            after=None if self.after is None else self.after[kept],
            book=None if self.book is None else self.book[kept],
        )


def check_weighted(query: Query, prediction: Prediction) -> Prediction:
    """Raises UserError if no legal move has weight. Play adds a little to each, so it would then move at random."""
    if query.moves and not 0 < prediction.policy.sum() < np.inf:
        raise UserError(
            f"The model gives no legal move any weight in {board_of(query).board_fen()}. Train or export it again."
        )
    return prediction


def split_batch(queries: Sequence[Query], outputs: Mapping[str, NDArray[np.float32]]) -> list[Prediction]:
    """A batch of the network's outputs, by their OUTPUT_NAMES. Those after `chances` may be left out."""
    heads = {name: np.exp(values) if name in LOG_OUTPUTS else values for name, values in outputs.items()}
    policy, after, chances = heads.pop("policy"), heads.pop("after"), heads.pop("chances")
    return [
        Prediction(
            moves=query.moves,
            policy=policy[row, : len(query.moves)],
            after=after[row, : len(query.moves)],
            chances=float(chances[row]),
            book=None,
            **{name: values[row] for name, values in heads.items()},
        )
        for row, query in enumerate(queries)
    ]


Predict = Callable[[Sequence[Query]], list[Prediction]]
