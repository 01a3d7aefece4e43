"""Putting a bundle's files into its folder, which needs no torch."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from chess_gpt.bundle.manifest import MANIFEST, MODEL, VOCAB_FILE, WEIGHTS, Manifest, describe_content, read_manifest
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import json_bytes, remove_file, write_together
from chess_gpt.core.outputs import check_outputs
from chess_gpt.style.table import STYLE_FILE

FILES = (MANIFEST, MODEL, VOCAB_FILE, WEIGHTS, STYLE_FILE, REPERTOIRE_FILE)


def check_bundle_folder(out: Path, flag: str = "--out") -> Manifest | None:
    """Raise UserError unless a bundle can be written to `out`, and return the manifest of the one that is there."""
    try:
        earlier = read_manifest(out)
    except UserError:
        earlier = None
    listed = {MANIFEST, *earlier.files} if earlier else set()
    check_outputs([out / name for name in FILES], lambda path: path.name in listed, flag=flag)
    return earlier


def write_files(out: Path, manifest: Manifest, contents: Mapping[str, bytes]) -> Manifest:
    """While `changing` it, replace the bundle in `out`. Returns the manifest, which now lists `contents`."""
    manifest = dataclasses.replace(manifest, files={name: describe_content(body) for name, body in contents.items()})
    # The manifest goes first, so that even after a kill the next export knows these files for a bundle's.
    write_together(out, {MANIFEST: json_bytes(dataclasses.asdict(manifest)), **contents})
    for name in set(FILES) - {MANIFEST, *contents}:
        remove_file(out / name)
    return manifest
