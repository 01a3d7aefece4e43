import json
import re
import shutil

import chess
import numpy as np
import onnxruntime
import pytest

from chess_gpt import Bot
from chess_gpt.bundle import DEFAULT_BUNDLE, load_bundle
from chess_gpt.bundle.manifest import read_manifest, update_manifest
from chess_gpt.core.conditions import Conditions
from chess_gpt.core.encoding import encode
from chess_gpt.core.errors import UserError
from chess_gpt.network.loading import network_of_bundle


@pytest.fixture
def copy(tiny_bundle, tmp_path):
    return shutil.copytree(tiny_bundle, tmp_path / "mine")


@pytest.mark.parametrize("name", ["manifest.json", "model.onnx", "vocab.json", "weights.safetensors"])
@pytest.mark.parametrize("harm", ["missing", "cut short"])
def test_a_harmed_file_is_refused_by_name(copy, name, harm):
    if harm == "missing":
        (copy / name).unlink()
    else:
        (copy / name).write_bytes((copy / name).read_bytes()[:-20])
    with pytest.raises(UserError, match=f"{re.escape(str(copy))}.*{name}"):
        (network_of_bundle if name.startswith("weights") else load_bundle)(copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 3}, "format 3, newer"), ({"kind": "go"}, "wrong kind"), ({"name": 7}, "wrong name")],
)
def test_a_newer_or_wrong_manifest_is_refused(copy, change, cause):
    (copy / "manifest.json").write_text(json.dumps(json.loads((copy / "manifest.json").read_bytes()) | change))
    with pytest.raises(UserError, match=f"{re.escape(str(copy))}.*{cause}"):
        load_bundle(copy)


def test_a_network_that_was_replaced_after_opening_never_plays_under_the_old_manifest(copy):
    bot = Bot(copy)
    shutil.copytree(DEFAULT_BUNDLE, copy, dirs_exist_ok=True)
    with pytest.raises(UserError, match="Another command changed"):
        bot.play(chess.Board())


@pytest.mark.parametrize("output", [-np.inf, np.nan])
def test_a_graph_that_gives_no_move_any_weight_predicts_nothing(tiny_bundle, monkeypatch, output):
    run = onnxruntime.InferenceSession.run
    monkeypatch.setattr(onnxruntime.InferenceSession, "run", lambda *given: [each + output for each in run(*given)])
    with pytest.raises(UserError, match="no legal move any weight"):
        Bot(tiny_bundle).predict(chess.Board())


def test_a_graph_is_given_the_conditions_that_its_manifest_names(tiny_bundle, tmp_path):
    """As when a later release has put another column first, which this one does not know."""
    folder = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    first, second, *rest = read_manifest(folder).conditions
    assert (first, second) == ("mover_elo", "opponent_elo")
    update_manifest(folder, conditions=["weather", "mover_elo", *rest])
    (found,) = load_bundle(folder).predict([encode(chess.Board(), Conditions(mover_elo=900, opponent_elo=2400))])
    (expected,) = load_bundle(tiny_bundle).predict([encode(chess.Board(), Conditions(opponent_elo=900))])
    assert found.policy.tolist() == expected.policy.tolist()
