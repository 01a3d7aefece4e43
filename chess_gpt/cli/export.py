"""Turn a training run into a model bundle, checked against torch."""

import argparse
import sys
from pathlib import Path

from chess_gpt.cli.finish import lacking
from train.runs import STYLE_LAYERS, newest_run, read_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", type=Path, metavar="RUN", help="default: the newest under runs/")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: models/NAME, after the run")


def run(args: argparse.Namespace) -> None:
    folder = args.run or newest_run()
    out = args.out or Path("models") / folder.resolve().name
    exported = read_run(folder)
    print(f"Exporting {exported.name} from {folder}", file=sys.stderr)

    from export.bundling import export_run  # torch is slow to import, and may not be installed

    manifest, difference = export_run(folder, out)
    size_mb = manifest.files["model.onnx"]["bytes"] / 1e6
    print(f"Wrote {out}: {manifest.parameters:,} parameters, {size_mb:.2f} MB, within {difference:.0e} of torch.")
    if parts := lacking(manifest):
        lacks = {"styles": "takes no styles", "levels": "has levels that were not tuned for it"}
        start = exported.options.get("selfplay", exported.options).get("start")
        # Styles that did not survive the training are best learned again from the model that had them.
        teacher = "styles" in parts and start != "default" and (folder / STYLE_LAYERS).is_file()
        print(
            f"It {' and '.join(lacks[part] for part in parts)}. To mend that in minutes: "
            f"chess-gpt finish {out}{f' --from {start}' if teacher else ''}"
        )
    print(f"Next: chess-gpt build --model {out} --serve")
