"""Named sizes of network, from a smoke test to about 100M parameters. No torch, so that `--help` can list them."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Preset:
    summary: str
    config: dict[str, Any] = field(default_factory=dict)  # where it differs from NetworkConfig's defaults
    minutes: float | None = None  # None trains for a number of passes over the games
    gpu_batch: int = 4096


def _board(width: int, depth: int, gpt_width: int, gpt_depth: int) -> dict[str, int]:
    gpt = {"gpt_width": gpt_width, "gpt_depth": gpt_depth, "gpt_heads": gpt_width // 32, "token_width": gpt_width}
    board = {"width": width, "depth": depth, "attention_layers": depth, "heads": width // 32, "expansion": 4}
    return gpt | board | {"global_width": width, "move_width": width}


_SMOKE = {"width": 32, "depth": 2, "heads": 2, "global_width": 48, "move_width": 48}
_SMALL = {"width": 32, "depth": 3, "heads": 2}
_MEDIUM = {"width": 64, "depth": 6, "heads": 4, "attention_layers": 3, "move_width": 96}
_PLAIN = {"gpt_width": 128, "token_width": 128, "gpt_depth": 4, "gpt_heads": 4}

PRESETS = {
    "smoke": Preset(summary="the smallest, for one minute", config=_SMOKE, minutes=1, gpu_batch=1024),
    "small": Preset(summary="for ten minutes on a CPU", config=_SMALL),
    "default": Preset(summary="for an hour or two on a CPU"),
    "medium": Preset(summary="the shipped model's shape, for a day on a CPU or minutes on a GPU", config=_MEDIUM),
    "large": Preset(summary="for hours on a GPU", config=_board(256, 10, 128, 2), gpu_batch=2048),
    "huge": Preset(summary="for several GPUs", config=_board(640, 14, 256, 6), gpu_batch=1024),
    "plain-san": Preset(summary="a plain GPT over SAN tokens", config=_PLAIN | {"kind": "san"}, gpu_batch=16384),
    "plain-uci": Preset(summary="a plain GPT over UCI moves", config=_PLAIN | {"kind": "uci"}, gpu_batch=16384),
}
