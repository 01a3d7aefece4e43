"""A torch network as an ONNX graph. Tracing takes many seconds, so the graph is cached without its weights."""

import hashlib
from importlib.metadata import version
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper

import chess_gpt.network
from chess_gpt.core.files import write_atomically
from chess_gpt.core.paths import cache_folder
from chess_gpt.network.network import AnyNetwork
from export.parity import sample_batches


@torch.no_grad()
def _fingerprint(network: AnyNetwork) -> str:
    """The same for any weights. A user's code may change a network too, so what it makes of fixed weights counts."""
    here = Path(__file__)
    sources = [*sorted(Path(chess_gpt.network.__file__).parent.glob("*.py"))]
    sources += [here.with_stem(name) for name in ("tracing", "operators", "style")]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    shapes = {name: parameter.shape for name, parameter in network.named_parameters()}
    digest.update(repr((version("torch"), version("onnxscript"), network.config, shapes)).encode())
    random = torch.Generator().manual_seed(0)
    weights = {name: torch.randn(shape, generator=random) / 10 for name, shape in shapes.items()}
    inputs = tuple(map(torch.from_numpy, next(sample_batches(network)).values()))
    for output in torch.func.functional_call(network, weights, inputs):
        digest.update(output.numpy().tobytes())
    return digest.hexdigest()[:24]


def graph_of(network: AnyNetwork) -> onnx.ModelProto:
    """What the `forward` that trains computes, with the network's weights."""
    path = cache_folder("graphs") / f"{_fingerprint(network)}.onnx"
    if not path.is_file():
        from export.tracing import trace  # its libraries take seconds to load

        write_atomically(path, trace(network).SerializeToString())
    model = onnx.load_from_string(path.read_bytes())
    weights = dict(network.named_parameters("network", remove_duplicate=False))
    for tensor in [tensor for tensor in model.graph.input if tensor.name in weights]:
        model.graph.input.remove(tensor)
        model.graph.initializer.append(numpy_helper.from_array(weights[tensor.name].detach().numpy(), tensor.name))
    return model
