"""A benchmark's main figures, printed so that `python -m benchmarks` can gather them into its table."""

MARK, SEPARATOR = "=> ", " | "


def headline(what: str, figure: str, ratio: str = "") -> None:
    """`ratio` sets the figure against another of the same run."""
    print(MARK + SEPARATOR.join((what, figure, ratio)), flush=True)


def read_headline(line: str) -> list[str] | None:
    return line.removeprefix(MARK).rstrip("\n").split(SEPARATOR) if line.startswith(MARK) else None
