"""Download an account's games, a month of Lichess, or Lichess's puzzles."""

import argparse
import re
from pathlib import Path

from chess_gpt.cli.arguments import positive_int
from chess_gpt.core.errors import UserError
from chess_gpt.core.outputs import claim_outputs
from chess_gpt.games.fetch.accounts import Fetched, account_file, fetch_account
from chess_gpt.games.fetch.client import Client
from chess_gpt.games.fetch.database import fetch_month, fetch_puzzles, fetch_whole_month
from chess_gpt.games.fetch.services import SERVICES
from chess_gpt.games.packing import check_packable

MONTH_GAMES = 200_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources = parser.add_subparsers(dest="source", required=True)
    for service in SERVICES:
        account = sources.add_parser(service, help="an account's games; run again, it adds the new ones")
        account.add_argument("user", metavar="USER")
        account.add_argument("--games", type=positive_int, metavar="N", help="only the latest N (default: all)")
    month = sources.add_parser("month", help="a month of Lichess, or its first games")
    month.add_argument("month", type=_month, metavar="YYYY-MM")
    month.add_argument("--games", type=_games, default=MONTH_GAMES, metavar="N", help="or `all` (default: %(default)s)")
    month.add_argument("--balance", action="store_true", help="pass over most games of the common ratings and speeds")
    puzzles = sources.add_parser("puzzles", help="Lichess's puzzles")
    puzzles.add_argument("--puzzles", type=positive_int, metavar="N", help="only the first N (default: all)")
    for source in sources.choices.values():
        source.add_argument("--out", type=Path, metavar="FILE", help="default: a file under games/")
        add_contact_argument(source)


def add_contact_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--contact", metavar="EMAIL", help="how the service can reach you (default: none is sent)")


def run(args: argparse.Namespace) -> None:
    if args.source in SERVICES:
        update_account(args.source, args.user, contact=args.contact, most=args.games, path=args.out)
        return
    name = f"lichess-{args.month}.pgn.zst" if args.source == "month" else "lichess-puzzles.csv.zst"
    path = args.out or Path("games", name)
    check_packable(path)
    with claim_outputs([path]), Client(args.contact) as client:
        if args.source == "puzzles":
            print(f"{path}: {fetch_puzzles(client, path, args.puzzles):,} puzzles")
        elif args.games is None and not args.balance and path.suffix.lower() == ".zst":
            print(f"{path}: {fetch_whole_month(client, args.month, path) / 1e9:.1f} GB")
        else:
            print(f"{path}: {fetch_month(client, args.month, args.games, path, balance=args.balance):,} games")


def update_account(
    service: str, user: str, *, contact: str | None, most: int | None, path: Path | None = None
) -> Fetched:
    """Fetch an account's new games, and say how many there were."""
    user = username(user)
    with Client(contact) as client:
        fetched = fetch_account(client, service, user, path or account_file(service, user), most)
    print(f"{fetched.path}: {fetched.new:,} new games, {fetched.total:,} in all")
    return fetched


def username(text: str) -> str:
    """Take the name from `name`, `@name` or the address of a profile."""
    found = re.fullmatch(
        r"(?:(?:https?://)?(?:www\.)?(?:lichess\.org/@/|chess\.com/member/)|@)?([\w-]{2,50})/?", text.strip(), re.ASCII
    )
    if found is None:
        raise UserError(f"{text!r} is not a username: those have only letters, digits, - and _.")
    return found[1]


def _games(text: str) -> int | None:
    return None if text.lower() == "all" else positive_int(text)


def _month(text: str) -> str:
    found = re.fullmatch(r"(\d{4})[-./](0?[1-9]|1[0-2])", text.strip(), re.ASCII)
    if found is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a month such as 2024-01")
    return f"{found[1]}-{int(found[2]):02}"
