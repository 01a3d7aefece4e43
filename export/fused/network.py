"""The layers of `chess_gpt/network/network.py` and `gpt.py`, under the same names and with the same letters."""

import numpy as np
import onnx
from onnx import TensorProto

from chess_gpt.core.encoding import CONDITION_FIELDS, RECENT_PLIES, STATE_FIELDS, TOKEN_WINDOW
from chess_gpt.core.prediction import THINK_EDGES_S
from chess_gpt.core.vocab import QUALITIES
from chess_gpt.network.config import HEAD_WIDTH
from chess_gpt.network.features import GAME_FEATURES, MOVE_FEATURES
from chess_gpt.network.network import PADDING_LOGIT, Network
from export.fused.builder import Graph, Shape, Value
from export.fused.features import Moves, Squares, of_game, of_moves, of_squares

NORM_EPSILON = 1e-5  # torch's
# The layers that add to a residual stream. A stream is read only through a norm, so their outputs may be centred.
RESIDUAL = {
    *("widen", "position", "out", "down"),
    *("piece_square", "square", "global_to_square", "mix", "to_squares"),
    *("move", "global_to_move", "pool_to_move"),
}
THINK_BINS = len(THINK_EDGES_S) - 1


def _norm(x: Value, width: int) -> Value:
    """Layer norm of a centred vector. The runtime makes one operator of this, four times as fast as layer norm."""
    spread = (x.op("Pow", 2.0).op("ReduceMean", [-1]) + NORM_EPSILON).op("Sqrt")
    return x.op("Div", spread) * np.ones(width)


def _by_head(x: Value, heads: int) -> Value:  # (B, T, C) -> (B, H, T, C / H)
    return x.view(0, 0, heads, -1).permute(0, 2, 1, 3)


def _join_heads(x: Value) -> Value:  # (B, H, T, C / H) -> (B, T, C)
    return x.permute(0, 2, 1, 3).view(0, 0, -1)


