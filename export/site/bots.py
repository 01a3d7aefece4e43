"""Chooses the bundles that a site offers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from chess_gpt.bundle import DEFAULT_BUNDLE, Bundle, Manifest, load_bundle, read_manifest
from chess_gpt.bundle.manifest import MANIFEST, MODEL, WEIGHTS
from chess_gpt.bundle.public import public_files
from export.site.folders import STATIC, Folder

MODELS = Path("models")
SHIPPED_ID = "default"
_LABEL = "model"


@dataclass(frozen=True, kw_only=True)
class Bot:
    id: str
    manifest: Manifest  # the public one
    folder: Folder


def default_bundles(models: Path = MODELS) -> list[str | Path]:
    """Return the newest bundle under `models`, if there is one, and the shipped one."""
    folders = [path for path in sorted(models.glob("[!.]*")) if any(map(Path.exists, _telltales(path)))]
    folders.sort(key=lambda path: next(filter(Path.exists, _telltales(path))).stat().st_mtime_ns, reverse=True)
    return [*folders[:1], SHIPPED_ID]


def _telltales(folder: Path) -> tuple[Path, Path]:
    """Either marks a bundle, so that an incomplete one is refused rather than passed over."""
    return folder / MODEL, folder / MANIFEST


def load_bots(bundles: Sequence[str | Path]) -> list[Bot]:
    """Check each bundle and return it as a bot, in order. A bundle given twice is offered once."""
    bots: list[Bot] = []
    for bundle in map(load_bundle, bundles):
        manifest, files = public_files(bundle, leave_out={WEIGHTS})  # which serve only for fine-tuning
        folder = Folder(label=_LABEL, files=dict(sorted(files.items())))
        if all(bot.folder.url != folder.url for bot in bots):
            taken = {bot.id for bot in bots} | (set() if bundle.folder == DEFAULT_BUNDLE else {SHIPPED_ID})
            bots.append(Bot(id=_unused(_id_of(bundle), taken), manifest=manifest, folder=folder))
    return bots


def bot_names(site: Path) -> list[str]:
    """Return the names of the bots in a built site."""
    return sorted(read_manifest(path.parent).name for path in site.glob(f"{STATIC}/{_LABEL}-*/{MANIFEST}"))


def slug(name: str) -> str:
    """A name that is safe in a link, and for a folder on every system. It may be empty."""
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", name).casefold()[:40]))


def _words(name: str) -> set[str]:
    plain = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return set(re.findall(r"\w+", plain.casefold()))


def _id_of(bundle: Bundle) -> str:
    """The folder's name, unless that tells more than the bot's does: it may be that of a player or of a file."""
    folder, name = bundle.folder.resolve().name, bundle.manifest.name
    return folder if bundle.folder == DEFAULT_BUNDLE or _words(folder) <= _words(name) else slug(name) or "bot"


def _unused(name: str, taken: set[str]) -> str:
    candidates = (name if number == 1 else f"{name}-{number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)
