"""The measure of whole sentences."""

import pytest

from chess_gpt.bundle import load_bundle
from chess_gpt.evaluate.style_sentences import Sentence, judge, name_finder
from chess_gpt.style.parsing import ParsedStyle

TABLE = load_bundle(None).styles.table
NUMBERS = {attribute.full_key: number for number, attribute in enumerate(TABLE.attributes, 1)}


@pytest.mark.parametrize(
    ("marked", "labels", "applied", "problems", "outcomes"),
    [
        ("…", "attack sacrifice?", ["attack"], [], {"main"}),
        ("…", "attack sacrifice?", ["attack", "sacrifice", "storm"], [], {"main", "added"}),
        ("…", "attack storm", ["attack"], ["?"], {"alarm"}),
        ("…", "attack", [], ["?"], {"refused"}),
        ("…", "attack", ["quiet"], [], {"opposite", "added"}),
        ("[+r 1500]", "", ["expert"], [], {"neighbour", "added"}),
        ("[+r 800]", "", ["grandmaster"], [], {"opposite", "added"}),
        ("[-o the London] [=o e4]", "", ["avoid:London System"], [], {"main"}),
        ("[-o London]", "", ["opening:London System"], [], {"opposite", "added"}),
        ("[-p Tal]", "quiet", ["quiet", "player:Mikhail Tal"], [], {"main", "opposite", "added"}),
        ("[+o Bongcloud]", "", [], ["?"], {"other"}),
        ("…", "other", ["attack"], [], set()),
        ("…", "none", [], ["?"], {"none"}),
        ("…", "none", ["attack"], [], set()),
    ],
)
def test_each_outcome_is_told_apart(marked, labels, applied, problems, outcomes):
    parsed = ParsedStyle(attributes=tuple(NUMBERS[key] for key in applied), problems=tuple(problems))
    verdict = judge(Sentence(marked, tuple(labels.split())), parsed, TABLE, name_finder(TABLE))
    assert {name for name, holds in verdict.items() if holds} == outcomes
