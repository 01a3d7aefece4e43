"""The board network. B is the batch, M the legal moves, C a square's channels and W the global token's.

- A small causal GPT sums up the latest tokens; with the conditions it starts a global token for the position.
- Each of the 64 squares has a vector. In every layer squares exchange messages along attacks, through attention
  or a learned spatial map, and with the global token.
- Each legal move is scored from its source, its target, what it would attack, and an attention pool over all the moves.
  So the softmax runs over legal moves only, and a move costs one forward pass.
- The policy is P(move) * P(quality | move), so a move of unknown quality trains the first factor alone.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from chess_gpt.core.prediction import THINK_EDGES_S
from chess_gpt.core.vocab import QUALITIES
from chess_gpt.network.config import HEAD_WIDTH, NetworkConfig
from chess_gpt.network.features import (
    GAME_FEATURES,
    MOVE_FEATURES,
    SQUARE_FEATURES,
    FeatureExtractor,
    Features,
    piece_squares,
)
from chess_gpt.network.gpt import HistoryGpt, PlainGpt
from chess_gpt.network.layers import MLP, CentredLinear, centred, layer_norm, rms_norm, zero_linear
from chess_gpt.network.style import Hidden, StyleLayers

PADDING_LOGIT = -1e4


class Outputs(NamedTuple):
    """`prediction.OUTPUT_NAMES`, then what only training needs."""

    policy: Tensor  # (B, M, 4), log-probabilities
    after: Tensor  # (B, M)
    wdl: Tensor  # (B, 3), log-probabilities
    chances: Tensor  # (B,)
    think: Tensor  # (B, bins), log-probabilities
    token_attention: Tensor  # (B, T)
    square_attention: Tensor  # (B, 64, 64)
    move_logits: Tensor  # (B, M)


class BoardBlock(nn.Module):
    def __init__(self, config: NetworkConfig, attends: bool) -> None:
        super().__init__()
        width, global_width, self.heads = config.width, config.global_width, config.heads
        self.spatial_map = nn.Parameter(torch.randn(self.heads, 64, 64) * 0.05)  # with attention, its bias
        self.query_key = nn.Linear(width, 2 * self.heads * HEAD_WIDTH, bias=False) if attends else None
        self.mix = zero_linear(2 * width, width)
        self.global_in = nn.Linear(2 * width + global_width, global_width)
        self.global_out = zero_linear(global_width, global_width, nn.Linear)
        self.to_squares = zero_linear(global_width, width)
        self.mlp = MLP(width, config.expansion * width)

    def forward(self, x: Tensor, global_token: Tensor, features: Features) -> tuple[Tensor, Tensor, Tensor]:
        """The new squares (B, 64, C) and global token (B, W), and the weights by which the squares were mixed."""
        h = rms_norm(x).to(features.attack.dtype)
        # With a plane for each channel, heads and halves are cut and joined without copying row by row.
        planes, weights = h.mT.contiguous(), self.spatial_map[None]  # (B, C, 64), (B or 1, H, 64, 64)
        if self.query_key:
            query, key = self.query_key(h).unflatten(-1, (2 * self.heads, -1)).transpose(1, 2).chunk(2, 1)
            weights = (query @ key.mT * HEAD_WIDTH**-0.5 + 4 * weights).softmax(-1)
        along_attacks = planes.unflatten(1, (2, -1)) @ features.attack
        spatial = planes.unflatten(1, (self.heads, -1)) @ weights.mT
        messages = torch.cat([along_attacks.flatten(1, 2), spatial.flatten(1, 2)], 1).mT
        summary = F.relu(self.global_in(torch.cat([(features.sides @ h).flatten(1), layer_norm(global_token)], -1)))
        x = x + self.mix(messages) + self.to_squares(summary)[:, None]
        return x + self.mlp(x), global_token + self.global_out(summary), weights


class Network(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        width, global_width, move_width = config.width, config.global_width, config.move_width
        self.config, self.features, self.gpt = config, FeatureExtractor(config.attack_features), HistoryGpt(config)
        self.context = nn.Sequential(
            nn.Linear(GAME_FEATURES + config.gpt_width, global_width), nn.ReLU(), nn.Linear(global_width, global_width)
        )
        self.square = CentredLinear(SQUARE_FEATURES, width, bias=False)
        self.global_to_square = zero_linear(global_width, width)
        self.piece_square = nn.Embedding(13 * 64, width)
        nn.init.normal_(self.piece_square.weight, std=0.2)
        self.blocks = nn.ModuleList(BoardBlock(config, config.attends(layer)) for layer in range(config.depth))
        self.summary = nn.Linear(4 * width + global_width, global_width)

        self.move = CentredLinear(4 * width + MOVE_FEATURES, move_width, bias=False)
        self.global_to_move = CentredLinear(global_width, move_width)
        self.move_mlp, self.pooled_mlp = MLP(move_width, move_width), MLP(move_width, move_width)
        self.pool_score, self.pool_to_move = nn.Linear(move_width, 2), zero_linear(2 * move_width, move_width)
        self.move_head = nn.Linear(move_width, 2 + len(QUALITIES))
        self.head_input = nn.Linear(global_width + 2 * move_width, global_width)
        self.global_head = nn.Linear(global_width, 3 + 1 + len(THINK_EDGES_S) - 1)
        self.style = StyleLayers(config, config.style_attributes) if config.style_attributes else None

    def forward(
        self,
        board: Tensor,
        recent: Tensor,
        tokens: Tensor,
        state: Tensor,
        conditions: Tensor,
        moves: Tensor,
        style: Tensor | None = None,
        style_strength: Tensor | None = None,
    ) -> Outputs:
        """The inputs are those of `encoding`, then STYLE_INPUT_NAMES, which change only the policy."""
        outputs, hidden = self.unstyled(board, recent, tokens, state, conditions, moves)
        if self.style is None or style is None:
            return outputs
        policy = self.style(board, moves, outputs.policy, outputs.after, hidden, style, style_strength)
        return outputs._replace(policy=policy)

    def unstyled(
        self, board: Tensor, recent: Tensor, tokens: Tensor, state: Tensor, conditions: Tensor, moves: Tensor
    ) -> tuple[Outputs, Hidden]:
        history, token_attention = self.gpt(tokens)
        features: Features = self.features(board, recent, state, conditions, moves)
        global_token = self.context(torch.cat([features.game, history], -1))  # (B, W)
        # Under autocast, convert once what every layer would convert again.
        dtype = global_token.dtype
        features = Features(*(feature.to(dtype) for feature in features))

        x = F.embedding(piece_squares(board), centred(self.piece_square.weight)) + self.square(features.squares)
        x = (x + self.global_to_square(global_token)[:, None]).to(dtype)
        global_token = global_token.float()
        for block in self.blocks:
            x, global_token, square_attention = block(x, global_token, features)
        x = rms_norm(x).to(dtype)
        pooled = torch.cat([features.sides, features.kings], 1) @ x
        global_token = F.relu(self.summary(torch.cat([pooled.flatten(1), layer_norm(global_token)], -1)))

        start, end = features.source @ x, features.target @ x  # (B, M, C)
        h = self.move(torch.cat([start, end, start * end, features.seen @ x / 4, features.moves], -1))
        h = h + self.global_to_move(global_token)[:, None]
        h = h + self.move_mlp(h)
        padding = (moves[..., 0] == moves[..., 1]) * PADDING_LOGIT  # (B, M)
        normed = rms_norm(h)
        move_pool = ((self.pool_score(normed).mT + padding[:, None]).softmax(-1) @ normed).flatten(1)
        h = h + self.pool_to_move(move_pool)[:, None]
        h = h + self.pooled_mlp(h)
        global_token = F.relu(self.head_input(torch.cat([global_token, move_pool], -1)))

        # In bfloat16 the heads' many small gradients are lost, and over an hour the logits drift upward.
        with torch.autocast(board.device.type, enabled=False):
            logits, after, quality = self.move_head(rms_norm(h.float()) * 2).split([1, 1, len(QUALITIES)], -1)
            wdl, chances, think = self.global_head(global_token.float()).split([3, 1, len(THINK_EDGES_S) - 1], -1)
        logits = logits.flatten(1) + padding
        outputs = Outputs(
            policy=logits.log_softmax(-1)[..., None] + quality.log_softmax(-1),
            after=(after.flatten(1) / 2 + chances).tanh(),
            wdl=wdl.log_softmax(-1),
            chances=chances.flatten().tanh(),
            think=think.log_softmax(-1),
            token_attention=token_attention,
            square_attention=square_attention.mean(1),
            move_logits=logits,
        )
        return outputs, Hidden(h, features.moves, global_token, features.game)


AnyNetwork = Network | PlainGpt


def build_network(config: NetworkConfig) -> AnyNetwork:
    return Network(config) if config.kind == "board" else PlainGpt(config)
