"""What a player's first 400 games say of their next 200: the errors that come again, and their bot's gain in top-1.

Run with `python -m benchmarks.preparation FILE...`, with one player's games in each, oldest first. The page's own code
prepares, under Node, on the Stockfish that the site ships.
"""

import argparse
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
from chess_gpt.core.prediction import Predict
from chess_gpt.evaluate.intervals import ratio
from chess_gpt.games.game import games_of
from chess_gpt.games.pgn import read_games
from chess_gpt.games.report import Report
from chess_gpt.play.imitation import BOOK_ENDS, OwnGame, learn_habits, make_book, persona_of

LEARNED, MEASURED = 400, 200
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


def count_errors(later: Sequence[OwnGame], finds: Sequence[dict[str, Any]]) -> Tally:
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
    for find in finds:
        board = chess.Board()
        for uci in find["line"][:-1]:
            board.push_uci(uci)
        there = played[board.epd()]
        kind = "Corrected" if find["corrected"] else ("Predicted", "Seen once", "Repeated")[min(find["times"], 2)]
        for row in (kind, "All errors"):
            tally.update({(row, "listed"): 1, (row, "of"): there.total(), (row, "made again"): there[find["line"][-1]]})
    return tally


def measure(path: Path, folder: Path) -> Tally:
    games, network = own_games(path), load_bundle(folder).predict_network
    learned, later = games[:LEARNED], games[LEARNED:]
    repertoire = Repertoire(name="", book=make_book(learned), habits=learn_habits(learned, network))
    plans = run_with_engine(
        Path(__file__).with_suffix(".js"),
        folder=str(folder),
        repertoire=repertoire.to_json().decode(),
        persona=persona_of(learned),
        games=[{"color": "bw"[game.color], "moves": " ".join(map(str, game.moves))} for game in learned if game.moves],
    )
    tally = count_hits(later, network, repertoire)
    tally.update(count_errors(later, [find for plan in plans for find in plan["finds"]]))
    tally.update({("Plans", "of"): len(plans), ("Plans", "with a sound line"): sum(plan["sound"] for plan in plans)})
    return tally


def report(tallies: Sequence[Tally]) -> None:
    """The intervals allow for one player's games being alike."""
    for row, name in sorted({key for tally in tallies for key in tally if key[1] != "of"}):
        counts, totals = ([tally[row, column] for tally in tallies] for column in (name, "of"))
        share = f" of {sum(totals)}, {ratio(counts, totals):.1%}" if name != "listed" and any(totals) else ""
        print(f"{row}, {name}: {sum(counts)}{share}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, default=DEFAULT_BUNDLE, help="a bundle's folder")
    args = parser.parse_args()
    report([measure(file, args.model) for file in args.files])


if __name__ == "__main__":
    main()
