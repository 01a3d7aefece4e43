"""How far a run has come, which its checkpoint keeps beside the weights. No torch."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors

from chess_gpt.core.errors import UserError
from train.runs import CHECKPOINT

History = list[dict[str, float]]


@dataclass(kw_only=True)
class Progress:
    step: int = 0
    positions: int = 0
    seconds: float = 0.0  # of training, over all the times that it was resumed
    done: float = 0.0  # the share of the schedule
    history: History = field(default_factory=list)  # one entry for each validation


@contextmanager
def open_checkpoint(folder: Path, framework: str) -> Iterator[tuple[Progress, Any]]:
    """The progress, and the open safetensors file. Raises UserError if reading either shows it to be damaged."""
    try:
        with safetensors.safe_open(folder / CHECKPOINT, framework) as file:
            yield Progress(**json.loads(file.metadata()["progress"])), file
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder / CHECKPOINT} is damaged ({error}). Restore it, or train again.") from error


def read_progress(folder: Path) -> Progress:
    """That of a run at its start, if there is no checkpoint yet."""
    if not (folder / CHECKPOINT).is_file():
        return Progress()
    with open_checkpoint(folder, "numpy") as (progress, _):
        return progress
