"""Giving a network the styles of another, by model stitching. It needs no games: the teacher plays its own, in style.

Only two of the style layers read a network's inner states. Least squares finds the weights with which they give, from
the pupil's states, what they gave from the teacher's. That keeps more of the styles than gradient descent does in five
times as long. B is the games in play, and M the legal moves.
"""

import dataclasses
from dataclasses import dataclass, field
from random import Random

import chess
import torch
from torch import Tensor, nn
from tqdm import tqdm

from chess_gpt.core.conditions import Conditions, TimeControl
from chess_gpt.core.encoding import History, encode, network_inputs
from chess_gpt.network.network import Network
from chess_gpt.style.table import StyleTable
from train.losses import to_device
from train.style.training import styled_logits

GAMES_AT_ONCE, RIDGE = 64, 0.01
STITCHED = ("position", "move")
STRENGTH = 2  # play applies a style about this many times
# For each kind of attribute: its share of the games, and the plies within which it matters most.
KINDS = {"trait": (0.4, 70), "opening": (0.3, 12), "avoid": (0.05, 10), "player": (0.25, 24)}
SECOND_TRAIT_SHARE = 0.3


@dataclass
class _Game:
    style: list[int]
    conditions: Conditions
    plies: int
    board: chess.Board = field(default_factory=chess.Board)
    history: History = field(default_factory=lambda: History.of(chess.Board()))

    def play(self, move: chess.Move) -> bool:
        """Returns whether it goes on."""
        self.history = self.history.after(self.board, move)
        self.board.push(move)
        return self.board.ply() < self.plies and any(self.board.legal_moves)


def _new_game(numbers: dict[str, list[int]], rng: Random) -> _Game:
    (kind,) = rng.choices(list(numbers), [KINDS[kind][0] for kind in numbers])
    first, second = rng.choice(numbers[kind]), rng.choice(numbers["trait"])
    elo, clock = rng.uniform(800, 2400), rng.choice([None, TimeControl(600, 0), TimeControl(300, 3)])
    return _Game(
        style=[first, second if second != first and rng.random() < SECOND_TRAIT_SHARE else 0],
        conditions=Conditions(mover_elo=elo, opponent_elo=elo, site=rng.choice([None, "lichess"]), time_control=clock),
        plies=rng.randint(KINDS[kind][1] // 2, KINDS[kind][1]),
    )


class _Stitch:
    """Watches one layer of the pupil and of the teacher, and sums what least squares needs."""

    def __init__(self, ours: nn.Linear, theirs: nn.Linear) -> None:
        self.ours, self.theirs = ours, theirs
        self.read: dict[nn.Module, Tensor] = {}
        self.hooks = [layer.register_forward_pre_hook(self._watch) for layer in (ours, theirs)]
        self.squares = torch.zeros(ours.in_features, ours.in_features, dtype=torch.float64)
        self.products = torch.zeros(ours.in_features, theirs.in_features, dtype=torch.float64)

    def _watch(self, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        self.read[layer] = inputs[0]

    def add(self, weights: Tensor | float) -> None:
        """Of the latest batch, with a weight for each of its rows."""
        ours, theirs = ((self.read[layer] * weights).flatten(0, -2) for layer in (self.ours, self.theirs))
        self.squares += (ours.T @ ours).cpu()
        self.products += (ours.T @ theirs).cpu()

    def solve(self) -> None:
        ridge = RIDGE * self.squares.diagonal().mean() * torch.eye(len(self.squares))
        translation = torch.linalg.solve(self.squares + ridge, self.products)
        self.ours.weight.copy_(self.theirs.weight @ translation.T.float().to(self.theirs.weight.device))
        for hook in self.hooks:
            hook.remove()


@torch.no_grad()
def stitch(
    base: Network, teacher: Network, table: StyleTable, positions: int, device: torch.device, seed: int
) -> Network:
    """`base` with the teacher's style layers. Its own weights stay as they are."""
    torch.manual_seed(seed)
    pupil = Network(dataclasses.replace(base.config, style_attributes=len(table.attributes)))
    refitted = {f"style.{name}.weight" for name in STITCHED}
    layers = {name: weight for name, weight in teacher.state_dict().items() if name.startswith("style.")}
    pupil.load_state_dict(
        pupil.state_dict() | base.state_dict() | {name: layers[name] for name in layers.keys() - refitted}
    )
    position, move = (
        _Stitch(getattr(pupil.to(device).style, name), getattr(teacher.to(device).style, name)) for name in STITCHED
    )
    rng, numbers = Random(seed), {kind: found for kind in KINDS if (found := list(table.numbers(kind).values()))}
    games = [_new_game(numbers, rng) for _ in range(GAMES_AT_ONCE)]
    for _ in tqdm(range(0, positions, GAMES_AT_ONCE), "Styles", leave=False, disable=None):
        queries = [encode(game.board, game.conditions, game.history) for game in games]
        batch = to_device(dict(network_inputs(queries)), device)
        batch["style"] = torch.tensor([game.style for game in games], device=device)
        (plain, styled), (pupils, _) = styled_logits(teacher, batch), styled_logits(pupil, batch)  # each (B, M)
        position.add(1)
        move.add(pupils.softmax(-1)[..., None] ** 0.25)  # likely moves count for more, and padding for nothing
        drawn = (plain + STRENGTH * (styled - plain)).softmax(-1).multinomial(1)[:, 0].tolist()
        games = [
            game if game.play(query.moves[index]) else _new_game(numbers, rng)
            for game, query, index in zip(games, queries, drawn, strict=True)
        ]
    position.solve()
    move.solve()
    return pupil.cpu()
