"""Writing games from all through some shards as PGN, to validate and test on."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import chess
import numpy as np

from chess_gpt.core.conditions import SITES
from chess_gpt.core.errors import UserError
from chess_gpt.games.packing import read_packed, write_packed
from chess_gpt.games.writing import format_pgn
from train.dataset.selection import HELD_OUT_SHARE
from train.dataset.shards import Shard, take_games
from train.dataset.tables import RESULTS, SIDES, Table, records_of

HELD_OUT_FILES = {"valid.pgn.zst": 2000, "test.pgn.zst": 3000}  # and the most games in each
EVENT = "Held out by chess-gpt"
LEAST_PLIES = 12  # move matching counts no position of a shorter game


def _texts(table: Table) -> Iterator[str]:
    """Read back, each game has the key that it has here."""
    for game in table.to_pylist():
        tags = {"Event": EVENT} | {side.title(): game[side] for side in SIDES}
        tags |= {f"{side.title()}Elo": str(elo) for side in SIDES if (elo := game[f"{side}_elo"]) > 0}
        if game["site"] == SITES.index("lichess"):  # with another site, the ratings would be converted again
            tags["Site"] = "https://lichess.org/"
        if (date := game["date"]) > 0:
            tags["Date"] = f"{date // 10_000:04}.{date // 100 % 100:02}.{date % 100:02}"
        if game["base_s"] >= 0:
            tags["TimeControl"] = f"{game['base_s']}+{game['increment_s']}"
        tags["Result"] = RESULTS[game["result"]] if game["result"] >= 0 else "*"
        board, unknown = chess.Board(), [np.nan] * game["plies"]
        moves = [board.push_san(san) for san in game["moves"].split()]
        yield format_pgn(tags, moves, game["scores"] or unknown, game["clocks"] or unknown)


def is_held_out(path: Path) -> bool:
    try:
        with read_packed(path) as file:
            return file.readline(100).strip() == f'[Event "{EVENT}"]'.encode()
    except UserError:
        return False


def hold_out(shards: Sequence[Shard], most_games: Mapping[Path, int]) -> dict[Path, int]:
    """Write different whole games of people to each path, and return how many. Few games give fewer."""
    total = sum(shard.games for shard in shards)
    wanted = {path: min(most, max(1, round(HELD_OUT_SHARE * total))) for path, most in most_games.items()}
    rng = np.random.default_rng(0)
    table = take_games(shards, np.sort(rng.choice(total, min(total, 2 * sum(wanted.values())), replace=False)))
    games = records_of(table)
    whole = ~table["fen"].is_valid().to_numpy() & ~games["engine"].any(1) & (games["plies"] >= LEAST_PLIES)
    usable = np.flatnonzero(whole)[np.unique(games["key"][whole], return_index=True)[1]]  # by key, and so shuffled
    if len(usable) < len(wanted):
        raise UserError("There are too few whole games of people to hold any out. Give more games.")
    share, counts = min(1, len(usable) / sum(wanted.values())), {}
    for path, count in wanted.items():
        chosen, usable = np.split(usable, [max(1, int(count * share))])
        with write_packed(path) as file:
            file.write("".join(_texts(table.take(chosen))).encode())
        counts[path] = len(chosen)
    return counts
