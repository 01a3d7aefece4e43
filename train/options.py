"""Everything that a user may choose about a training run. It is saved in the run, so that `--resume` needs nothing."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from train.dataset.filters import Filters

PLAYER_CAP = 1000
DEFAULT_OPTIMISER = "muon"


@dataclass(frozen=True, kw_only=True)
class Options:
    games: list[str]  # files and folders
    valid: list[str] = field(default_factory=list)  # empty holds some games out
    exclude: list[str] = field(default_factory=list)  # copies of their games are not learned from
    encoding: str | None = None  # of text in them that is not UTF-8 or UTF-16
    mix: list[float] | None = None  # a share for each of `games`
    filters: Filters = field(default_factory=Filters)
    player_cap: int = PLAYER_CAP
    balance: bool = False
    start: str | None = None  # a bundle to go on from
    style: bool = False  # teach that bundle, or the shipped one, to follow descriptions
    masters_only: bool = False
    preset: str = "default"
    config: dict[str, Any] = field(default_factory=dict)  # changes to the network of `start`, or else of the preset
    name: str | None = None
    description: str = ""
    minutes: float | None = None
    positions: int | None = None
    optimiser: str = DEFAULT_OPTIMISER  # of the hidden matrices
    batch: int | None = None  # like all that follow, None is chosen to suit the machine
    rate: float | None = None
    cooldown: float | None = None
    weight_decay: float | None = None
    device: str | None = None
    precision: str | None = None
    compile: bool | None = None
    threads: int | None = None
    seed: int = 0

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Options":
        rest = {name: value for name, value in fields.items() if name != "filters"}
        return cls(**rest, filters=Filters().changed(fields["filters"]))

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)