class _Layers:
    def __init__(self, network: Network, graph: Graph) -> None:
        self.config, self.graph = network.config, graph
        self.unused = {name: value.numpy() for name, value in network.state_dict().items()}

    def weight(self, name: str, *, transposed: bool = False) -> Value:
        values = self.unused.pop(name)
        weight = self.graph.constant(values.T if transposed else values)
        return weight - weight.op("ReduceMean", [-1]) if RESIDUAL.intersection(name.split(".")[-2:]) else weight

    def matrix(self, layer: str) -> Value:  # (inputs, outputs)
        return self.weight(f"{layer}.weight", transposed=True)

    def dense(self, x: Value, layer: str, onto: Value | None = None) -> Value:  # (B, ?)
        """One Gemm, which adds either the layer's bias or `onto`."""
        if onto is None and f"{layer}.bias" in self.unused:
            onto = self.weight(f"{layer}.bias")
        return x.op("Gemm", self.matrix(layer), *([onto] if onto else []))

    def mlp(self, normed: Value, layer: str) -> Value:
        # In WebAssembly Relu branches on each element, and takes ten times as long as Max.
        h = (normed @ self.matrix(f"{layer}.up")).op("Max", 0.0)
        return h * h @ self.matrix(f"{layer}.down")

    def gpt_block(self, x: Value, block: str) -> Value:  # (B, T, C)
        heads, width = self.config.gpt_heads, self.config.gpt_width
        h = _norm(x, width)
        key, value = _by_head(h @ self.matrix(f"{block}.key_value"), 2 * heads).split(1, heads, heads)
        scores = _by_head(h @ self.matrix(f"{block}.query"), heads) @ key.permute(0, 1, 3, 2) * (width / heads) ** -0.5
        weights = (scores + np.triu(np.full((TOKEN_WINDOW, TOKEN_WINDOW), -np.inf), 1)).op("Softmax")
        x = x + _join_heads(weights @ value) @ self.matrix(f"{block}.out")
        return x + self.mlp(_norm(x, width), f"{block}.mlp")

    def gpt(self, tokens: Value) -> tuple[Value, Value]:  # (B, T) -> (B, C), attention (B, T)
        heads, width = self.config.gpt_heads, self.config.gpt_width
        x = tokens.look_up(self.weight("gpt.token.weight")) @ self.matrix("gpt.widen") + self.weight("gpt.position")
        *lower, top = (f"gpt.blocks.{layer}" for layer in range(self.config.gpt_depth))
        for block in lower:
            x = self.gpt_block(x, block)
        h, in_head = _norm(x, width), np.eye(heads).repeat(width // heads, 1)  # (H, C)
        key, value = (h @ half for half in self.matrix(f"{top}.key_value").split(1, width, width))
        query = h.take([-1], 1) @ self.matrix(f"{top}.query")
        attention = (query * key @ (in_head.T * (width / heads) ** -0.5)).op("Softmax", axis=1)  # (B, T, H)
        attended = ((attention @ in_head) * value).op("ReduceSum", [1], keepdims=0)
        last = self.dense(attended, f"{top}.out", onto=x.take(-1, 1))
        last = last + self.mlp(_norm(last, width), f"{top}.mlp")
        return _norm(last, width), attention.op("ReduceMean", [2], keepdims=0)

    def summarise(self, pooled: Value, global_token: Value, layer: str) -> Value:
        normed = global_token.op("LayerNormalization", np.ones(self.config.global_width))
        return self.dense(pooled.view(0, -1).join(normed), layer).op("Relu")

    def block(self, layer: int, x: Value, global_token: Value, squares: Squares) -> tuple[Value, Value, Value]:
        block, heads, width = f"blocks.{layer}", self.config.heads, self.config.width
        h, weights = _norm(x, width), self.weight(f"{block}.spatial_map").view(1, heads, 64, 64)
        # With a plane for each channel, heads and halves are cut and joined without copying row by row.
        planes = h.permute(0, 2, 1)
        if self.config.attends(layer):
            halves = self.weight(f"{block}.query_key.weight").split(0, *[heads * HEAD_WIDTH] * 2)
            query, key = ((half @ planes).view(0, heads, -1, 64) for half in halves)
            weights = (query.permute(0, 1, 3, 2) @ key * HEAD_WIDTH**-0.5 + weights * 4.0).op("Softmax")
        along_attacks = planes.view(0, 2, -1, 64) @ squares.both_ways
        spatial = planes.view(0, heads, -1, 64) @ weights.permute(0, 1, 3, 2)
        messages = along_attacks.view(0, -1, 64).join(spatial.view(0, -1, 64), axis=1).permute(0, 2, 1)
        mix = self.matrix(f"{block}.mix") * np.repeat([[1 / 4], [1.0]], width, 0)
        summary = self.summarise(squares.sides @ h, global_token, f"{block}.global_in")
        x = x + messages @ mix + self.dense(summary, f"{block}.to_squares").view(0, 1, -1)
        x = x + self.mlp(_norm(x, width), f"{block}.mlp")
        return x, self.dense(summary, f"{block}.global_out", onto=global_token), weights

    def trunk(self, squares: Squares, game: Value, history: Value) -> tuple[Value, Value, Value]:
        """The squares (B, 64, C), the global token (B, W) and the top layer's attention (B, 64, 64)."""
        global_token = self.dense(self.dense(game.join(history), "context.0").op("Relu"), "context.2")
        square = self.matrix("square").take(range(len(squares.scales)), 0) * np.array(squares.scales)[:, None]
        x = squares.placed.look_up(self.weight("piece_square.weight")) + squares.features.permute(0, 2, 1) @ square
        x = x + self.dense(global_token, "global_to_square").view(0, 1, -1)
        for layer in range(self.config.depth):
            x, global_token, attention = self.block(layer, x, global_token, squares)
        x, heads = _norm(x, self.config.width), self.config.heads
        global_token = self.summarise(squares.sides.join(squares.kings, axis=1) @ x, global_token, "summary")
        return x, global_token, (np.full((1, heads), 1 / heads) @ attention.view(0, heads, -1)).view(0, 64, 64)

    def heads(self, x: Value, global_token: Value, moves: Moves) -> dict[str, tuple[Value, Shape]]:
        width, move_width = self.config.width, self.config.move_width
        by_move = moves.step.op("Shape").join([-1])
        start, end, features = x.rows(moves.source), x.rows(moves.target), moves.features.op("Reshape", by_move)
        move = self.matrix("move") * np.repeat([[1.0], [1 / 4], [1.0]], [3 * width, width, MOVE_FEATURES], 0)
        h = start.join(end, start * end, moves.seen @ x, features) @ move
        h = h + self.dense(global_token, "global_to_move").view(0, 1, -1)
        h = h + self.mlp(_norm(h, move_width), "move_mlp")
        normed, padding = _norm(h, move_width), np.eye(127, 1) * PADDING_LOGIT  # by step
        scores = normed @ self.matrix("pool_score") + moves.step.look_up(self.weight("pool_score.bias") + padding)
        move_pool = (scores.op("Softmax", axis=1).permute(0, 2, 1) @ normed).view(0, -1)
        h = h + self.dense(move_pool, "pool_to_move").view(0, 1, -1)
        h = h + self.mlp(_norm(h, move_width), "pooled_mlp")
        global_token = self.dense(global_token.join(move_pool), "head_input").op("Relu")

        scales = [1.0, 1 / 2] + [1.0] * len(QUALITIES)
        bias = moves.step.look_up(self.weight("move_head.bias") * scales + padding * np.eye(1, len(scales)))
        move_scores = _norm(h, move_width) @ (self.matrix("move_head") * 2.0 * scales) + bias
        logits, after, quality = move_scores.split(2, 1, 1, len(QUALITIES))
        wdl, chances, think = self.dense(global_token, "global_head").split(1, 3, 1, THINK_BINS)
        policy = logits.op("LogSoftmax", axis=1) + quality.op("LogSoftmax")
        return {
            "policy": (policy, ["batch", "legal", len(QUALITIES)]),
            "after": ((after.view(0, -1) + chances).op("Tanh"), ["batch", "legal"]),
            "wdl": (wdl.op("LogSoftmax"), ["batch", 3]),
            "chances": (chances.view(-1).op("Tanh"), ["batch"]),
            "think": (think.op("LogSoftmax"), ["batch", THINK_BINS]),
            "move_states": (h, ["batch", "legal", move_width]),
            "move_features": (features, ["batch", "legal", MOVE_FEATURES]),
            "global_token": (global_token, ["batch", self.config.global_width]),
        }


def fused_graph(network: Network, output_names: list[str]) -> onnx.GraphProto:
    """`Network.unstyled`, giving those of its outputs and of `Hidden` that are named.

    `move_states` come less their mean, which the style layers take off anyway.
    Raises KeyError if the network lacks a weight of the standard one, or has any other.
    """
    graph, config = Graph(), network.config
    board = graph.input("board", TensorProto.INT32, ["batch", 64]).to_long()
    recent = graph.input("recent", TensorProto.INT32, ["batch", RECENT_PLIES, 3]).view(0, -1)
    tokens = graph.input("tokens", TensorProto.INT32, ["batch", TOKEN_WINDOW])
    state = graph.input("state", TensorProto.INT32, ["batch", len(STATE_FIELDS)])
    conditions = graph.input("conditions", TensorProto.FLOAT, ["batch", len(CONDITION_FIELDS)])
    moves = graph.input("moves", TensorProto.INT32, ["batch", "legal", 3])

    layers, squares = _Layers(network, graph), of_squares(board, recent, config.attack_features)
    game = of_game(squares.pieces, recent, state, conditions)
    history, token_attention = layers.gpt(tokens)
    x, global_token, square_attention = layers.trunk(squares, game, history)
    outputs = layers.heads(x, global_token, of_moves(board, moves, squares, config.attack_features))
    outputs |= {
        "token_attention": (token_attention, ["batch", TOKEN_WINDOW]),
        "square_attention": (square_attention, ["batch", 64, 64]),
        "game_features": (game, ["batch", GAME_FEATURES]),
    }
    if unknown := [name for name in layers.unused if not name.startswith("style.")]:
        raise KeyError(unknown[0])
    return graph.finish({name: outputs[name] for name in output_names})
