"""A row for each ply of some games: the move played, beside what the model expected. docs/api.md has the columns."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import chess
import numpy as np
import pyarrow as pa

from chess_gpt.core.prediction import Prediction
from chess_gpt.core.score import centipawns
from chess_gpt.evaluate.replay import Moment, moments_of
from chess_gpt.evaluate.workers import bundle_of
from chess_gpt.games.game import Game

_TEXT, _WHOLE, _REAL = pa.string(), pa.int32(), pa.float32()
SCHEMA = pa.schema(
    {
        "game": _WHOLE,
        "link": _TEXT,
        "ply": _WHOLE,
        "color": _TEXT,
        "player": _TEXT,
        "opponent": _TEXT,
        "elo": _WHOLE,
        "opponent_elo": _WHOLE,
        "site": _TEXT,
        "time_control": _TEXT,
        "clock_s": _REAL,
        "points": _REAL,
        "fen": _TEXT,
        "move": _TEXT,
        "san": _TEXT,
        "probability": _REAL,
        "rank": _WHOLE,
        "likeliest_move": _TEXT,
        "likeliest_probability": _REAL,
        "entropy": _REAL,
        "win": _REAL,
        "draw": _REAL,
        "loss": _REAL,
        "evaluation_cp": _WHOLE,
    }
)


def _recorded(number: int, moment: Moment) -> dict[str, Any]:
    info, board, move = moment.game.info, moment.board, moment.game.moves[moment.ply]
    addresses = (info.headers.get(tag, "") for tag in ("Link", "Site"))
    return {
        "game": number,
        "link": next((address for address in addresses if address.startswith("http")), None),
        "ply": moment.ply,
        "color": chess.COLOR_NAMES[board.turn],
        "player": moment.player,
        "opponent": info.black if board.turn else info.white,
        "elo": info.white_elo if board.turn else info.black_elo,
        "opponent_elo": info.black_elo if board.turn else info.white_elo,
        "site": info.site,
        "time_control": info.time_control and str(info.time_control),
        "clock_s": moment.clock_s,
        "points": None if math.isnan(moment.points) else moment.points,
        "fen": board.fen(),
        "move": move.uci(),
        "san": board.san(move),
    }


def _predicted(move: chess.Move, prediction: Prediction) -> dict[str, Any]:
    probabilities = prediction.probabilities
    played, possible = probabilities[prediction.moves.index(move)], probabilities[probabilities > 0]
    row = {
        "probability": float(played),
        "rank": np.count_nonzero(probabilities >= played),  # a tie is no hit
        "likeliest_move": prediction.moves[probabilities.argmax()].uci(),
        "likeliest_probability": float(probabilities.max()),
        "entropy": abs(float(possible @ np.log(possible))),
    }
    if prediction.wdl is not None and prediction.chances is not None:
        row |= zip(("win", "draw", "loss"), prediction.wdl.tolist(), strict=True)
        row["evaluation_cp"] = centipawns(prediction.chances)
    return row


def score_games(model: Path, players: frozenset[str], with_clocks: bool, games: Sequence[tuple[int, Game]]) -> pa.Table:
    """The rows of these numbered games, for the moves of `players`, each a `name_key`, or of everyone."""
    rows, moves, queries = [], [], []
    for number, game in games:
        for moment in moments_of(game, players):
            rows.append(_recorded(number, moment))
            moves.append(game.moves[moment.ply])
            queries.append(moment.query(with_clock=with_clocks))
    predicted = map(_predicted, moves, bundle_of(model).predict_each(queries))
    return pa.Table.from_pylist([row | more for row, more in zip(rows, predicted, strict=True)], SCHEMA)
