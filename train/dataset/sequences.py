"""Batches for the plain GPTs: whole games, packed end to end into rows of one length."""

from functools import cache

import chess
import numpy as np

from chess_gpt.core.errors import UserError
from chess_gpt.core.vocab import NERF_TOKENS, START_ID, START_TOKEN, TOKEN_ID, UCI_TOKEN_ID
from train.dataset.buffers import Batch, Buffered, Loaders
from train.dataset.mixture import Mixture
from train.dataset.rows import Encoded, encode_games
from train.dataset.tables import RESULTS, Array

TOKENS_PER_PLY = {"san": 1.4, "uci": 1.03}  # on Lichess games; it turns a batch size in positions into rows
GAME_PLIES = 64  # roughly


@cache
def _uci_ids() -> Array:  # (source, target, promotion)
    names, suffixes = chess.SQUARE_NAMES, ("", *"nbrq")
    return np.array([[[UCI_TOKEN_ID.get(a + b + suffix, 0) for suffix in suffixes] for b in names] for a in names])


def game_tokens(encoded: Encoded, index: int, kind: str) -> Array:
    """The start token, then SAN tokens with a nerf token before each faulty move, or UCI moves and the result."""
    game = encoded.games[index]
    rows = slice(game["first"], game["first"] + game["plies"])
    if kind == "uci":
        moves = encoded.moves[rows]
        result = [UCI_TOKEN_ID[RESULTS[game["result"]]]] if game["result"] >= 0 else []
        return np.array([UCI_TOKEN_ID[START_TOKEN], *_uci_ids()[moves[:, 0], moves[:, 1], moves[:, 3]], *result])
    first, quality = encoded.plies["first_token"][rows], encoded.plies["quality"][rows]
    end = encoded.plies["first_token"][rows.stop] if rows.stop < len(encoded.plies) else len(encoded.tokens)
    nerfs = TOKEN_ID[NERF_TOKENS[0]] - 1 + quality[quality > 0].astype(np.int64)
    tokens = np.insert(encoded.tokens[first[0] : end].astype(np.int64), first[quality > 0] - first[0], nerfs)
    return np.concatenate([[START_ID], tokens])


class Sequences(Buffered):
    """Each row starts with a game, and other games follow until it is full. `size` is in positions, roughly."""

    def __init__(self, mixture: Mixture, kind: str, window: int, size: int, seed: int, loaders: Loaders) -> None:
        super().__init__(mixture, size, seed, loaders)
        self.kind, self.window = kind, window

    def _fill(self, number: int) -> Batch:
        rows = self.buffer_batches * max(1, round(self.size * TOKENS_PER_PLY[self.kind] / self.window))
        count, games = max(rows, self.buffer_batches * self.size // GAME_PLIES, 64), list[Array]()
        for table, game, _ in self.mixture.draw(number, count, self.seed, spacing=GAME_PLIES):
            if len(game := game[table["from_start"].to_numpy()[game]]):
                distinct, places = np.unique(game, return_inverse=True)
                encoded = encode_games(table.take(distinct))
                games += (game_tokens(encoded, place, self.kind).astype(np.int16) for place in places)
        if not games:
            raise UserError(
                "A plain GPT learns from games that begin at the usual position, and these files have too few."
            )
        games = [games[at] for at in np.random.default_rng([self.seed, number]).permutation(len(games))]
        starts = np.cumsum([0, *map(len, games)])[np.arange(rows) * len(games) // rows]
        tokens = np.concatenate(games).take(starts[:, None] + np.arange(self.window + 1), mode="wrap")
        return {"tokens": tokens[:, :-1].copy(), "next": tokens[:, 1:].copy()}
