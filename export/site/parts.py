"""Gathers what goes into a site, each part in a hashed folder of its own, so a release re-sends only what changed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from chess_gpt.core.paths import SITE_SOURCE
from chess_gpt.core.vocab import VOCAB
from export.site import credits, modules, packages
from export.site.bots import Bot
from export.site.cast import SiteCast
from export.site.folders import Folder, read_tree
from export.site.python import python_chess
from export.site.vendor import package_files

PUZZLES = "puzzles.json"
PYTHON_PAGE = ("js/play/python/", "js/views/lab/python/")


@dataclass(frozen=True, kw_only=True)
class Parts:
    app: Folder
    data: Folder
    puzzles: Folder
    libraries: Mapping[str, Folder]  # by npm name
    bots: Sequence[Bot]
    cast: SiteCast
    encoder: Folder | None
    python_chess: Folder | None
    credits: Sequence[credits.Credit]

    @property
    def folders(self) -> list[Folder]:
        optional = [folder for folder in (self.encoder, self.python_chess) if folder]
        optional += [self.cast.pictures] if self.cast.characters else []
        return [
            self.app,
            self.data,
            self.puzzles,
            *self.libraries.values(),
            *(bot.folder for bot in self.bots),
            *optional,
        ]


def gather(
    *,
    bots: Sequence[Bot],
    cast: SiteCast,
    puzzles: bytes | None,
    python: bool,
    engine: bool,
    encoder: Mapping[str, Path] | None,
) -> Parts:
    libraries: dict[str, Folder] = {}
    targets: dict[str, str] = {}
    credited = [credits.pieces_credit(), *cast.credits]
    for package in (*packages.ALWAYS, *[packages.ENGINE] * engine, *[packages.PYODIDE] * python):
        folder = modules.library_folder(package, package_files(package), targets)
        libraries[package.name] = folder
        targets |= modules.import_targets(package, folder)
        credited.append(credits.package_credit(package, folder))

    chess_folder = encoder_folder = None
    if python:
        chess_folder = python_chess()
        credited.append(credits.python_chess_credit(chess_folder))
    if encoder:
        files = {name: path.read_bytes() for name, path in encoder.items()}
        encoder_folder = Folder(label="encoder", files=files, on_demand=True)
        credited.append(credits.encoder_credit())

    data = read_tree(SITE_SOURCE / "data") | {"vocab.json": json.dumps(VOCAB, separators=(",", ":")).encode()}
    own_puzzles = data.pop(PUZZLES)
    if not puzzles:
        credited.append(credits.puzzles_credit())
    return Parts(
        app=_app(targets, python=python),
        data=Folder(label="data", files=data),
        puzzles=Folder(label="puzzles", files={PUZZLES: puzzles or own_puzzles}, on_demand=True),
        libraries=libraries,
        bots=bots,
        cast=cast,
        encoder=encoder_folder,
        python_chess=chess_folder,
        credits=credited,
    )


def _app(targets: Mapping[str, str], *, python: bool) -> Folder:
    files = {
        f"{kind}/{name}": body for kind in ("js", "css", "img") for name, body in read_tree(SITE_SOURCE / kind).items()
    }
    linked = {
        name: modules.link(name, modules.without_comments(body), targets) if name.endswith(".js") else body
        for name, body in files.items()
        if python or not name.startswith(PYTHON_PAGE)
    }
    return Folder(label="app", files=linked)
