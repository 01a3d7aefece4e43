"""From the pretrained encoder and the sentences to the reader's two files."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import trange

from chess_gpt.evaluate.style_sentences import Sentence
from chess_gpt.style.reader import GRAPH_FILE, VOCABULARY_FILE
from chess_gpt.style.table import StyleTable
from chess_gpt.style.tokens import Tokenizer
from chess_gpt.style.traits import TRAITS
from chess_gpt.style.words import split_words
from train.style.reader.examples import MOST_PARTS, UNKNOWN, Example, Examples
from train.style.reader.graph import Packed, quantise, reader_graph
from train.style.reader.network import FROZEN, LAYERS, WISHES, ReaderNetwork
from train.style.reader.patterns import patterned

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES_FOLDER = Path(__file__).with_name("sentences")
VOCABULARY = 9200  # tokens
BATCH_TOKENS = 448
LEARNING_RATE, HEAD_LEARNING_RATE = 2.5e-4, 3e-3
POSITIVE_WEIGHT = 3  # a sentence has a wish or two, and lacks thirty
OPPOSITE_WEIGHT = 8  # the worst misreading
_OPPOSED = {pair for trait in TRAITS for pair in ((trait.key, trait.opposite), (trait.opposite, trait.key))}
_OPPOSITES = torch.tensor([[float((a, b) in _OPPOSED) for a in WISHES] for b in WISHES])


class Batch(NamedTuple):
    tokens: Tensor  # (B, T), as are the next three
    marks: Tensor
    parts: Tensor
    roles: Tensor
    wishes: Tensor  # (B, MOST_PARTS, WISHES)


def _batch(examples: Sequence[Example]) -> Batch:
    columns = zip(zip(*examples, strict=True), (0, 0, -1, UNKNOWN, 0), strict=True)
    return Batch(*(pad_sequence([torch.tensor(row) for row in rows], True, padding) for rows, padding in columns))


def _batches(examples: Examples, rng: Random) -> Iterator[Batch]:
    """Texts of like length go together, so that little is padding."""
    while True:
        groups: list[list[Example]] = [[]]
        for example in sorted((examples.draw() for _ in range(600)), key=lambda each: len(each.tokens)):
            if len(example.tokens) * len(groups[-1]) > BATCH_TOKENS:
                groups.append([])
            groups[-1].append(example)
        yield from map(_batch, rng.sample(groups, len(groups)))


def _kept_tokens(tokens: Sequence[str], unit: Tensor, counts: Counter[str]) -> list[int]:
    """The tokens that the sentences use, then those that are common in English or near them in meaning."""
    whole = Tokenizer(tokens, [], {"opening": {}, "player": {}})
    used = sorted({piece for word in counts for piece in whole.pieces(word)})
    common = [pieces[0] for word, count in counts.items() if count > 1 and len(pieces := whole.pieces(word)) == 1]
    scores = (unit @ unit[common].T).topk(3).values.mean(dim=1) - 0.06 * torch.arange(1, len(tokens) + 1).log()
    scores[[not re.fullmatch("[a-z]+", token) for token in tokens]] = -torch.inf
    needed = re.compile(r"\[(PAD|UNK|CLS|SEP)\]|(##)?([!-~]|[a-z]{2})")
    scores[[*used, *(index for index, token in enumerate(tokens) if needed.fullmatch(token))]] = torch.inf
    return sorted(scores.topk(VOCABULARY).indices.tolist())


def _with_synonyms(tokens: Sequence[str], unit: Tensor, kept: Sequence[int]) -> list[str]:
    """Each kept token, followed by the dropped words that are nearest to it in meaning and will be read as it."""
    dropped = sorted({index for index, token in enumerate(tokens) if re.fullmatch("[a-z]+", token)} - set(kept))
    alike = [[tokens[index]] for index in kept]
    for index, nearest in zip(dropped, (unit[dropped] @ unit[list(kept)].T).argmax(dim=1).tolist(), strict=True):
        alike[nearest].append(tokens[index])
    return [" ".join(each) for each in alike]


def _loss(network: ReaderNetwork, batch: Batch) -> Tensor:
    """A sentence has a wish if any of its words has: the logit is a soft maximum over them."""
    wishes, roles = network(batch.tokens, batch.marks, batch.tokens > 0)
    inside = batch.parts[:, None] == torch.arange(MOST_PARTS)[:, None]  # (B, MOST_PARTS, T)
    weights = wishes[:, None].masked_fill(~inside[..., None], -1e4).softmax(dim=2)
    logits, present = (weights * wishes[:, None]).sum(dim=2), inside.any(dim=2)
    targets = batch.wishes[present]
    weight = torch.where(targets == 1, POSITIVE_WEIGHT, torch.where(targets @ _OPPOSITES >= 1, OPPOSITE_WEIGHT, 1))
    loss = F.binary_cross_entropy_with_logits(logits[present], targets, weight, reduction="sum")
    return (loss + F.cross_entropy(roles.flatten(0, 1), batch.roles.flatten(), reduction="sum")) / BATCH_TOKENS


def _vocabulary(written: Sequence[Sentence], vectors: Tensor, rng: Random) -> tuple[list[int], dict[str, Any]]:
    """The encoder's tokens that are kept, and the contents of the reader's vocabulary file."""
    tokens = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text(encoding="utf-8").split("\n")[:-1]
    sample = [*written, *(patterned(rng) for _ in range(20_000))]
    counts = Counter(word.text for sentence in sample for word in split_words(sentence.text))
    unit = F.normalize(vectors - vectors.mean(dim=0))
    kept = _kept_tokens(tokens, unit, counts)
    words = [word for word, count in counts.most_common() if count >= 3 and re.fullmatch("[a-z]{4,}", word)]
    return kept, {"wishes": WISHES, "tokens": _with_synonyms(tokens, unit, kept), "words": words}


def _round(network: ReaderNetwork, layers: Iterable[int]) -> dict[str, Packed]:
    names = [f"layers.{layer}.{name}.weight" for layer in layers for name in ("qkv", "mix", "up", "down")]
    return {name: quantise(network.get_parameter(name)) for name in names}


def _optimizer(network: ReaderNetwork) -> torch.optim.Optimizer:
    groups = [{"params": [*network.head.parameters(), network.marks.weight], "lr": HEAD_LEARNING_RATE}] + [
        {"params": list(network.layers[index].parameters()), "lr": LEARNING_RATE * 0.85 ** (LAYERS - 1 - index)}
        for index in range(FROZEN, LAYERS)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def train_reader(written: Sequence[Sentence], table: StyleTable, steps: int, folder: Path) -> None:
    """`table` lends its names to the examples; the reader works with any other."""
    torch.manual_seed(0)
    rng = Random(0)
    bert = load_file(hf_hub_download(ENCODER, "model.safetensors"))
    kept, vocabulary = _vocabulary(written, bert["embeddings.word_embeddings.weight"], rng)
    examples = Examples(written, table, Tokenizer(vocabulary["tokens"], vocabulary["words"], table.names), rng)

    network = ReaderNetwork(bert, kept)
    packed = {name: quantise(network.get_parameter(name)) for name in ("words.weight", "places.weight")}
    network.prune(_batch([each for _ in range(700) if len((each := examples.draw()).tokens) <= 32]).tokens)
    packed |= _round(network, range(FROZEN))
    optimizer = _optimizer(network)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1, 2 - 2 * step / steps))
    # Layers are rounded one by one towards the end, so that those above can make up for it.
    rounded_at = {int(steps * (0.6 + 0.07 * index)): index for index in range(FROZEN, LAYERS)}
    for step, batch in zip(trange(steps, disable=None), _batches(examples, rng), strict=False):
        if step in rounded_at:
            packed |= _round(network, [rounded_at[step]])
        network.zero_grad()
        _loss(network, batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()

    folder.mkdir(parents=True, exist_ok=True)
    (folder / GRAPH_FILE).write_bytes(reader_graph(network, packed).SerializeToString())
    (folder / VOCABULARY_FILE).write_text(json.dumps(vocabulary, separators=(",", ":")), encoding="utf-8")
