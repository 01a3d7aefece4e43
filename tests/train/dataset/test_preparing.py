"""Preparing files in pieces: the cuts, other processes, stops, and what is refused."""

import datetime
import re
import shutil
from types import SimpleNamespace

import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from chess_gpt.cli.main import main
from chess_gpt.core.errors import UserError
from chess_gpt.games.pgn import Report, game_pieces, read_games
from train.dataset import preparing
from train.dataset.preparing import load_shards
from train.dataset.tables import joined

MOVES = "1. e4 { [%clk 0:03:00] } 1... e5 { [%clk 0:03:00] } 2. Nf3 { [%clk 0:02:55] } 1-0"
LAYOUTS = {
    "lichess": '[Event "Game"]\n[White "p{0}"]\n\n' + MOVES.replace("{", "{{").replace("}", "}}") + "\n\n",
    "tight, with no results": '[White "p{0}"]\n[Black "q"]\n1. e4 e5\n2. Nf3 Nc6\n',
    "gaps among tags": '[Event "Game"]\n\n{{1. A remark}}\n[White "p{0}"]\n\n1. e4 e5 *\n',
    "a quoted game": '[White "p{0}"]\n\n1. e4 {{ As in\n1. d4 d5 1-0\n[White "other"]\n}} e5 *\n',
    "no tags": "1. e4 e5\n2. Nf3 *\n",
}


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr("chess_gpt.games.pgn.BLOCK_CHARS", 97)
    monkeypatch.setattr("chess_gpt.games.pgn.PIECE_CHARS", 300)


@pytest.fixture
def month(tmp_path, small_pieces):
    """Game 31 is illegal."""
    games = [LAYOUTS["lichess"].format(number) for number in range(40)]
    games[30] = games[30].replace("Nf3", "Nf4")
    (path := tmp_path / "month.pgn.zst").write_bytes(zstandard.compress("".join(games).encode()))
    return path


def games_of(shard):
    return joined(shard.chunks()).drop_columns("puzzle_chances").to_pylist()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_pieces_hold_the_games_that_one_reader_finds(tmp_path, small_pieces, layout):
    (path := tmp_path / "games.pgn").write_text("".join(map(LAYOUTS[layout].format, range(60))))
    whole = [game for batch in read_games(path, Report()) for game in zip(batch.games, batch.sans, strict=True)]
    pieces = [list(piece.records(Report())) for piece in game_pieces(path, Report())]
    found = [(record.info.headers, " ".join(record.line.sans)) for piece in pieces for record in piece]
    assert len(pieces) > 2 and len(whole) == 60 and found == [(info.headers, sans) for info, sans in whole]


def test_two_workers_make_what_one_does_and_other_tools_read_it(month, tmp_path, monkeypatch):
    (alone,) = load_shards([month], tmp_path / "one")
    monkeypatch.setattr(preparing, "SAMPLE_S", 0)
    monkeypatch.setattr(preparing, "WORTH_WORKERS_S", -1)
    (together,) = load_shards([month], tmp_path / "two", workers=2)
    assert games_of(together) == games_of(alone)
    assert together.report.lines()[1:] == ["  illegal move: 1", f"    {month}, game 31: 2. Nf4"]
    table = pandas.read_parquet(together.folder)
    assert (len(table), table["moves"][0], list(table["clocks"][0])) == (39, "e4 e5 Nf3", [180, 180, 175])


def test_after_a_stop_only_the_missing_chunks_are_made(month, tmp_path, monkeypatch):
    (whole,) = load_shards([month], tmp_path / "whole")
    write, written = preparing._write, []

    def write_or_stop(task):
        written.append(task.chunk.name)
        if len(written) == 5:
            raise KeyboardInterrupt
        return write(task)

    monkeypatch.setattr(preparing, "_write", write_or_stop)
    with pytest.raises(KeyboardInterrupt):
        load_shards([month], tmp_path / "stopped")
    (resumed,) = load_shards([month], tmp_path / "stopped")
    assert written[:5] + written[6:] == sorted(path.name for path in whole.folder.glob("*.parquet"))
    assert (games_of(resumed), resumed.report) == (games_of(whole), whole.report)


