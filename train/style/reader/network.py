"""The reader's network: all-MiniLM-L6-v2 with a third of its vocabulary and half of its feed-forward units."""

from collections.abc import Mapping, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from chess_gpt.style.reader import ANY, OTHER, ROLES
from chess_gpt.style.tokens import MARKS, MAX_TOKENS
from chess_gpt.style.traits import TRAIT_KEYS

WISHES = (*TRAIT_KEYS, OTHER, ANY)
WIDTH, HEADS, LAYERS, UNITS, KEPT_UNITS = 384, 12, 6, 1536, 768
FROZEN = 2  # layers at the bottom that are not trained
DROPOUT = 0.1
_IN_BERT = {
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, UNITS), nn.Linear(UNITS, WIDTH)
        self.attention_norm, self.norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)
        self.dropout = nn.Dropout(DROPOUT)

    def attend(self, x: Tensor, seen: Tensor | None) -> Tensor:  # (B, T, C), (B, 1, 1, T)
        q, k, v = self.qkv(x).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)  # (B, H, T, C / H) each
        attended: Tensor = self.mix(F.scaled_dot_product_attention(q, k, v, seen).transpose(1, 2).flatten(2))
        normed: Tensor = self.attention_norm(x + self.dropout(attended))
        return normed

    def forward(self, x: Tensor, seen: Tensor | None) -> Tensor:
        x = self.attend(x, seen)
        normed: Tensor = self.norm(x + self.dropout(self.down(F.gelu(self.up(x)))))
        return normed

    @torch.no_grad()
    def prune(self, x: Tensor) -> None:  # (N, C): what the feed-forward units are given
        """Keep the units that matter most, and fit them by least squares to do the work of all."""
        units = F.gelu(self.up(x))
        kept = (units.std(dim=0) * self.down.weight.norm(dim=0)).topk(KEPT_UNITS).indices
        inputs, lost = F.pad(units[:, kept], (0, 1), value=1), units.index_fill(1, kept, 0) @ self.down.weight.T
        gram = inputs.T @ inputs
        change = torch.linalg.solve(gram + 0.01 * gram.diagonal().mean() * torch.eye(len(gram)), inputs.T @ lost)
        self.up.weight, self.up.bias = nn.Parameter(self.up.weight[kept]), nn.Parameter(self.up.bias[kept])
        self.down.weight = nn.Parameter(self.down.weight[:, kept] + change[:-1].T)
        self.down.bias.add_(change[-1])


class ReaderNetwork(nn.Module):
    def __init__(self, bert: Mapping[str, Tensor], token_ids: Sequence[int]) -> None:
        """`bert` is the pretrained encoder's weights, and `token_ids` are those of its tokens to keep."""
        super().__init__()
        words = bert["embeddings.word_embeddings.weight"][list(token_ids)]
        mean = words.mean(dim=0)  # kept apart, so that the words' few bits all go on their differences
        self.shared = nn.Buffer(mean + bert["embeddings.token_type_embeddings.weight"][0])
        self.words = nn.Embedding.from_pretrained(words - mean)
        self.places = nn.Embedding.from_pretrained(bert["embeddings.position_embeddings.weight"][:MAX_TOKENS].clone())
        self.marks = nn.Embedding.from_pretrained(F.pad(0.2 * torch.randn(MARKS - 1, WIDTH), (0, 0, 1, 0)), False)
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, len(WISHES) + len(ROLES))
        nn.init.constant_(self.head.bias, -3)
        self.norm.load_state_dict({part: bert[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")})
        for index, layer in enumerate(self.layers):
            weights = {}
            for part in ("weight", "bias"):
                qkv = [
                    bert[f"encoder.layer.{index}.attention.self.{name}.{part}"] for name in ("query", "key", "value")
                ]
                weights[f"qkv.{part}"] = torch.cat(qkv)
                weights |= {
                    f"{ours}.{part}": bert[f"encoder.layer.{index}.{its}.{part}"] for ours, its in _IN_BERT.items()
                }
            layer.load_state_dict(weights)

    def embed(self, tokens: Tensor) -> Tensor:  # (B, T)
        embedded: Tensor = self.norm(self.words(tokens) + self.shared + self.places.weight[: tokens.shape[1]])
        return embedded

    def forward(self, tokens: Tensor, marks: Tensor, seen: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each token's logits of WISHES and of ROLES. `seen` (B, T) is false where a batch is padded."""
        x = self.embed(tokens)
        for index, layer in enumerate(self.layers):
            if index == FROZEN:
                x = (F.dropout(x, DROPOUT) if self.training else x) + self.marks(marks)
            x = layer(x, None if seen is None else seen[:, None, None])
        logits = self.head(x)
        return logits[..., : len(WISHES)], logits[..., len(WISHES) :]

    @torch.no_grad()
    def prune(self, tokens: Tensor) -> None:
        self.eval()
        x, seen = self.embed(tokens), tokens > 0
        for layer in self.layers:
            assert isinstance(layer, Layer)
            layer.prune(layer.attend(x, seen[:, None, None])[seen])
            x = layer(x, seen[:, None, None])
        for frozen in (self.norm, self.layers[:FROZEN]):
            frozen.requires_grad_(False)
        self.train().layers[:FROZEN].eval()
