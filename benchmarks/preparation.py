"""What a player's first 400 games say of their next 200: the errors that come again, and their bot's gain in top-1.

Run with `python -m benchmarks.preparation FILE...`, with one player's games in each, oldest first. The page's own code
prepares, under Node, on the Stockfish that the site ships.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import chess

from benchmarks.review_marks import run_with_engine
from chess_gpt.bundle import DEFAULT_BUNDLE, load_bundle
from chess_gpt.bundle.repertoire import HABIT_PLIES, Repertoire, with_repertoire
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import History, Query, encode
from chess_gpt.core.files import write_atomically
from chess_gpt.core.prediction import Predict
from chess_gpt.evaluate.intervals import ratio
from chess_gpt.evaluate.workers import chunked
from chess_gpt.games.game import games_of
from chess_gpt.games.pgn import read_games
from chess_gpt.games.report import Report
from chess_gpt.play.imitation import BOOK_ENDS, OwnGame, learn_habits, make_book, persona_of

LEARNED, MEASURED = 400, 200
PLAYERS_A_BATCH = 5
KINDS = ("Predicted", "Played once", "Played twice", "Played three times or more")
Tally = Counter[tuple[str, str]]  # by row, and "of" or what is counted


def own_games(path: Path) -> list[OwnGame]:
    games = [game for batch in read_games(path, Report()) for game in games_of(batch)][: LEARNED + MEASURED]
    ((player, _),) = Counter(name for game in games for name in (game.info.white, game.info.black)).most_common(1)
    return [
        OwnGame(
            color=(white := game.info.white == player),
            moves=[] if game.info.fen else game.moves,
            elo=game.elo(white),
            opponent_elo=game.elo(not white),
            site=game.info.site,
            time_control=game.info.time_control,
        )
        for game in games
    ]


def own_moves(game: OwnGame) -> Iterator[tuple[Query, chess.Move]]:
    """Those for which there are habits. After them the bot is the network, but for the rare game that repeats."""
    told = Conditions(
        mover_elo=game.elo, opponent_elo=game.opponent_elo, site=game.site, time_control=game.time_control
    )
    board = chess.Board()
    history = History.of(board)
    for move in game.moves[:HABIT_PLIES]:
        if board.turn == game.color:
            yield encode(board, told, history), move
        history = history.after(board, move)
        board.push(move)


def count_hits(later: Sequence[OwnGame], network: Predict, repertoire: Repertoire) -> Tally:
    tally = Tally()
    for game in later:
        moves = list(own_moves(game))
        queries = [query for query, _ in moves]
        plain = network(queries)
        personal = with_repertoire(lambda _, plain=plain: plain, repertoire)(queries)  # type: ignore[misc]
        for number, ((_, move), *predictions) in enumerate(zip(moves, plain, personal, strict=True), 1):
            before, after = (int(each.moves[each.probabilities.argmax()] == move) for each in predictions)
            for row in ("Moves 1-5" if number <= 5 else "Moves 6-12", "Moves 1-12"):
                tally.update({(row, "of"): 1, (row, "the network's top-1"): before, (row, "gain"): after - before})
    return tally


def count_errors(later: Sequence[OwnGame], plans: Sequence[Sequence[dict[str, Any]]]) -> Tally:
    played: dict[str, Counter[str]] = defaultdict(Counter)
    for game in later:
        board, first = chess.Board(), dict[str, str]()
        for move in game.moves[: BOOK_ENDS[1]]:
            if board.turn == game.color:
                first.setdefault(board.epd(), move.uci())
            board.push(move)
        for place, uci in first.items():
            played[place][uci] += 1
    tally = Tally()
    for plan in plans:
        for rank, find in enumerate(plan):
            board = chess.Board()
            for uci in find["line"][:-1]:
                board.push_uci(uci)
            there = played[board.epd()]
            again, arose = there[find["line"][-1]], there.total()
            kind = "Corrected" if find["corrected"] else KINDS[min(find["times"], len(KINDS) - 1)]
            for row in (kind, "All errors", *["First in its list"] * (rank == 0)):
                tally.update({(row, "listed"): 1, (row, "of"): arose, (row, "made again"): again})
                if arose:
                    tally.update({(f"{row}, each alike", "of"): 1, (f"{row}, each alike", "made again"): again / arose})
    return tally


def measure(paths: Sequence[Path], folder: Path, *, traps: bool) -> Iterator[dict[str, Any]]:
    network, hits, players = load_bundle(folder).predict_network, [], []
    for games in map(own_games, paths):
        learned = games[:LEARNED]
        repertoire = Repertoire(name="", book=make_book(learned), habits=learn_habits(learned, network))
        hits.append(list(count_hits(games[LEARNED:], network, repertoire).items()))
        players.append(
            {
                "repertoire": repertoire.to_json().decode() if traps else None,
                "persona": persona_of(learned),
                "games": [{"color": "bw"[game.color], "moves": " ".join(map(str, game.moves))} for game in learned],
            }
        )
    found = run_with_engine(Path(__file__).with_suffix(".js"), folder=str(folder), players=players)
    for counts, plans in zip(hits, found, strict=True):
        yield {"hits": counts, "plans": plans, "traps": traps}


def tally_of(path: Path, result: dict[str, Any]) -> Tally:
    tally = count_errors(own_games(path)[LEARNED:], result["plans"])
    tally.update({(row, name): count for (row, name), count in result["hits"]})
    row = "Plans with traps" if result["traps"] else "Plans without traps"
    sound = sum(any(find["kind"] == "sound" for find in plan) for plan in result["plans"])
    tally.update({(row, "of"): len(result["plans"]), (row, "with a sound line"): sound})
    return tally


def report(tallies: Sequence[Tally]) -> None:
    """The intervals allow for one player's games being alike."""
    for row, name in sorted({key for tally in tallies for key in tally if key[1] != "of"}):
        counts, totals = ([tally[row, column] for tally in tallies] for column in (name, "of"))
        share = f" of {sum(totals)}, {ratio(counts, totals):.1%}" if name != "listed" and any(totals) else ""
        print(f"{row}, {name}: {sum(counts):.0f}{share}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, default=DEFAULT_BUNDLE, help="a bundle's folder")
    parser.add_argument(
        "--no-traps", action="store_true", help="leave out predicted errors, which take most of the time"
    )
    parser.add_argument("--record", type=Path, metavar="FILE", help="keep the results here, and go on from those in it")
    args = parser.parse_args()
    lines = args.record.read_text(encoding="utf-8").splitlines() if args.record and args.record.exists() else []
    for batch in chunked(args.files[len(lines) :], PLAYERS_A_BATCH):
        lines.extend(map(json.dumps, measure(batch, args.model, traps=not args.no_traps)))
        if args.record:
            write_atomically(args.record, "\n".join(lines).encode())
    report([tally_of(file, json.loads(line)) for file, line in zip(args.files, lines, strict=False)])


if __name__ == "__main__":
    main()
