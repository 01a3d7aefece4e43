"""Make a bot of one player's games and open it: fetch, fine-tune, export, build and preview. Run again to update it."""

import argparse
import dataclasses
import hashlib
import importlib
import json
import re
import sys
from pathlib import Path

from chess_gpt.bundle import Manifest, bundle_folder, load_bundle, read_manifest
from chess_gpt.cli.arguments import add_encoding, port, positive_float, positive_int
from chess_gpt.cli.fetch import add_contact_argument, update_account, username
from chess_gpt.cli.main import TRAINING_LIBRARIES
from chess_gpt.cli.training_flags import add_filters, add_machine, given_fields
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import sha256_of
from chess_gpt.games.fetch.services import SERVICES
from chess_gpt.games.sources import input_files
from export.bundle_files import check_bundle_folder
from export.imitating import bot_folder_name, imitate
from export.site.bots import MODELS, SHIPPED_ID
from export.site.build import build_site
from export.site.output import check_site_folder
from export.site.preview import PORT, serve
from train.dataset.filters import Filters
from train.options import Options
from train.runs import CHECKPOINT, RUNS, claim_run

LICHESS_GAMES = 3000  # Lichess sends these in two and a half minutes.
_ACCOUNT = re.compile(r"(?:https?://)?(?:www\.)?(lichess|chess\.?com)(?:\.org)?(?:(?::|/@/|/member/)(.+)|/)?", re.I)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sources", nargs="+", metavar="SOURCE", help="a file or folder, lichess, chess.com, or an account: lichess:NAME"
    )
    add("--player", dest="players", action="append", default=[], metavar="NAME", help="repeat it for other spellings")
    add("--name", help="what the site calls the bot")
    add("--description", help="a line about the bot, for the site")
    add("--minutes", type=positive_float, help="the most to train for (default: 9)")
    add(
        "--games", type=positive_int, metavar="N", help=f"of an account (default: {LICHESS_GAMES} on Lichess, else all)"
    )
    add("--from", dest="start", default="default", metavar="MODEL", help="the bundle to fine-tune")
    add("--no-training", action="store_true", help="learn only their book and habits, as the page does, in seconds")
    add("--model", action="append", help="offer these beside the bot, in place of the shipped one; repeatable")
    add("--out", type=Path, default=Path("dist"), help="the site's folder (default: dist)")
    add("--no-encoder", action="store_true", help="leave out the 6 MB reader of styles in free wording")
    add("--no-preview", action="store_true", help="stop once the site is built")
    add("--port", type=port, default=PORT, help="default: %(default)s")
    add_encoding(parser)
    add_contact_argument(parser)
    add_machine(add)
    add_filters(parser.add_argument_group("which games").add_argument)


def run(args: argparse.Namespace) -> None:
    accounts, files, players = _sources(args.sources, args.players)
    bundle = MODELS / bot_folder_name(players[0])
    check_site_folder(args.out)
    for model in args.model or ():
        load_bundle(model)  # now, not after the training
    earlier = check_bundle_folder(bundle, flag="name for that folder")
    if earlier and earlier.persona is None:
        raise UserError(f"{bundle} holds a model that is not a bot of one player. Rename that folder.")
    for service, user in accounts:
        most = args.games or (LICHESS_GAMES if service == "lichess" else None)
        files.append(update_account(service, user, contact=args.contact, most=most).path)

    options = Options(
        games=[str(file.absolute()) for file in files],
        filters=Filters().changed(given_fields(args, Filters) | {"players": players}),
        encoding=args.encoding,
        start=args.start,
        name=args.name or (earlier.name if earlier else None),
        description=args.description or (earlier.description if earlier else ""),
        minutes=args.minutes,
        device=args.device,
        threads=args.threads,
    )
    if args.no_training or not _can_train():
        manifest, worth_sharing = _imitate(options, bundle, earlier), True
    else:
        manifest, worth_sharing = _fine_tune(options, bundle)

    bots = build_site(args.out, [bundle, *(args.model or [SHIPPED_ID])], encoder=not args.no_encoder)
    print(f"{manifest.name} is in {bundle}.")
    print(f"The site in {args.out} holds these bots: {', '.join(bot.manifest.name for bot in bots)}.")
    if worth_sharing:
        print("To share the site, and every bot in it: chess-gpt publish")
    sys.stdout.flush()
    if not args.no_preview:
        serve(args.out, args.port)


