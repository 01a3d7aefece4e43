"""Reading a style's text, on the cases that the page's twin is tested on."""

import json
from pathlib import Path

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chess_gpt import Bot
from chess_gpt.bundle import load_bundle
from chess_gpt.bundle.style import EXAMPLES, describe_style
from chess_gpt.style.parsing import MAX_STYLE_CHARACTERS, listed_style

CASES = json.loads((Path(__file__).parents[2] / "fixtures" / "style.json").read_bytes())
STYLES = load_bundle(None).styles


def outcome(parsed):
    return [[STYLES.table.attribute(number).full_key for number in parsed.attributes], list(parsed.problems)]


@pytest.mark.parametrize(("text", "keys", "problems"), CASES["listed"])
def test_a_list_of_keys_or_labels_needs_no_reader(text, keys, problems):
    assert outcome(listed_style(text, STYLES.table)) == [keys, problems]


@pytest.mark.parametrize(("text", "keys", "problems"), CASES["read"])
def test_a_sentence_is_read(text, keys, problems):
    assert outcome(STYLES.parse(text)) == [keys, problems]


def test_every_attribute_is_found_by_its_key_and_by_its_label():
    for number, attribute in enumerate(STYLES.table.attributes, 1):
        assert listed_style(f"{attribute.full_key}, {attribute.shown}", STYLES.table).attributes == (number,)


def test_every_example_is_understood():
    assert tuple(example["text"] for example in describe_style(STYLES.table)["examples"]) == EXAMPLES


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text(max_size=40) | st.sampled_from("!㎉a ﷺ").map(lambda letter: letter * MAX_STYLE_CHARACTERS))
def test_any_text_is_followed_or_reported(text):
    parsed = STYLES.parse(text)
    assert parsed.attributes or parsed.problems


def test_a_bot_lists_what_it_applies_and_warns_of_the_rest():
    with pytest.warns(UserWarning, match="Bongcloud") as caught:
        bot = Bot(style="castle long like Tal, never the London, and play the Bongcloud")
    assert bot.style_attributes == ["queenside", "player:Mikhail Tal", "avoid:London System"]
    assert [str(warning.message) for warning in caught] == bot.style_problems
    assert Bot(style=", ".join(bot.style_attributes)).style_attributes == bot.style_attributes
    assert Bot().style_attributes == []


def test_an_opening_for_the_other_colour_says_so():
    board = chess.Board()
    board.push_san("d4")
    with pytest.warns(UserWarning, match="The London System is White's choice. With Black, the bot can only allow it."):
        Bot(style="play the London", level=1000).play(board)
    assert "Najdorf Variation is Black's" in STYLES.for_other_side("play the Najdorf", chess.WHITE)[0]
    for text in ("play the Najdorf", "play the London, play the Slav", "play the Four Knights", "avoid the London"):
        assert STYLES.for_other_side(text, chess.BLACK) == []
