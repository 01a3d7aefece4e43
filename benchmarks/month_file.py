"""Makes a file that stands for a month of Lichess, out of far fewer games.

    python benchmarks/month_file.py month.pgn.zst lichess-train*.pgn.zst [--games 5000000]

A third of the given games are repeated. Each gets an invented clock on every move and keeps any evals, and each
repeat has other names, ratings and dates, so that none is a copy. The tags are those of Lichess's own files.
Beside it, a `.json` file says where each zstd frame ends, so that any share of it can be cut off whole.
"""

import argparse
import itertools
import json
import random
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import zstandard

from chess_gpt.core.conditions import TimeControl
from chess_gpt.games.sections import Section, split_sections
from chess_gpt.games.sources import open_texts

FRAME_GAMES = 50_000
PLAYERS = 2_000_000
_PLY = re.compile(r"(?<!\S)([a-hNBRQKO][^\s{]*)(?: \{ (\[%eval \S+ )?[^}]*\})?")


@cache
def _clock(seconds: int) -> str:
    return f"[%clk {seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}]"


def _lasting_part(game: Section, rng: random.Random) -> str:
    """What every repeat shares: the last tags, and the moves."""
    control = TimeControl.parse(game.tags.get("TimeControl", "")) or TimeControl(300, 3)
    left_s, words, result = [float(control.base_s)] * 2, [], game.tags.get("Result", "*")
    for ply, (san, score) in enumerate(_PLY.findall(game.text)):
        if ply > 1:
            left_s[ply % 2] += control.increment_s - left_s[ply % 2] * rng.random() ** 3 / 7
        words.append(f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {san} {{ {score}{_clock(int(left_s[ply % 2]))} }}")
    eco = f"{rng.choice('ABCDE')}{rng.randrange(100):02}"
    return (
        f'[Result "{result}"]\n[ECO "{eco}"]\n[Opening "An Opening: Variation {eco}"]\n[TimeControl "{control}"]\n'
        f'[Termination "Normal"]\n\n{" ".join(words)} {result}\n\n'
    )


def _games(sources: list[Path]) -> Iterator[Section]:
    for source in sources:
        for _, text, _ in open_texts(source):
            yield from itertools.islice(split_sections(iter(partial(text.read, 1 << 20), "")), 0, None, 3)


def _repeat(lasting: str, share_done: float, rng: random.Random) -> str:
    # A few accounts play thousands of games, and most a handful.
    white, black = (f"{int(PLAYERS * rng.random() ** 2) * 0x9E3779B97F4B % 16**12:x}" for _ in range(2))
    date, bits, elo = f"2024.01.{1 + int(31 * share_done):02}", rng.getrandbits(32), int(rng.gauss(1650, 380))
    return (
        f'[Event "Rated game"]\n[Site "https://lichess.org/{bits:08x}"]\n[Date "{date}"]\n[Round "-"]\n'
        f'[White "{white}"]\n[Black "{black}"]\n[UTCDate "{date}"]\n[UTCTime "12:{bits % 60:02}:00"]\n'
        f'[WhiteElo "{elo}"]\n[BlackElo "{elo + bits % 151 - 75}"]\n[WhiteRatingDiff "+{bits % 9}"]\n'
        f'[BlackRatingDiff "-{bits % 7}"]\n{lasting}'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--games", type=int, default=5_000_000)
    args, rng = parser.parse_args(), random.Random(0)
    lasting = [_lasting_part(game, rng) for game in _games(args.sources)]
    rng.shuffle(lasting)
    ends = []
    with args.out.open("xb") as file:
        for start in range(0, args.games, FRAME_GAMES):
            numbers = range(start, min(start + FRAME_GAMES, args.games))
            text = "".join(_repeat(lasting[number % len(lasting)], number / args.games, rng) for number in numbers)
            file.write(zstandard.compress(text.encode(), 1))
            ends.append(file.tell())
    args.out.with_suffix(".json").write_text(json.dumps(ends))
    print(f"{args.games:,} games from {len(lasting):,}, in {ends[-1] / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