def _can_train() -> bool:
    """If not, say what is missed."""
    try:
        importlib.import_module("export.bundling")
    except ModuleNotFoundError as error:
        if error.name not in TRAINING_LIBRARIES:
            raise
        print(
            f"Without {error.name}, the bot learns the player's openings and habits only. With it, the network would "
            "also be fine-tuned on all their moves, which predicts the rest of their games better. For that, run "
            'pip install ".[train]" in the chess-gpt folder, and then this command again.'
        )
        return False
    return True


def _imitate(options: Options, bundle: Path, earlier: Manifest | None) -> Manifest:
    was_fine_tuned = earlier is not None and "players" in earlier.trained_on
    if was_fine_tuned:
        print(f"The network in {bundle} was fine-tuned on this player, so it is kept.")
    files, start = list(map(Path, options.games)), bundle if was_fine_tuned else options.start
    manifest = imitate(
        files,
        options.filters,
        start,
        bundle,
        name=options.name,
        description=options.description,
        encoding=options.encoding,
    )
    print(f"Learned the book and habits of {manifest.trained_on['repertoire']['games']:,} games.")
    return manifest


def _fine_tune(options: Options, bundle: Path) -> tuple[Manifest, bool]:
    """Also returns whether the training gained anything."""
    from export.bundling import export_run
    from train.personal.training import fine_tune, is_personal

    if not is_personal(options):
        raise UserError(
            f"{options.start} is a plain GPT, which cannot be made into a bot of one player. Leave out --from."
        )
    # The same games and settings find their own run again: finished, or with a checkpoint to go on from.
    folder = RUNS / f"{bundle.name}-{_fingerprint(options)}"
    with claim_run(folder, resuming=(folder / CHECKPOINT).exists()):
        if (folder / CHECKPOINT).exists():
            print(f"Nothing is new, so the training in {folder} is kept.")
        tuned = fine_tune(options, folder)
        print(*tuned.lines(), sep="\n")
        manifest = export_run(folder, bundle).manifest
        if manifest.style is None and read_manifest(bundle_folder(options.start)).style:
            print(f"It lost its styles in training. To restore them: chess-gpt finish {bundle} --from {options.start}")
        return manifest, tuned.learned


def _sources(sources: list[str], players: list[str]) -> tuple[list[tuple[str, str]], list[Path], list[str]]:
    """The accounts as (service, user), the files, and the player's names, with those of the accounts added."""
    accounts, paths = [], []
    for source in sources:
        found = None if Path(source).exists() and source not in SERVICES else _ACCOUNT.fullmatch(source)
        if found is None:
            paths.append(source)
            continue
        service = "lichess" if found[1].lower() == "lichess" else "chess.com"
        if not (found[2] or players):
            raise UserError(f"Say whose games to take from {service}: add --player NAME.")
        accounts += [(service, username(user)) for user in ([found[2]] if found[2] else players)]
    typed = [name for name in players if not any(name.strip("@ ") == user for _, user in accounts)]
    names = [*typed, *(user for _, user in accounts)]
    if not names:
        raise UserError("Say whose moves to learn: add --player NAME. `chess-gpt games FILE` lists the players.")
    return list(dict.fromkeys(accounts)), input_files(paths), list(dict.fromkeys(names))


def _fingerprint(options: Options) -> str:
    start = read_manifest(bundle_folder(options.start)).files
    filters = dataclasses.asdict(options.filters) | {"players": [name.casefold() for name in options.filters.players]}
    facts = [[sha256_of(Path(file)) for file in options.games], filters, start, options.minutes, options.encoding]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:8]
