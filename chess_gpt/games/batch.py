"""Games as the readers deliver them: checked against the rules, in batches of arrays."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray
from rust_pgn_reader_python_binding import PyChunkView, parse_games_from_strings

from chess_gpt.core.conditions import Site, TimeControl
from chess_gpt.core.positions import is_chess960, parse_san
from chess_gpt.core.quality import UNKNOWN, move_quality
from chess_gpt.core.score import MATE, START_CP
from chess_gpt.games.movetext import MainLine
from chess_gpt.games.report import Report, SkipError, quoted

BATCH_PLIES = 40_000


@dataclass(frozen=True, kw_only=True, slots=True)
class GameInfo:
    """What a game's tags say. Ratings are as in the file, on the scale of `site`."""

    number: int  # Its place in its file, from 1, skipped games included.
    white: str
    black: str
    white_elo: int | None
    black_elo: int | None
    white_is_engine: bool = False
    black_is_engine: bool = False
    site: Site | None
    result: str | None
    fen: str | None  # None for the usual starting position.
    time_control: TimeControl | None
    date: int | None  # yyyymmdd, with 00 for an unknown month or day.
    date_is_ambiguous: bool = False  # As 01/02/2024 is. `date` then takes the day to be first.
    headers: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class GameBatch:
    """Legal games. The arrays run over all their plies, divided by `chunk.move_offsets`."""

    games: list[GameInfo]
    sans: list[str]  # Each game's moves, as `replay` takes them.
    chunk: PyChunkView  # Positions and moves; each game has one more position than moves.
    scores: NDArray[np.float32]  # White's centipawns after the ply, or NaN.
    clocks: NDArray[np.float32]  # The mover's seconds left after the ply, or NaN.

    @cached_property
    def quality(self) -> NDArray[np.int8]:
        return qualities(self.chunk, self.scores, (game.fen for game in self.games))

    def plies(self, game: int) -> slice:
        """Return where one game lies in the arrays."""
        offsets = self.chunk.move_offsets
        return slice(int(offsets[game]), int(offsets[game + 1]))

    def start(self, game: int) -> chess.Board:
        """Return a new board at one game's first position."""
        return chess.Board(self.games[game].fen or chess.STARTING_FEN)

    def moves(self, game: int) -> list[chess.Move]:
        """Return one game's moves as python-chess has them."""
        plies = self.plies(game)
        return [
            chess.Move(source, target, promotion if promotion > 0 else None)
            for source, target, promotion in zip(
                self.chunk.from_squares[plies].tolist(),
                self.chunk.to_squares[plies].tolist(),
                self.chunk.promotions[plies].tolist(),
                strict=True,
            )
        ]


class Record(NamedTuple):
    """A game as read, which may yet break the rules."""

    where: str  # as in `Example`
    info: GameInfo
    line: MainLine


class Piece(NamedTuple):
    """A part of a file that another process can read by itself."""

    records: Callable[[Report], Iterator[Record]]
    end: int  # about how many of the file's bytes have been read once it is
    continues: bool = False  # whether its games are numbered from 1 although others came before them


def check_games(records: Iterable[Record], report: Report) -> Iterator[GameBatch]:
    """Replay the games and yield the legal ones in batches, counting the others in `report`."""
    waiting: list[Record] = []
    plies = 0
    for record in records:
        waiting.append(record)
        plies += len(record.line.sans)
        if plies >= BATCH_PLIES:
            yield from _checked(waiting, report)
            waiting, plies = [], 0
    yield from _checked(waiting, report)


def _checked(records: list[Record], report: Report) -> Iterator[GameBatch]:
    if not records:
        return
    sans, chunk = _replay(records)
    if not chunk.valid.all():
        kept = []
        for record, valid in zip(records, chunk.valid, strict=True):
            try:
                kept.append(record if valid else _respelled(record))
            except SkipError as skip:
                report.skip(skip, record.where, record.info.number)
        if not kept:
            return
        records, (sans, chunk) = kept, _replay(kept)
    report.read += len(records)
    report.plies += chunk.num_moves
    yield _batch(records, sans, chunk)


def replay(fens: Iterable[str | None], sans: Iterable[str], *, legal_moves: bool = False) -> PyChunkView:
    """Play through games, each given by its first position and its moves with spaces between them."""
    texts = [f'[FEN "{fen}"]\n\n{moves}' if fen else moves for fen, moves in zip(fens, sans, strict=True)]
    (chunk,) = parse_games_from_strings(texts, num_threads=1, store_legal_moves=legal_moves).chunks
    return chunk


def _replay(records: list[Record]) -> tuple[list[str], PyChunkView]:
    sans = [" ".join(record.line.sans) for record in records]
    return sans, replay((record.info.fen for record in records), sans)


def _respelled(record: Record) -> Record:
    """Give a game that the fast, strict parser refused to the slow one, which reads `g1f3` too."""
    try:
        board = chess.Board(record.info.fen or chess.STARTING_FEN)
    except ValueError as error:
        raise SkipError("bad FEN", quoted(record.info.fen or "")) from error
    if is_chess960(board):
        raise SkipError("variant", "its FEN has the castling rights of Chess960")
    # Position editors often leave every castling right switched on.
    board.castling_rights = board.clean_castling_rights()
    if status := board.status() & ~chess.STATUS_INVALID_EP_SQUARE:
        raise SkipError("bad FEN", str(status.name).lower().replace("_", " "))
    info = replace(record.info, fen=record.info.fen and board.fen())
    sans = []
    for written in record.line.sans:
        label = f"{board.fullmove_number}{'.' if board.turn else '...'} {written}"
        try:
            sans.append(board.san_and_push(parse_san(board, written)))
        except chess.AmbiguousMoveError as error:
            raise SkipError("ambiguous move", label) from error
        except ValueError as error:
            raise SkipError("illegal move", label) from error
    respelled = Record(record.where, info, replace(record.line, sans=sans))
    if refusal := _replay([respelled])[1].parse_errors[0]:
        raise SkipError("bad FEN", refusal)
    return respelled


def _batch(records: list[Record], sans: list[str], chunk: PyChunkView) -> GameBatch:
    scores = np.fromiter(chain.from_iterable(record.line.scores for record in records), np.float32, chunk.num_moves)
    clocks = np.fromiter(chain.from_iterable(record.line.clocks for record in records), np.float32, chunk.num_moves)
    # "#0" follows checkmate, and has no sign to say whose.
    scores = np.where(np.abs(scores) == MATE, _mover_signs(chunk) * MATE, scores)
    return GameBatch(games=[record.info for record in records], sans=sans, chunk=chunk, scores=scores, clocks=clocks)


def _mover_signs(chunk: PyChunkView) -> NDArray[np.float32]:
    return np.where(np.delete(chunk.turn, chunk.position_offsets[1:] - 1), np.float32(1), np.float32(-1))


def qualities(chunk: PyChunkView, scores: NDArray[np.float32], fens: Iterable[str | None]) -> NDArray[np.int8]:
    """Each ply's index in QUALITIES, or -1 if unknown."""
    before = np.roll(scores, 1)
    before[chunk.move_offsets[:-1]] = [np.nan if fen else START_CP for fen in fens]
    quality, known = np.full(len(scores), UNKNOWN, np.int8), np.flatnonzero(~np.isnan(scores))
    sign = _mover_signs(chunk)[known]
    quality[known] = move_quality(sign * before[known], sign * scores[known])
    return quality
