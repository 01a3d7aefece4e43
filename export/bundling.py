"""Writing a network as a bundle."""

import copy
import dataclasses
import json
from pathlib import Path
from typing import NamedTuple

import onnx
import safetensors.torch

from chess_gpt.bundle.manifest import (
    CUSTOM_NETWORK,
    MANIFEST,
    MODEL,
    VOCAB_FILE,
    WEIGHTS,
    About,
    Manifest,
    changing,
    describe_content,
    read_file,
    read_manifest,
    unmeasured,
)
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE
from chess_gpt.bundle.style import describe_style, parse_style_table
from chess_gpt.core.conditions import COLUMNS
from chess_gpt.core.prediction import THINK_EDGES_S
from chess_gpt.core.vocab import UCI_VOCAB, VOCAB
from chess_gpt.network.carrying import CarriedStyles
from chess_gpt.network.loading import network_of
from chess_gpt.network.network import AnyNetwork
from chess_gpt.style.table import STYLE_FILE, StyleTable
from export.bundle_files import check_bundle_folder, write_files
from export.graph import graph_of
from export.keeping import held_styles, holds_weights, rounded_weights
from export.parity import check_parity
from export.quantize import shrink


class Exported(NamedTuple):
    manifest: Manifest
    difference: float  # the largest between onnxruntime and torch


def checked_graph(network: AnyNetwork) -> tuple[onnx.ModelProto, float]:
    """The graph as it is stored, and its largest difference from torch."""
    graph = graph_of(network)
    shrink(graph)
    return graph, check_parity(network, graph.SerializeToString())


def write_bundle(
    network: AnyNetwork,
    about: About,
    out: Path,
    style: StyleTable | None = None,
    repertoire: bytes | None = None,
    carried: CarriedStyles | None = None,
) -> Exported:
    """Replace the bundle in `out`, keeping what of it still holds.

    `style` is the table of the network's own style layers. With none, it gets `carried` or the old ones, if they work.
    """
    check_bundle_folder(out)
    with changing(out):
        earlier = check_bundle_folder(out)
        network = copy.deepcopy(network).cpu().eval()
        if style is None and not about.trained_on.get(CUSTOM_NETWORK):
            offers = [carried, held_styles(out)]
            for styles in filter(None, reversed(offers) if holds_weights(out, network) else offers):
                if styled := styles.put_on(network):
                    network, style = styled, styles.table
                    break
        manifest, contents, difference = _bundled(network, about, style, repertoire)
        if earlier:
            manifest = _with_measurements(manifest, earlier, out, network, contents[MODEL])
        return Exported(write_files(out, manifest, contents), difference)


def _with_measurements(new: Manifest, earlier: Manifest, out: Path, network: AnyNetwork, graph: bytes) -> Manifest:
    """What `calibrate` and `eval --save` measured holds while the weights do, and the player that they copy."""
    same = earlier.persona == new.persona and holds_weights(out, network)
    if any(manifest.trained_on.get(CUSTOM_NETWORK) for manifest in (new, earlier)):  # the weights are not all of it
        same = same and earlier.files.get(MODEL) == describe_content(graph)
    if same and (earlier.levels or earlier.figures):
        stale = () if holds_weights(out, network, with_style=True) else ("style", "cast")
        figures = {name: found for name, found in earlier.figures.items() if name not in stale}
        return dataclasses.replace(new, levels=earlier.levels, figures=figures)
    if not (new.levels or new.figures) and earlier.kind == new.kind:
        return dataclasses.replace(new, levels=unmeasured(earlier.levels))
    return new


def _bundled(
    network: AnyNetwork, about: About, style: StyleTable | None, repertoire: bytes | None
) -> tuple[Manifest, dict[str, bytes], float]:
    """The network's weights are rounded first, so that the ONNX file and the safetensors file hold the same model."""
    weights = rounded_weights(network)
    network.load_state_dict(weights)
    graph, difference = checked_graph(network)

    config = dataclasses.asdict(network.config) | ({"vocab": UCI_VOCAB} if network.config.kind == "uci" else {})
    contents = {
        MODEL: graph.SerializeToString(),
        VOCAB_FILE: json.dumps(VOCAB, separators=(",", ":")).encode(),
        WEIGHTS: safetensors.torch.save(weights),
        **({STYLE_FILE: style.to_json()} if style else {}),
        **({REPERTOIRE_FILE: repertoire} if repertoire else {}),
    }
    manifest = Manifest(
        name=about.name,
        description=about.description,
        kind=network.config.kind,
        config=config,
        parameters=sum(parameter.numel() for parameter in network.parameters()),
        inputs=[tensor.name for tensor in graph.graph.input],
        outputs=[tensor.name for tensor in graph.graph.output],
        conditions=list(COLUMNS),
        files={},
        think_edges_s=list(THINK_EDGES_S),
        trained_on=about.trained_on,
        persona=about.persona,
        levels=about.levels,
        figures=about.figures,
        style=describe_style(style) if style else None,
    )
    return manifest, contents, difference


def resave(network: AnyNetwork, origin: Path, out: Path, name: str | None, description: str, standard: bool) -> None:
    """Write a network that was loaded from the bundle `origin`, with all of that bundle's that still holds."""
    check_bundle_folder(out)
    with changing(out):
        named = check_bundle_folder(out) or About(name=out.resolve().name)
        start: About = About(name="")
        repertoire = None
        if (origin / MANIFEST).is_file():
            start = manifest = read_manifest(origin)
            repertoire = read_file(origin, manifest, REPERTOIRE_FILE) if REPERTOIRE_FILE in manifest.files else None
        unchanged = standard and holds_weights(origin, network)
        counts = {key: count for key, count in start.trained_on.items() if key != CUSTOM_NETWORK}
        about = About(
            name=name or named.name,
            description=description or named.description,
            trained_on=counts | ({} if standard else {CUSTOM_NETWORK: True}),
            persona=start.persona,
            levels=start.levels if unchanged else unmeasured(start.levels),
            figures=start.figures if unchanged else {},
        )
        write_bundle(network, about, out, repertoire=repertoire, carried=held_styles(origin))


def export_run(folder: Path, out: Path) -> Exported:
    # Imported here so that `save_network` works in a script that is itself called train.py.
    from train.checkpoints import load_checkpoint
    from train.inheritance import styles_of_run
    from train.runs import read_run

    run, checkpoint = read_run(folder), load_checkpoint(folder)
    network, seen = (
        network_of(run.config, checkpoint.weights, folder),
        {"positions_seen": checkpoint.progress.positions},
    )
    trained_on = run.trained_on | (
        {"style": run.trained_on["style"] | seen} if run.config.get("style_attributes") else seen
    )
    style = parse_style_table(folder / STYLE_FILE) if network.config.style_attributes else None
    book = folder / REPERTOIRE_FILE
    repertoire = book.read_bytes() if run.persona is not None and book.is_file() else None
    about = dataclasses.replace(run, trained_on=trained_on)
    return write_bundle(network, about, out, style, repertoire, None if style else styles_of_run(folder))
