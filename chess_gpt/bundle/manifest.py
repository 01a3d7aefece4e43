"""`manifest.json`: what a bundle is, and the hashes that show it to be whole."""

import dataclasses
import hashlib
import json
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import locked, write_json

FORMAT = 2
MANIFEST, MODEL, VOCAB_FILE, WEIGHTS = "manifest.json", "model.onnx", "vocab.json", "weights.safetensors"
Kind = Literal["board", "san", "uci"]
CUSTOM_NETWORK = "custom_network"  # set in `trained_on` if the config alone does not build the network
# What every graph took before manifests said so.
_FIRST_CONDITIONS = ("mover_elo", "opponent_elo", "site", "base_s", "increment_s", "clock_s", "winner")
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class About:
    """What a manifest says that cannot be read off the network."""

    name: str
    description: str = ""
    trained_on: dict[str, Any] = field(default_factory=dict)  # counts; the names of files and people stay in the run
    persona: dict[str, Any] | None = None  # {"elo", "site", "time_control"} of the player that a personal bot copies
    levels: list[dict[str, Any]] = field(default_factory=list)  # empty until calibrated
    figures: dict[str, Any] = field(default_factory=dict)  # measured on this very model


@dataclass(frozen=True, kw_only=True)
class Manifest(About):
    format: int = FORMAT
    kind: Kind
    config: dict[str, Any]  # the network's
    parameters: int
    inputs: list[str]  # tensor names
    outputs: list[str]
    files: dict[str, dict[str, Any]]  # name: {"sha256", "bytes"}
    conditions: list[str] = field(default_factory=lambda: list(_FIRST_CONDITIONS))  # the columns of that input
    think_edges_s: list[float] = field(default_factory=list)
    style: dict[str, Any] | None = None


_JSON_TYPES: dict[type | tuple[type, ...], tuple[str, ...]] = {
    str: ("name", "description"),
    int: ("format", "parameters"),
    list: ("inputs", "outputs", "conditions", "think_edges_s", "levels"),
    dict: ("config", "files", "trained_on", "figures"),
    (dict, type(None)): ("persona", "style"),
}


def unmeasured(levels: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Levels that were tuned on other weights, marked so until `calibrate` tunes them again."""
    return [level | {"measured": False} for level in levels]


def is_measured(level: dict[str, Any]) -> bool:
    return level.get("measured") is not False


def describe_content(content: bytes) -> dict[str, Any]:
    """A file's entry in `Manifest.files`."""
    return {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}


def damaged(source: str | Path, cause: str) -> UserError:
    return UserError(f"The model bundle {source} is damaged: {cause}. Copy or export it again.")


def incomplete(source: str | Path, name: str) -> UserError:
    return UserError(f"The model bundle {source} is incomplete: {name} is missing. Copy or export it again.")


def _altered(source: str | Path, name: str) -> UserError:
    return damaged(source, f"{name} does not match its hash in {MANIFEST}")


def replaced(folder: Path) -> UserError:
    return UserError(f"Another command changed the model bundle {folder} while this one was using it. Run this again.")


def read_manifest(folder: Path) -> Manifest:
    """Raises UserError, naming the folder, if the manifest is missing, damaged or of a newer format."""
    if not (folder / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise UserError(f"{folder} is not a model bundle: {cause}. Name a folder made by `chess-gpt export`.")
    return parse_manifest((folder / MANIFEST).read_bytes(), folder)


def parse_manifest(content: bytes, source: str | Path) -> Manifest:
    try:
        fields = json.loads(content)
        newer = fields["format"] > FORMAT
        known = {entry.name for entry in dataclasses.fields(Manifest)}
        manifest = None if newer else Manifest(**{name: fields[name] for name in known & fields.keys()})
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(source, f"{MANIFEST} cannot be read ({error})") from error
    if manifest is None:
        raise UserError(
            f"The model bundle {source} has format {fields['format']}, newer than this chess-gpt reads ({FORMAT}). "
            "Upgrade chess-gpt."
        )
    wrong = [
        name for kind, names in _JSON_TYPES.items() for name in names if not isinstance(getattr(manifest, name), kind)
    ]
    if wrong or manifest.kind not in get_args(Kind):
        raise damaged(source, f"{MANIFEST} has a wrong {wrong[0] if wrong else 'kind'}")
    for name, entry in manifest.files.items():
        if not _PLAIN_NAME.fullmatch(name):
            raise damaged(source, f"{MANIFEST} lists {name!r}, which is not a plain file name")
        if not (isinstance(entry, dict) and isinstance(entry.get("bytes"), int) and entry["bytes"] >= 0):
            raise damaged(source, f"{MANIFEST} gives no size for {name}")
    return manifest


def check_content(source: str | Path, manifest: Manifest, name: str, content: bytes) -> None:
    if describe_content(content) != manifest.files.get(name):
        raise _altered(source, name)


def read_file(folder: Path, manifest: Manifest, name: str) -> bytes:
    """One of the bundle's files. Raises UserError if it is missing, or not the one that the manifest lists."""
    try:
        content = (folder / name).read_bytes()
    except FileNotFoundError:
        content = None
    if content is not None and describe_content(content) == manifest.files.get(name):
        return content
    if read_manifest(folder).files.get(name) != manifest.files.get(name):
        raise replaced(folder)
    raise incomplete(folder, name) if content is None else _altered(folder, name)


def check_file(folder: Path, manifest: Manifest, name: str) -> Path:
    read_file(folder, manifest, name)
    return folder / name


def changing(folder: Path) -> AbstractContextManager[None]:
    """Held from reading what a bundle has until its change is written. A second command waits."""
    return locked(folder / MANIFEST)


def update_manifest(folder: Path, **fields: Any) -> Manifest:
    """Replace some fields of a bundle's manifest, and return the result."""
    with changing(folder):
        manifest = dataclasses.replace(read_manifest(folder), **fields)
        write_json(folder / MANIFEST, dataclasses.asdict(manifest))
    return manifest
