"""Commit 780527a as a yardstick: its code, from git, and a bundle's weights as it would export them."""

import json
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

COMMIT = "780527a"
ROOT = Path(__file__).resolve().parents[1]


def check_out(folder: Path) -> Path:
    archive = folder / f"{COMMIT}.zip"
    subprocess.run(["git", "archive", "--output", archive, COMMIT], cwd=ROOT, check=True)
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder / COMMIT)
    return folder / COMMIT


def run_in(checkout: Path, script: str | Path, *arguments: str | Path, given: bytes = b"") -> bytes:
    """Run a script with the checkout's packages in place of ours, and return what it prints."""
    start = "import runpy, sys; del sys.argv[0]; runpy.run_path(sys.argv[0], run_name='__main__')"
    command = [sys.executable, "-c", start, Path(script).resolve(), *arguments]
    return subprocess.check_output(command, cwd=checkout, input=given)


def export_in(checkout: Path, bundle: Path) -> Path:
    """The bundle's weights, less any style layers, exported by the checkout."""
    run_in(checkout, __file__, bundle.resolve(), checkout / "bundle")
    return checkout / "bundle"


def _export(bundle: Path, out: Path) -> None:
    """This runs in the checkout."""
    from importlib import import_module

    import safetensors.torch

    migration = runpy.run_path(str(ROOT / "chess_gpt" / "network" / "migration.py"))

    def by_old_name(rename: Any, old_names: Any, values: dict[str, Any]) -> dict[str, Any]:
        current = rename(values)
        return {old: current[new] for new, old in rename({name: name for name in old_names}).items()}

    config_class = import_module("train.net.config").NetworkConfig
    stored = json.loads((bundle / "manifest.json").read_bytes())["config"]
    config = by_old_name(migration["current_config"], vars(config_class()), stored) | {"style_wishes": None}
    network = import_module("train.net.network").build_network(config_class(**config))
    weights = safetensors.torch.load_file(bundle / "weights.safetensors")
    network.load_state_dict(by_old_name(migration["current_weights"], network.state_dict(), weights))
    run = import_module("train.learn.runs").Run(name=COMMIT, config=config)
    import_module("export.bundling").write_bundle(network, run, out)


if __name__ == "__main__":
    _export(*map(Path, sys.argv[1:]))
