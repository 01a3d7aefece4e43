"""What a run keeps for its bundle from the one that it began as: levels, styles, and a player's persona and book."""

import dataclasses
from pathlib import Path

import safetensors
import safetensors.torch

from chess_gpt.bundle import bundle_folder, read_manifest
from chess_gpt.bundle.manifest import About, unmeasured
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE, Repertoire, read_repertoire
from chess_gpt.bundle.style import parse_style_table
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import remove_file, write_atomically, write_together
from chess_gpt.network.carrying import CarriedStyles, styles_of_bundle
from chess_gpt.style.table import STYLE_FILE
from train.runs import CHECKPOINT, STYLE_LAYERS, Run, read_run, write_run

_CHANGES = "changes"  # beside the layers


def about_start(folder: Path, start: str | None) -> About:
    """Once the run has a checkpoint it speaks for itself, as an upgrade may since have replaced its start."""
    return read_run(folder) if (folder / CHECKPOINT).exists() else read_manifest(bundle_folder(start))


def inherited(folder: Path, start: str | None) -> About:
    """A bot of one player keeps its name. Any other is called after its run, and has no description."""
    about = About(name=folder.resolve().name)
    if not start:
        return about
    earlier = about_start(folder, start)
    if earlier.persona is not None:
        about = About(name=earlier.name, description=earlier.description, persona=earlier.persona)
    return dataclasses.replace(about, levels=unmeasured(earlier.levels))


def record_without_styles(folder: Path, run: Run, start: str | None, repertoire: Repertoire | None = None) -> None:
    """Write the run. Before its first checkpoint, also copy the start's book, unless one is given."""
    write_run(folder, run)
    if not (folder / CHECKPOINT).exists():
        for name in (STYLE_LAYERS, STYLE_FILE, REPERTOIRE_FILE):  # of a run here that never reached one
            remove_file(folder / name)
        if start and not repertoire:
            source = bundle_folder(start)
            repertoire = read_repertoire(source, read_manifest(source))
    if repertoire:
        write_atomically(folder / REPERTOIRE_FILE, repertoire.to_json())


def record_run(folder: Path, run: Run, start: str | None, repertoire: Repertoire | None = None) -> None:
    """As `record_without_styles`, and copy the start's styles too."""
    record_without_styles(folder, run, start, repertoire)
    if start and not (folder / CHECKPOINT).exists() and (styles := styles_of_bundle(bundle_folder(start))):
        assert styles.changes is not None
        tensors = safetensors.torch.save(styles.layers | {_CHANGES: styles.changes})
        write_together(folder, {STYLE_FILE: styles.table.to_json(), STYLE_LAYERS: tensors})


def styles_of_run(folder: Path) -> CarriedStyles | None:
    if not (folder / STYLE_LAYERS).is_file():
        return None
    try:
        layers = safetensors.torch.load((folder / STYLE_LAYERS).read_bytes())
    except safetensors.SafetensorError as error:
        raise UserError(f"{folder / STYLE_LAYERS} is damaged ({error}). Restore it, or train again.") from error
    changes = layers.pop(_CHANGES, None)
    if changes is None and read_run(folder).persona is None:  # left by an older run that this one replaced
        return None
    return CarriedStyles(parse_style_table(folder / STYLE_FILE), layers, changes)
