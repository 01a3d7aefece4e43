"""The reader's sentences, the examples that are made of them, and its four-bit weights."""

import re
from random import Random

import torch

from chess_gpt.bundle import load_bundle
from chess_gpt.evaluate.style_sentences import MARK, TEST_FILE, Sentence, name_finder, read_sentences
from chess_gpt.style.reader import ROLES
from train.style.reader.examples import Examples
from train.style.reader.graph import LEVELS, quantise
from train.style.reader.network import WISHES
from train.style.reader.patterns import patterned
from train.style.reader.training import SENTENCES_FOLDER


def test_every_sentence_and_pattern_is_well_labelled():
    rng = Random(0)
    written = [sentence for path in SENTENCES_FOLDER.iterdir() for sentence in read_sentences(path)]
    for sentence in [*written, *(patterned(rng) for _ in range(3000))]:
        assert {label.rstrip("?") for label in sentence.labels} <= {*WISHES, "none"}, sentence
        assert sentence.labels or MARK.search(sentence.marked), sentence
        assert not re.search(r"\[[-+=]|<\w|\{\w", sentence.text) or "none" in sentence.labels, sentence


def test_no_test_sentence_is_trained_on():
    def words(path):
        return {tuple(re.findall(r"\w+", sentence.text.lower())) for sentence in read_sentences(path)}

    assert len(words(TEST_FILE)) > 400
    assert words(TEST_FILE).isdisjoint(each for path in SENTENCES_FOLDER.iterdir() for each in words(path))


def test_an_example_keeps_its_labels_whatever_name_is_put_in():
    table = load_bundle(None).styles.table
    examples = Examples([Sentence("no [-o the London], attack", ("attack",))], table, name_finder(table), Random(0))
    checked = 0
    for example in (examples.draw() for _ in range(200)):
        roles = [
            ROLES[role] for role, part in zip(example.roles, example.parts, strict=True) if part == 0 and role >= 0
        ]
        if example.wishes[0][WISHES.index("attack")] == 1 and roles[:3] == ["none", "none", "avoid"]:
            checked += 1
            assert set(roles) == {"none", "avoid"}
    assert 80 < checked < 150


def test_targets_are_floats_also_where_nothing_is_wished_for():
    table = load_bundle(None).styles.table
    examples = Examples([Sentence("good morning", ("none",))], table, name_finder(table), Random(0))
    assert {torch.tensor(examples.draw().wishes).dtype for _ in range(300)} == {torch.float32}


def test_four_bits_hold_a_weight_to_a_tenth():
    weight = torch.randn(8, 384, generator=torch.Generator().manual_seed(0)).requires_grad_()
    exact = weight.detach().clone()
    codes, scales = quantise(weight)
    assert torch.equal(weight, (LEVELS[codes] * scales).reshape(weight.shape))
    assert (weight - exact).norm() < 0.1 * exact.norm()
    assert not weight.requires_grad
