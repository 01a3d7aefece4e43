"""The style layers, which sit on top of the frozen move layer. B is the batch, M the legal moves and S the attributes.

Each layer attends from the position to the attributes that the text was read as, and adds what it finds to every move
through a gate that starts shut. The result is a change to the moves' logits alone, so no description can leak into the
value heads, and play can apply the change several times over at no further cost.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.features import GAME_FEATURES, MOVE_FEATURES, piece_planes
from chess_gpt.network.layers import layer_norm

WIDTH, ATTRIBUTE_WIDTH, HEADS, DEPTH = 96, 80, 4, 2
BOARD_WIDTH, STEP_WIDTH = 64, 32


class Hidden(NamedTuple):
    """What the style layers take from inside the network."""

    move_states: Tensor  # (B, M, move_width)
    move_features: Tensor  # (B, M, MOVE_FEATURES)
    global_token: Tensor  # (B, global_width)
    game_features: Tensor  # (B, GAME_FEATURES)


class AttributeAttention(nn.Module):
    """Weights are sigmoids, not a softmax, so that an attribute counts for as much in company as alone."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, ATTRIBUTE_WIDTH)
        self.key = nn.Linear(ATTRIBUTE_WIDTH, ATTRIBUTE_WIDTH, bias=False)
        self.gate = nn.Parameter(torch.zeros(1))

    def forward(self, position: Tensor, attributes: Tensor) -> Tensor:
        """(B, WIDTH), (B, S, ATTRIBUTE_WIDTH) -> (B, ATTRIBUTE_WIDTH)"""
        scores = (self.query(position)[:, None] * self.key(attributes)).unflatten(-1, (HEADS, -1)).sum(-1, keepdim=True)
        found: Tensor = (2 * scores.sigmoid() * attributes.unflatten(-1, (HEADS, -1))).sum(1).flatten(1)
        return found


class StyleBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention, self.steer = AttributeAttention(), nn.Linear(ATTRIBUTE_WIDTH, 2 * WIDTH, bias=False)
        self.up, self.down = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH, bias=False)

    def forward(self, h: Tensor, position: Tensor, attributes: Tensor) -> Tensor:  # (B, M, WIDTH)
        shift, scale = self.steer(self.attention(position, attributes))[:, None].chunk(2, -1)
        change: Tensor = self.down(F.relu(self.up(layer_norm(h)) + shift) * ((1 + scale) * self.attention.gate.tanh()))
        return h + change


class StyleLayers(nn.Module):
    def __init__(self, config: NetworkConfig, attributes: int) -> None:
        super().__init__()
        self.attributes = nn.Embedding(attributes + 1, ATTRIBUTE_WIDTH)  # 0 is no attribute
        nn.init.normal_(self.attributes.weight, std=0.2)
        # A repertoire is a matter of exact positions and moves, which the layers below have partly forgotten.
        self.board = nn.Parameter(torch.randn(12 * 64, BOARD_WIDTH) * 0.1)
        self.sources, self.targets = (nn.Parameter(torch.randn(6 * 64, STEP_WIDTH) * 0.5) for _ in range(2))
        self.position = nn.Linear(config.global_width + GAME_FEATURES + BOARD_WIDTH, WIDTH)
        self.position_to_move = nn.Linear(WIDTH, WIDTH)
        self.move = nn.Linear(config.move_width + MOVE_FEATURES + 2 * STEP_WIDTH + 2, WIDTH, bias=False)
        self.blocks = nn.ModuleList(StyleBlock() for _ in range(DEPTH))
        self.attention, self.out = AttributeAttention(), nn.Linear(WIDTH, ATTRIBUTE_WIDTH, bias=False)

    def change(
        self, board: Tensor, moves: Tensor, policy: Tensor, after: Tensor, hidden: Hidden, style: Tensor
    ) -> Tensor:
        """(B, M): what the attributes in `style`, (B, S), add to each move's logit."""
        attributes = self.attributes(style) * (style > 0)[..., None]
        placed = piece_planes(board).flatten(1) @ self.board
        position = F.relu(self.position(torch.cat([layer_norm(hidden.global_token), hidden.game_features, placed], -1)))

        piece = (board.gather(1, moves[..., 0].long()) - 1).clamp(0, 5) * 64
        steps = [F.embedding(piece + moves[..., 0], self.sources), F.embedding(piece + moves[..., 1], self.targets)]
        likely = policy.clamp(min=-16.0).exp().sum(-1)  # (B, M)
        edge = after - (likely * after).sum(-1, keepdim=True)
        judged = torch.stack([likely.log() / 4 + 1, 4 * edge], -1)
        h = self.move(torch.cat([layer_norm(hidden.move_states), hidden.move_features, *steps, judged], -1))
        h = h + self.position_to_move(position)[:, None]
        for block in self.blocks:
            h = block(h, position, attributes)
        asked = self.attention(position, attributes) * self.attention.gate.tanh()
        traits = self.out(F.relu(h))
        change: Tensor = (traits.float() * asked.float()[:, None]).sum(-1)
        return change

    def forward(
        self,
        board: Tensor,
        moves: Tensor,
        policy: Tensor,
        after: Tensor,
        hidden: Hidden,
        style: Tensor,
        strength: Tensor,
    ) -> Tensor:
        """`policy`, (B, M, 4), with the change applied `strength` times. A row with no attributes is left as it is."""
        styled = policy + (self.change(board, moves, policy, after, hidden, style) * strength[:, None])[..., None]
        styled = styled.flatten(1).log_softmax(-1).view_as(policy)
        return torch.where(style[:, :1, None] > 0, styled, policy)
