"""The recipe: every command from files of games to a measured bundle, in order. No torch.

On a CPU a small network is trained first and then grown, since early on it learns as much in half the time. The large
one trains at a level rate, in stretches. A copy of it cools down, so a larger budget goes on from the last stretch.
Given minutes in place of positions, it trains one network, of the size that learns most in that time.
"""

import dataclasses
import json
import math
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from chess_gpt.bundle import read_manifest
from chess_gpt.bundle.manifest import is_measured
from chess_gpt.core.errors import UserError
from chess_gpt.core.files import is_scaffolding, write_atomically, write_json
from chess_gpt.games.sources import input_files
from chess_gpt.play.cast import SHIPPED_CAST
from train.dataset.holding_out import HELD_OUT_FILES
from train.progress import read_progress
from train.runs import CHECKPOINT, RUN_FILE

FORMAT, RECORD = 1, "recipe.json"

Words = Sequence[object]


@dataclass(frozen=True, kw_only=True)
class Size:
    """Each `Words` field holds flags for the command of that step."""

    positions: int  # the large network's budget
    stretch: int
    cooldown: float  # as a share of the budget
    mix: tuple[int, int, int]  # the share of training that each of TRAINED_ON gets
    batch: int
    rate: float
    optimiser: str
    start: str | None = None  # a bundle to grow, in place of training the small network
    small: Words = ()  # with neither, the large network starts from random weights
    large: Words
    style: Words
    calibrate: Words
    cast: Words
    puzzles: Words
    searched_puzzles: Words
    eval_style: Words
    games: int  # in each match that measures the bundle


_FULL = Size(
    positions=40_000_000,
    stretch=2_000_000,
    cooldown=0.2,
    mix=(62, 26, 12),
    batch=1024,
    rate=0.002,
    optimiser="shampoo",
    small=("--preset", "default", "--positions", 12_900_000, "--batch", 512, "--rate", 0.0045),
    large=("--preset", "medium"),
    style=("--positions", 3_000_000),
    calibrate=(),
    cast=(),
    puzzles=(),
    searched_puzzles=("--nodes", 200, "--puzzles", 1000),
    eval_style=(),
    games=100,
)
SIZES = {
    "full": _FULL,
    # A trained network at the level rate is held back mostly by noise, so the rate falls for longer.
    "further": dataclasses.replace(_FULL, positions=60_000_000, cooldown=0.8, start="default"),
    # So long a run goes through the Lichess games many times, so the masters' get more of it.
    "gpu": dataclasses.replace(
        _FULL,
        positions=350_000_000,
        stretch=70_000_000,
        cooldown=0.6,
        mix=(52, 38, 10),
        batch=4096,
        rate=0.004,
        optimiser="muon",
        small=(),
        style=("--positions", 12_000_000, "--batch", 2048),
    ),
    "smoke": Size(
        positions=80,
        stretch=64,
        cooldown=0.2,
        mix=(62, 26, 12),
        batch=8,
        rate=0.0001,
        optimiser="shampoo",
        start="default",  # a network trained for seconds plays like nobody, and has no levels to calibrate
        large=("--set", "expansion=3"),
        style=("--positions", 64, "--batch", 32),
        calibrate=("--level", 1200, "--games", 4, "--no-search"),
        cast=("--only", "beaver", "--games", 2),
        puzzles=("--puzzles", 2),
        searched_puzzles=("--nodes", 4, "--puzzles", 2),
        eval_style=("--only", "openings", "--games", 1),
        games=2,
    ),
}
TRAINED_ON = ("lichess-train", "masters-train", "puzzles-train")
MEASURED_ON = ("lichess-valid", "lichess-test", "masters-test", "puzzles-test")
ABOUT = ("--name", "chess-gpt", "--description", "Plays like people on Lichess at the rating you choose.")
MATCHES = {"goal_win": "goal=win", "goal_lose": "goal=lose", "nerfs_off": "nerfs=off"}  # against the plain level


STYLE_SHARE = 0.1  # of the minutes


class Timed(NamedTuple):
    """A budget of minutes on some hardware."""

    minutes: float
    gpu: bool
    threads: int

    @property
    def preset(self) -> str:
        """The largest whose `Preset.summary` the time covers."""
        core_minutes = math.inf if self.gpu else self.minutes * self.threads
        return "small" if core_minutes < 60 else "default" if core_minutes < 720 else "medium"


class Step(NamedTuple):
    name: str  # under which it is recorded as done
    command: Words


