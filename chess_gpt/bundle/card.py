"""A bundle's model card for the hub, from its manifest alone."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from chess_gpt.bundle.hub import CARD_MARK, PREFIX
from chess_gpt.bundle.manifest import Manifest, is_measured

_KINDS = {"board": "a GPT with a board network", "san": "a plain GPT over SAN", "uci": "a plain GPT over UCI moves"}
_FIGURES = {
    ("moves", "top1"): ("Likeliest move is the one played", ".1%"),
    ("moves", "top3"): ("Move played is among its top three", ".1%"),
    ("moves", "cross_entropy"): ("Cross-entropy of the move played", ".3f"),
    ("puzzles", "solved"): ("Puzzles solved", ".1%"),
}


def _text(value: object) -> str:
    """A user's words, on one line, which Markdown shows as they are."""
    return re.sub(r"[\\`*_\[\]<>|#&!~$]|^[-+=]", r"\\\g<0>", " ".join(str(value).split()))


def _facts(manifest: Manifest) -> Iterator[tuple[str, str]]:
    yield "Network", f"{_KINDS[manifest.kind]}, {manifest.parameters:,} parameters"
    for key, label in (("games", "Training games"), ("positions_seen", "Positions seen in training")):
        if isinstance(count := manifest.trained_on.get(key), int):
            yield label, f"{count:,}"
    if manifest.persona is not None:
        yield "Plays like", f"one person, rated {_text(manifest.persona.get('elo') or 'unknown')}"
    elif calibrated := list(filter(is_measured, manifest.levels)):
        yield "Calibrated levels", _text(", ".join(str(level.get("rating")) for level in calibrated))
    yield "Takes a style in words", "yes" if manifest.style else "no"
    for (measure, key), (label, spec) in _FIGURES.items():
        figure: Mapping[str, Any] | None = manifest.figures.get(measure, {}).get(key)
        if figure:
            yield label, f"{figure['value']:{spec}} (95% interval {figure['low']:{spec}} to {figure['high']:{spec}})"


def model_card(manifest: Manifest, repository_id: str) -> str:
    model = PREFIX + repository_id
    rows = "\n".join(f"| {label} | {value} |" for label, value in _facts(manifest))
    return f"""\
---
library_name: chess-gpt
tags: [chess, onnx, safetensors]
---
{CARD_MARK}

# {_text(manifest.name)}

{_text(manifest.description)}

A chess-gpt model. It predicts the moves of people, not the best moves, in standard chess.

| | |
| --- | --- |
{rows}

```python
import chess
from chess_gpt import Bot

bot = Bot("{model}")
print(bot.predict(chess.Board(), elo=1500).moves)
```

To play it in a browser: `chess-gpt build --model {model} --serve`
"""
