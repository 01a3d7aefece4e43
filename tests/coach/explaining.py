"""Asks the page's coach, under Node."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scripts.programs import NODE


def explanations(games: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each game has `fen`, `moves` and the judge's `known`. Each result has that of the better move as `best`."""
    command = [NODE.require(), str(Path(__file__).with_suffix(".js"))]
    output = subprocess.run(command, input=json.dumps(games), stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]