def test_work_that_would_not_fit_is_refused_at_its_start(tmp_path, small_pieces, monkeypatch):
    (path := tmp_path / "games.pgn").write_text(LAYOUTS["lichess"].format(0) * 40_000)
    monkeypatch.setattr(preparing, "SAMPLE_S", 0)
    with pytest.raises(UserError, match=r"will take about .* on 1 core, .* Give more --minutes"):
        load_shards([path], tmp_path / "hurried", minutes=1e-9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(UserError, match=r"where 1.00kB is free"):
        load_shards([path], tmp_path / "full")
    assert len(list(tmp_path.rglob("*.parquet"))) == 2


@pytest.mark.parametrize("remembered_from", [0, 10**9])
def test_shards_are_cached_by_content_and_older_kinds_go(tmp_path, monkeypatch, remembered_from):
    monkeypatch.setattr(preparing, "REMEMBERED_FROM_BYTES", remembered_from)
    old, other = (tmp_path / "cache" / name for name in (f"v3-{'0' * 24}", "v3-notes"))
    old.mkdir(parents=True), other.mkdir()

    def folder(name, text):
        (tmp_path / name).write_text(text)
        return load_shards([tmp_path / name], tmp_path / "cache")[0].folder

    assert folder("a.pgn", "1. e4 *") == folder("b.pgn", "1. e4 *") != folder("a.pgn", "1. d4 *")
    assert other.exists() and not old.exists()


def test_a_damaged_chunk_is_named(month, tmp_path):
    (shard,) = load_shards([month], tmp_path / "cache")
    path = next(shard.folder.glob("*0.parquet"))
    path.write_bytes(path.read_bytes().replace(b"e4 e5 Nf3", b"d4 d5 Nf3"))
    with pytest.raises(UserError, match=re.escape(f"{path} is damaged")):
        games_of(shard)


def test_lichesss_parquet_gives_what_its_pgn_does(tmp_path, capsys):
    tags = {"Site": "https://lichess.org/abcdefgh", "White": "Ann", "Black": "Bo", "Result": "1-0", "BlackTitle": "BOT"}
    tags |= {"WhiteElo": 1500, "UTCDate": datetime.date(2024, 1, 2), "TimeControl": "180+2"}
    (pgn := tmp_path / "games.pgn").write_text("".join(f'[{tag} "{tags[tag]}"]\n' for tag in tags) + f"\n{MOVES}\n")
    rows = [tags | {"WhiteTitle": None, "movetext": moves} for moves in (MOVES, "1. e5 *", None)]
    (folder := tmp_path / "year=2024").mkdir()
    pq.write_table(pa.Table.from_pylist(rows), parquet := folder / "train-00000-of-00001.parquet")
    from_parquet, from_pgn = load_shards([parquet, pgn])
    assert games_of(from_parquet) == games_of(from_pgn)
    assert main(["games", str(folder)]) == 0
    assert re.search(r"1 read .* 2 skipped.*parquet, row 2: 1. e5", capsys.readouterr().out, re.DOTALL)

    puzzle = {"FEN": "6k1/5ppp/8/8/8/8/r7/3R2K1 b - - 0 1", "Moves": "a2b2 d1d8", "Themes": ["mate", "short"]}
    pq.write_table(pa.Table.from_pylist([puzzle]), puzzles := tmp_path / "puzzles.parquet")
    assert load_shards([puzzles])[0].group(0)["puzzle_chances"].to_pylist() == [1]


@pytest.mark.parametrize(("cut", "cause"), [(None, "has no column movetext"), (-20, "damaged or truncated")])
def test_other_parquet_is_refused(tmp_path, cut, cause):
    pq.write_table(pa.table({"price": [1]}), path := tmp_path / "table.parquet")
    path.write_bytes(path.read_bytes()[:cut])
    with pytest.raises(UserError, match=cause):
        load_shards([path])
