"""`Network`, with its work on squares and moves handed to the kernels. The letters are those of `network.py`."""

from functools import cache

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from chess_gpt.network.features import MOVE_FEATURES, SQUARE_FEATURES, FeatureExtractor, piece_planes
from chess_gpt.network.layers import MLP, norm
from chess_gpt.network.network import PADDING_LOGIT, BoardBlock, Network, Outputs
from chess_gpt.network.style import Hidden
from train.kernels.library import MAX_MOVES, Kernels, Operand, Precision, library_for

HEAD_OUTPUTS = 16  # the kernels' least width


@cache
def _geometry() -> Tensor:
    """`Geometry` of features.hpp: the features' own tables, as bitboards."""
    tables = FeatureExtractor(attack_features=True)
    rows = torch.cat([tables.reach, tables.between.T, tables.spans.T]).bool()
    return torch.from_numpy(np.packbits(rows.numpy(), bitorder="little"))


def _matrices(*layers: nn.Linear | MLP) -> list[Tensor]:
    linear = (part for layer in layers for part in ((layer.up, layer.down) if isinstance(layer, MLP) else [layer]))
    return [layer.weight.T for layer in linear]


class FusedNetwork(Network):
    """Shares the parameters of `network`. It leaves `square_attention` empty, and must not run under autocast."""

    def __init__(self, network: Network, threads: int = 1, precision: Precision = "float32") -> None:
        vars(self).update(vars(network))
        self._library, self._threads = library_for(network.config, precision), threads

    def unstyled(
        self, board: Tensor, recent: Tensor, tokens: Tensor, state: Tensor, conditions: Tensor, moves: Tensor
    ) -> tuple[Outputs, Hidden]:
        size, slots, _ = moves.shape
        if slots > MAX_MOVES:
            return super().unstyled(board, recent, tokens, state, conditions, moves)
        kernels = Kernels(self._library, size, self._threads)
        width, move_width = self.config.width, self.config.move_width
        square_features, move_features = torch.empty(size, 64, SQUARE_FEATURES), torch.zeros(size, slots, MOVE_FEATURES)
        given = [*(tensor.int().contiguous() for tensor in (board, recent, moves)), square_features, move_features]
        kernels.call("features", [Operand(_geometry(), batched=False), *map(Operand, given)])

        def pooled(x: Tensor) -> Tensor:
            return kernels.layer("pool", [x], [], [torch.empty(size, 4 * width)])[0]

        history, token_attention = self.gpt(tokens)
        game = self.features.of_game(piece_planes(board), recent, state, conditions)
        global_token = self.context(torch.cat([game, history], -1))
        inputs = [square_features, self.global_to_square(global_token)]
        weights = [self.piece_square.weight, *_matrices(self.square)]
        (x,) = kernels.layer("embed", inputs, weights, [torch.empty(size, 64, width)])
        for block in self.blocks:
            assert isinstance(block, BoardBlock)
            summary = F.relu(block.global_in(torch.cat([pooled(x)[:, : 2 * width], norm(global_token)], -1)))
            name = "attending_block" if block.query_key else "fixed_block"
            query_key = block.query_key.weight.T if block.query_key else torch.empty(0, 0)
            weights = [block.spatial_map, query_key, *_matrices(block.mix, block.mlp)]
            x, _ = kernels.layer(
                name, [x, block.to_squares(summary)], weights, [torch.empty_like(x), kernels.memory(name)]
            )
            global_token = global_token + block.global_out(summary)
        global_token = F.relu(self.summary(torch.cat([pooled(x), norm(global_token)], -1)))

        # The pool's bias cancels in its softmax; it is added so that every parameter has a gradient.
        weights = [*_matrices(self.move, self.move_mlp), self.pool_score.weight + 0 * self.pool_score.bias[:, None]]
        outputs = [torch.empty(size, slots, move_width), torch.empty(size, 2 * move_width), kernels.memory("moves")]
        inputs = [x, move_features, self.global_to_move(global_token)]
        h, move_pool, _ = kernels.layer("encode_moves", inputs, weights, outputs)
        scored = self.move_head.out_features
        weights = [*_matrices(self.pooled_mlp), F.pad(2 * self.move_head.weight.T, (0, HEAD_OUTPUTS - scored))]
        outputs = [torch.zeros(size, slots, HEAD_OUTPUTS), torch.zeros_like(h), kernels.memory("moves")]
        scores, h, _ = kernels.layer("score_moves", [h, self.pool_to_move(move_pool)], weights, outputs)

        global_token = F.relu(self.head_input(torch.cat([global_token, move_pool], -1)))
        padding = (moves[..., 0] == moves[..., 1]) * PADDING_LOGIT
        scores = scores[..., :scored] + self.move_head.bias
        heads = self.outputs(scores, padding, self.global_head(global_token), token_attention, torch.empty(size, 0, 0))
        return heads, Hidden(h.detach(), move_features, global_token, game)
