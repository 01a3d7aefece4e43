"""A run's folder: `run.json` says what is trained and how, and `checkpoint.safetensors` how far it has come."""

import dataclasses
import itertools
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chess_gpt.bundle.manifest import About
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import BusyError, write_json
from chess_gpt.core.outputs import check_outputs, claim_outputs
from chess_gpt.network.migration import current_config
from chess_gpt.style.table import STYLE_FILE

FORMAT = 2
RUNS, RUN_FILE, CHECKPOINT, LOG = Path("runs"), "run.json", "checkpoint.safetensors", "log.csv"
LOSS_PLOT, STRENGTH_PLOT, REPLAY = "loss.png", "strength.png", "replay"
STYLE_LAYERS = "style.safetensors"  # those of the model that the run began as


@dataclass(frozen=True, kw_only=True)
class Run(About):
    """What it has from `About` goes into its bundle's manifest."""

    format: int = FORMAT
    config: dict[str, Any]  # the network's
    options: dict[str, Any] = field(default_factory=dict)  # what the command that made it needs in order to resume


def write_run(folder: Path, run: Run) -> None:
    write_json(folder / RUN_FILE, dataclasses.asdict(run))


def _migrated(run: Run) -> Run:
    changes = {"config": current_config(run.options["config"])} if "config" in run.options else {}
    return dataclasses.replace(run, format=FORMAT, config=current_config(run.config), options=run.options | changes)


def read_run(folder: Path) -> Run:
    if not (folder / RUN_FILE).is_file():
        raise UserError(
            f"{folder} is not a training run: it has no {RUN_FILE}. Name a folder made by `chess-gpt train`."
        )
    try:
        fields = json.loads((folder / RUN_FILE).read_bytes())
        if fields["format"] <= FORMAT:
            return _migrated(Run(**fields))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{folder / RUN_FILE} is damaged ({error}). Restore it, or train again.") from error
    raise UserError(
        f"The run {folder} has format {fields['format']}, newer than this chess-gpt reads. Upgrade chess-gpt."
    )


def _check_new_run(folder: Path) -> None:
    """Raise UserError unless a run can start in `folder`. One that never reached a checkpoint may be replaced."""
    if (folder / CHECKPOINT).exists() and _holds_run(folder):
        raise UserError(f"{folder} already holds a run. Add --resume to go on with it, or choose another --out.")
    paths = [
        folder / name
        for name in (RUN_FILE, CHECKPOINT, LOG, LOSS_PLOT, STRENGTH_PLOT, STYLE_FILE, STYLE_LAYERS, REPERTOIRE_FILE)
    ]
    check_outputs([*paths, *folder.glob(f"{REPLAY}/*.safetensors")], lambda _: _holds_run(folder))


def _holds_run(folder: Path) -> bool:
    try:
        read_run(folder)
    except UserError:
        return False
    return True


def newest_run(marker: str = CHECKPOINT) -> Path:
    """The run under `runs/` whose file called `marker` was written last."""
    found = list(RUNS.glob(f"*/{marker}"))
    if not found:
        raise UserError(f"There is no run under {RUNS}/. Train one with `chess-gpt train GAMES`, or name its folder.")
    return max(found, key=lambda path: path.stat().st_mtime).parent


@contextmanager
def claim_run(folder: Path, *, resuming: bool) -> Iterator[Path]:
    """Keep other commands from training in `folder`."""
    with claim_outputs([folder / RUN_FILE], lambda _: _holds_run(folder)):
        if not resuming:
            _check_new_run(folder)
        yield folder


@contextmanager
def claim_unused_run(name: str) -> Iterator[Path]:
    """`runs/NAME`, or `runs/NAME-2` and so on if that is taken."""
    with ExitStack() as claim:
        for number in itertools.count(1):
            folder = RUNS / (name if number == 1 else f"{name}-{number}")
            if not folder.exists():
                with suppress(BusyError):  # another command has just chosen it too
                    claim.enter_context(claim_run(folder, resuming=False))
                    break
        yield folder
