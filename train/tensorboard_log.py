"""A run's curves for TensorBoard, if that is installed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path


@contextmanager
def tensorboard_log(folder: Path, positions: int) -> Iterator[Callable[[int, dict[str, float]], None]]:
    """Yields a function of a count of positions and the figures there. What was logged after `positions` is void."""
    if find_spec("tensorboard") is None:
        yield lambda *_: None
        return
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter(folder / "tensorboard", purge_step=positions + 1, flush_secs=30) as writer:

        def log(positions: int, figures: dict[str, float]) -> None:
            for name, value in figures.items():
                writer.add_scalar(name, value, positions)

        yield log
