import dataclasses
import json
import shutil
from functools import partial

import chess
import numpy as np
import pytest
import torch

from chess_gpt.bundle import load_bundle
from chess_gpt.cli.main import main
from chess_gpt.core.encoding import encode
from chess_gpt.core.files import sha256_of
from chess_gpt.evaluate.batching import batched, side_by_side
from chess_gpt.evaluate.intervals import proportion
from chess_gpt.network.loading import network_of_bundle
from chess_gpt.search.mcts import STRONGEST
from tests.chess_gpt.search.material import Counter
from train.checkpoints import load_checkpoint, network_of_run
from train.losses import to_device
from train.machine import Machine
from train.selfplay import loop
from train.selfplay.games import Example, Game, match_game, self_play_game, with_hindsight
from train.selfplay.network import Frozen, search_loss
from train.selfplay.options import MAX_GAMES, MAX_NODES, SelfPlayOptions
from train.selfplay.replay import WINDOW, Replay, arrays_of, games_path, save_games
from train.step import Stepper

CPU = Machine(device=torch.device("cpu"))
TINY = ["--games", "4", "--match-games", "2", "--nodes", "2", "--max-plies", "8", "--threads", "1", "--device", "cpu"]


def games_of(predict, count, nodes=4, max_plies=12):
    rngs = [np.random.default_rng(number) for number in range(count)]
    return side_by_side(partial(self_play_game, batched(predict), nodes, max_plies), rngs)


def pair_of_games(first, second, *settings):
    return side_by_side(lambda number: match_game(batched(first), batched(second), number, *settings), (0, 1))


def same_weights(one, other):
    return all(torch.equal(one[name], other[name]) for name in one)


def test_games_share_batches_and_noise_makes_them_differ():
    counter = Counter()
    games = games_of(counter, 6)
    assert len(counter.batches[0]) == 6
    assert len({game.examples[-1].query.history.uci_moves for game in games}) == 6


def test_a_pair_of_match_games_shares_its_opening_and_swaps_colours():
    first, second = Counter(), Counter()
    assert pair_of_games(first, second, 1, 5, [0]) == [0.5, 0.5]
    assert first.batches[0][0].history.uci_moves == second.batches[0][0].history.uci_moves
    assert (len(first.batches), len(second.batches)) == (2, 2)


def test_a_match_game_that_is_cut_off_goes_to_the_side_that_is_a_rook_ahead():
    def generous(queries):
        return [dataclasses.replace(answer, chances=-answer.chances) for answer in Counter()(queries)]

    assert pair_of_games(Counter(), generous, 60, 40, [1]) == [1, 1]


def test_a_search_of_four_nodes_compares_moves_that_a_sure_prior_would_pass_over():
    def sure(queries):
        return [
            dataclasses.replace(each, policy=0.01 ** np.indices(each.policy.shape)[0]) for each in Counter()(queries)
        ]

    assert all((game.examples[0].visits > 0).sum() > 1 for game in games_of(sure, 4, max_plies=1))


def test_most_decided_games_are_resigned_and_some_are_played_out():
    def black_wins(queries):
        answers = zip(Counter()(queries), (query.state[0] for query in queries), strict=True)
        return [
            dataclasses.replace(each, chances=2 * black - 1, wdl=np.array([black, 0, 1 - black]))
            for each, black in answers
        ]

    games = games_of(black_wins, 20, nodes=1, max_plies=6)
    endings = [(len(game.examples), game.white_score) for game in games]
    assert set(endings) == {(4, 0), (6, 0.5)}
    assert endings.count((4, 0)) > 10


def test_a_value_takes_half_from_the_next_position_as_the_other_side_sees_it():
    examples = [Example(query=None, visits=None, after=None, value=value) for value in (0, 0.2, 1)]
    assert [each.value for each in with_hindsight(examples)] == pytest.approx([0.2, -0.4, 1])


def test_the_replay_buffer_gives_back_each_position_with_its_own_targets(tmp_path):
    older, newer = games_of(Counter(), 2)
    save_games(tmp_path, 1, [arrays_of(older)])
    save_games(tmp_path, 2, [arrays_of(Game(newer.examples, white_score=1.0))])
    replay, rng = Replay(tmp_path, 2), np.random.default_rng(0)
    batch = replay.batch(replay.shuffled(1, rng))
    assert sorted(batch["state"][:, 6]) == list(range(12))
    for row, ply in enumerate(batch["state"][:, 6]):
        example = newer.examples[ply]
        flip, best = 56 * (ply % 2), example.query.moves[example.visits.argmax()]
        assert batch["moves"][row, batch["policy"][row].argmax(), :2].tolist() == [
            best.from_square ^ flip,
            best.to_square ^ flip,
        ]
        assert batch["policy"][row].sum() == pytest.approx(1)
        assert batch["outcome"][row] == (2 if ply % 2 else 0)
    assert set(replay.shuffled(20, rng)) == set(range(24))
    save_games(tmp_path, 1 + WINDOW, [arrays_of(older)])
    assert not games_path(tmp_path, 1).exists()


