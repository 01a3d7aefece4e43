"""Teaching a network the styles of another, by distillation. It needs no games: the teacher plays its own, in style.

The pupil's style layers start as the teacher's, less what those read of the teacher's inner states. At each position
they learn to change the pupil's moves as the teacher's change its own. B is the games in play, M the legal moves.
"""

import dataclasses
from dataclasses import dataclass, field
from random import Random

import chess
import torch
import torch.nn.functional as F
from torch import Tensor
from tqdm import tqdm

from chess_gpt.core.conditions import Conditions, TimeControl
from chess_gpt.core.encoding import History, encode, network_inputs
from chess_gpt.network.network import Network
from chess_gpt.style.table import StyleTable
from train.losses import to_device
from train.style.training import styled_logits

GAMES_AT_ONCE, RATE, WARM_UP_STEPS = 64, 0.002, 20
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


def _pupil(base: Network, teacher: Network) -> Network:
    pupil = Network(dataclasses.replace(base.config, style_attributes=teacher.config.style_attributes))
    assert pupil.style is not None and teacher.style is not None
    layers = teacher.style.state_dict()
    # The first columns of these two read inner states, which mean something else in the pupil.
    for name, width in (("position.weight", "global_width"), ("move.weight", "move_width")):
        layers[name] = F.pad(layers[name][:, getattr(teacher.config, width) :], (getattr(base.config, width), 0))
    pupil.load_state_dict(base.state_dict() | {f"style.{name}": weight for name, weight in layers.items()})
    pupil.requires_grad_(False)
    pupil.style.requires_grad_(True)
    pupil.style.attributes.requires_grad_(False)  # most come up too seldom, and would be left behind by the others
    return pupil


def _step(pupil: Network, teacher: Network, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The loss, and the teacher's logits in play, (B, M)."""
    with torch.no_grad():
        theirs, taught = styled_logits(teacher, batch)
    plain, styled = styled_logits(pupil, batch)
    change = STRENGTH * (taught - theirs)
    return F.cross_entropy(plain + STRENGTH * (styled - plain), (plain + change).softmax(-1)), theirs + change


def distil(
    base: Network, teacher: Network, table: StyleTable, positions: int, device: torch.device, seed: int
) -> Network:
    """`base` with style layers for the teacher's table. Its own weights stay as they are."""
    torch.manual_seed(seed)
    pupil, teacher, rng = _pupil(base, teacher).to(device), teacher.to(device), Random(seed)
    optimiser = torch.optim.Adam([each for each in pupil.parameters() if each.requires_grad], betas=(0.9, 0.99))
    numbers = {kind: found for kind in KINDS if (found := list(table.numbers(kind).values()))}
    games, steps = [_new_game(numbers, rng) for _ in range(GAMES_AT_ONCE)], -(-positions // GAMES_AT_ONCE)
    for step in tqdm(range(steps), "Styles", leave=False, disable=None, unit="step"):
        queries = [encode(game.board, game.conditions, game.history) for game in games]
        batch = to_device(dict(network_inputs(queries)), device)
        batch["style"] = torch.tensor([game.style for game in games], device=device)
        loss, logits = _step(pupil, teacher, batch)
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        drawn = logits.softmax(-1).multinomial(1)[:, 0].tolist()
        games = [
            game if game.play(query.moves[index]) else _new_game(numbers, rng)
            for game, query, index in zip(games, queries, drawn, strict=True)
        ]
    return pupil.cpu()
