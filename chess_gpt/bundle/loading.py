"""Loading a bundle as a predict function, with onnxruntime."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import onnxruntime

from chess_gpt.bundle.manifest import MODEL, VOCAB_FILE, Manifest, check_file, damaged, read_file, read_manifest
from chess_gpt.bundle.plain import predict_plain
from chess_gpt.bundle.repertoire import Repertoire, read_repertoire, with_repertoire
from chess_gpt.bundle.sources import bundle_folder
from chess_gpt.bundle.style import Styles, style_inputs
from chess_gpt.core.encoding import Query, network_inputs
from chess_gpt.core.prediction import OUTPUT_NAMES, Prediction, check_weighted, split_batch
from chess_gpt.style.parsing import NO_STYLE, ParsedStyle

BATCH, SORTED_TOGETHER = 16, 256


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    threads: int = 1

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads, options.log_severity_level = self.threads, 1, 3
        # Given bytes rather than a path, the runtime cannot be sent to other files by a model's external data.
        model = read_file(self.folder, self.manifest, MODEL)
        try:
            return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # the runtime's errors share no narrower base
            raise damaged(self.folder, f"{MODEL} does not load ({error})") from error

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.folder, self.manifest)

    @cached_property
    def repertoire(self) -> Repertoire | None:
        return read_repertoire(self.folder, self.manifest)

    def read_style(self, text: str) -> ParsedStyle:
        """Raises UserError if the model takes no style, or understands none of the text."""
        return self.styles.read(text)

    def predict(self, queries: Sequence[Query]) -> list[Prediction]:
        """A `Predict` function. Batches of 8 to 32 positions are the fastest."""
        predict = with_repertoire(self.predict_network, self.repertoire) if self.repertoire else self.predict_network
        return predict(queries)

    def predict_network(self, queries: Sequence[Query]) -> list[Prediction]:
        """The same without a player's repertoire."""
        if not queries:
            return []
        readings = [self.read_style(text) if (text := query.conditions.style) else NO_STYLE for query in queries]
        if self.manifest.kind != "board":
            return [check_weighted(query, predict_plain(self.session, self.manifest, query)) for query in queries]
        inputs = network_inputs(queries, self.manifest.conditions)
        if self.manifest.style:
            inputs |= style_inputs(readings, [query.conditions.guided for query in queries])
        outputs = dict(zip(OUTPUT_NAMES, self.session.run(OUTPUT_NAMES, inputs), strict=True))
        return list(map(check_weighted, queries, split_batch(queries, outputs)))

    def predict_each(self, queries: Sequence[Query]) -> Iterator[Prediction]:
        """`predict` for any number of positions, in order.

        A batch is padded to its longest list of moves, so among nearby positions like is batched with like.
        """
        for start in range(0, len(queries), SORTED_TOGETHER):
            nearby = range(start, min(start + SORTED_TOGETHER, len(queries)))
            order = sorted(nearby, key=lambda index: len(queries[index].moves))
            found: dict[int, Prediction] = {}
            for batch in (order[at : at + BATCH] for at in range(0, len(order), BATCH)):
                found.update(zip(batch, self.predict([queries[index] for index in batch]), strict=True))
            yield from map(found.pop, nearby)


def load_bundle(model: str | Path | None = None, *, threads: int = 1) -> Bundle:
    """Check a bundle's files and open it. Raises UserError, naming it, if it is damaged, incomplete or too new."""
    folder = bundle_folder(model)
    manifest = read_manifest(folder)
    for name in (MODEL, VOCAB_FILE):
        check_file(folder, manifest, name)
    return Bundle(folder, manifest, threads)
