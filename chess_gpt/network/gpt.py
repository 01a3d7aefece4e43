"""The causal GPT over a game's tokens: alone with a next-token head, or as the history of the board network."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from chess_gpt.core.encoding import TOKEN_WINDOW
from chess_gpt.core.vocab import START_ID, UCI_VOCAB
from chess_gpt.network.config import NetworkConfig
from chess_gpt.network.layers import MLP, CentredLinear, centred, rms_norm, zero_linear


class GptBlock(nn.Module):
    def __init__(self, width: int, heads: int, expansion: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key_value = nn.Linear(width, width, bias=False), nn.Linear(width, 2 * width, bias=False)
        self.out, self.mlp = zero_linear(width, width), MLP(width, expansion * width)

    def _split(self, x: Tensor, parts: int = 1) -> Tensor:  # (B, T, parts * C) -> (B, parts * H, T, C / H)
        return torch.unflatten(x, -1, (parts * self.heads, -1)).transpose(1, 2)

    def _finish(self, x: Tensor, attended: Tensor) -> Tensor:
        x = x + self.out(attended)
        out: Tensor = x + self.mlp(x)
        return out

    def forward(self, x: Tensor) -> Tensor:  # (B, T, C)
        h = rms_norm(x)
        key, value = self._split(self.key_value(h), 2).chunk(2, 1)
        attended = F.scaled_dot_product_attention(self._split(self.query(h)), key, value, is_causal=True)
        return self._finish(x, attended.transpose(1, 2).flatten(2))

    def last(self, x: Tensor) -> tuple[Tensor, Tensor]:  # (B, T, C) -> (B, C), (B, T)
        """`forward` for the last token alone, and where it looks."""
        h = rms_norm(x)
        key, value = self._split(self.key_value(h), 2).chunk(2, 1)
        attention = (self._split(self.query(h[:, -1:])) @ key.mT * key.shape[-1] ** -0.5).softmax(-1)  # (B, H, 1, T)
        return self._finish(x[:, -1], (attention @ value).flatten(1)), attention.mean((1, 2))


class Gpt(nn.Module):
    def __init__(self, config: NetworkConfig, vocab_size: int, window: int, expansion: int) -> None:
        super().__init__()
        self.token = nn.Embedding(vocab_size, config.token_width)
        nn.init.normal_(self.token.weight, std=0.3)
        self.widen = CentredLinear(config.token_width, config.gpt_width, bias=False)
        self.position = nn.Parameter(torch.randn(window, config.gpt_width) * 0.2)
        self.blocks = nn.ModuleList(
            GptBlock(config.gpt_width, config.gpt_heads, expansion) for _ in range(config.gpt_depth)
        )

    def embed(self, tokens: Tensor) -> Tensor:  # (B, T) -> (B, T, C)
        x: Tensor = self.widen(self.token(tokens)) + centred(self.position)[: tokens.shape[1]]
        return x


class HistoryGpt(Gpt):
    """Sums up the latest tokens for the board network."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config, START_ID + 1, TOKEN_WINDOW, expansion=2)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:  # (B, T) -> (B, C), attention (B, T)
        x = self.embed(tokens)
        *lower, top = self.blocks
        for block in lower:
            x = block(x)
        assert isinstance(top, GptBlock)
        last, attention = top.last(x)
        return rms_norm(last), attention


class PlainGpt(Gpt):
    """Predicts the next token from the tokens alone."""

    def __init__(self, config: NetworkConfig) -> None:
        vocab_size = len(UCI_VOCAB) if config.kind == "uci" else START_ID + 1
        super().__init__(config, vocab_size, config.window, expansion=4)
        self.config, self.head = config, nn.Linear(config.gpt_width, vocab_size)

    def forward(self, tokens: Tensor, last: Tensor | None = None) -> Tensor:
        """Logits (B, T, V) after every token; or (B, V) after the token that `last` (B,) names in each row."""
        x = self.embed(tokens)
        for block in self.blocks:
            x = block(x)
        if last is not None:
            x = (x * (torch.arange(x.shape[1], device=x.device) == last[:, None])[..., None]).sum(1)
        logits: Tensor = self.head(rms_norm(x))
        return logits
