"""Writes a site into a folder, touching nothing that a build did not put there."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import is_scaffolding, remove_file, write_atomically, write_json
from chess_gpt.core.outputs import check_outputs
from export.site.folders import STATIC

RECORD = "chess-gpt-site.json"  # lists the files that a build made
FORMAT = 1
# What file managers leave in a folder that looks empty.
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def built_files(folder: Path) -> list[str] | None:
    """Return the files that a build put in `folder`, or None if no build made it."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version, files = int(record["format"]), [str(name) for name in record.get("files", ())]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    if version > FORMAT:
        raise UserError(
            f"{folder} was built by a newer chess-gpt (site format {version}); upgrade, or use another folder."
        )
    return [name for name in files if (folder / name).resolve().is_relative_to(folder.resolve())]


def check_site_folder(folder: Path) -> None:
    """Raise UserError unless a site can be built in `folder`. It is published whole, so it must start empty."""
    earlier = built_files(folder) is not None
    check_outputs([folder / RECORD], lambda _: earlier)
    if not earlier and any(path.name not in LITTER and not is_scaffolding(path, RECORD) for path in folder.glob("*")):
        raise UserError(
            f"{folder} holds files that no build made, and they would be published; give --out a new or empty folder."
        )


def write_site(folder: Path, site: Mapping[str, bytes]) -> None:
    """Replace the earlier build in `folder`, keeping files added by hand, such as a CNAME.

    Pages are written after what they refer to, and old files go last, so the folder can be served throughout.
    """
    check_site_folder(folder)
    earlier = set(built_files(folder) or ())
    check_outputs(folder / name for name in site.keys() - earlier)
    _record(folder, earlier | set(site))
    for name in sorted(site, key=lambda name: not name.startswith(STATIC)):
        path = folder / name
        if not (path.is_file() and path.read_bytes() == site[name]):
            write_atomically(path, site[name])
    for name in earlier - set(site):
        remove_file(folder / name)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # not empty
                (folder / parent).rmdir()
    _record(folder, site)


def _record(folder: Path, files: Iterable[str]) -> None:
    write_json(folder / RECORD, {"format": FORMAT, "files": sorted(files)})
