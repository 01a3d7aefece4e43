"""A run's history, one entry for each validation or generation: as a table, and as a plot of one run or several."""

import csv
from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from chess_gpt.core.files import atomic_file
from chess_gpt.core.plots import save_figure
from train.progress import History
from train.runs import LOG

# Each has a title, and the figures on its two axes. It is drawn if any run has both.
PANELS = (
    ("Training loss, all heads", "positions", "loss"),
    ("Validation cross-entropy", "positions", "cross_entropy"),
    ("Validation top-1", "positions", "top1"),
    ("Self-play loss", "generation", "loss"),
    ("Elo of the best, and of each candidate", "generation", "best_elo"),
)


def write_log(folder: Path, history: History) -> None:
    with atomic_file(folder / LOG) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(dict.fromkeys(name for entry in history for name in entry)))
        table.writeheader()
        table.writerows(history)


def _draw_candidates(axes: Axes, history: History, colour: str) -> None:
    """Each generation's match against the best before it, with its 95% interval."""
    generations, elos = ([entry[name] for entry in history] for name in ("generation", "elo"))
    reach = [[abs(entry[end] - entry["elo"]) for entry in history] for end in ("elo_low", "elo_high")]
    axes.errorbar(generations, elos, reach, fmt=f"x{colour}", capsize=3, alpha=0.5)
    axes.set_ylabel("summed along the matches, from generation 0")


def plot_histories(histories: Mapping[str, History], path: Path) -> None:
    """A line for each run, under its name, in the format that the file's suffix names."""
    panels = [panel for panel in PANELS if any(set(panel[1:]) <= runs[-1].keys() for runs in histories.values())]
    figure = Figure(figsize=(4.5 * len(panels), 4), layout="constrained")
    for axes, (title, x, y) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        drawn = {}
        for colour, (name, history) in enumerate(histories.items()):
            if points := [(entry[x], entry[y]) for entry in history if x in entry and y in entry]:
                (drawn[name],) = axes.plot(*zip(*points, strict=True), f".-C{colour % 10}")
                if y == "best_elo":
                    _draw_candidates(axes, history, f"C{colour % 10}")
        for text in axes.legend(drawn.values(), drawn).get_texts():
            text.set_parse_math(False)
        axes.set(title=title, xlabel=x)
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.grid(alpha=0.3)
        if x == "generation":
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if y == "top1":
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    save_figure(figure, path, dpi=90)
