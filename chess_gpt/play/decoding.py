"""Drawing a move token by token, from the exact next-token marginals of a distribution over whole moves."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from chess_gpt.core.notation import is_core, san_to_tokens
from chess_gpt.core.vocab import NERF_TOKENS, QUALITIES, TOKEN_ID


@dataclass(frozen=True)
class Decoded:
    move: chess.Move
    quality: str  # one of QUALITIES
    tokens: tuple[str, ...]  # as drawn, so any nerf token comes first


def draw_token(weights: Mapping[str, float], random: Callable[[], float]) -> str:
    """Use one random number, and go through the tokens in the vocabulary's order, as the page does."""
    tokens = sorted(weights, key=TOKEN_ID.__getitem__)
    target = random() * sum(weights.values())
    for token in tokens:
        target -= weights[token]
        if target < 0:
            return token
    return tokens[-1]  # rounding can leave a little over


def decode_move(
    board: chess.Board,
    moves: Sequence[chess.Move],
    policy: NDArray[np.float64],  # (M, 4): the weight of each legal move with each of QUALITIES
    random: Callable[[], float],
) -> Decoded:
    """Only legal moves are spelled, which is the mask. Raises ValueError if none has any weight."""
    if not policy.sum() > 0:
        raise ValueError(f"No legal move has any weight in {board.fen()}.")
    spellings: dict[tuple[str, ...], tuple[int, int]] = {}
    for index in np.flatnonzero(policy.any(axis=1)).tolist():
        tokens = san_to_tokens(board.san(moves[index]))
        for quality in np.flatnonzero(policy[index]).tolist():
            spellings[(NERF_TOKENS[quality - 1], *tokens) if quality else tokens] = index, quality

    drawn: list[str] = []
    while not (drawn and is_core(drawn[-1])):
        step = len(drawn)
        marginals: dict[str, float] = defaultdict(float)
        for spelling, cell in spellings.items():
            marginals[spelling[step]] += policy[cell]
        drawn.append(draw_token(marginals, random))
        spellings = {spelling: cell for spelling, cell in spellings.items() if spelling[step] == drawn[step]}
    index, quality = spellings[tuple(drawn)]
    return Decoded(moves[index], QUALITIES[quality], tuple(drawn))
