"""The licences of everything that a site ships."""

from dataclasses import dataclass

import chess

from chess_gpt.core.paths import SITE_SOURCE
from export.site.folders import Folder
from export.site.packages import ENGINE, ENGINE_LICENCE, Package


@dataclass(frozen=True, kw_only=True)
class Credit:
    name: str
    licence: str
    homepage: str
    text: str


def _notice(name: str) -> str:
    """Return the notice for something that brings no licence file of its own."""
    return (SITE_SOURCE / "licences" / f"{name}.txt").read_text(encoding="utf-8")


def package_credit(package: Package, folder: Folder) -> Credit:
    own = [body.decode() for name, body in folder.files.items() if name.startswith("LICENSE")]
    text = own[0] if own else _notice(package.label)
    if package is ENGINE:  # the GPL asks for its text, and for the notice's word on where the source is
        text += "\n" + folder.files[ENGINE_LICENCE].decode()
    return Credit(
        name=f"{package.name} {package.version}", licence=package.licence, homepage=package.homepage, text=text
    )


def pieces_credit() -> Credit:
    homepage = "https://commons.wikimedia.org/wiki/Category:SVG_chess_pieces/Standard"
    return Credit(name="Chess pieces", licence="CC BY-SA 3.0", homepage=homepage, text=_notice("pieces"))


def puzzles_credit() -> Credit:
    homepage = "https://database.lichess.org/#puzzles"
    return Credit(name="Puzzles", licence="CC0 1.0", homepage=homepage, text=_notice("puzzles"))


def encoder_credit() -> Credit:
    homepage = "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2"
    return Credit(name="all-MiniLM-L6-v2", licence="Apache-2.0", homepage=homepage, text=_notice("encoder"))


def python_chess_credit(folder: Folder) -> Credit:
    return Credit(
        name=f"python-chess {chess.__version__}",
        licence="GPL-3.0-or-later",
        homepage="https://github.com/niklasf/python-chess",
        text=folder.files["LICENSE"].decode(),
    )
