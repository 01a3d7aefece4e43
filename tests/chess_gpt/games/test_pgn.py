import bz2
import gzip
import io
import json
import lzma
import math
import random
import zipfile
from pathlib import Path

import chess
import chess.pgn
import pytest
import zstandard

from chess_gpt.cli.main import main
from chess_gpt.core.conditions import TimeControl
from chess_gpt.core.errors import UserError
from chess_gpt.core.score import MATE
from chess_gpt.games.charset import BLOCK_BYTES
from chess_gpt.games.game import games_of
from chess_gpt.games.movetext import MAX_COMMENT_CHARS, MAX_NESTING, MAX_PLIES
from chess_gpt.games.pgn import Report, input_files, read_games
from chess_gpt.games.sections import MAX_GAME_CHARS, split_sections
from chess_gpt.games.writing import format_game

CASES = Path(__file__).parents[2] / "cases" / "pgn"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))

# The page's reader is held to the same lists.
SHARED = json.loads((CASES.parents[1] / "parity" / "reading.json").read_bytes())
TAGS, MOVES, UCI = SHARED["tags"], SHARED["moves"], SHARED["uci"]
GAME = f"{TAGS}{MOVES}\n\n"


def read_path(path, encoding=None):
    report = Report()
    return [game for batch in read_games(path, report, encoding) for game in games_of(batch)], report


@pytest.fixture
def read(tmp_path):
    def read(content, name="games.pgn", encoding=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(tmp_path / name, encoding)

    return read


def uci(game):
    return " ".join(move.uci() for move in game.moves)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


PACKERS = {
    "zst": zstandard.compress,
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: zipped({"club/games.PGN": data, "__MACOSX/club/._games.PGN": b"\0\5", "results.csv": "a,b"}),
}


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "error" not in case])
def test_each_case_gives_its_expected_games(name):
    games, report = read_path(CASES / name, {"windows-1250.pgn": "cp1250", "windows-1251.pgn": "cp1251"}.get(name))
    found = {
        "games": report.read,
        "skipped": report.skipped.total(),
        "plies": sum(len(game.moves) for game in games),
        "ratings": [[game.info.white_elo, game.info.black_elo] for game in games],
        "names": [[game.info.white, game.info.black] for game in games],
        "results": [game.info.result for game in games],
    }
    expected = {key: value for key, value in EXPECTED[name].items() if key != "note"}
    assert {key: found[key] for key in expected} == expected


def test_the_truncated_case_is_refused_by_name():
    with pytest.raises(UserError, match=r"truncated\.pgn\.zst is truncated"):
        read_path(CASES / "truncated.pgn.zst")


@pytest.mark.parametrize("moves", SHARED["same_moves"])
def test_moves_as_people_write_them_give_the_same_game(read, moves):
    games, report = read(f"{TAGS}{moves}\n\n{GAME}")
    assert [(uci(game), game.info.result, game.info.white) for game in games] == [(UCI, "1-0", "Ann")] * 2
    assert not report.skipped


@pytest.mark.parametrize(("old", "new"), SHARED["same_files"])
def test_files_as_people_lay_them_out_give_the_same_games(read, old, new):
    games, report = read((GAME * 2).replace(old, new))
    assert [(uci(game), game.info.white, game.info.white_elo) for game in games] == [(UCI, "Ann", 1500)] * 2
    assert not report.skipped


def test_games_with_no_tags_are_told_apart_and_borrow_none(read):
    games, _ = read(f"{TAGS}1. e4 e5\n\n1. d4 d5 ½-½\n1.c4 0-1 1. Nf3")
    assert [(uci(game), game.info.white, game.info.result) for game in games] == [
        ("e2e4 e7e5", "Ann", "1-0"),
        ("d2d4 d7d5", "?", "1/2-1/2"),
        ("c2c4", "?", "0-1"),
        ("g1f3", "?", None),
    ]


