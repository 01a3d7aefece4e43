"""What the page is told about its site. site_src/js/config.js reads it and documents each field."""

from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Any

from chess_gpt.core.prediction import THINK_EDGES_S
from chess_gpt.core.ratings import SCALES
from chess_gpt.style.openings import opening_sides
from export.site import packages
from export.site.parts import Parts
from export.site.python import CHESS_ZIP


def site_config(parts: Parts, release: str) -> dict[str, Any]:
    runtime = parts.libraries[packages.RUNTIME.name]
    return {
        "release": release,
        "assets": parts.app.url,
        "models": [
            {"id": bot.id, "url": bot.folder.url, "manifest": asdict(bot.manifest) | {"figures": {}}}
            for bot in parts.bots
        ],
        "cast": parts.cast.characters,
        "vocab": parts.data.url_of("vocab.json"),
        "runtime": {"url": runtime.url_of(packages.RUNTIME_WASM), "bytes": len(runtime.files[packages.RUNTIME_WASM])},
        "data": {
            PurePosixPath(name).stem: part.url_of(name) for part in (parts.data, parts.puzzles) for name in part.files
        },
        "ratingScales": SCALES,
        "thinkEdgesS": THINK_EDGES_S,
        "engine": _engine(parts),
        "encoder": _encoder(parts),
        "openingSides": opening_sides(),
        "python": _python(parts),
    }


def _engine(parts: Parts) -> dict[str, Any] | None:
    folder = parts.libraries.get(packages.ENGINE.name)
    if folder is None:
        return None
    wasm = {"url": folder.url_of(packages.ENGINE_WASM), "bytes": len(folder.files[packages.ENGINE_WASM])}
    return {"script": folder.url_of(packages.ENGINE_SCRIPT), "wasm": wasm}


def _encoder(parts: Parts) -> dict[str, Any] | None:
    if parts.encoder is None:
        return None
    return {
        "url": parts.encoder.url,
        "files": {name: {"bytes": len(body)} for name, body in parts.encoder.files.items()},
    }


def _python(parts: Parts) -> dict[str, Any] | None:
    if parts.python_chess is None:
        return None
    pyodide = parts.libraries[packages.PYODIDE.name]
    size = sum(map(len, pyodide.files.values())) + len(parts.python_chess.files[CHESS_ZIP])
    return {"pyodide": pyodide.url, "chess": parts.python_chess.url_of(CHESS_ZIP), "bytes": size}
