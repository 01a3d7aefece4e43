"""The public Python API, described in docs/api.md. All other names may change in any release."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chess_gpt.bot import Bot, Forecast
    from chess_gpt.cli.eval import measure
    from chess_gpt.cli.main import run
    from chess_gpt.core.errors import UserError
    from chess_gpt.torch_api import load_network, network_activations, network_inputs, position_dataset, save_network

__all__ = [
    "Bot",
    "Forecast",
    "UserError",
    "load_network",
    "measure",
    "network_activations",
    "network_inputs",
    "position_dataset",
    "run",
    "save_network",
]

# Imported on first use: every command and worker process runs this file, and many never need onnxruntime.
_MODULE_OF = {"Bot": "bot", "Forecast": "bot", "UserError": "core.errors", "measure": "cli.eval", "run": "cli.main"}
_MODULE_OF |= dict.fromkeys(
    ("load_network", "network_activations", "network_inputs", "position_dataset", "save_network"), "torch_api"
)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