@pytest.mark.parametrize("anchored", [True, False])
def test_the_policy_learns_the_move_of_most_value_and_results_count_only_with_no_anchor(
    anchored, tiny_bundle, tmp_path
):
    query = encode(chess.Board(), STRONGEST)
    winning = np.array([move.uci() == "h2h3" for move in query.moves])
    visits, after = np.where(winning, 0.01, 0.99 / 19), np.where(winning, 0.8, -0.4)
    example = Example(query=query, visits=visits.astype(np.float32), after=after.astype(np.float32), value=0.4)
    save_games(tmp_path, 1, [arrays_of(Game([example], white_score=0.0))])
    network, batch = network_of_bundle(tiny_bundle), to_device(Replay(tmp_path, 1).batch(np.zeros(2, int)), CPU.device)
    first = Frozen(network, CPU)
    stepper = Stepper(network, partial(search_loss, anchor=first if anchored else None), CPU, 0)
    for step in range(60):
        stepper.step(batch, 0.01 * (1 - step / 60))
    (before,), (learned,) = first([query]), Frozen(network, CPU)([query])
    assert winning[learned.probabilities.argmax()]
    assert learned.wdl == pytest.approx(before.wdl if anchored else [0, 0, 1], abs=0.1)
    assert (learned.chances > 0.2) == anchored


def test_a_candidate_needs_over_51_percent():
    assert [loop.is_promoted(proportion(points, 100)) for points in (50, 51, 51.5)] == [False, False, True]


def test_sizes_are_fitted_to_the_time_unless_they_are_given():
    short, long, longest = (SelfPlayOptions(start="default", minutes=minutes).fitted(1000) for minutes in (2, 300, 1e4))
    assert short.games < long.games == longest.games == MAX_GAMES
    assert 4 == short.nodes < long.nodes < longest.nodes == MAX_NODES
    assert SelfPlayOptions(minutes=2, nodes=400).fitted(1000).nodes == 400


def test_a_run_that_is_killed_resumes_to_the_same_end_and_exports(tiny_bundle, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loop, "PROMOTION_SCORE", 0.4)  # games this short are all drawn
    start = shutil.copytree(tiny_bundle, tmp_path / "start")
    before = {path.name: sha256_of(path) for path in start.iterdir()}
    command = ["selfplay", "--from", "start", "--generations", "2", *TINY]
    assert main([*command, "--out", "whole"]) == 0
    assert "Generation 2 of 2 is the best" in capsys.readouterr().out

    def killed(history, path):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "plot_histories", killed)
        assert main(command) == 130
    assert len(load_checkpoint(tmp_path / "runs/selfplay").progress.history) == 1
    assert main(["selfplay", "--resume"]) == 0

    whole, resumed = (load_checkpoint(tmp_path / name) for name in ("whole", "runs/selfplay"))
    assert same_weights(whole.weights, resumed.weights)
    assert not same_weights(whole.weights, network_of_bundle(start).state_dict())
    assert whole.progress.history == resumed.progress.history
    assert (tmp_path / "runs/selfplay/strength.png").read_bytes().startswith(b"\x89PNG")
    assert main(["export"]) == 0
    assert "Generation 2 of self-play" in load_bundle("models/selfplay").manifest.description
    assert before == {path.name: sha256_of(path) for path in start.iterdir()}


def test_a_candidate_that_fails_leaves_the_best_as_it_was(tmp_path, capsys):
    assert main(["selfplay", "--generations", "1", "--out", str(tmp_path), *TINY]) == 0
    assert "None of 1 generations" in capsys.readouterr().out
    state = load_checkpoint(tmp_path).optimiser
    best = network_of_run(tmp_path).state_dict()
    assert same_weights(best, {name: state[f"first.{name}"] for name in best})
    assert not same_weights(best, {name: state[f"learner.{name}"] for name in best})
    assert json.loads((tmp_path / "run.json").read_bytes())["options"]["selfplay"]["start"] is None


def test_mistakes_are_named(tiny_run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for arguments, cause in (
        (["--resume"], "no self-play run"),
        (["--resume", "--out", str(tiny_run)], "not made by `chess-gpt selfplay`"),
        (["--out", str(tiny_run)], "already holds a run"),
        (["--from", "nowhere"], "nowhere is not a model bundle"),
    ):
        assert main(["selfplay", *arguments]) == 1
        assert cause in capsys.readouterr().err
