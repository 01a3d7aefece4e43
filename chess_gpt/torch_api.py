"""The API's part that needs torch. It is imported only within each function, so that without it they can say so."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import chess

from chess_gpt.bundle import bundle_folder
from chess_gpt.bundle.plain import plain_inputs, tokens_of
from chess_gpt.cli.main import TRAINING_LIBRARIES, missing_library
from chess_gpt.cli.shadowing import check_not_shadowed
from chess_gpt.core import encoding
from chess_gpt.core.conditions import SPEEDS, Speed
from chess_gpt.core.errors import UserError
from chess_gpt.core.request import Each, read_queries, text_field
from chess_gpt.evaluate.workers import available_cores
from chess_gpt.games.sources import input_files

if TYPE_CHECKING:
    from torch import Tensor

    from chess_gpt.network.network import AnyNetwork
    from train.positions import PositionDataset

_ORIGIN = "loaded_from"  # an attribute of a loaded network, which its copies share: the folder of its bundle


@contextmanager
def _needing_torch() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in TRAINING_LIBRARIES:
            raise
        raise UserError(missing_library(error.name)) from error


def _check_network(network: object) -> None:
    with _needing_torch():
        from chess_gpt.network.network import AnyNetwork
    if not isinstance(network, AnyNetwork):
        raise UserError(f"Give a network that came from load_network, not a {type(network).__name__}.")


def load_network(model: str | Path | None = None) -> AnyNetwork:
    """A bundle's `torch.nn.Module`, less any style layers, in float32 on the CPU."""
    with _needing_torch():
        from chess_gpt.network.loading import network_of_bundle
    folder = bundle_folder(model)
    network = network_of_bundle(folder).eval()
    setattr(network, _ORIGIN, folder.absolute())
    return network


def network_inputs(
    network: AnyNetwork,
    boards: Iterable[chess.Board],
    *,
    elo: Each[float] = None,
    opponent_elo: Each[float] = None,
    site: Each[str] = None,
    time_control: Each[str] = None,
    clock_s: Each[float] = None,
) -> dict[str, Tensor]:
    """One batch for `network(**inputs)`, on its device. With Black to move, ranks are flipped and colours swapped."""
    _check_network(network)
    import torch

    config = network.config
    told = {"elo": elo, "opponent_elo": opponent_elo, "site": site, "time_control": time_control, "clock_s": clock_s}
    queries = read_queries(boards, told, {}, config.kind)
    if not queries:
        raise UserError("A batch needs at least one board.")
    arrays: Mapping[str, Any] = (
        encoding.network_inputs(queries)
        if config.kind == "board"
        else plain_inputs([tokens_of(query.history, config.kind) for query in queries], config.window)
    )
    device = next(network.parameters()).device
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def position_dataset(
    games: str | Path | Iterable[str | Path],
    batch_size: int = 1024,
    *,
    min_elo: int | None = None,
    max_elo: int | None = None,
    speeds: Iterable[Speed] = (),
    balance: bool = False,
    augment: bool = False,
    seed: int = 0,
) -> PositionDataset:
    """Shuffled batches of the positions in files or folders of games, which are prepared first if need be.

    Give it to a `DataLoader` with `batch_size=None`. Each batch is the inputs for `network(**inputs)`, and targets.
    """
    wanted = {speeds} if isinstance(speeds, str) else set(speeds)
    if not wanted <= set(SPEEDS):
        raise UserError(f"speeds must be among {', '.join(SPEEDS)}.")
    if not (isinstance(batch_size, int) and batch_size > 0):
        raise UserError("batch_size must be a whole number of positions, from 1.")
    if not (files := input_files([games] if isinstance(games, str | Path) else games)):
        raise UserError("Name at least one file of games.")
    check_not_shadowed("train")
    with _needing_torch():
        from train.positions import PositionDataset
    from train.dataset.filters import Filters
    from train.dataset.preparing import load_shards
    from train.dataset.selection import Rules, select

    filters = Filters(min_elo=min_elo, max_elo=max_elo, speeds=tuple(speed for speed in SPEEDS if speed in wanted))
    shards = load_shards(files, filters=filters, workers=available_cores())
    selection = select([shards], Rules(filters=filters, balance=balance, hold_out=False))
    if not selection.counts.positions:
        raise UserError(f"No game is left: the filters dropped {selection.counts.filtered:,}. Loosen them.")
    return PositionDataset(selection.train, batch_size, seed, augment)


def network_activations(network: AnyNetwork, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """What each layer gives for this batch, lowest first, by its name in `network.named_modules()`."""
    _check_network(network)
    activations: dict[str, Tensor] = {}

    def keep(name: str, _module: object, _inputs: object, output: Tensor | tuple[Tensor, ...]) -> None:
        activations[name] = output[0] if isinstance(output, tuple) else output
        if isinstance(output, tuple) and name.startswith("blocks."):
            activations[f"{name}.global"] = output[1]

    layers = {"gpt", "context", *(f"blocks.{index}" for index in range(len(network.blocks)))}
    with ExitStack() as hooks:
        for name, module in network.named_modules():
            if name in layers:
                hooks.enter_context(module.register_forward_hook(partial(keep, name)))
        network(**inputs)
    return activations


def _is_standard(network: AnyNetwork) -> bool:
    """Whether its config and weights alone would build a network that computes the same."""
    import torch

    from chess_gpt.network.loading import network_of

    try:
        rebuilt = network_of(dataclasses.asdict(network.config), network.state_dict(), Path())
    except UserError:
        return False
    board = chess.Board()
    for san in ("e4", "d5", "exd5"):
        board.push_san(san)
    inputs = network_inputs(rebuilt, [board], elo=1500)
    with torch.no_grad():
        outputs = [each.eval()(**inputs) for each in (rebuilt, copy.deepcopy(network).cpu().float())]
    return all(map(torch.equal, *outputs))


def save_network(network: AnyNetwork, out: str | Path, *, name: str | None = None, description: str = "") -> None:
    """Write it to the folder `out` as a bundle, checked against torch, with what still holds of the one it came from.

    `name` is by default that of the bundle in `out`, or else the folder's.
    """
    _check_network(network)
    if not isinstance(out, str | Path):
        raise UserError(f"out must be the path of a folder, not a {type(out).__name__}.")
    check_not_shadowed("export")
    with _needing_torch():
        from export.bundling import resave
    name, description = (
        text_field({"name": name}, "name"),
        text_field({"description": description}, "description") or "",
    )
    resave(network, getattr(network, _ORIGIN, Path(out)), Path(out), name, description, _is_standard(network))
