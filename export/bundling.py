"""Writing a network as a bundle."""

import copy
import dataclasses
import json
import sys
from pathlib import Path
from typing import NamedTuple

import onnx
import safetensors.torch
import torch

from chess_gpt.bundle.manifest import (
    MODEL,
    VOCAB_FILE,
    WEIGHTS,
    About,
    Manifest,
    check_file,
)
from chess_gpt.bundle.repertoire import REPERTOIRE_FILE
from chess_gpt.bundle.style import describe_style, parse_style_table
from chess_gpt.core.errors import UserError
from chess_gpt.core.prediction import THINK_EDGES_S
from chess_gpt.core.vocab import UCI_VOCAB, VOCAB
from chess_gpt.network.migration import current_weights
from chess_gpt.network.network import AnyNetwork, Network
from chess_gpt.style.table import STYLE_FILE, StyleTable
from export.bundle_files import check_bundle_folder, write_files
from export.graph import fused, traced
from export.parity import check_parity
from export.quantize import on_byte_grid, shrink


class Exported(NamedTuple):
    manifest: Manifest
    difference: float  # the largest between onnxruntime and torch


def _holds_weights(folder: Path, manifest: Manifest, weights: dict[str, torch.Tensor]) -> bool:
    """Compares tensors, since a file of an older format has other names for the same ones."""
    try:
        held = current_weights(safetensors.torch.load(check_file(folder, manifest, WEIGHTS).read_bytes()))
    except (UserError, safetensors.SafetensorError):
        return False
    return held.keys() == weights.keys() and all(torch.equal(held[name], weights[name]) for name in held)


def checked_graph(network: AnyNetwork) -> tuple[onnx.ModelProto, float]:
    """The fastest graph that says what torch says, and the largest difference between them."""

    def checked(graph: onnx.ModelProto) -> tuple[onnx.ModelProto, float]:
        shrink(graph)
        return graph, check_parity(network, graph.SerializeToString())

    if not isinstance(network, Network):
        return checked(traced(network))
    try:
        return checked(fused(network))
    except Exception:  # code may have changed the network in any way, and the runtime's errors share no narrower base
        result = checked(traced(network))
        print("This is not the standard network, so its graph was traced, and runs more slowly.", file=sys.stderr)
        return result


def write_bundle(
    network: AnyNetwork, about: About, out: Path, style: StyleTable | None = None, repertoire: bytes | None = None
) -> Exported:
    """Weights are rounded first, so that the ONNX file and the safetensors file hold the same model."""
    earlier = check_bundle_folder(out)
    network = copy.deepcopy(network).cpu().eval()
    weights = {name: value.half().contiguous() for name, value in network.state_dict().items()}
    for name, value in weights.items():
        if name.startswith("style.") and value.ndim == 2:  # every first game downloads these, and few use them
            weights[name] = torch.from_numpy(on_byte_grid(value.float().numpy())).half()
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
    # What `calibrate` and `eval --save` measured holds for as long as the weights do, and the player that they copy.
    holds = earlier and earlier.persona == about.persona and _holds_weights(out, earlier, weights)
    measured = earlier if earlier and holds else about
    manifest = Manifest(
        name=about.name,
        description=about.description,
        kind=network.config.kind,
        config=config,
        parameters=sum(parameter.numel() for parameter in network.parameters()),
        inputs=[tensor.name for tensor in graph.graph.input],
        outputs=[tensor.name for tensor in graph.graph.output],
        files={},
        think_edges_s=list(THINK_EDGES_S),
        trained_on=about.trained_on,
        persona=about.persona,
        levels=measured.levels,
        figures=measured.figures,
        style=describe_style(style) if style else None,
    )
    return Exported(write_files(out, manifest, contents, earlier), difference)


def export_run(folder: Path, out: Path) -> Exported:
    # Imported here so that `save_network` works in a script that is itself called train.py.
    from train.checkpoints import load_checkpoint, network_of_run
    from train.personal.extras import with_style_layers
    from train.runs import STYLE_LAYERS, read_run

    run, network = read_run(folder), network_of_run(folder)
    seen = {"positions_seen": load_checkpoint(folder).progress.positions}
    trained_on = run.trained_on | (
        {"style": run.trained_on["style"] | seen} if run.config.get("style_attributes") else seen
    )
    # Any other run may have taken over the folder of a personal one that never reached a checkpoint.
    extras = {path.name for path in folder.iterdir()} if run.persona is not None else set()
    if STYLE_LAYERS in extras and not network.config.style_attributes:
        network = with_style_layers(network, folder)
    style = parse_style_table(folder / STYLE_FILE) if network.config.style_attributes else None
    repertoire = (folder / REPERTOIRE_FILE).read_bytes() if REPERTOIRE_FILE in extras else None
    return write_bundle(network, dataclasses.replace(run, trained_on=trained_on), out, style, repertoire)
