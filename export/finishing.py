"""Adding styles to a finished bundle."""

from chess_gpt.bundle import Bundle, bundle_folder, read_manifest
from chess_gpt.bundle.style import read_style_table
from chess_gpt.evaluate.saved import saving
from chess_gpt.network.carrying import CarriedStyles
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.network.network import Network
from export.bundling import write_bundle
from train.machine import choose_machine
from train.style.stitching import stitch


def teach_styles(
    bundle: Bundle, model: str, positions: int, *, device: str | None, threads: int | None, seed: int
) -> float:
    """Give the bundle the styles of `model`, and return their `fidelity`. Without a style it plays as it did."""
    source = bundle_folder(model)
    table = read_style_table(source, read_manifest(source))
    base, teacher = network_of_bundle(bundle.folder), network_of_bundle(source, with_style=True)
    assert isinstance(base, Network) and isinstance(teacher, Network)
    pupil = stitch(base, teacher, table, positions, choose_machine(device, bf16=False, threads=threads).device, seed)
    repertoire = bundle.repertoire.to_json() if bundle.repertoire else None
    with saving(bundle) as manifest:
        write_bundle(pupil, manifest, bundle.folder, table, repertoire)
    return CarriedStyles.of(teacher, table).fidelity(pupil)
