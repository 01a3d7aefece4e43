"""A bot of one player with no training, and so with no torch: another bundle's network, and their repertoire."""

import dataclasses
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from chess_gpt.bundle import Manifest, load_bundle
from chess_gpt.bundle.manifest import MODEL, changing, read_file
from chess_gpt.bundle.public import PERSONAL_DESCRIPTION
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE, Repertoire, player_name, read_repertoire
from chess_gpt.core.errors import UserError
from chess_gpt.play.imitation import learn_habits, make_book, persona_of
from export.bundle_files import FILES, check_bundle_folder, write_files
from export.site.bots import slug
from train.dataset.filters import Filters
from train.dataset.preparing import load_shards
from train.dataset.shards import Shard
from train.personal.players import find_player


def bot_folder_name(player: str) -> str:
    return f"{slug(player)}-bot".lstrip("-")


def _holds_play(folder: Path, manifest: Manifest, repertoire: Repertoire) -> bool:
    """Whether the bundle has this book and these habits, under any name."""
    try:
        held = read_repertoire(folder, manifest)
    except UserError:  # cloning again mends a damaged one
        return False
    return held is not None and dataclasses.replace(held, name=repertoire.name) == repertoire


def imitate(
    files: Sequence[Path],
    filters: Filters,
    start: str | Path | None,
    out: Path,
    *,
    name: str | None = None,
    description: str = "",
    encoding: str | None = None,
) -> Manifest:
    """Write a bundle that plays like `filters.players`, or else like whoever played nearly all of the games."""
    base = load_bundle(start)
    check_bundle_folder(out)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:

        def prepare(chosen: Filters) -> list[Shard]:
            shards = load_shards(files, Path(cache), filters=chosen, encoding=encoding)
            for file, shard in zip(files, shards, strict=True):
                if (
                    chosen is filters and (lines := shard.report.lines())[1:]
                ):  # A game was skipped, or an encoding guessed.
                    print(*(f"{file.name}: {line}" for line in lines), sep="\n", file=sys.stderr)
            return shards

        player, found = find_player(prepare, filters)
    games = found.own_games()
    if not games:
        raise UserError(f"No game of {player} passes the filters. Loosen them.")
    name, habits = name or f"{player} bot", learn_habits(games, base.predict_network)
    repertoire = Repertoire(name=player_name(name), book=make_book(games), habits=habits)
    kept = [file for file in FILES if file in base.manifest.files and file != REPERTOIRE_FILE]
    contents = {file: read_file(base.folder, base.manifest, file) for file in kept}
    contents[REPERTOIRE_FILE] = repertoire.to_json()
    manifest = dataclasses.replace(
        base.manifest,
        name=name,
        description=description or PERSONAL_DESCRIPTION,
        trained_on=base.manifest.trained_on | {"repertoire": {"games": len(games)}},
        persona=persona_of(games),
        figures={},
    )
    with changing(out):
        earlier = check_bundle_folder(out)
        # Levels hold for as long as the weights do, and figures until the book or the habits change too.
        if earlier and earlier.files.get(MODEL) == base.manifest.files[MODEL]:
            figures = earlier.figures if _holds_play(out, earlier, repertoire) else {}
            manifest = dataclasses.replace(manifest, levels=earlier.levels, figures=figures)
        return write_files(out, manifest, contents)