def test_a_file_with_no_tags_may_be_larger_than_any_one_game(read):
    line = f"1. e4 {{{'a' * 1000}}} e5 1-0\n"
    count = 2 * MAX_GAME_CHARS // len(line) + 500
    assert read(line * count)[1].read == count


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        *SHARED["bad_games"],
        pytest.param(TAGS + "Nf3 Nf6 Ng1 Ng8 " * (MAX_PLIES // 4) + "e4", "game too long", id="plies"),
        pytest.param(TAGS + "1. e4 {" + "x" * (MAX_COMMENT_CHARS + 1) + "} *", "comment too long", id="comment"),
        pytest.param(TAGS + "1. e4 " + "(1. d4 " * 50_000, "nested too deeply", id="side lines"),
        pytest.param(TAGS + "1. e4 " + "{" * 200_000 + "}" * 200_000, "nested too deeply", id="braces"),
        pytest.param(TAGS + "1. e4 " + "{x} " * MAX_GAME_CHARS, "game too large", id="size"),
    ],
)
def test_a_bad_game_is_counted_by_reason_and_costs_no_other(read, bad, reason):
    commented = GAME.replace(" e6", " {fine} e6")
    games, report = read(f"{commented}{bad}\n\n{commented}")
    assert [(uci(game), game.info.number) for game in games] == [(UCI, 1), (UCI, 3)]
    assert report.skipped == {reason: 1}
    assert "games.pgn, game 2" in report.lines()[2]


