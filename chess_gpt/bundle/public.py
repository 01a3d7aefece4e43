"""What of a bundle goes on a site or the hub. A bot that was given a name carries no other, of a person or a file."""

import dataclasses
import re
from collections.abc import Container
from typing import Any

from chess_gpt.bundle.loading import Bundle
from chess_gpt.bundle.manifest import CUSTOM_NETWORK, MANIFEST, Manifest, describe_content, read_file
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE, player_name
from chess_gpt.core.files import json_bytes

PERSONAL_DESCRIPTION = "Plays like one person, from whose games it learned."

_COUNTS = dict.fromkeys(("games", "positions", "positions_seen", "selfplay_games"), True)
_MATCH = dict.fromkeys(("score", "elo", "games", "wins", "draws", "losses"), True)  # its sides may be named by paths
# Every field of a manifest that is published: whole if True, or else the keys listed.
PUBLIC: dict[str, Any] = {
    "format": True,
    "name": True,
    "description": True,
    "kind": True,
    "config": True,
    "parameters": True,
    "inputs": True,
    "outputs": True,
    "conditions": True,
    "files": True,
    "think_edges_s": True,
    "style": True,
    "persona": dict.fromkeys(("elo", "site", "time_control", "pace", "resigns"), True),
    "levels": True,
    "trained_on": {**_COUNTS, CUSTOM_NETWORK: True, "style": _COUNTS, "repertoire": _COUNTS},
    "figures": {
        **dict.fromkeys(("validation", "moves", "puzzles", "searched_puzzles", "levels", "style"), True),
        **dict.fromkeys(("against_random", "goal_win", "goal_lose", "nerfs_off"), _MATCH),
    },
}
# Descriptions that bundles of formats 1 and 2 were given unasked, which name a player or a folder.
_NAMING_DESCRIPTIONS = {
    r"Plays like .*, from whose games it learned\.": PERSONAL_DESCRIPTION,
    r"(Generation \d+ of self-play), from the model .*": r"\1.",
}


def _listed(value: Any, listing: Any) -> Any:
    if listing is True:
        return value
    if not isinstance(value, dict):
        return None
    return {key: _listed(part, listing[key]) for key, part in value.items() if key in listing}


def public_files(bundle: Bundle, leave_out: Container[str] = ()) -> tuple[Manifest, dict[str, bytes]]:
    """The public manifest, and the checked content of each file, with the manifest's own among them."""
    manifest = Manifest(**_listed(dataclasses.asdict(bundle.manifest), PUBLIC))
    files = {name: read_file(bundle.folder, manifest, name) for name in manifest.files if name not in leave_out}
    for pattern, nameless in _NAMING_DESCRIPTIONS.items():
        if found := re.fullmatch(pattern, manifest.description, re.DOTALL):
            manifest = dataclasses.replace(manifest, description=found.expand(nameless))
    if bundle.repertoire and bundle.repertoire.name != (name := player_name(manifest.name)):
        files[REPERTOIRE_FILE] = dataclasses.replace(bundle.repertoire, name=name).to_json()
        listed = manifest.files | {REPERTOIRE_FILE: describe_content(files[REPERTOIRE_FILE])}
        manifest = dataclasses.replace(manifest, files=listed)
    return manifest, files | {MANIFEST: json_bytes(dataclasses.asdict(manifest))}
