"""The order of batches, over buffers, ranks and workers."""

import random
from collections import Counter
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader, IterableDataset

import chess_gpt
from chess_gpt.core.vocab import START_ID
from tests.sample_games import pgn_of, random_game
from train.dataset.batches import Batches
from train.dataset.buffers import ALONE, Loaders
from train.dataset.preparing import load_shards
from train.dataset.selection import Rules, select
from train.dataset.sequences import Sequences
from train.machine import Machine
from train.step import batches_from

SET_UP = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"  # no move from it counts for less as an opening move
GAMES, PLIES = 1024, 8


@pytest.fixture(scope="module")
def numbered(tmp_path_factory):
    """Four groups of games that are told apart by their ratings."""
    text, path = pgn_of(random_game(random.Random(0), PLIES, SET_UP)), tmp_path_factory.mktemp("games") / "games.pgn"
    tags = '[White "p{0}"]\n[WhiteElo "{0}"]\n[BlackElo "{0}"]'
    path.write_text("".join(text.replace('[White "?"]', tags.format(1000 + number)) for number in range(GAMES)))
    return path


@pytest.fixture
def mixture(numbered, monkeypatch):
    monkeypatch.setattr("train.dataset.buffers.BUFFER_POSITIONS", 1024)
    return select([load_shards([numbered])], Rules(hold_out=False)).train


def positions(batch):
    return zip(batch["conditions"][:, 0].tolist(), map(tuple, batch["tokens"].tolist()), strict=True)


@pytest.mark.parametrize(("ranks", "workers"), [(1, 0), (2, 0), (2, 2)])
def test_ranks_and_workers_share_out_a_pass(mixture, ranks, workers):
    seen = Counter()
    for rank in range(ranks):
        for worker in range(max(1, workers)):
            batches = Batches(mixture, 128, 0, Loaders(rank, ranks, workers), augment=False)
            for step in range(worker, batches.pass_steps, max(1, workers)):
                seen.update(positions(batches[step]))
    assert len(seen) == seen.total() == GAMES * PLIES


def test_a_buffer_reads_only_its_own_groups_and_mixes_them(mixture, monkeypatch):
    source = mixture.sources[0]
    monkeypatch.setattr(source, "group", group := Mock(wraps=source.group))
    batches = [Batches(mixture, 128, 0, Loaders(rank, 2), augment=False)[0] for rank in range(2)]
    assert sorted(call.args[0] for call in group.call_args_list) == [0, 1, 2, 3]
    assert [len({(elo - 1000) // 256 for elo, _ in positions(batch)}) for batch in batches] == [2, 2]


def test_a_loader_that_starts_at_any_step_gives_what_it_would_have(mixture):
    machine = Machine(device=torch.device("cpu"), workers=2)
    whole, resumed = (batches_from(Batches(mixture, 128, 3, machine.loaders), step, machine) for step in (0, 13))
    for step in range(40):
        batch = next(whole)
        if step >= 13:
            torch.testing.assert_close(next(resumed), batch, atol=0, rtol=0, equal_nan=True)


def test_a_plain_gpts_rows_start_with_different_games(games_file):
    batch = Sequences(select([load_shards([games_file])], Rules()).train, "san", 256, 2048, 0, ALONE)[0]
    assert batch["tokens"].shape == (11, 256) and (batch["tokens"][:, 0] == START_ID).all()
    assert len(np.unique(batch["tokens"], axis=0)) > 8 and (batch["tokens"][:, 1:] == batch["next"][:, :-1]).all()


@pytest.mark.parametrize("workers", [0, 2])
def test_the_public_dataset_gives_each_position_once_as_the_network_takes_it(numbered, workers):
    dataset = chess_gpt.position_dataset(numbered, 256, min_elo=1512)
    batches = list(DataLoader(dataset, batch_size=None, num_workers=workers))
    seen = Counter(position for inputs, _ in batches for position in positions(inputs))
    assert isinstance(dataset, IterableDataset) and len(seen) == seen.total() == 512 * PLIES
    inputs, targets = batches[0]
    logits = chess_gpt.load_network()(**{name: values[:8] for name, values in inputs.items()}).move_logits
    assert torch.nn.functional.cross_entropy(logits, targets["played"][:8]) < 20
    dataset.set_epoch(1)
    assert list(positions(next(iter(dataset))[0])) != list(positions(inputs))
