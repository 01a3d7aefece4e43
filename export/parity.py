"""Checking that onnxruntime, on the exported file, says what torch says."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray

from chess_gpt.bundle.plain import tokens_of
from chess_gpt.bundle.style import style_inputs
from chess_gpt.core.encoding import network_inputs
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import LOG_OUTPUTS
from chess_gpt.network.network import AnyNetwork, Network
from chess_gpt.network.samples import FENS, sample_queries
from chess_gpt.style.parsing import ParsedStyle

Array = NDArray[Any]
TOLERANCE = 1e-3  # on any probability, winning chance or attention weight


def _styles(network: Network, rows: int) -> dict[str, Array]:
    """If it has style layers: no attribute in the first row, then a few in most."""
    if not (most := network.config.style_attributes):
        return {}
    attributes = [tuple(1 + 37 * (row + slot) % most for slot in range(row % 4)) for row in range(rows)]
    return style_inputs([ParsedStyle(attributes=each, strength=2) for each in attributes], [True] * rows)


def sample_batches(network: AnyNetwork) -> Iterator[dict[str, Array]]:
    queries = list(sample_queries())
    if isinstance(network, Network):
        for batch in (queries[:-1], queries[:1], queries[-1:]):
            yield network_inputs(batch) | _styles(network, len(batch))
        return
    for query in queries[: -len(FENS) : 5]:
        row = tokens_of(query.history, network.config.kind)[-network.config.window :]
        yield {"tokens": np.array([row, row], np.int32), "last": np.array([len(row) - 1, 0], np.int32)}


def _comparable(name: str, values: Array) -> Array:
    if name == "logits":
        return torch.from_numpy(values).softmax(-1).numpy()
    return np.exp(values) if name in LOG_OUTPUTS else values


@torch.no_grad()
def check_parity(network: AnyNetwork, model: bytes) -> float:
    """The largest difference in any output. Raises UserError if it is beyond TOLERANCE."""
    session, largest = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"]), 0.0
    names = [output.name for output in session.get_outputs()]
    for inputs in sample_batches(network):
        outputs = network(*map(torch.from_numpy, inputs.values()))
        expected = outputs if isinstance(network, Network) else [outputs]
        for name, ours, theirs in zip(names, expected, session.run(names, inputs), strict=False):
            difference = float(np.abs(_comparable(name, ours.numpy()) - _comparable(name, theirs)).max())
            if not difference <= TOLERANCE:
                raise UserError(
                    f"onnxruntime and torch disagree on `{name}` by {difference:.2g}, beyond the tolerance of "
                    f"{TOLERANCE}, so no bundle was written. Check that training ended well, or upgrade both."
                )
            largest = max(largest, difference)
    return largest
