"""Print the model's move probabilities in a position, with no temperature or filter."""

import argparse
import io
import itertools
import json
import math
import sys
from collections.abc import Iterator, Mapping
from typing import Any, cast

import chess

from chess_gpt.bundle import Bundle, load_bundle
from chess_gpt.cli.arguments import MODEL_HELP, Number
from chess_gpt.core.conditions import SITES
from chess_gpt.core.encoding import Query
from chess_gpt.core.errors import UserError
from chess_gpt.core.positions import read_position, split_moves
from chess_gpt.core.prediction import Prediction
from chess_gpt.core.request import MAX_CLOCK_S, MAX_ELO, read_conditions, read_query, text_field
from chess_gpt.core.score import centipawns

FIELDS = ("fen", "moves", "elo", "opponent_elo", "site", "time_control", "clock_s", "style")
MAX_LINE_BYTES = 1_000_000  # the longest game that the rules allow takes a fifth of this
BLOCK_BYTES = 1 << 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help=f"{MODEL_HELP} (default: the shipped one)")
    parser.add_argument("--fen", help="where the game began (default: the usual start)")
    parser.add_argument("--moves", help='the moves since, such as "e4 e5"')
    parser.add_argument("--elo", type=Number(0, MAX_ELO), metavar="N", help="the mover's rating")
    parser.add_argument("--opponent-elo", type=Number(0, MAX_ELO), metavar="N")
    parser.add_argument("--site", type=str.lower, choices=SITES, help="whose ratings those are")
    parser.add_argument("--time-control", metavar="600+0", help="seconds and increment")
    parser.add_argument("--clock-s", type=Number(0, MAX_CLOCK_S), metavar="S", help="the mover's remaining time")
    parser.add_argument("--style", metavar="TEXT", help="how to play, in a sentence")
    parser.add_argument(
        "--jsonl", action="store_true", help="answer each JSON line of stdin; the other options give its defaults"
    )


def _read(bundle: Bundle, request: Mapping[str, Any], styles_read: set[str]) -> tuple[chess.Board, Query]:
    moves = request.get("moves") or []
    if not isinstance(moves, str | list) or not all(isinstance(move, str) for move in moves):
        raise UserError(f'moves must be a list of SAN, such as ["e4", "e5"], not {moves!r:.100}.')
    board = read_position(text_field(request, "fen"), split_moves(moves) if isinstance(moves, str) else moves)
    conditions = read_conditions(request, bundle.manifest.persona or {})
    if conditions.style and conditions.style not in styles_read:
        for problem in (
            *bundle.read_style(conditions.style).problems,
            *bundle.styles.for_other_side(conditions.style, board.turn),
        ):
            print(problem, file=sys.stderr)
        styles_read.add(conditions.style)
    return board, read_query(board, conditions, bundle.manifest.kind)


def _ranked(prediction: Prediction) -> list[tuple[int, float]]:
    return sorted(enumerate(prediction.probabilities.tolist()), key=lambda entry: -entry[1])


def _waiting_lines(stream: io.BufferedIOBase) -> Iterator[list[bytes]]:
    """The whole lines that have arrived, never waiting for more. It ends at a line that is too long."""
    unfinished = b""
    while block := stream.read1(BLOCK_BYTES):
        *lines, unfinished = (unfinished + block).split(b"\n")
        if len(first := lines[0] if lines else unfinished) > MAX_LINE_BYTES:
            yield [first]
            return
        yield lines
    yield [unfinished]


def _read_line(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_LINE_BYTES:
        raise UserError(f"A line may have at most {MAX_LINE_BYTES:,} bytes, so reading stops here.")
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise UserError(f"This is not JSON ({error}).") from error
    if not isinstance(request, dict):
        raise UserError('Each line must be a JSON object, such as {"moves": ["e4"]}.')
    return request


def _answer(prediction: Prediction) -> dict[str, Any]:
    return {
        "moves": {prediction.moves[index].uci(): probability for index, probability in _ranked(prediction)},
        "wdl": None if prediction.wdl is None else prediction.wdl.tolist(),
    }


def _answer_lines(bundle: Bundle, stream: io.BufferedIOBase, defaults: Mapping[str, Any]) -> None:
    """A bad line is answered with its error, so that the answers stay in step with the questions."""
    styles_read: set[str] = set()
    numbers, failed, first_error = itertools.count(1), 0, ""
    for lines in _waiting_lines(stream):
        asked: list[Query | UserError] = []
        for line, number in zip(lines, numbers, strict=False):
            try:
                if line.strip() or len(line) > MAX_LINE_BYTES:
                    asked.append(_read(bundle, {**defaults, **_read_line(line)}, styles_read)[1])
            except UserError as error:
                asked.append(error)
                failed, first_error = failed + 1, first_error or f"Line {number}: {error}"
        predictions = bundle.predict_each([query for query in asked if isinstance(query, Query)])
        for query in asked:
            print(json.dumps(_answer(next(predictions)) if isinstance(query, Query) else {"error": str(query)}))
        sys.stdout.flush()
    if failed:
        raise UserError(first_error + (f" ({failed} lines failed in all.)" if failed > 1 else ""))


def _describe(board: chess.Board, prediction: Prediction) -> list[str]:
    mover = "White" if board.turn else "Black"
    lines = [board.fen()]
    if prediction.wdl is not None and prediction.chances is not None:
        win, draw, loss = prediction.wdl
        white_cp = centipawns(prediction.chances if board.turn else -prediction.chances)
        lines.append(f"{mover} to move: win {win:.1%}, draw {draw:.1%}, loss {loss:.1%}")
        lines.append(f"Score from White's side: {white_cp / 100:+.2f}")
    lines += ["", "Move      Probability  Blunder risk"]
    for index, probability in _ranked(prediction):
        risk = prediction.policy[index, -1] / probability if probability else math.nan
        lines.append(f"{board.san(prediction.moves[index]):<8}  {probability:>11.1%}  {risk:>12.0%}")
    return lines


def run(args: argparse.Namespace) -> None:
    bundle = load_bundle(args.model)
    request = {name: getattr(args, name) for name in FIELDS}
    if args.jsonl:
        _answer_lines(bundle, cast(io.BufferedIOBase, sys.stdin.buffer), request)
    else:
        board, query = _read(bundle, request, set())
        print(*_describe(board, *bundle.predict([query])), sep="\n")
