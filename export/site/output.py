"""Writes a site into a folder, touching nothing that a build did not put there."""

import json
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from chess_gpt.core.errors import UserError
from chess_gpt.core.files import is_scaffolding, locked, remove_file, write_atomically, write_json
from chess_gpt.core.outputs import check_outputs
from export.site.folders import STATIC

RECORD = "chess-gpt-site.json"  # lists the files that a build made
FORMAT = 2  # a site of format 1 may hold names that are not public
DOMAIN = "CNAME"  # the one file added by hand that is published
# What file managers leave in a folder that looks empty.
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


class Record(NamedTuple):
    files: list[str]
    publishable: bool  # not if a build stopped half way, as it then lists the site before too


def read_record(folder: Path) -> Record | None:
    """Return what a build put in `folder`, or None if no build made it."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version, files = int(record["format"]), [str(name) for name in record.get("files", ())]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    if version > FORMAT:
        raise UserError(
            f"{folder} was built by a newer chess-gpt (site format {version}); upgrade, or use another folder."
        )
    inside = [name for name in files if (folder / name).resolve().is_relative_to(folder.resolve())]
    return Record(inside, version == FORMAT and record.get("finished") is True)


def holding_site(folder: Path) -> AbstractContextManager[None]:
    """While this is held, another command that would write or publish the site waits."""
    return locked(folder / RECORD)


def read_site(folder: Path) -> dict[str, bytes]:
    """Return all that goes public: what the last build wrote, and a CNAME."""
    if read_record(folder) is None:
        raise UserError(f"{folder} holds no built site; run `chess-gpt build` first.")
    with holding_site(folder):
        record = read_record(folder)
        if not (record and record.publishable):
            raise UserError(f"The site in {folder} is unfinished or from an older chess-gpt; build it again.")
        if missing := [name for name in record.files if not (folder / name).is_file()]:
            raise UserError(f"The site in {folder} lacks {missing[0]}; run `chess-gpt build` again.")
        names = [*record.files, RECORD, *[DOMAIN] * (folder / DOMAIN).is_file()]
        return {name: (folder / name).read_bytes() for name in names}


def check_site_folder(folder: Path) -> None:
    """Raise UserError unless a site can be built in `folder`. It may be served whole, so it must start empty."""
    earlier = read_record(folder) is not None
    check_outputs([folder / RECORD], lambda _: earlier)
    if not earlier and any(path.name not in LITTER and not is_scaffolding(path, RECORD) for path in folder.glob("*")):
        raise UserError(f"{folder} holds files that no build made; give --out a new or empty folder.")


def write_site(folder: Path, site: Mapping[str, bytes]) -> None:
    """Replace the earlier build in `folder`, keeping files added by hand, such as a CNAME.

    Pages are written after what they refer to, and old files go last, so the folder can be served throughout.
    """
    with holding_site(folder):
        check_site_folder(folder)
        record = read_record(folder)
        earlier = set(record.files if record else ())
        check_outputs(folder / name for name in site.keys() - earlier)
        _record(folder, earlier | set(site), finished=False)
        for name in sorted(site, key=lambda name: not name.startswith(STATIC)):
            path = folder / name
            if not (path.is_file() and path.read_bytes() == site[name]):
                write_atomically(path, site[name])
        for name in earlier - set(site):
            remove_file(folder / name)
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):  # not empty
                    (folder / parent).rmdir()
        _record(folder, site, finished=True)


def _record(folder: Path, files: Iterable[str], *, finished: bool) -> None:
    write_json(folder / RECORD, {"format": FORMAT, "finished": finished, "files": sorted(files)})
