"""The replay buffer: the latest generations' positions, a file for each, and batches drawn from them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from chess_gpt.core.conditions import PUZZLE_ELO, UNKNOWN, column_indices
from chess_gpt.core.encoding import network_inputs
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import remove_file, write_atomically
from train.runs import REPLAY
from train.selfplay.games import Game

Arrays = dict[str, NDArray[Any]]

WINDOW = 4  # generations
# These hold a row for each legal move, and `count` says how many a position has. `policy` is the shares of the visits.
_BY_MOVE = ("moves", "policy", "after")
_RATINGS = column_indices("mover_elo", "opponent_elo")


def games_path(folder: Path, generation: int) -> Path:
    return folder / REPLAY / f"{generation}.safetensors"


def _joined(parts: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def arrays_of(game: Game) -> Arrays:
    examples = game.examples
    inputs: Arrays = dict(network_inputs([example.query for example in examples]))
    count = np.array([len(example.visits) for example in examples], np.int32)
    mover_score = np.where(inputs["state"][:, 0], 1 - game.white_score, game.white_score)
    return inputs | {
        "board": inputs["board"].astype(np.int8),
        "moves": inputs["moves"][np.arange(count.max()) < count[:, None]].astype(np.int8),
        "count": count,
        "policy": np.concatenate([example.visits for example in examples]),
        "after": np.concatenate([example.after for example in examples]),
        "value": np.array([example.value for example in examples], np.float32),
        "outcome": (2 - 2 * mover_score).astype(np.int64),  # the index in win, draw, loss
    }


def save_games(folder: Path, generation: int, games: Sequence[Arrays]) -> None:
    """Also deletes the generation that has left the window."""
    write_atomically(games_path(folder, generation), safetensors.numpy.save(_joined(games)))
    remove_file(games_path(folder, generation - WINDOW))


def _load(path: Path) -> Arrays:
    try:
        return safetensors.numpy.load(path.read_bytes())
    except safetensors.SafetensorError as error:
        raise UserError(f"{path} is damaged ({error}). Delete it, and run again with --resume.") from error


class Replay:
    def __init__(self, folder: Path, generation: int) -> None:
        paths = [games_path(folder, number) for number in range(generation - WINDOW + 1, generation + 1)]
        parts = [_load(path) for path in paths if path.is_file()]
        self.newest = len(parts[-1]["count"])  # positions
        self._arrays = _joined(parts)
        self._starts = np.cumsum(self._arrays["count"]) - self._arrays["count"]

    def shuffled(self, draws: float, rng: np.random.Generator) -> NDArray[np.int64]:
        """`draws` rows for each new position: every one of those once, and the rest from the whole window."""
        total = len(self._starts)
        again = rng.integers(total, size=round((draws - 1) * self.newest))
        return rng.permutation(np.concatenate([np.arange(total - self.newest, total), again]))

    def batch(self, rows: NDArray[np.int64]) -> Arrays:
        batch = {name: values[rows] for name, values in self._arrays.items() if name not in _BY_MOVE}
        slots = np.arange(batch["count"].max())
        legal = slots < batch["count"][:, None]  # (B, M)
        for name in _BY_MOVE:
            batch[name] = self._arrays[name][(self._starts[rows, None] + slots) * legal]
            batch[name][~legal] = 0
        return batch


def vary_ratings(batch: Arrays, rng: np.random.Generator) -> None:
    """Give half of the positions any rating, or none, so that a new network plays its best whatever it is told."""
    told = rng.uniform(0, PUZZLE_ELO, (len(batch["conditions"]) // 2, len(_RATINGS)))
    batch["conditions"][: len(told), _RATINGS] = np.where(told < 400, UNKNOWN, told)
