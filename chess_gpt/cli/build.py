"""Render the site: the newest bundle under models/ and the shipped model, unless others are named."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from chess_gpt.bundle import load_bundle
from chess_gpt.bundle.repertoire import player_name
from chess_gpt.cli.arguments import add_encoding, port
from chess_gpt.core.outputs import check_outputs
from chess_gpt.games.sources import input_files
from export.imitating import bot_folder_name, imitate
from export.site.archive import is_zipped_site, zip_site
from export.site.bots import SHIPPED_ID, default_bundles
from export.site.build import build_site
from export.site.output import check_site_folder, holding_site
from export.site.preview import PORT, serve
from train.dataset.filters import Filters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        action="append",
        help="offer only the bundles named, the first preselected; `default` is the shipped one",
    )
    parser.add_argument(
        "--player",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="offer a bot of the player whose games these are, before the shipped one or --model; repeatable",
    )
    add_encoding(parser)
    parser.add_argument("--out", type=Path, default=Path("dist"), help="the folder to write (default: dist)")
    parser.add_argument(
        "--cast",
        action="append",
        metavar="FILE",
        help="offer only the opponents in the files named; `default` is the shipped cast; repeatable",
    )
    parser.add_argument("--puzzles", type=Path, metavar="FILE", help="take the puzzles from a CSV in Lichess's columns")
    parser.add_argument("--python", action="store_true", help="add the Python page (14 MB, loaded only when opened)")
    parser.add_argument("--no-encoder", action="store_true", help="leave out the 6 MB reader of styles in free wording")
    parser.add_argument(
        "--no-engine", action="store_true", help="leave out Stockfish (GPL); the model then judges moves"
    )
    parser.add_argument("--zip", action="store_true", help="also write OUT.zip, for hosts that take an upload")
    parser.add_argument("--serve", action="store_true", help="then serve the site on this machine")
    parser.add_argument("--port", type=port, default=PORT, help=f"the port for --serve (default: {PORT})")


def _player_bundle(file: Path, encoding: str | None, bundles: Sequence[str | Path], scratch: Path) -> Path:
    """Made on the first of `bundles` that is not itself a bot of one player, or else on the shipped one."""
    start = next((bundle for bundle in bundles if load_bundle(bundle).manifest.persona is None), None)
    manifest = imitate(input_files([file]), Filters(), start, made := scratch / "made", encoding=encoding)
    # The folder's name is the bot's id in links.
    return made.rename(scratch / bot_folder_name(player_name(manifest.name)))


def run(args: argparse.Namespace) -> None:
    out: Path = args.out
    archive = Path(f"{out.resolve()}.zip")
    check_outputs([archive] if args.zip else [], is_zipped_site)
    check_site_folder(out)
    bundles = args.model or ([SHIPPED_ID] if args.player else default_bundles())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, holding_site(out):
        players = [
            _player_bundle(file, args.encoding, bundles, Path(scratch, str(number)))
            for number, file in enumerate(args.player)
        ]
        bots = build_site(
            out,
            [*players, *bundles],
            casts=args.cast or ["default"],
            puzzles=args.puzzles,
            python=args.python,
            engine=not args.no_engine,
            encoder=not args.no_encoder,
        )
        print(f"Built {out} with {', '.join(bot.manifest.name for bot in bots)}.")
        if args.zip:
            zip_site(out, archive)
            print(f"Wrote {archive}.")
    if args.serve:
        serve(out, args.port)