def test_games_at_the_limits_are_kept(read):
    nested = "(1. d4 " * MAX_NESTING + ")" * MAX_NESTING
    longest = "Nf3 Nf6 Ng1 Ng8 " * (MAX_PLIES // 4)
    games, _ = read(f"{TAGS}{longest}*\n{TAGS}1. e4 {{{'x' * MAX_COMMENT_CHARS}}} {nested} e5 *")
    assert [len(game.moves) for game in games] == [MAX_PLIES, 2]


def test_only_the_first_few_skipped_games_are_listed(read):
    _, report = read(GAME + f"{TAGS}1. e5 *\n" * 10)
    assert report.lines()[:2] == ["1 read (14 plies), 10 skipped", "  illegal move: 10"]
    assert [line.split(", ")[-1] for line in report.lines()[2:]] == [f"game {n}: 1. e5" for n in (2, 3, 4)]


def test_sections_do_not_depend_on_where_blocks_are_cut():
    text = GAME * 3
    assert list(split_sections(text)) == list(split_sections([text]))


@pytest.mark.parametrize("kind", PACKERS)
def test_packed_files_are_read_whatever_their_name_and_refused_when_cut(read, kind):
    packed = PACKERS[kind](GAME.encode() * 2)
    assert read(packed, f"games.pgn.{kind}")[1].read == read(packed, "games.pgn")[1].read == 2
    assert read(GAME, f"unpacked.pgn.{kind}")[1].read == 1
    with pytest.raises(UserError, match=rf"cut\.{kind} is .*truncated"):
        read(packed[:-9], f"cut.{kind}")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16", "utf-16-be"])
def test_a_name_is_decoded_however_late_in_a_packed_file_it_comes(read, encoding):
    filler = f"{TAGS}1. e4 {{{'x' * 90_000}}} *\n" * (BLOCK_BYTES // 90_000 + 2)
    games, _ = read(
        gzip.compress((filler + GAME.replace("Ann", "Карпов") + filler).encode(encoding), 1), encoding="cp1251"
    )
    assert {game.info.white for game in games} == {"Ann", "Карпов"}


def test_a_guessed_code_page_is_told_and_another_leaves_utf_8_alone(tmp_path, capsys):
    path = tmp_path / "games.pgn"
    path.write_bytes(GAME.replace("Ann", "Müller").encode() * 2 + GAME.replace("Ann", "Таль").encode("cp1251"))
    assert main(["games", str(path)]) == 0
    told = capsys.readouterr().out
    assert """read as windows-1252: '[White "Òàëü"]'""" in told and "--encoding" in told and "'Müller' 2" in told
    assert main(["games", str(path), "--encoding", "Windows-1251"]) == 0
    told = capsys.readouterr().out
    assert "'Müller' 2, 'Таль' 1" in told and "--encoding" not in told
    for wrong in ("cyrilic", "base64", "idna"):
        with pytest.raises(SystemExit):
            main(["games", str(path), "--encoding", wrong])
        assert "is not an encoding such as" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (zstandard.compress(b""), "is empty"),
        (b"<html><body>Please sign in</body></html>", "is not PGN"),
        (b'{"id": "abc", "moves": "e4 e5"}', "is not PGN"),
        (random.Random(0).randbytes(5000), "is not PGN"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "is binary"),
        (zipped({"notes.txt": "hello"}), "holds no .pgn"),
        (f"{TAGS}1. e5 *".encode(), "no usable game:\n  illegal move: 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_nothing_to_read_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(UserError, match=f"games.pgn.*{cause}"):
        read(content)


def test_folders_are_searched_and_no_file_is_listed_twice(tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("a.pgn", "old/b.PGN.gz", "old/._b.pgn", "notes.txt", "results.csv", "puzzles.csv", "c.pgn.part"):
        (tmp_path / name).write_text("x")
    found = input_files([tmp_path, tmp_path / "old" / ".." / "a.pgn", tmp_path / "*.pgn"])
    assert [path.name for path in found] == ["a.pgn", "b.PGN.gz", "puzzles.csv"]
    for pattern, names in (("**.PGN.gz", ["b.PGN.gz"]), ("a**.pgn", ["a.pgn"]), ("**/*.pgn", ["a.pgn"])):
        assert [path.name for path in input_files([tmp_path / pattern])] == names
    with pytest.raises(UserError, match=r"no file or folder .*missing\.pgn"):
        input_files([tmp_path / "missing.pgn"])


@pytest.mark.parametrize(
    ("tags", "field", "value"),
    [
        *SHARED["tag_values"],
        ('[Date "2024.03.09"][UTCDate "2024.03.10"]', "date", 20240310),
        ('[Date "1999.??.??"]', "date", 19990000),
        ('[Date "2024-3-9"]', "date", 20240309),
        ('[Date "09.03.2024"]', "date", 20240309),
        ('[Date "3/25/2024"]', "date", 20240325),
        ('[Date "????.??.??"]', "date", None),
        *[(f'[Date "{date}"]', "date_is_ambiguous", True) for date in ("03/09/2024", "3-9-2024")],
        *[(f'[Date "{date}"]', "date_is_ambiguous", False) for date in ("03.09.2024", "3/3/2024", "3/13/2024")],
    ],
)
def test_tags_are_interpreted(read, tags, field, value):
    (game,), _ = read(f"{tags}\n\n1. e4 *")
    assert getattr(game.info, field) == (TimeControl(*value) if isinstance(value, list) else value)


def test_evals_and_clocks_stay_with_their_moves(read):
    (game,), _ = read(
        TAGS + "{[%eval 9]} 1. f3 {[%clk 1:00:01.5] [%eval -0.5,22]} (1. e4 {[%eval 0.3]}) e5 "
        "2. g4 {Oops} {[%eval\n#-1]} {[%clk 0:09]} Qh4# {[%eval #0]} 0-1"
    )
    assert game.scores == pytest.approx([-50, math.nan, 1 - MATE, -MATE], nan_ok=True)
    assert game.clocks == pytest.approx([3601.5, math.nan, 9, math.nan], nan_ok=True)


def test_random_games_survive_python_chess_writer_and_ours(read):
    rng = random.Random(1)
    boards = [chess.Board() for _ in range(12)]
    for board in boards:
        while board.ply() < 200 and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
    games, _ = read("\n\n".join(str(chess.pgn.Game.from_board(board)) for board in boards))
    again, _ = read("".join(map(format_game, games)))
    assert [game.moves for game in games] == [game.moves for game in again] == [b.move_stack for b in boards]


def test_mangled_files_are_read_or_refused_but_never_crash(read):
    rng = random.Random(2)
    source = b"".join(path.read_bytes() for path in sorted(CASES.glob("*.pgn")) if "utf-16" not in path.name)
    for _ in range(60):
        data = bytearray(source)
        for _ in range(40):
            data[rng.randrange(len(data))] = rng.choice(b'{}()[]";%\\\n 019.#-/=KQabx\xff')
        games, report = read(bytes(data))
        assert len(games) == report.read > 0


def test_games_command_prints_labels_from_evals_and_not_from_glyphs(capsys):
    assert main(["games", "--jsonl", str(CASES / "glyphs-disagree-with-evals.pgn")]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "white": "white",
        "black": "black",
        "white_elo": 1080,
        "black_elo": 1020,
        "result": "1-0",
        "fen": None,
        "moves": ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"],
        "quality": ["good"] * 5 + ["blunder", None],
    }


def test_first_move_from_a_fen_has_unknown_quality_and_black_is_judged_from_its_side(read, tmp_path):
    read('[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. e4 {[%eval 0]} Kd8 {[%eval 5]} 2. e5 {[%eval 5]} *')
    (batch,) = read_games(tmp_path / "games.pgn", Report())
    assert batch.quality.tolist() == [-1, 3, 0]


def test_games_command_says_what_was_skipped(capsys):
    assert main(["games", str(CASES / "illegal-move-mid-file.pgn")]) == 0
    assert "illegal-move-mid-file.pgn, game 2: 3. Bb6" in capsys.readouterr().out