@dataclass(frozen=True, kw_only=True)
class Recipe:
    games: Path  # a folder of files that are named by their kinds, or else any games, such as a month of Lichess
    folder: Path
    size: Size
    timed: Timed | None = None
    balance: bool = False
    hardware: Words = ()  # flags for `train`
    workers: Words = ()  # flags for measuring

    @cached_property
    def _holds_out(self) -> bool:
        """Whether the games are all of one kind, and some must be taken from them to measure on."""
        return not any(self.games.glob(f"{TRAINED_ON[0]}*"))

    @cached_property
    def data(self) -> dict[str, list[Path]]:
        """The files of each kind, known by how their names begin."""
        if self._holds_out:
            input_files([self.games])  # which says what is wrong with it
            valid, test = ([self.folder / "held-out" / name] for name in HELD_OUT_FILES)
            own = {"lichess-train": [self.games], "lichess-valid": valid, "lichess-test": test}
            return {kind: own.get(kind, []) for kind in (*TRAINED_ON, *MEASURED_ON)}
        found = {kind: sorted(self.games.glob(f"{kind}*")) for kind in (*TRAINED_ON, *MEASURED_ON)}
        if missing := [kind for kind, files in found.items() if not files]:
            raise UserError(f"The recipe needs files in {self.games} whose names begin with {', '.join(missing)}.")
        return found

    @property
    def model(self) -> Path:
        """Where the finished bundle goes."""
        return self._finish / "model"

    @property
    def cast(self) -> Path:
        """Where a copy of the shipped cast goes, fitted to that bundle."""
        return self._finish / "cast" / SHIPPED_CAST.name

    @property
    def _finish(self) -> Path:
        return self.folder / (f"{self.timed.minutes:g}-minutes" if self.timed else str(self.size.positions))

    def follow(self, run: Callable[[list[str]], None]) -> None:
        """Give `run` each command that has not been done yet."""
        done = self._read_record()
        for step in self._steps():
            if step.name not in done:
                command = [str(word) for word in step.command]
                print(f"\n== chess-gpt {shlex.join(command)}", file=sys.stderr)
                self._write_record(done)  # which makes the folder a recipe's before anything else is in it
                run(command)
                done.append(step.name)
                self._write_record(done)

    def _origin(self) -> dict[str, object]:
        return {
            "start": self.size.start or (None if self.size.small else "random weights"),
            "network": list(self.size.large),
        }

    def _read_record(self) -> list[str]:
        path = self.folder / RECORD
        if not path.is_file():
            if self.folder.is_file() or any(not is_scaffolding(found, RECORD) for found in self.folder.glob("*")):
                raise UserError(f"{self.folder} is not empty, and holds no {RECORD}. Choose another --out.")
            return []
        try:
            record = json.loads(path.read_bytes())
            newer, origin, done = record["format"] > FORMAT, record["origin"], list(record["done"])
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path} is not the record of a recipe ({error!r}). Choose another --out.") from error
        if newer:
            raise UserError(f"{path} has format {record['format']}, newer than this chess-gpt reads. Upgrade it.")
        if origin != self._origin():
            raise UserError(f"{self.folder} was begun with another --size or --from: {origin}. Give the same ones.")
        return done

    def _write_record(self, done: list[str]) -> None:
        write_json(self.folder / RECORD, {"format": FORMAT, "origin": self._origin(), "done": done})

    def _steps(self) -> Iterator[Step]:
        """Each is worked out only when those before it are done."""
        if self._holds_out:
            limit = ["--minutes", self.timed.minutes] if self.timed else []
            held = self.data["lichess-valid"][0].parent
            yield Step("games", ["prepare", self.games, "--hold-out", held, *limit, *self.workers])
        if not self.timed:
            if self.size.small and not self.size.start:
                yield Step("small", self._train(self.folder / "small", *self._sources(), *self.size.small))
                yield Step("small bundle", ["export", self.folder / "small", "--out", self.folder / "small-bundle"])
            yield from self._stretches()
        for name, command in self._finishing():
            yield Step(f"{self._finish.name}: {name}", command)

    def _exclusions(self) -> Words:
        held = [*self.data["lichess-valid"], *self.data["lichess-test"]] if self._holds_out else []
        return [word for file in held for word in ("--exclude", file)]

    def _sources(self) -> Words:
        """Files of one kind divide its share by their sizes."""
        valid = [word for file in self.data["lichess-valid"] for word in ("--valid", file)]
        chosen = [*valid, *self._exclusions(), *["--balance"] * self.balance]
        if self._holds_out:
            return [self.games, *chosen]
        mix = dict(zip(TRAINED_ON, self.size.mix, strict=True))
        files = {file: kind for kind in mix for file in self.data[kind]}
        sizes = {kind: sum(file.stat().st_size for file in self.data[kind]) for kind in mix}
        shares = (f"{mix[kind] * file.stat().st_size / sizes[kind]:.4g}" for file, kind in files.items())
        return [*files, "--mix", ",".join(shares), *chosen]

    def _train(self, run: Path, *flags: object) -> Words:
        return ["train", *flags, *self.hardware, "--out", run, *["--resume"] * (run / RUN_FILE).exists()]

    def _train_large(self, run: Path, positions: int, cooldown: float) -> Words:
        start = self.size.start or (self.folder / "small-bundle" if self.size.small else None)
        network = [*(["--from", start] if start else []), *self.size.large]
        schedule = ["--positions", positions, "--cooldown", cooldown, "--batch", self.size.batch]
        optimiser = ["--optimiser", self.size.optimiser, "--rate", self.size.rate]
        return self._train(run, *self._sources(), *network, *schedule, *optimiser, "--seed", 2)

    def _measure(self, bundle: Path, *words: object, save: str | None = None) -> Words:
        return ["eval", *words, "--model", bundle, *self.workers, "--no-plot", "--save", *filter(None, [save])]

    def _stretches(self) -> Iterator[Step]:
        run, bundle = self.folder / "level", self.folder / "stretch"
        last = round(self.size.positions * (1 - self.size.cooldown))
        reached = read_progress(run).positions
        if reached >= last + self.size.batch:
            raise UserError(
                f"{run} is at {reached:,} positions, past where a budget of {self.size.positions:,} would cool down. "
                f"Give --positions {round(reached / (1 - self.size.cooldown))} or more."
            )
        for end in (*range(self.size.stretch, last, self.size.stretch), last):
            if end + self.size.batch > reached:
                yield Step(f"stretch to {end}", self._train_large(run, end, 0))
                yield Step(f"bundle at {end}", ["export", run, "--out", bundle])
                yield Step(f"figures at {end}", self._measure(bundle, "moves", *self.data["lichess-valid"]))

    def _last_training(self, run: Path) -> Words:
        if self.timed:
            network = ["--from", self.size.start] if self.size.start else ["--preset", self.timed.preset]
            schedule = ["--minutes", f"{self.timed.minutes * (1 - STYLE_SHARE):g}"]
            return self._train(
                run, *self._sources(), *network, *schedule, "--optimiser", "muon" if self.timed.gpu else "shampoo"
            )
        for name in (RUN_FILE, CHECKPOINT):
            if not (run / name).exists():
                write_atomically(run / name, (self.folder / "level" / name).read_bytes())
        return self._train_large(run, self.size.positions, self.size.cooldown)

    def _finishing(self) -> Iterator[tuple[str, Words]]:
        data, size, model = self.data, self.size, self.model
        cooldown, base, style = (self._finish / name for name in ("cooldown", "base", "style"))
        yield "cooldown", self._last_training(cooldown)
        yield "base bundle", ["export", cooldown, "--out", base]
        yield "validation", self._measure(base, "moves", *data["lichess-valid"], save="validation")
        yield "levels", ["calibrate", "--model", base, *size.calibrate, *self.workers]
        described = [*data["lichess-train"], *data["masters-train"], *self._exclusions(), "--style", "--masters-only"]
        budget = ["--minutes", f"{self.timed.minutes * STYLE_SHARE:g}"] if self.timed else size.style
        yield "style", self._train(style, *described, "--from", base, *budget, *ABOUT)
        yield "bundle", ["export", style, "--out", model]
        yield "moves", self._measure(model, "moves", *data["lichess-test"], "--lookahead")
        if not self.timed:  # these play for hours
            if not self.cast.exists():
                shutil.copytree(SHIPPED_CAST.parent, self.cast.parent, dirs_exist_ok=True)
            yield "cast", ["calibrate", "--model", model, "--cast", self.cast, *size.cast, *self.workers]
            yield from self._figures()

    def _figures(self) -> Iterator[tuple[str, Words]]:
        data, size, model = self.data, self.size, self.model
        for file in data["puzzles-test"][:1]:
            yield "puzzles", self._measure(model, "puzzles", file, *size.puzzles)
            yield (
                "searched puzzles",
                self._measure(model, "puzzles", file, *size.searched_puzzles, save="searched_puzzles"),
            )
        nodes = {level["rating"]: level["nodes"] for level in read_manifest(model).levels if is_measured(level)}
        for rating in nodes:
            rated = ["rating", "--level", rating, "--only"]
            yield f"level {rating}", self._measure(model, *rated, "stockfish", "--games", size.games)
            games = math.ceil(size.games / 4) if nodes[rating] else size.games  # a search costs far more
            yield f"faults at {rating}", self._measure(model, *rated, "ladder", "faults", "--games", games)
        yield "characters", self._measure(model, "cast", self.cast, *size.cast)
        weakest = ["match", f"level={min(nodes)}", "random", "--games", size.games]
        yield "against random", self._measure(model, *weakest, save="against_random")
        plain = f"level={min(1500, max(nodes))}"
        for name, setting in MATCHES.items():
            yield name, self._measure(model, "match", f"{plain} {setting}", plain, "--games", size.games, save=name)
        unseen = [*data["lichess-test"], *(["--players", *data["masters-test"]] if data["masters-test"] else [])]
        yield "styles", self._measure(model, "style", *unseen, *size.eval_style)
